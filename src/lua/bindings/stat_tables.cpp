// Reads effects, modifiers and boosts from Lua tables, with the same keys as in world files.

#include <fmt/ranges.h>

#include "core/schema/source_fields.hpp"
#include "lua/bindings/script_session.hpp"
#include "worldtree/text.hpp"

namespace worldtree::lua {
namespace {

template <class Struct>
Struct read_struct(lua_State* lua, int index);

/// Leaves `member` unchanged if the table has no `key`.
template <class Member>
void read_member(lua_State* lua, TableReader& table, std::string_view key, Member& member) {
    if constexpr (std::same_as<Member, std::vector<std::string>>) {
        member = table.read_text_list(key);
    } else if constexpr (schema::is_vector<Member>) {
        table.visit_items(key, [&](int index) {
            member.push_back(read_struct<typename Member::value_type>(lua, index));
        });
    } else if constexpr (schema::is_optional<Member>) {
        table.visit_field(key, [&](int /*index*/) { member.emplace(); });
        if (member) {
            read_member(lua, table, key, *member);
        }
    } else if constexpr (schema::DescribedStruct<Member>) {
        table.visit_field(key, [&](int index) { member = read_struct<Member>(lua, index); });
    } else if constexpr (std::is_enum_v<Member>) {
        const std::string name = table.read_text(key).value_or(std::string(to_string(member)));
        const std::optional<Member> enumerator = schema::parse_enumerator<Member>(name);
        if (!enumerator) {
            throw_invalid_argument("unknown {} {}", key, in_quotes(name));
        }
        member = *enumerator;
    } else if constexpr (std::same_as<Member, std::string>) {
        member = table.read_text(key).value_or(member);
        member.erase(0, schema::is_label_key(key) && member.starts_with('@') ? 1 : 0);
    } else if constexpr (std::same_as<Member, Duration>) {
        member = table.read_duration(key).value_or(member);
    } else if constexpr (std::same_as<Member, bool>) {
        member = table.read_flag(key);
    } else if constexpr (std::same_as<Member, Value>) {
        member = table.read_value(key);
    } else {
        member = table.read_value(key).as_integer();
    }
}

/// Reads the one key of `table` that names an enumerator, and its value.
template <class Enum>
void read_operator(TableReader& table, Enum& enumerator, Value& operand) {
    int match_count = 0;
    for (const std::string_view key : schema::enumerator_names<Enum>) {
        if (Value value = table.read_value(key); !value.is_none()) {
            enumerator = schema::parse_enumerator<Enum>(key).value();
            operand = std::move(value);
            ++match_count;
        }
    }
    if (match_count != 1) {
        throw_invalid_argument("exactly one of these keys is required: {}",
                               fmt::format("{}", fmt::join(schema::enumerator_names<Enum>, ", ")));
    }
}

template <class Struct>
Struct read_struct(lua_State* lua, int index) {
    TableReader table(lua, index,
                      std::same_as<Struct, Condition>  ? "a condition"
                      : std::same_as<Struct, Effect>   ? "an effect"
                      : std::same_as<Struct, Modifier> ? "a modifier"
                                                       : "a boost");
    Struct result;
    schema::for_each_source_field(
        result, result,
        [&](std::string_view key, auto& member, const auto& /*default*/) {
            read_member(lua, table, key, member);
        },
        [&](auto& enumerator, Value& operand) { read_operator(table, enumerator, operand); });
    table.reject_unknown_keys();
    if constexpr (std::same_as<Struct, Modifier>) {
        if (result.reach != Reach::self) {
            get_session(lua).require_no_author("make a modifier that reaches other nodes");
        }
    }
    return result;
}

}  // namespace

Effect read_effect(lua_State* lua, int index) { return read_struct<Effect>(lua, index); }

std::vector<Modifier> read_modifiers(lua_State* lua, int index) {
    std::vector<Modifier> modifiers;
    for_each_item(lua, index,
                  [&](int item) { modifiers.push_back(read_struct<Modifier>(lua, item)); });
    return modifiers;
}

Boost read_boost(lua_State* lua, int index) { return read_struct<Boost>(lua, index); }

}  // namespace worldtree::lua
