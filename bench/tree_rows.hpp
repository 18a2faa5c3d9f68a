#pragma once

// Tree benchmarks for all contestants.

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "harness.hpp"
#include "workload.hpp"

namespace worldtree::bench {

/// A tree with a UUID index, constructed with a node capacity.
template <class T>
concept TreeContestant =
    std::constructible_from<T, std::size_t> &&
    requires(T world, typename T::Handle node, const NodeSpec& spec, const std::string& address) {
        { world.get_root() } -> std::same_as<typename T::Handle>;
        { world.add_node(node, spec) } -> std::same_as<typename T::Handle>;
        { world.find_node(world.get_uuid(node)) } -> std::same_as<typename T::Handle>;
        { world.resolve_address(address) } -> std::same_as<typename T::Handle>;
        { world.get_parent(node) } -> std::same_as<typename T::Handle>;
        { world.format_address(node) } -> std::same_as<std::string>;
        { world.get_serial(node) } -> std::same_as<std::int64_t>;
        { world.sum_child_serials(node) } -> std::same_as<std::int64_t>;
        { world.size() } -> std::same_as<std::size_t>;
        world.move_node(node, node);
        world.destroy_node(node);
        world.start_tracking();  // Called, untimed, before each round that mutates the tree.
    };

/// Input for generation. `handles` is preallocated, so that its memory is not measured.
template <class Contestant>
struct GenerationFixture {
    explicit GenerationFixture(std::size_t size)
        : world_spec(size), handles(size + 1, Contestant(0).get_root()) {}

    std::unique_ptr<Contestant> build_world() {
        auto world = std::make_unique<Contestant>(world_spec.size());
        populate_world(*world, world_spec, handles);
        return world;
    }
    std::int64_t compute_checksum(Contestant& world) const {
        auto sum = static_cast<std::int64_t>(world.size());
        for (const std::uint32_t room : world_spec.rooms) {
            sum += world.sum_child_serials(handles[room]) % room;
        }
        return sum;
    }

    WorldSpec world_spec;
    std::vector<typename Contestant::Handle> handles;
};

template <class Contestant>
std::int64_t measure_generation(GenerationFixture<Contestant>& fixture, State& state) {
    return fixture.compute_checksum(*time_call(state, [&] { return fixture.build_world(); }));
}

template <class Contestant>
std::int64_t measure_world_memory(GenerationFixture<Contestant>& fixture, State& state) {
    return fixture.compute_checksum(
        *measure_memory(state, fixture.world_spec.size(), [&] { return fixture.build_world(); }));
}

/// Stores a copy of the UUIDs, so that generating queries does not load nodes into the CPU cache.
template <class Contestant>
struct UuidLookupFixture : PopulatedFixture<Contestant> {
    explicit UuidLookupFixture(std::size_t size) : PopulatedFixture<Contestant>(size) {
        for (const auto& node : this->handles) {
            uuids.push_back(this->world.get_uuid(node));
        }
    }
    std::vector<typename Contestant::Uuid> uuids;
};

template <class Contestant>
std::int64_t measure_uuid_lookup(UuidLookupFixture<Contestant>& fixture, State& state) {
    return time_queries(
        state, generate_queries(state, [&] { return fixture.uuids[fixture.pick_node_index()]; }),
        [&](const auto& uuid) { return fixture.world.get_serial(fixture.world.find_node(uuid)); });
}

template <class Contestant>
std::int64_t measure_address_resolution(PopulatedFixture<Contestant>& fixture, State& state) {
    const auto addresses = generate_queries(
        state, [&] { return fixture.world_spec.format_address(fixture.pick_node_index()); });
    std::vector resolved_nodes(addresses.size(), fixture.world.get_root());
    auto output = resolved_nodes.begin();
    time_queries(state, addresses, [&](const std::string& address) {
        *output++ = fixture.world.resolve_address(address);
        return 0;
    });
    std::int64_t sum = 0;
    for (const auto& node : resolved_nodes) {
        sum += fixture.world.get_serial(node);
    }
    return sum;
}

template <class Contestant>
std::int64_t measure_address_formatting(PopulatedFixture<Contestant>& fixture, State& state) {
    return time_queries(
        state, generate_queries(state, [&] { return fixture.handles[fixture.pick_node_index()]; }),
        [&](const auto& node) {
            const std::string text = fixture.world.format_address(node);
            return std::ssize(text) * text.back() + text[text.size() / 2];
        });
}

template <class Contestant>
std::int64_t measure_room_iteration(PopulatedFixture<Contestant>& fixture, State& state) {
    return time_queries(state, generate_queries(state, [&] { return fixture.pick_room(); }),
                        [&](const auto& room) { return fixture.world.sum_child_serials(room); });
}

/// Times `moves`, pairs of a node and its new parent. The checksum sums the final parents' serials.
template <class Contestant, class Moves>
std::int64_t time_moves(Contestant& world, State& state, const Moves& moves) {
    world.start_tracking();
    std::int64_t sum = time_queries(state, moves, [&](const auto& move) {
        world.move_node(move.first, move.second);
        return 0;
    });
    for (const auto& move : moves) {
        sum += world.get_serial(world.get_parent(move.first));
    }
    return sum;
}

template <class Contestant>
std::int64_t measure_leaf_move(PopulatedFixture<Contestant>& fixture, State& state) {
    return time_moves(fixture.world, state, generate_queries(state, [&] {
                          return std::pair{fixture.pick_leaf(), fixture.pick_room()};
                      }));
}

inline constexpr std::uint32_t subtree_node_count = 1'000;

/// Adds a subtree of `node_count` items to a random room. Each item has at most 32 children.
template <class Contestant>
auto add_subtree(PopulatedFixture<Contestant>& fixture, std::uint32_t node_count) {
    std::vector items{fixture.world.add_node(fixture.pick_room(), make_item_spec(0))};
    for (std::uint32_t serial = 1; serial < node_count; ++serial) {
        items.push_back(fixture.world.add_node(items[(serial - 1) / 32], make_item_spec(serial)));
    }
    return items.front();
}

/// Moves one subtree through a cycle of 16 rooms.
template <class Contestant, std::uint32_t node_count = subtree_node_count>
std::int64_t measure_subtree_move(PopulatedFixture<Contestant>& fixture, State& state) {
    const auto subtree_root = add_subtree(fixture, node_count);
    std::size_t room_index = 0;
    return time_moves(fixture.world, state, generate_queries(state, [&] {
                          return std::pair{
                              subtree_root,
                              fixture.handles[fixture.world_spec.rooms[room_index++ % 16]]};
                      }));
}

template <class Contestant>
std::int64_t measure_subtree_destruction(PopulatedFixture<Contestant>& fixture, State& state) {
    const auto subtree_roots =
        generate_queries(state, [&] { return add_subtree(fixture, subtree_node_count); });
    fixture.world.start_tracking();
    return time_queries(state, subtree_roots, [&](const auto& subtree_root) {
        fixture.world.destroy_node(subtree_root);
        return static_cast<std::int64_t>(fixture.world.size());
    });
}

/// `IteratingContestant` runs `iterate_room`.
template <TreeContestant Contestant, TreeContestant IteratingContestant = Contestant>
void add_tree_rows(const std::string& name) {
    using PopulatedContestant = PopulatedFixture<Contestant>;
    constexpr std::int64_t iteration_count = fast_iteration_count;
    for (const std::size_t size : world_sizes) {
        const int round_count = size == small_world_size ? 15 : 3;
        add_row<GenerationFixture<Contestant>>({"generate", size, name, 1, round_count},
                                               measure_generation<Contestant>);
        add_row<GenerationFixture<Contestant>>({"memory", size, name, 1, 1},
                                               measure_world_memory<Contestant>);
        add_row<UuidLookupFixture<Contestant>>({"find_uuid", size, name, iteration_count},
                                               measure_uuid_lookup<Contestant>);
        add_row<PopulatedContestant>({"resolve_address", size, name, iteration_count},
                                     measure_address_resolution<Contestant>);
        add_row<PopulatedContestant>({"format_address", size, name, iteration_count},
                                     measure_address_formatting<Contestant>);
        add_row<PopulatedFixture<IteratingContestant>>(
            {"iterate_room", size, name, iteration_count},
            measure_room_iteration<IteratingContestant>);
        add_row<PopulatedContestant>({"move_leaf", size, name, iteration_count},
                                     measure_leaf_move<Contestant>);
        add_row<PopulatedContestant>({"move_subtree", size, name, iteration_count},
                                     measure_subtree_move<Contestant>);
        add_row<PopulatedContestant>({"destroy_subtree", size, name, 10},
                                     measure_subtree_destruction<Contestant>);
    }
}

}  // namespace worldtree::bench
