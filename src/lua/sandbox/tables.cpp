// The `table` library. Lua's version iterates over any length or range without a time check.

#include <algorithm>
#include <list>

#include "lua/sandbox/sandbox.hpp"

namespace worldtree::lua {
namespace {

lua_Integer check_list_length(lua_State* lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    const lua_Integer length = luaL_len(lua, 1);
    luaL_argcheck(lua, length >= 0 && length < LUA_MAXINTEGER, 1, "length out of range");
    return length;
}

/// Calls `visitor` with each index from `first` to `last`, inclusive.
void for_each_index(lua_State* lua, lua_Integer first, lua_Integer last, const auto& visitor) {
    for (lua_Integer index = first; index <= last; ++index) {
        get_budget(lua).count_step();
        visitor(index);
        if (index == LUA_MAXINTEGER) {
            break;
        }
    }
}

/// Copies items of the first argument into the table at `target_index`, which may be the same.
void copy_items(lua_State* lua, lua_Integer source_start, lua_Integer count,
                lua_Integer destination_start, int target_index) {
    for_each_index(lua, 0, count - 1, [&](lua_Integer copied_count) {
        const lua_Integer offset =
            destination_start > source_start ? count - 1 - copied_count : copied_count;
        lua_geti(lua, 1, source_start + offset);
        lua_seti(lua, target_index, destination_start + offset);
    });
}

int insert_item(lua_State* lua) {
    const lua_Integer end = check_list_length(lua) + 1;
    if (lua_gettop(lua) != 2 && lua_gettop(lua) != 3) {
        throw_invalid_argument("wrong number of arguments to 'insert'");
    }
    const lua_Integer position = lua_gettop(lua) == 3 ? luaL_checkinteger(lua, 2) : end;
    luaL_argcheck(lua, position >= 1 && position <= end, 2, "position out of bounds");
    if (position < end) {
        copy_items(lua, position, end - position, position + 1, 1);
    }
    lua_seti(lua, 1, position);
    return 0;
}

int remove_item(lua_State* lua) {
    const lua_Integer length = check_list_length(lua);
    const lua_Integer position = luaL_optinteger(lua, 2, length);
    luaL_argcheck(lua, position == length || (position >= 1 && position <= length + 1), 2,
                  "position out of bounds");
    lua_geti(lua, 1, position);
    if (position < length) {
        copy_items(lua, position + 1, length - position, position, 1);
    }
    lua_pushnil(lua);
    lua_seti(lua, 1, std::max(position, length));
    return 1;
}

int move_items(lua_State* lua) {
    const int target_index = lua_isnoneornil(lua, 5) ? 1 : 5;
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_checktype(lua, target_index, LUA_TTABLE);
    const lua_Integer first = luaL_checkinteger(lua, 2);
    const lua_Integer last = luaL_checkinteger(lua, 3);
    const lua_Integer destination_start = luaL_checkinteger(lua, 4);
    if (first <= last) {
        luaL_argcheck(lua, first > 0 || last < LUA_MAXINTEGER + first, 3, "too many items to move");
        luaL_argcheck(lua, destination_start <= LUA_MAXINTEGER - (last - first), 4,
                      "destination wraps around");
        copy_items(lua, first, last - first + 1, destination_start, target_index);
    }
    lua_pushvalue(lua, target_index);
    return 1;
}

int concatenate_items(lua_State* lua) {
    const lua_Integer last = luaL_optinteger(lua, 4, check_list_length(lua));
    const std::string_view separator = check_string(lua, 2, "");
    const lua_Integer first = luaL_optinteger(lua, 3, 1);
    luaL_Buffer buffer;
    luaL_buffinit(lua, &buffer);
    for_each_index(lua, first, last, [&](lua_Integer index) {
        lua_geti(lua, 1, index);
        if (lua_isstring(lua, -1) == 0) {
            throw_invalid_argument("invalid value (at index {}) in table for 'concat'", index);
        }
        luaL_addvalue(&buffer);
        luaL_addlstring(&buffer, separator.data(), index < last ? separator.size() : 0);
    });
    luaL_pushresult(&buffer);
    return 1;
}

int unpack_items(lua_State* lua) {
    const lua_Integer last = luaL_optinteger(lua, 3, check_list_length(lua));
    const int old_stack_size = lua_gettop(lua);
    for_each_index(lua, luaL_optinteger(lua, 2, 1), last, [&](lua_Integer index) {
        luaL_checkstack(lua, 1, "too many results to unpack");
        lua_geti(lua, 1, index);
    });
    return lua_gettop(lua) - old_stack_size;
}

/// A stable sort. Lua's version chooses pivots from the clock, so it is nondeterministic.
int sort_items(lua_State* lua) {
    const lua_Integer length = check_list_length(lua);
    const bool has_comparator = !lua_isnoneornil(lua, 2);
    if (has_comparator) {
        luaL_checktype(lua, 2, LUA_TFUNCTION);
    }
    lua_settop(lua, 2);
    lua_newtable(lua);  // A copy of the unsorted items.
    // `std::list::sort` stays in bounds even if the comparator is inconsistent.
    std::list<lua_Integer> sorted_indexes;
    for_each_index(lua, 1, length, [&](lua_Integer index) {
        if (lua_geti(lua, 1, index) == LUA_TNIL) {
            constexpr std::size_t bytes_per_list_node = 32;  // A nil item uses no Lua memory.
            get_budget(lua).charge_memory(bytes_per_list_node);
        }
        lua_rawseti(lua, 3, index);
        sorted_indexes.push_back(index);
    });
    sorted_indexes.sort([&](lua_Integer left, lua_Integer right) {
        get_budget(lua).check_limits();
        lua_settop(lua, 3);
        lua_pushvalue(lua, 2);
        lua_rawgeti(lua, 3, left);
        lua_rawgeti(lua, 3, right);
        if (!has_comparator) {
            return lua_compare(lua, -2, -1, LUA_OPLT) != 0;
        }
        lua_call(lua, 2, 1);
        return lua_toboolean(lua, -1) != 0;
    });
    for_each_index(lua, 1, length, [&](lua_Integer index) {
        lua_rawgeti(lua, 3, sorted_indexes.front());
        lua_seti(lua, 1, index);
        sorted_indexes.pop_front();
    });
    return 0;
}

}  // namespace

void open_tables(lua_State* lua) {
    luaopen_table(lua);
    set_functions(lua, {{"insert", insert_item},
                        {"remove", remove_item},
                        {"move", move_items},
                        {"concat", concatenate_items},
                        {"unpack", unpack_items},
                        {"sort", sort_items}});
    lua_setglobal(lua, "table");
}

}  // namespace worldtree::lua
