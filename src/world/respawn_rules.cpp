// The encoding of respawn rules as a map in an area's data. docs/storage-format.md lists the keys.

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "world/respawn_rules_format_1.hpp"
#include "worldtree/limits.hpp"
#include "worldtree/respawn.hpp"
#include "worldtree/text.hpp"

namespace worldtree {
namespace {

void encode_flag(Value::Map& fields, const char* key, bool is_set) {
    if (is_set) {
        fields.emplace(key, true);
    }
}

void encode_rule_part(Value::Map& fields, const Link& target) { fields.emplace("target", target); }

void encode_rule_part(Value::Map& fields, const LastActor& /*target*/) {
    fields.emplace("last_actor", true);
}

void encode_rule_part(Value::Map& fields, const NewestOf& target) {
    fields.emplace("newest_of", target.prototype);
}

void encode_rule_part(Value::Map& fields, const SpawnRule& spawn) {
    constexpr std::size_t max_encodable = std::numeric_limits<std::int64_t>::max();
    fields.emplace("spawn", spawn.prototype);
    fields.emplace("compartment", spawn.compartment);
    fields.emplace("count", spawn.count);
    if (spawn.max) {
        fields.emplace("max", std::min(*spawn.max, max_encodable));
    }
    encode_flag(fields, "exclusive", spawn.exclusive);
}

void encode_rule_part(Value::Map& fields, const RemoveRule& remove) {
    fields.emplace("remove", remove.prototype);
    encode_flag(fields, "newest", remove.newest);
}

void encode_rule_part(Value::Map& fields, const SetRule& set) {
    Value::List properties;  // A list, because properties are set in order.
    for (const Property& property : set.properties) {
        properties.emplace_back(Value::Map{{"path", property.path}, {"value", property.value}});
    }
    fields.emplace("set", std::move(properties));
}

Value encode_respawn_rules(const RespawnRules& rules) {
    Value::List encoded_rules;
    for (const RespawnRule& rule : rules.rules) {
        Value::Map rule_fields;
        const auto encode_part = [&](const auto& part) { encode_rule_part(rule_fields, part); };
        std::visit(encode_part, rule.target);
        std::visit(encode_part, rule.action);
        encode_flag(rule_fields, "if_previous", rule.if_previous);
        encoded_rules.emplace_back(std::move(rule_fields));
    }
    Value::Map fields;
    fields.emplace("rules", std::move(encoded_rules));
    if (rules.interval) {
        fields.emplace("interval_ms", rules.interval->count());
    }
    encode_flag(fields, "only_when_empty", rules.only_when_empty);
    return fields;
}

const Value* find_map_entry(const Value& map, std::string_view key) {
    const auto entry = map.as_map().find(key);
    return entry == map.as_map().end() ? nullptr : &entry->second;
}

const Value& get_map_entry(const Value& map, std::string_view key) {
    const Value* value = find_map_entry(map, key);
    if (value == nullptr) {
        throw Error(ErrorCode::type_mismatch, fmt::format("the key {} is missing", in_quotes(key)));
    }
    return *value;
}

bool decode_flag(const Value& fields, std::string_view key) {
    const Value* flag = find_map_entry(fields, key);
    return flag != nullptr && flag->as_bool();
}

template <class Integer>
Integer decode_integer(const Value& fields, std::string_view key, Integer min) {
    const std::int64_t number = get_map_entry(fields, key).as_integer();
    if (!std::in_range<Integer>(number) || std::cmp_less(number, min)) {
        throw Error(ErrorCode::type_mismatch,
                    fmt::format("{} must be {} to {}, got {}", in_quotes(key), min,
                                std::numeric_limits<Integer>::max(), number));
    }
    return static_cast<Integer>(number);
}

RespawnTarget decode_rule_target(const Value& fields) {
    if (decode_flag(fields, "last_actor")) {
        return LastActor{};
    }
    if (const Value* prototype = find_map_entry(fields, "newest_of")) {
        return NewestOf{prototype->as_link()};
    }
    return get_map_entry(fields, "target").as_link();
}

decltype(RespawnRule::action) decode_rule_action(const Value& fields) {
    if (const Value* properties = find_map_entry(fields, "set")) {
        SetRule set;
        for (const Value& property : properties->as_list()) {
            set.properties.push_back({.path = get_map_entry(property, "path").as_text(),
                                      .value = get_map_entry(property, "value")});
        }
        return set;
    }
    if (const Value* prototype = find_map_entry(fields, "remove")) {
        return RemoveRule{.prototype = prototype->as_link(),
                          .newest = decode_flag(fields, "newest")};
    }
    return SpawnRule{.prototype = get_map_entry(fields, "spawn").as_link(),
                     .compartment = get_map_entry(fields, "compartment").as_text(),
                     .count = decode_integer<std::uint32_t>(fields, "count", 1),
                     .max = find_map_entry(fields, "max") != nullptr
                                ? std::optional(decode_integer<std::size_t>(fields, "max", 0))
                                : std::nullopt,
                     .exclusive = decode_flag(fields, "exclusive")};
}

RespawnRules decode_respawn_rules(const Value& stored_value) {
    if (stored_value.is_list()) {
        return detail::convert_format_1_respawn_rules(stored_value);
    }
    RespawnRules rules;
    if (find_map_entry(stored_value, "interval_ms") != nullptr) {
        rules.interval = Duration{decode_integer<std::int64_t>(stored_value, "interval_ms", 1)};
    }
    rules.only_when_empty = decode_flag(stored_value, "only_when_empty");
    for (const Value& fields : get_map_entry(stored_value, "rules").as_list()) {
        rules.rules.push_back({.action = decode_rule_action(fields),
                               .target = decode_rule_target(fields),
                               .if_previous = decode_flag(fields, "if_previous")});
    }
    return rules;
}

void validate_respawn_rules(const Area& area, const RespawnRules& rules) {
    if (rules.interval && *rules.interval <= Duration{0}) {
        throw Error(ErrorCode::invalid_argument,
                    fmt::format("the respawn interval of {} must be at least 1 ms, got {} ms",
                                in_quotes(area.name()), rules.interval->count()));
    }
    for (std::size_t index = 0; index < rules.rules.size(); ++index) {
        const auto* spawn = std::get_if<SpawnRule>(&rules.rules[index].action);
        if (spawn != nullptr && (spawn->count == 0 || spawn->count > limits::spawned_nodes)) {
            throw Error(
                spawn->count == 0 ? ErrorCode::invalid_argument : ErrorCode::limit,
                fmt::format("respawn rule {} of {} has a count of {}, expected 1 to {}", index + 1,
                            in_quotes(area.name()), spawn->count, limits::spawned_nodes));
        }
    }
}

}  // namespace

void set_respawn_rules(const Area& area, const RespawnRules& rules) {
    validate_respawn_rules(area, rules);
    area.set_data(respawn_data, rules == RespawnRules{} ? Value() : encode_respawn_rules(rules));
}

RespawnRules respawn_rules(const Area& area) {
    const std::optional<Value> stored_value = area.data(respawn_data);
    try {
        return stored_value ? decode_respawn_rules(*stored_value) : RespawnRules{};
    } catch (const Error& error) {
        throw Error(error.code(),
                    fmt::format("the {} data of {} is not respawn rules: {}",
                                in_quotes(respawn_data), in_quotes(area.name()), error.what()));
    }
}

}  // namespace worldtree
