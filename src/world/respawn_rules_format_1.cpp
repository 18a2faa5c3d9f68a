// Storage format 1 holds respawn rules by position:
//
//     [interval in ms or 0, only_when_empty, [pool...], [rule...]]
//     rule: [if_previous, target kind, target, action kind, the action's fields...]
//
// A kind is the variant index. Links, compartments and paths are indexes into the pool.

#include "world/respawn_rules_format_1.hpp"

#include <fmt/format.h>

#include <utility>

namespace worldtree::detail {
namespace {

constexpr std::int64_t no_max = -1;

[[noreturn]] void throw_unknown_variant(std::int64_t index) {
    throw Error(ErrorCode::type_mismatch,
                fmt::format("variant index must be 0 to 2, got {}", index));
}

const Value& get_list_element(const Value& list, std::size_t index) {
    if (index >= list.as_list().size()) {
        throw Error(ErrorCode::type_mismatch, fmt::format("list index {} is out of range", index));
    }
    return list.as_list()[index];
}

/// Decodes one rule. Braced initialisers are evaluated in order, so fields are read as listed.
class PositionalRuleDecoder {
public:
    PositionalRuleDecoder(Value row, Value pool) : row_(std::move(row)), pool_(std::move(pool)) {}

    RespawnRule decode_rule() {
        const bool if_previous = read_value().as_bool();
        const RespawnTarget target = read_target();
        return {.action = read_action(), .target = target, .if_previous = if_previous};
    }

private:
    const Value& read_value() { return get_list_element(row_, position_++); }
    const Value& read_pooled_value() {
        return get_list_element(pool_, static_cast<std::size_t>(read_value().as_integer()));
    }

    RespawnTarget read_target() {
        switch (const std::int64_t index = read_value().as_integer(); index) {
            case 0:
                return read_pooled_value().as_link();
            case 1:
                return LastActor{};
            case 2:
                return NewestOf{read_pooled_value().as_link()};
            default:
                throw_unknown_variant(index);
        }
    }

    decltype(RespawnRule::action) read_action() {
        switch (const std::int64_t index = read_value().as_integer(); index) {
            case 0:
                return SpawnRule{.prototype = read_pooled_value().as_link(),
                                 .compartment = read_pooled_value().as_text(),
                                 .count = static_cast<std::uint32_t>(read_value().as_integer()),
                                 .max = read_max(),
                                 .exclusive = read_value().as_bool()};
            case 1:
                return RemoveRule{.prototype = read_pooled_value().as_link(),
                                  .newest = read_value().as_bool()};
            case 2:
                return read_set_rule();
            default:
                throw_unknown_variant(index);
        }
    }

    std::optional<std::size_t> read_max() {
        const std::int64_t stored_value = read_value().as_integer();
        return stored_value == no_max ? std::nullopt
                                      : std::optional(static_cast<std::size_t>(stored_value));
    }

    SetRule read_set_rule() {
        SetRule rule;
        while (position_ < row_.as_list().size()) {
            rule.properties.push_back(
                {.path = read_pooled_value().as_text(), .value = read_value()});
        }
        return rule;
    }

    Value row_;
    Value pool_;
    std::size_t position_ = 0;
};

}  // namespace

RespawnRules convert_format_1_respawn_rules(const Value& stored_value) {
    RespawnRules rules;
    if (const Duration interval{get_list_element(stored_value, 0).as_integer()};
        interval > Duration{0}) {
        rules.interval = interval;
    }
    rules.only_when_empty = get_list_element(stored_value, 1).as_bool();
    for (const Value& row : get_list_element(stored_value, 3).as_list()) {
        rules.rules.push_back(
            PositionalRuleDecoder(row, get_list_element(stored_value, 2)).decode_rule());
    }
    return rules;
}

}  // namespace worldtree::detail
