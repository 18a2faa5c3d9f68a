// `pairs` and `next`, in order of key.

#include <algorithm>
#include <cstdint>
#include <new>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "lua/sandbox/sandbox.hpp"

namespace worldtree::lua {
namespace {

/// The sort key of a table key.
struct KeyRank {
    int type = LUA_TNIL;
    lua_Number number = 0;
    lua_Integer integer = 0;  ///< Distinguishes large integers that round to one `number`.
    std::string_view text{};

    friend auto operator<=>(const KeyRank&, const KeyRank&) = default;
};

/// Tables and functions are ranked in order of creation, and last.
KeyRank get_key_rank(lua_State* lua, int index) {
    const int type = lua_type(lua, index);
    switch (type) {
        case LUA_TNIL:
        case LUA_TBOOLEAN:
            return {.type = type, .integer = lua_toboolean(lua, index)};
        case LUA_TNUMBER:
            return {type, lua_tonumber(lua, index), lua_tointeger(lua, index)};
        case LUA_TSTRING:
            return {.type = type, .text = check_string(lua, index)};
        case LUA_TUSERDATA:
            return {type, 0, static_cast<const UserdataHeader*>(lua_touserdata(lua, index))->rank};
        default:
            break;
    }
    const void* pointer = lua_topointer(lua, index);
    if (lua_iscfunction(lua, index) != 0) {
        if (lua_getupvalue(lua, index, 1) == nullptr) {
            // A C function without upvalues is not allocated; its offset in the library is fixed.
            return {.type = LUA_NUMTYPES + 1, .integer = reinterpret_cast<std::intptr_t>(pointer)};
        }
        lua_pop(lua, 1);
    }
    return {.type = LUA_NUMTYPES, .integer = get_sandbox(lua).get_allocation_serial(pointer)};
}

/// Pushes a list of the items of the list at `list_index`, in order of rank.
void push_sorted_list(lua_State* lua, int list_index) {
    ScriptBudget& budget = get_budget(lua);
    std::vector<std::pair<KeyRank, lua_Integer>> ranks;
    for (; lua_rawgeti(lua, list_index, std::ssize(ranks) + 1) != LUA_TNIL; lua_pop(lua, 1)) {
        ranks.emplace_back(get_key_rank(lua, -1), std::ssize(ranks) + 1);
    }
    lua_pop(lua, 1);
    std::ranges::sort(ranks, [&](const auto& left, const auto& right) {
        budget.count_step();
        return left.first < right.first;
    });
    lua_newtable(lua);
    for (lua_Integer position = 0; const auto& [rank, unsorted_position] : ranks) {
        lua_rawgeti(lua, list_index, unsorted_position);
        lua_rawseti(lua, -2, ++position);
    }
}

/// Its upvalues are the table, its keys in order, and how many of those have been returned.
int get_next_listed_pair(lua_State* lua) {
    lua_Integer position = lua_tointeger(lua, lua_upvalueindex(3));
    lua_settop(lua, 2);
    lua_rawgeti(lua, lua_upvalueindex(2), position);
    const bool is_sequential_call =
        lua_rawequal(lua, 1, lua_upvalueindex(1)) != 0 && lua_rawequal(lua, 2, 3) != 0;
    if (!is_sequential_call && !lua_isnil(lua, 1)) {
        return get_next_pair(lua);  // In Lua, `pairs` returns `next` itself.
    }
    for (; lua_rawgeti(lua, lua_upvalueindex(2), ++position) != LUA_TNIL; lua_pop(lua, 2)) {
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL) {
            lua_pushinteger(lua, position);
            lua_replace(lua, lua_upvalueindex(3));
            return 2;
        }
    }
    return 1;
}

/// The cached state of `next` for one large table. Its user values are a list of the table's
/// current and former keys, and a map from each key to its position in that list.
struct KeyCache {
    static constexpr lua_Integer initial_scan_credit = 1 << 16;
    static constexpr lua_Integer scan_credit_per_call = 16;

    lua_Integer key_count = 0;
    lua_Integer first_live_position = 1;  ///< The keys before it were absent when last checked.
    lua_Integer last_returned_position = 0;
    lua_Integer scan_credit = initial_scan_credit;  ///< In keys. It keeps rescanning linear.
    bool is_append_only = false;                    ///< Set permanently when credit is exhausted.
};

/// One call of `next` on a large table.
class CachedKeyIterator {
public:
    explicit CachedKeyIterator(lua_State* lua) : lua_(lua), cache_(push_cache()) {}

    int push_next_pair() {
        cache_.scan_credit += KeyCache::scan_credit_per_call;
        const bool is_start = lua_isnil(lua_, key_index);
        const lua_Integer position = find_position(key_index);
        if (!cache_.is_append_only &&
            (position == 0 || position != cache_.last_returned_position)) {
            cache_.is_append_only = cache_.scan_credit < cache_.key_count && cache_.key_count > 0;
            if (!cache_.is_append_only) {
                add_new_keys();
            }
        }
        if (!is_start && find_position(key_index) == 0) {
            add_new_keys();
        }
        const auto start = is_start ? cache_.first_live_position : find_position(key_index) + 1;
        const lua_Integer old_count = cache_.key_count;
        bool is_found = push_live_pair(start, is_start);
        if (!is_found && cache_.is_append_only) {
            add_new_keys();
            is_found = push_live_pair(old_count + 1, is_start);
        }
        if (!is_found) {
            lua_pushnil(lua_);
        }
        return is_found ? 2 : 1;
    }

private:
    // The layout of the stack.
    static constexpr int table_index = 1;
    static constexpr int key_index = 2;
    static constexpr int cache_index = 3;
    static constexpr int keys_index = 4;
    static constexpr int positions_index = 5;

    KeyCache& push_cache() {
        luaL_getsubtable(lua_, LUA_REGISTRYINDEX, "key_caches");
        lua_pushvalue(lua_, table_index);
        if (lua_rawget(lua_, -2) == LUA_TNIL) {
            lua_pop(lua_, 1);
            evict_sorted_caches();
            new (lua_newuserdatauv(lua_, sizeof(KeyCache), 2)) KeyCache();
            for (const int user_value : {1, 2}) {
                lua_newtable(lua_);
                lua_setiuservalue(lua_, -2, user_value);
            }
            lua_pushvalue(lua_, table_index);
            lua_pushvalue(lua_, -2);
            lua_rawset(lua_, -4);
        }
        lua_replace(lua_, cache_index);
        lua_getiuservalue(lua_, cache_index, 1);
        lua_getiuservalue(lua_, cache_index, 2);
        return *static_cast<KeyCache*>(lua_touserdata(lua_, cache_index));
    }

    /// A cache references its table, so rebuildable caches are evicted once there are
    /// `max_sorted_caches`. The table of caches must be on top of the stack.
    void evict_sorted_caches() const {
        constexpr int max_sorted_caches = 64;
        const auto is_sorted = [&] {
            get_budget(lua_).count_step();
            return !static_cast<const KeyCache*>(lua_touserdata(lua_, -1))->is_append_only;
        };
        int sorted_count = 0;
        for (lua_pushnil(lua_); lua_next(lua_, -2) != 0; lua_pop(lua_, 1)) {
            sorted_count += is_sorted() ? 1 : 0;
        }
        if (sorted_count < max_sorted_caches) {
            return;
        }
        for (lua_pushnil(lua_); lua_next(lua_, -2) != 0; lua_pop(lua_, 1)) {
            // A traversal in progress, such as an outer loop, is skipped once.
            auto* cache = static_cast<KeyCache*>(lua_touserdata(lua_, -1));
            if (is_sorted() && std::exchange(cache->last_returned_position, 0) <= 1) {
                lua_pushvalue(lua_, -2);
                lua_pushnil(lua_);
                lua_rawset(lua_, -5);
            }
        }
    }

    /// 0 for a key that is not listed.
    [[nodiscard]] lua_Integer find_position(int index) const {
        lua_pushvalue(lua_, index);
        lua_rawget(lua_, positions_index);
        const lua_Integer position = lua_tointeger(lua_, -1);
        lua_pop(lua_, 1);
        return position;
    }

    /// Lists the table's unlisted or reinserted keys, and the key argument of the call.
    void add_new_keys() {
        if (!cache_.is_append_only) {
            cache_.first_live_position = 1;
        }
        lua_newtable(lua_);
        const int new_keys_index = lua_gettop(lua_);
        lua_Integer new_count = 0;
        for (lua_pushnil(lua_); lua_next(lua_, table_index) != 0; lua_pop(lua_, 1)) {
            get_budget(lua_).count_step();
            if (find_position(-2) < cache_.first_live_position) {
                lua_pushvalue(lua_, -2);
                lua_rawseti(lua_, new_keys_index, ++new_count);
            }
        }
        lua_pushvalue(lua_, key_index);
        if (lua_rawget(lua_, table_index) == LUA_TNIL && !lua_isnil(lua_, key_index) &&
            find_position(key_index) == 0) {
            lua_pushvalue(lua_, key_index);
            lua_rawseti(lua_, new_keys_index, ++new_count);
        }
        cache_.scan_credit -= cache_.key_count;
        if (new_count > 0) {
            for (; !cache_.is_append_only && cache_.key_count > 0; --cache_.key_count) {
                lua_rawgeti(lua_, keys_index, cache_.key_count);
                lua_rawseti(lua_, new_keys_index, ++new_count);
            }
            push_sorted_list(lua_, new_keys_index);
            for (lua_Integer item = 1; item <= new_count; ++item) {
                lua_rawgeti(lua_, -1, item);
                lua_pushvalue(lua_, -1);
                lua_rawseti(lua_, keys_index, ++cache_.key_count);
                lua_pushinteger(lua_, cache_.key_count);
                lua_rawset(lua_, positions_index);
            }
        }
        lua_settop(lua_, positions_index);
    }

    /// Pushes the first listed key from `position` on that the table still has, and its value.
    bool push_live_pair(lua_Integer position, bool is_start) {
        for (; position <= cache_.key_count; ++position) {
            get_budget(lua_).count_step();
            lua_rawgeti(lua_, keys_index, position);
            lua_pushvalue(lua_, -1);
            if (lua_rawget(lua_, table_index) != LUA_TNIL) {
                break;
            }
            lua_pop(lua_, 2);
        }
        const bool is_found = position <= cache_.key_count;
        cache_.first_live_position = is_start ? position : cache_.first_live_position;
        cache_.last_returned_position = is_found ? position : 0;
        return is_found;
    }

    lua_State* lua_;
    KeyCache& cache_;
};

bool has_key_cache(lua_State* lua) {
    bool is_cached = false;
    if (lua_getfield(lua, LUA_REGISTRYINDEX, "key_caches") != LUA_TNIL) {
        lua_pushvalue(lua, 1);
        is_cached = lua_rawget(lua, -2) != LUA_TNIL;
    }
    lua_settop(lua, 2);
    return is_cached;
}

/// `next` by a scan of all keys. Returns `nullopt`, with the stack unchanged, for a large table.
std::optional<int> push_next_pair_of_small_table(lua_State* lua) {
    constexpr int max_key_count = 16;
    const KeyRank previous_rank = get_key_rank(lua, 2);
    std::optional<KeyRank> min_rank;
    int key_count = 0;
    lua_pushnil(lua);  // The key with `min_rank`.
    for (lua_pushnil(lua); lua_next(lua, 1) != 0; lua_pop(lua, 1)) {
        if (++key_count > max_key_count) {
            lua_settop(lua, 2);
            return std::nullopt;
        }
        const KeyRank rank = get_key_rank(lua, -2);
        if (rank > previous_rank && (!min_rank || rank < *min_rank)) {
            min_rank = rank;
            lua_copy(lua, -2, 3);
        }
    }
    if (min_rank) {
        lua_pushvalue(lua, 3);
        lua_rawget(lua, 1);
    }
    return min_rank ? 2 : 1;
}

}  // namespace

int iterate_pairs(lua_State* lua) {
    luaL_checkany(lua, 1);
    if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
        lua_pushvalue(lua, 1);
        lua_call(lua, 1, 3);
        return 3;
    }
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 1);
    lua_newtable(lua);
    lua_Integer key_count = 0;
    for (lua_pushnil(lua); lua_next(lua, 1) != 0;) {
        lua_copy(lua, -2, -1);
        lua_rawseti(lua, 2, ++key_count);
    }
    lua_pushvalue(lua, 1);
    push_sorted_list(lua, 2);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, get_next_listed_pair, 3);
    lua_pushvalue(lua, 1);
    lua_pushnil(lua);
    return 3;
}

int get_next_pair(lua_State* lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 2);
    if (!has_key_cache(lua)) {
        if (const std::optional<int> result_count = push_next_pair_of_small_table(lua)) {
            return *result_count;
        }
    }
    return CachedKeyIterator(lua).push_next_pair();
}

}  // namespace worldtree::lua
