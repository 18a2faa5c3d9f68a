#include "server/sessions/room_numbers.hpp"

#include <charconv>
#include <limits>
#include <string>

namespace worldtree::net {
namespace {

constexpr std::string_view last_number_key = "last_room_number";
constexpr std::string_view key_prefix = "room_number/";

std::string make_room_number_key(const Uuid& room) { return std::string(key_prefix) + room.text(); }

int parse_room_number(std::string_view record) {
    int number = 0;
    std::from_chars(record.data(), record.data() + record.size(), number);
    return number;
}

}  // namespace

RoomNumbers::RoomNumbers(const Tree& tree, Store& store) : tree_(tree), store_(store) {
    for (const auto& [key, record] : store.private_records()) {
        if (key == last_number_key) {
            last_number_ = parse_room_number(record);
        } else if (key.starts_with(key_prefix)) {
            numbers_.emplace(Uuid::parse(key.substr(key_prefix.size())).value_or(Uuid()),
                             parse_room_number(record));
        }
    }
    prune_destroyed_rooms();
}

int RoomNumbers::get_number(const Node& room) {
    const Uuid uuid = room.uuid();
    if (const auto entry = numbers_.find(uuid); entry != numbers_.end()) {
        return entry->second;
    }
    if (numbers_.size() >= prune_threshold_) {
        prune_destroyed_rooms();
    }
    last_number_ = last_number_ % std::numeric_limits<int>::max() + 1;
    store_.put_private(last_number_key, std::to_string(last_number_));
    store_.put_private(make_room_number_key(uuid), std::to_string(last_number_));
    numbers_.emplace(uuid, last_number_);
    return last_number_;
}

void RoomNumbers::prune_destroyed_rooms() {
    std::erase_if(numbers_, [&](const auto& entry) {
        const bool is_destroyed = !tree_.find(entry.first);
        if (is_destroyed) {
            store_.erase_private(make_room_number_key(entry.first));
        }
        return is_destroyed;
    });
    constexpr std::size_t min_threshold = 64;
    prune_threshold_ = 2 * numbers_.size() + min_threshold;
}

}  // namespace worldtree::net
