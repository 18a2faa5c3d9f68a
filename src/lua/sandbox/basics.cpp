// Lua's basic functions, except those that do I/O, bypass the budget or are nondeterministic.

#include <algorithm>
#include <random>

#include "lua/sandbox/sandbox.hpp"

namespace worldtree::lua {
namespace {

/// Calls the function at `index` with the values above it, and leaves its results or its error.
bool try_call(lua_State* lua, int index) {
    struct ProtectedCallFailed {};
    Sandbox& sandbox = get_sandbox(lua);
    try {
        sandbox.run_transaction([&] {
            const int status = lua_pcall(lua, lua_gettop(lua) - index, LUA_MULTRET, 0);
            if (status == LUA_ERRMEM) {
                sandbox.get_budget().stop_for_memory();
            }
            if (status != LUA_OK) {
                throw ProtectedCallFailed();
            }
        });
        return true;
    } catch (const ProtectedCallFailed&) {
        sandbox.get_budget().check_limits();
        return false;
    }
}

int prepend_status(lua_State* lua, bool is_success) {
    luaL_checkstack(lua, 1, nullptr);
    lua_pushboolean(lua, is_success ? 1 : 0);
    lua_insert(lua, 1);
    return lua_gettop(lua);
}

int call_protected(lua_State* lua) {
    luaL_checkany(lua, 1);
    return prepend_status(lua, try_call(lua, 1));
}

/// Runs the handler after unwinding. Lua's version would run it in the debug hook, with no limits.
int call_protected_with_handler(lua_State* lua) {
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_pushvalue(lua, 1);
    lua_copy(lua, 2, 1);
    lua_replace(lua, 2);
    const bool is_success = try_call(lua, 2);
    if (is_success) {
        lua_remove(lua, 1);
    } else {
        try_call(lua, 1);
        lua_settop(lua, 1);
    }
    return prepend_status(lua, is_success);
}

/// Rejects finalisers, which run with no hook. Lua ignores a `__gc` that is added after this call,
/// and `disable_weak_tables` makes it ignore such a `__mode`.
int set_metatable(lua_State* lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_argexpected(lua, lua_isnil(lua, 2) || lua_istable(lua, 2), 2, "nil or table");
    if (luaL_getmetafield(lua, 1, "__metatable") != LUA_TNIL) {
        throw_invalid_argument("cannot change a protected metatable");
    }
    for (const char* key : {"__gc", "__mode"}) {
        lua_pushstring(lua, key);
        if (lua_istable(lua, 2) && lua_rawget(lua, 2) != LUA_TNIL) {
            throw_invalid_argument("scripts cannot use {}", key);
        }
    }
    lua_settop(lua, 2);
    lua_setmetatable(lua, 1);
    return 1;
}

/// Weak tables reveal when garbage is collected, and a chain of weak keys takes the collector
/// quadratic time in which no hook runs. The collector finds `__mode` by the identity of a string
/// that the state interned at its creation. Overwriting that string's bytes makes a script's
/// "__mode" intern to a different string.
void disable_weak_tables(lua_State* lua) {
    constexpr std::string_view key = "__mode";
    char* interned_bytes = const_cast<char*>(lua_pushlstring(lua, key.data(), key.size()));
    std::random_device random_source;
    std::generate_n(interned_bytes, key.size(), [&] { return static_cast<char>(random_source()); });
    lua_pop(lua, 1);
}

int convert_to_text(lua_State* lua) {
    luaL_checkany(lua, 1);
    push_as_text(lua, 1);
    return 1;
}

}  // namespace

std::string_view push_as_text(lua_State* lua, int index) {
    index = lua_absindex(lua, index);
    if (luaL_callmeta(lua, index, "__tostring") != 0) {
        if (lua_isstring(lua, -1) == 0) {
            throw_invalid_argument("'__tostring' must return a string");
        }
    } else if (lua_type(lua, index) <= LUA_TSTRING) {
        luaL_tolstring(lua, index, nullptr);
    } else if (const int name_type = luaL_getmetafield(lua, index, "__name");
               name_type != LUA_TSTRING) {
        lua_pop(lua, name_type == LUA_TNIL ? 0 : 1);
        lua_pushstring(lua, luaL_typename(lua, index));
    }
    return check_string(lua, -1);
}

void open_basics(lua_State* lua) {
    disable_weak_tables(lua);
    luaopen_base(lua);
    remove_fields(lua, {"collectgarbage", "dofile", "load", "loadfile", "print", "warn"});
    set_functions(lua, {{"next", get_next_pair},
                        {"pairs", iterate_pairs},
                        {"pcall", call_protected},
                        {"xpcall", call_protected_with_handler},
                        {"setmetatable", set_metatable},
                        {"tostring", convert_to_text}});
    luaopen_math(lua);
    remove_fields(lua, {"random", "randomseed"});
    lua_setfield(lua, -2, "math");
    luaopen_utf8(lua);
    lua_setfield(lua, -2, "utf8");
    lua_pop(lua, 1);
}

}  // namespace worldtree::lua
