#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "worldtree/tree.hpp"

// Generated worlds for experiments and benchmarks. Part of `worldtree::content`.
namespace worldtree {

struct RandomWorldOptions {
    /// `seed` selects a size in this inclusive range. It equals `Tree::size`, which includes exits
    /// and excludes the root.
    std::size_t min_nodes = 20'000;
    std::size_t max_nodes = 20'000;
    /// Determines everything but the UUIDs, on every platform. It also seeds `Tree::random`.
    std::uint64_t seed = 0;
    /// Called after each room with the current and the final node count.
    std::function<void(std::size_t node_count, std::size_t final_node_count)> progress{};
};

/// Areas of rooms with items, nested containers and equipped creatures in them. Every room is
/// reachable from every other, and the first is labelled `start`. Takes linear time.
[[nodiscard]] Tree generate_random_world(const RandomWorldOptions& options = {});

/// A village of 32 nodes, with doors, keys, compartments, light, modifiers and a guard.
[[nodiscard]] Tree generate_showcase();

}  // namespace worldtree
