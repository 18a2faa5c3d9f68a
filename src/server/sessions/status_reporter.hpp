#pragma once

#include <vector>

#include "server/sessions/output_queue.hpp"
#include "server/sessions/room_numbers.hpp"
#include "worldtree/map.hpp"

namespace worldtree::net {

/// Sends clients updates of the room information and vitals.
class StatusReporter {
public:
    /// The maximum delay before a change that produces no message is reported.
    static constexpr std::chrono::seconds report_interval{1};

    StatusReporter(Game& game, Store& store, OutputQueue& output_queue)
        : game_(game), output_queue_(output_queue), room_numbers_(game.tree(), store) {}

    /// Appends the changed status to the output of `session`, if its client supports it.
    void update_status(ClientSession& session, Time now);

private:
    /// The same exits, for the client and for the map layout.
    struct ExitReport {
        std::vector<RoomExit> exits;
        std::vector<MapExit> map_exits;
    };

    [[nodiscard]] RoomInfo build_room_info(const Node& character);
    [[nodiscard]] std::vector<NearbyRoom> build_map(const Node& character, const RoomInfo& info);
    [[nodiscard]] ExitReport report_exits(const Node& character, const Node& room);

    Game& game_;
    OutputQueue& output_queue_;
    RoomNumbers room_numbers_;
};

}  // namespace worldtree::net
