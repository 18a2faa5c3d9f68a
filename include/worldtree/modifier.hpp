#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "worldtree/condition.hpp"
#include "worldtree/effect.hpp"
#include "worldtree/operation.hpp"
#include "worldtree/timer.hpp"
#include "worldtree/value.hpp"

namespace worldtree {

/// The nodes that a modifier applies to, relative to its carrier.
enum class Reach : std::uint8_t {
    self,
    holder,    ///< The carrier's parent.
    wearer,    ///< The carrier's parent, while the carrier is in `worn` or `worn.SOMETHING`.
    contents,  ///< The carrier's descendants: a room's aura, a realm-wide event.
};

std::string_view to_string(Reach reach);
std::optional<Reach> parse_reach(std::string_view text);

/// Filters the affected nodes. The default matches every node in the modifier's reach.
struct Target {
    std::string id{};                 ///< Only this id. In a tree, a node's id is its label.
    std::vector<std::string> tags{};  ///< Requires one of these tags. Exclusive with `id`.

    static Target all() { return {}; }
    static Target with_id(std::string id) { return {.id = std::move(id)}; }
    static Target with_tag(std::string tag) { return {.tags = {std::move(tag)}}; }

    friend bool operator==(const Target&, const Target&) = default;
};

/// Contributes to a derived stat and never writes: `(base + adds) * mults`, then the largest
/// `set`, methods in order of name, and limits. Conditions and limits read the affected node's
/// stored values.
struct Modifier {
    std::string stat{};
    Op op = Op::inc;
    Value value{};
    Reach reach = Reach::self;
    std::vector<std::string> compartments{};  ///< For `holder` and `wearer`: only while in these.
    Target target{};
    std::vector<Condition> conditions{};
    Limits limits{};  ///< Bound the whole stat, not this contribution.

    friend bool operator==(const Modifier&, const Modifier&) = default;
};

/// The effect of granting a boost that is already active.
enum class Stacking : std::uint8_t {
    refresh,  ///< Restarts its duration.
    extend,   ///< Adds to its remaining time, up to `max_duration`.
    stack,    ///< Adds a stack, up to `max_stacks`, and restarts its duration.
};

std::string_view to_string(Stacking stacking);
std::optional<Stacking> parse_stacking(std::string_view text);

/// Modifiers with a duration, stored under the source `boost:ID`. Stacks scale them as a
/// collectible's level does. On expiry, listeners receive the event `boost_expired` with the id.
struct Boost {
    std::string id{};
    Duration duration{};
    std::vector<Modifier> modifiers{};
    Stacking stacking = Stacking::refresh;
    std::optional<Duration> max_duration{};
    std::optional<std::int64_t> max_stacks{};
    std::optional<Effect> periodic{};  ///< Applied to the carrier each `period`, once per stack.
    Duration period{};

    friend bool operator==(const Boost&, const Boost&) = default;
};

struct ActiveBoost {
    Boost boost;
    std::int64_t stacks = 1;
    Duration remaining{};
};

/// Modifiers scaled by a level, carried under the source `collectible:ID`. At level N an add or a
/// percentage is N times as large, and a `mul` or `div` applies N times. Level 0 is inactive.
struct Collectible {
    std::string id{};
    std::string level_property = "level";  ///< Stored on the carrier; 0 if absent.
    std::vector<Modifier> modifiers{};
    std::vector<Condition> active_while{};  ///< Read from the carrier's stored values.

    friend bool operator==(const Collectible&, const Collectible&) = default;
};

/// The modifiers that an object carries under one source key.
struct ModifierSource {
    std::string source;
    std::vector<Modifier> modifiers;

    friend bool operator==(const ModifierSource&, const ModifierSource&) = default;
};

}  // namespace worldtree
