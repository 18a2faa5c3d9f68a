#pragma once

#include <cstddef>
#include <unordered_map>

#include "worldtree/store.hpp"

namespace worldtree::net {

/// Integer room ids for clients' mappers. A number is assigned on first request and never reused.
/// Numbers are stored as private records, so clones and exports do not include them.
class RoomNumbers {
public:
    RoomNumbers(const Tree& tree, Store& store);

    /// `room` must be an engine handle.
    [[nodiscard]] int get_number(const Node& room);

private:
    void prune_destroyed_rooms();

    const Tree& tree_;
    Store& store_;
    std::unordered_map<Uuid, int> numbers_;
    int last_number_ = 0;
    std::size_t prune_threshold_ = 0;
};

}  // namespace worldtree::net
