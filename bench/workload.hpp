#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <type_traits>
#include <vector>

#include "harness.hpp"
#include "worldtree/kind.hpp"

namespace worldtree::bench {

inline constexpr std::size_t small_world_size = 20'000;
inline constexpr std::size_t large_world_size = 1'000'000;
inline constexpr std::array world_sizes{small_world_size, large_world_size};

/// Operations in a round of a row that is measured in nanoseconds.
inline constexpr std::int64_t fast_iteration_count = 100'000;

/// A node's four properties. `serial` is its index in `WorldSpec::specs`, so it is unique.
struct NumericProperties {
    std::int64_t serial;
    std::int64_t durability;
    std::int64_t level;
    double weight;

    /// This node's contribution to the checksum of a whole world.
    [[nodiscard]] std::int64_t compute_checksum() const { return serial + durability; }
};

struct NodeSpec {
    static constexpr std::uint32_t unassigned_id = UINT32_MAX;

    std::uint32_t parent;  ///< Index of the parent in `WorldSpec::specs`.
    std::uint32_t id;      ///< Child id within the parent.
    Kind kind;
    std::string name;
    NumericProperties numbers;
};

/// Generates the same sequence for every contestant and every run.
class WorkloadRandom {
public:
    std::uint32_t generate_index(std::size_t limit) {
        return static_cast<std::uint32_t>(engine_() % limit);
    }
    std::uint32_t pick_element(const std::vector<std::uint32_t>& choices) {
        return choices[generate_index(choices.size())];
    }

private:
    std::mt19937_64 engine_;
};

/// The world that every contestant builds: 1 realm, 4 worlds, 40 areas, a room for every 25 nodes,
/// and items in random rooms in random order, 15% of them inside other items.
struct WorldSpec {
    explicit WorldSpec(std::size_t size);

    [[nodiscard]] std::size_t size() const { return specs.size() - 1; }
    [[nodiscard]] std::string format_address(std::uint32_t node_index) const;

    std::vector<NodeSpec> specs;  ///< The root, then each node after its parent.
    std::vector<std::uint32_t> rooms;
    std::vector<std::uint32_t> leaves;  ///< Indexes of the items without children.
};

/// Returns the spec of an item that is not part of the `WorldSpec`.
NodeSpec make_item_spec(std::uint32_t serial);

/// Generates one query per iteration of the round, before timing starts.
template <class Factory>
auto generate_queries(const State& state, Factory factory) {
    std::vector<std::invoke_result_t<Factory>> queries;
    queries.reserve(static_cast<std::size_t>(state.max_iterations));
    for (std::int64_t index = 0; index < state.max_iterations; ++index) {
        queries.push_back(factory());
    }
    return queries;
}

/// Builds `world_spec` in `world`. Afterwards `handles` is parallel to `world_spec.specs`.
template <class Contestant>
void populate_world(Contestant& world, const WorldSpec& world_spec,
                    std::vector<typename Contestant::Handle>& handles) {
    handles.clear();
    handles.push_back(world.get_root());
    for (std::size_t node_index = 1; node_index < world_spec.specs.size(); ++node_index) {
        const NodeSpec& spec = world_spec.specs[node_index];
        handles.push_back(world.add_node(handles[spec.parent], spec));
    }
}

/// A contestant's world, populated from a `WorldSpec`.
template <class Contestant>
struct PopulatedFixture {
    using Handle = typename Contestant::Handle;

    explicit PopulatedFixture(std::size_t size) : world_spec(size), world(size) {
        populate_world(world, world_spec, handles);
    }

    std::uint32_t pick_node_index() { return 1 + rng.generate_index(world_spec.size()); }
    Handle pick_room() { return handles[rng.pick_element(world_spec.rooms)]; }
    Handle pick_leaf() { return handles[rng.pick_element(world_spec.leaves)]; }

    WorldSpec world_spec;
    Contestant world;
    std::vector<Handle> handles;
    WorkloadRandom rng;
};

}  // namespace worldtree::bench
