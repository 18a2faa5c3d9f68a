#include "game/engine/respawning.hpp"

#include <algorithm>
#include <chrono>

#include "worldtree/respawn.hpp"

namespace worldtree::detail {
namespace {

/// The delay before a respawn that was blocked by players in the area is retried.
constexpr Duration respawn_retry_delay = std::chrono::seconds(10);

void schedule_respawn(const Area& area, Duration delay, Duration interval) {
    area.start_timer({.handler = std::string(respawn_handler), .delay = delay, .period = interval});
}

void sync_respawn_timer(const Area& area, const std::optional<Duration>& interval) {
    const std::vector<Timer> timers = area.timers();
    const auto timer = std::ranges::find(timers, respawn_handler, &Timer::name);
    if (interval && (timer == timers.end() || timer->period != interval)) {
        schedule_respawn(area, *interval, *interval);
    } else if (!interval && timer != timers.end()) {
        area.cancel_timer(respawn_handler);
    }
}

}  // namespace

void start_respawning(Tree& tree, const Area& area) {
    if (!has_respawned(area)) {
        respawn(tree, area);
    }
    sync_respawn_timer(area, respawn_rules(area).interval);
}

void respawn_when_due(Tree& tree, const PlayerRegistry& players, const Area& area) {
    const RespawnRules rules = respawn_rules(area);
    sync_respawn_timer(area, rules.interval);
    if (!rules.interval) {
        return;
    }
    if (rules.only_when_empty && !players.find_observers(area).empty()) {
        schedule_respawn(area, std::min(respawn_retry_delay, *rules.interval), *rules.interval);
    } else {
        respawn(tree, area);
    }
}

}  // namespace worldtree::detail
