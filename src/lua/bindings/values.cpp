// Converts values, nodes and tables of named arguments between Lua and the tree.

#include <algorithm>
#include <cmath>

#include "lua/bindings/script_session.hpp"
#include "worldtree/limits.hpp"
#include "worldtree/text.hpp"

namespace worldtree::lua {
namespace {

constexpr const char* node_type = "node";
constexpr const char* links_table = "links";

struct LinkData {
    UserdataHeader header;
    Uuid uuid;
};

/// Returns the item count of the table at `index`. Throws if it is not a sequence.
lua_Integer get_strict_list_length(lua_State* lua, int index) {
    lua_Unsigned key_count = 0;
    const lua_Unsigned length = lua_rawlen(lua, index);
    bool is_list = true;
    for (lua_pushnil(lua); lua_next(lua, index) != 0; lua_pop(lua, 1), ++key_count) {
        is_list = is_list && lua_isinteger(lua, -2) != 0 &&
                  static_cast<lua_Unsigned>(lua_tointeger(lua, -2)) - 1 < length;
    }
    if (!is_list || key_count != length) {
        throw_invalid_argument(
            "the table must be a list with only the keys 1 to n, got {} keys and length {}",
            key_count, length);
    }
    return static_cast<lua_Integer>(length);
}

void for_each_in_list(lua_State* lua, int index, const StackVisitor& callback) {
    luaL_checkstack(lua, LUA_MINSTACK, nullptr);
    for (lua_Integer item_index = 1, length = get_strict_list_length(lua, index);
         item_index <= length; ++item_index) {
        get_budget(lua).count_step();
        lua_rawgeti(lua, index, item_index);
        callback(lua_gettop(lua));
        lua_pop(lua, 1);
    }
}

/// Returns the sorted keys of the table at `index`, or none if it has no string key. Throws if it
/// has both string keys and other keys.
std::vector<std::string> collect_map_keys(lua_State* lua, int index) {
    constexpr std::size_t entry_bytes = 80;  // Approximate size of a map node.
    ScriptBudget& budget = get_budget(lua);
    std::vector<std::string> keys;
    std::size_t other_key_count = 0;
    luaL_checkstack(lua, LUA_MINSTACK, nullptr);
    for (lua_pushnil(lua); lua_next(lua, index) != 0; lua_pop(lua, 1)) {
        if (lua_type(lua, -2) == LUA_TSTRING) {
            budget.count_step();
            budget.charge_memory(entry_bytes + lua_rawlen(lua, -2));
            keys.emplace_back(check_string(lua, -2));
        } else {
            ++other_key_count;
        }
    }
    if (!keys.empty() && other_key_count != 0) {
        throw_invalid_argument(
            "the table must be a list with only the keys 1 to n, or a map with only string keys, "
            "got {} string keys and {} other keys",
            keys.size(), other_key_count);
    }
    std::ranges::sort(keys);
    return keys;
}

void push_map(lua_State* lua, const Value::Map& map) {
    luaL_checkstack(lua, LUA_MINSTACK, nullptr);
    lua_createtable(lua, 0, static_cast<int>(map.size()));
    for (const auto& [key, element] : map) {
        get_budget(lua).count_step();
        push_text(lua, key);
        push_value(lua, element);
        lua_rawset(lua, -3);
    }
}

Value read_nested_value(lua_State* lua, int index, std::size_t depth) {
    constexpr std::size_t overhead_bytes = 48;  // Approximate size of a shared value's header.
    ScriptBudget& budget = get_budget(lua);
    switch (lua_type(lua, index)) {
        case LUA_TNONE:
        case LUA_TNIL:
            return {};
        case LUA_TBOOLEAN:
            return lua_toboolean(lua, index) != 0;
        case LUA_TNUMBER:
            return lua_isinteger(lua, index) != 0 ? Value(lua_tointeger(lua, index))
                                                  : Value(lua_tonumber(lua, index));
        case LUA_TSTRING:
            budget.charge_memory(overhead_bytes + lua_rawlen(lua, index));
            return check_string(lua, index);
        case LUA_TTABLE:
            break;
        default:
            if (const Uuid* uuid = test_link(lua, index)) {
                budget.charge_memory(overhead_bytes);
                return Link{*uuid};
            }
            throw_invalid_argument("a {} cannot be converted to a property value",
                                   luaL_typename(lua, index));
    }
    if (depth == limits::list_depth) {
        throw_invalid_argument("list nesting exceeds depth {}", limits::list_depth);
    }
    budget.charge_memory(overhead_bytes);
    Value::Map map;
    for (std::string& key : collect_map_keys(lua, index)) {
        push_text(lua, key);
        lua_rawget(lua, index);
        Value element = read_nested_value(lua, lua_gettop(lua), depth + 1);
        map.emplace_hint(map.end(), std::move(key), std::move(element));
        lua_pop(lua, 1);
    }
    if (!map.empty()) {
        return map;
    }
    Value::List list;
    for_each_in_list(lua, index, [&](int item_index) {
        budget.charge_memory(sizeof(Value));
        list.push_back(read_nested_value(lua, item_index, depth + 1));
    });
    return list;
}

}  // namespace

void open_links(lua_State* lua, NativeFunctions metamethods) {
    define_type(lua, node_type, metamethods);
    lua_newtable(lua);
    lua_setfield(lua, LUA_REGISTRYINDEX, links_table);
}

void push_link(lua_State* lua, const Uuid& uuid) {
    lua_getfield(lua, LUA_REGISTRYINDEX, links_table);
    lua_pushlstring(lua, reinterpret_cast<const char*>(uuid.bytes.data()), uuid.bytes.size());
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, -3) == LUA_TNIL) {
        lua_pop(lua, 1);
        new (lua_newuserdatauv(lua, sizeof(LinkData), 0))
            LinkData{{++get_session(lua).link_count}, uuid};
        luaL_setmetatable(lua, node_type);
        lua_pushvalue(lua, -2);
        lua_pushvalue(lua, -2);
        lua_rawset(lua, -5);
    }
    lua_replace(lua, -3);
    lua_pop(lua, 1);
}

const Uuid* test_link(lua_State* lua, int index) {
    const auto* link = static_cast<const LinkData*>(luaL_testudata(lua, index, node_type));
    return link != nullptr ? &link->uuid : nullptr;
}

Node check_node(lua_State* lua, int index) {
    const Uuid* uuid = test_link(lua, index);
    if (uuid == nullptr) {
        throw_invalid_argument(
            "expected a node, got {}{}",
            lua_isnoneornil(lua, index) ? "nil" : fmt::format("a {}", luaL_typename(lua, index)),
            index == 1 ? " (methods take a colon, as in self:destroy())" : "");
    }
    const ScriptSession& session = get_session(lua);
    if (const std::optional<Node> node = session.find_node(*uuid)) {
        return *node;
    }
    throw Error(ErrorCode::out_of_scope,
                session.get_self().exists() || session.is_trusted()
                    ? "the node is destroyed, or out of this script's scope"
                    : "self has been destroyed, so its script's scope is empty");
}

Value check_value(lua_State* lua, int index) {
    return read_nested_value(lua, lua_absindex(lua, index), 0);
}

Duration check_duration(lua_State* lua, int index) {
    constexpr double max_seconds = 1e12;
    const double seconds = lua_type(lua, index) == LUA_TNUMBER ? lua_tonumber(lua, index) : -1;
    if (std::isnan(seconds) || seconds < 0 || seconds > max_seconds) {
        const std::string actual = lua_type(lua, index) == LUA_TNUMBER ? fmt::format("{}", seconds)
                                                                       : luaL_typename(lua, index);
        throw_invalid_argument("a duration must be a number of seconds from 0 to {:g}, got {}",
                               max_seconds, actual);
    }
    return std::chrono::round<Duration>(std::chrono::duration<double>(seconds));
}

int push_value(lua_State* lua, const Value& value) {
    switch (value.type()) {
        case Value::Type::none:
            lua_pushnil(lua);
            break;
        case Value::Type::boolean:
            lua_pushboolean(lua, value.as_bool() ? 1 : 0);
            break;
        case Value::Type::integer:
            lua_pushinteger(lua, value.as_integer());
            break;
        case Value::Type::real:
            lua_pushnumber(lua, value.as_number());
            break;
        case Value::Type::text:
            push_text(lua, value.as_text());
            break;
        case Value::Type::link:
            push_link(lua, value.as_link().target);
            break;
        case Value::Type::list:
            push_list(lua, value.as_list());
            break;
        case Value::Type::map:
            push_map(lua, value.as_map());
            break;
    }
    return 1;
}

int push_value(lua_State* lua, const Node& node) {
    const std::optional<Node> engine_node = get_game(lua).unrestricted(node);
    push_link(lua, engine_node ? engine_node->uuid() : Uuid());
    return 1;
}

int push_value(lua_State* lua, Duration duration) {
    const auto whole_seconds = std::chrono::floor<std::chrono::seconds>(duration);
    return push_value(lua, whole_seconds == duration
                               ? Value(whole_seconds.count())
                               : Value(std::chrono::duration<double>(duration).count()));
}

int push_values(lua_State* lua, const std::vector<Value>& values) {
    for (const Value& value : values) {
        luaL_checkstack(lua, LUA_MINSTACK, nullptr);
        push_value(lua, value);
    }
    return static_cast<int>(values.size());
}

void for_each_item(lua_State* lua, int index, const StackVisitor& callback) {
    index = lua_absindex(lua, index);
    bool is_list = lua_istable(lua, index);
    if (is_list && lua_rawlen(lua, index) == 0) {
        const int old_stack_size = lua_gettop(lua);
        lua_pushnil(lua);
        is_list = lua_next(lua, index) == 0;
        lua_settop(lua, old_stack_size);
    }
    if (is_list) {
        for_each_in_list(lua, index, callback);
    } else {
        callback(index);
    }
}

TableReader::TableReader(lua_State* lua, int index, std::string_view description)
    : lua_(lua),
      index_(lua_isnoneornil(lua, index) ? 0 : lua_absindex(lua, index)),
      description_(description) {
    if (index_ != 0 && !lua_istable(lua, index_)) {
        throw_invalid_argument("{} must be a table, got a {}", description,
                               luaL_typename(lua, index_));
    }
    constexpr std::size_t overhead_bytes = 256;  // Approximate size of an effect or a modifier.
    get_budget(lua).charge_memory(overhead_bytes);
    luaL_checkstack(lua, LUA_MINSTACK, nullptr);
}

void TableReader::visit_field(std::string_view key, const StackVisitor& callback) {
    known_keys_.push_back(key);
    if (index_ == 0) {
        return;
    }
    push_text(lua_, key);
    if (lua_rawget(lua_, index_) != LUA_TNIL) {
        try {
            callback(lua_gettop(lua_));
        } catch (const Error& error) {
            throw_invalid_argument("in {} of {}: {}", in_quotes(key), description_, error.what());
        }
    }
    lua_pop(lua_, 1);
}

void TableReader::visit_items(std::string_view key, const StackVisitor& callback) {
    visit_field(key, [&](int index) { for_each_item(lua_, index, callback); });
}

Value TableReader::read_value(std::string_view key) {
    Value result;
    visit_field(key, [&](int index) { result = check_value(lua_, index); });
    return result;
}

std::optional<std::string> TableReader::read_text(std::string_view key) {
    std::optional<std::string> result;
    visit_field(key, [&](int index) { result = check_value(lua_, index).as_text(); });
    return result;
}

std::vector<std::string> TableReader::read_text_list(std::string_view key) {
    std::vector<std::string> result;
    visit_items(key, [&](int index) { result.push_back(check_value(lua_, index).as_text()); });
    return result;
}

std::optional<Duration> TableReader::read_duration(std::string_view key) {
    std::optional<Duration> result;
    visit_field(key, [&](int index) { result = check_duration(lua_, index); });
    return result;
}

void TableReader::reject_unknown_keys() const {
    if (index_ == 0) {
        return;
    }
    for (lua_pushnil(lua_); lua_next(lua_, index_) != 0; lua_pop(lua_, 1)) {
        if (lua_type(lua_, -2) != LUA_TSTRING ||
            std::ranges::count(known_keys_, check_string(lua_, -2)) == 0) {
            throw_invalid_argument("{} has no key {}", description_,
                                   in_quotes(push_as_text(lua_, -2)));
        }
    }
}

}  // namespace worldtree::lua
