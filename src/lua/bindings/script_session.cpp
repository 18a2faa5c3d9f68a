#include "lua/bindings/script_session.hpp"

#include "lua/bindings/script_host.hpp"

namespace worldtree::lua {
namespace {

int print_line(lua_State* lua) {
    const ScriptSession& session = get_session(lua);
    const int count = lua_gettop(lua);
    std::string line;
    for (int index = 1; index <= count; ++index) {
        const std::string_view text = push_as_text(lua, index);
        session.get_budget().charge_memory(text.size() + 1);
        line.append(index > 1 ? "\t" : "").append(text);
        lua_pop(lua, 1);
    }
    if (const auto& print_callback = session.get_host().get_options().print) {
        print_callback(line);
    }
    return 0;
}

int find_by_address(lua_State* lua) {
    push_value(lua, get_session(lua).get_self());
    return push_value(lua, check_node(lua, -1).find(check_string(lua, 1)));
}

int generate_random(lua_State* lua) {
    Tree& tree = get_game(lua).tree();
    if (lua_gettop(lua) == 0) {
        constexpr std::int64_t denominator = std::int64_t{1} << 53U;
        return push_value(lua, static_cast<double>(tree.random(0, denominator - 1)) / denominator);
    }
    if (lua_gettop(lua) > 2) {
        throw_invalid_argument("wrong number of arguments");
    }
    const bool has_low = lua_gettop(lua) == 2;
    const lua_Integer low = has_low ? luaL_checkinteger(lua, 1) : 1;
    const lua_Integer high = luaL_checkinteger(lua, has_low ? 2 : 1);
    if (!has_low && high == 0) {
        return push_value(lua, tree.random(LUA_MININTEGER, LUA_MAXINTEGER));
    }
    luaL_argcheck(lua, low <= high, has_low ? 2 : 1, "interval is empty");
    return push_value(lua, tree.random(low, high));
}

int finish_game(lua_State* lua) {
    get_session(lua).require_no_author("end the game");
    get_game(lua).end(check_value(lua, 1).as_text());
    return 0;
}

int get_game_ending(lua_State* lua) { return push_value(lua, get_game(lua).ending()); }

int get_game_time(lua_State* lua) { return push_value(lua, get_game(lua).tree().now()); }

int advance_game_clock(lua_State* lua) {
    const ScriptSession& session = get_session(lua);
    session.require_trust("advance the clock");
    // Advances in steps, to check the budget during a long interval with many timers.
    constexpr Duration max_step = std::chrono::hours(1);
    Duration remaining_time = check_duration(lua, 1);
    do {
        session.get_budget().check_limits();
        session.get_game().advance(std::min(remaining_time, max_step));
        remaining_time -= max_step;
    } while (remaining_time > Duration::zero());
    return 0;
}

/// Its second upvalue is the function to call.
int call_audited_upvalue(lua_State* lua) {
    return get_session(lua).call_audited(lua, lua_tocfunction(lua, lua_upvalueindex(2)));
}

}  // namespace

int ScriptSession::open_libraries(lua_State* lua) {
    open_basics(lua);
    open_strings(lua);
    open_tables(lua);
    lua_pushglobaltable(lua);
    set_functions(lua, {{"print", print_line}, {"find", find_by_address}});
    lua_getfield(lua, -1, "math");
    set_functions(lua, {{"random", generate_random}});
    lua_newtable(lua);
    set_functions(lua, {{"finish", finish_game},
                        {"ending", get_game_ending},
                        {"now", get_game_time},
                        {"advance", advance_game_clock}});
    lua_setglobal(lua, "game");
    lua_pop(lua, 2);
    open_nodes(lua);
    return 0;
}

void ScriptSession::bind_self(lua_State* lua, const Node& self) {
    self_ = self;
    self_uuid_ = self.uuid();
    lua_pushglobaltable(lua);
    push_text(lua, "self");
    push_value(lua, self);
    lua_rawset(lua, -3);
    lua_pop(lua, 1);
}

void ScriptSession::grant_access(const Node& node, Access access) {
    if (!is_trusted_ && get_self().exists()) {
        access_grants_.push_back(
            get_game().tree().lend(node.as(get_self(), Light::not_needed), access));
    }
}

const Node& ScriptSession::get_self() const {
    if (!self_) {
        throw_invalid_argument(
            "the world cannot be used {}",
            is_declaring ? "at a script's top level: do this in a function" : "in a stat method");
    }
    return *self_;
}

Game& ScriptSession::get_game() const {
    static_cast<void>(get_self());
    return host_->get_game();
}

void ScriptSession::require_trust(std::string_view operation) const {
    if (!is_trusted_) {
        throw_error(ErrorCode::denied, "only a trusted script can {}", operation);
    }
}

void ScriptSession::require_no_author(std::string_view operation) const {
    if (author_) {
        throw_error(ErrorCode::denied, "a builder's script cannot {}", operation);
    }
}

std::optional<Node> ScriptSession::find_node(const Uuid& uuid) const {
    std::optional<Node> node = get_game().tree().find(uuid);
    if (!node || is_trusted_) {
        return node;
    }
    if (!get_self().exists()) {
        return std::nullopt;
    }
    node = node->as(get_self(), Light::not_needed);
    return node->exists() ? node : std::nullopt;
}

Node ScriptSession::get_unrestricted_node(const Node& node) const {
    const std::optional<Node> unrestricted_node = get_game().unrestricted(node);
    if (!unrestricted_node) {
        throw Error(ErrorCode::gone, "the node argument has been destroyed");
    }
    return *unrestricted_node;
}

detail::ChangeOrigin ScriptSession::get_change_origin() const {
    return {author_.value().target, self_uuid_};
}

int ScriptSession::call_audited(lua_State* lua, lua_CFunction function) {
    if (!author_ || !self_) {
        return function(lua);
    }
    int result_count = 0;
    detail::run_audited_transaction(get_game(), get_change_origin(),
                                    [&] { result_count = function(lua); });
    return result_count;
}

void push_audited(lua_State* lua, lua_CFunction function) {
    if (!get_session(lua).get_author()) {
        return push_function(lua, function);
    }
    lua_pushcfunction(lua, function);
    push_function(lua, call_audited_upvalue, 1);
}

void ScriptSession::run_transaction(const std::function<void()>& callback) {
    if (!self_) {
        return callback();
    }
    // The action's refused and finished flags are rolled back together with its messages.
    const auto saved_action = action != nullptr ? std::optional(*action) : std::nullopt;
    try {
        get_game().transact(callback);
    } catch (...) {
        if (saved_action) {
            *action = *saved_action;
        }
        throw;
    }
}

}  // namespace worldtree::lua
