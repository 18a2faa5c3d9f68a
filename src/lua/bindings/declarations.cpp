// What a script's top level uses to declare hooks, verbs, timers and methods.

#include <algorithm>
#include <array>

#include "lua/bindings/script_session.hpp"
#include "worldtree/text.hpp"

namespace worldtree::lua {
namespace {

constexpr const char* declared_table = "declared";
constexpr const char* group_type = "group";
constexpr const char* globals_type = "globals";

constexpr std::array stage_groups{"before", "instead", "after"};
constexpr std::array node_groups{"on", "timer", "method"};
constexpr std::array global_groups{"effect_method", "stat_method", "interceptor"};
constexpr std::array event_hook_names{"on.arrive", "on.depart", "on.turn"};

ScriptDeclarations& get_open_declarations(lua_State* lua) {
    ScriptSession& session = get_session(lua);
    if (!session.is_declaring) {
        throw_invalid_argument(
            "hooks, verbs and timers are declared at a script's top level, not in a function");
    }
    return session.declarations;
}

/// Records the running line for `name`. An assignment of a function runs on the function's last
/// line, so its first line is recorded instead.
void record_line(lua_State* lua, const std::string& name, int function_index = 0) {
    int line = get_session(lua).get_current_line();
    if (function_index != 0) {
        lua_Debug info{};
        lua_pushvalue(lua, function_index);
        lua_getinfo(lua, ">S", &info);
        line = info.lastlinedefined == line ? info.linedefined : line;
    }
    get_open_declarations(lua).lines.emplace(name, std::max(line, 1));
}

void declare_function(lua_State* lua, const std::string& function, int index) {
    if (!lua_isfunction(lua, index)) {
        throw_invalid_argument("{} must be a function, got a {}", printable(function),
                               luaL_typename(lua, index));
    }
    get_budget(lua).charge_memory(function.size());
    if (!get_open_declarations(lua).functions.insert(function).second) {
        throw_invalid_argument("{} is declared twice", printable(function));
    }
    record_line(lua, function, index);
    lua_getfield(lua, LUA_REGISTRYINDEX, declared_table);
    lua_pushvalue(lua, index);
    lua_setfield(lua, -2, function.c_str());
    lua_pop(lua, 1);
}

/// Pushes a group, such as `before`. Assigning a function to one of its members declares it.
void push_group(lua_State* lua, std::string_view name) {
    new (lua_newuserdatauv(lua, sizeof(UserdataHeader), 1)) UserdataHeader();
    push_text(lua, name);
    lua_setiuservalue(lua, -2, 1);
    luaL_setmetatable(lua, group_type);
}

std::string_view get_group_name(lua_State* lua) {
    lua_getiuservalue(lua, 1, 1);
    return check_string(lua, -1);
}

std::string format_member_name(lua_State* lua) {
    return fmt::format("{}.{}", get_group_name(lua), check_string(lua, 2));
}

int read_group_member(lua_State* lua) {
    const std::string_view key = check_string(lua, 2);
    if ((key == "doing" || key == "seeing") &&
        std::ranges::count(stage_groups, get_group_name(lua)) > 0) {
        push_group(lua, format_member_name(lua));
    } else {
        push_declared_function(lua, format_member_name(lua));
    }
    return 1;
}

int write_group_member(lua_State* lua) {
    const std::string name = format_member_name(lua);
    if (name.starts_with("on.") && std::ranges::count(event_hook_names, name) == 0) {
        throw_invalid_argument("unknown hook {}: expected on.arrive, on.depart or on.turn",
                               printable(name));
    }
    if (std::ranges::count(global_groups, get_group_name(lua)) > 0) {
        get_session(lua).require_no_author(
            fmt::format("declare {}, whose name is global", printable(name)));
    }
    declare_function(lua, name, 3);
    return 0;
}

int declare_verb(lua_State* lua) {
    TableReader fields(lua, 1, "a verb");
    Verb verb{
        .name = fields.read_text("name").value_or(""),
        .grammar = fields.read_text_list("grammar"),
        .help = fields.read_text("help").value_or(""),
        .kind = fields.read_flag("out_of_world") ? VerbKind::out_of_world : VerbKind::in_world};
    if (verb.name.empty()) {
        throw_invalid_argument("verb: \"name\" must be a non-empty string");
    }
    fields.visit_field("perform",
                       [&](int index) { declare_function(lua, "verb." + verb.name, index); });
    fields.reject_unknown_keys();
    for (const std::string& pattern : verb.grammar) {
        Grammar().add(verb.name, pattern);  // Rejects an invalid pattern at this line.
    }
    record_line(lua, "verb " + verb.name);
    get_open_declarations(lua).verbs.push_back(std::move(verb));
    return 0;
}

int declare_pattern(lua_State* lua) {
    const std::string_view name = check_string(lua, 1);
    const std::string_view pattern = check_string(lua, 2);
    get_budget(lua).charge_memory(name.size() + pattern.size());
    Grammar().add(name, pattern);
    record_line(lua, fmt::format("understand {}", pattern));
    get_open_declarations(lua).patterns.emplace_back(name, pattern);
    return 0;
}

int declare_periodic_function(lua_State* lua) {
    const Duration period = check_duration(lua, 1);
    if (period < Duration(10)) {
        throw_invalid_argument("every: period must be at least 0.01 seconds, got {} ms",
                               period.count());
    }
    declare_function(lua, fmt::format("every.{}", period.count()), 2);
    return 0;
}

int reject_new_global(lua_State* lua) {
    throw_invalid_argument(
        "the global {} would not persist after this call: make it local, or a property of self",
        in_quotes(push_as_text(lua, 2)));
}

}  // namespace

std::vector<std::string> ScriptDeclarations::list_names_with_prefix(std::string_view prefix) const {
    std::vector<std::string> names;
    for (auto iterator = functions.lower_bound(prefix);
         iterator != functions.end() && iterator->starts_with(prefix); ++iterator) {
        names.push_back(iterator->substr(prefix.size()));
    }
    return names;
}

bool ScriptDeclarations::has_global_entries() const {
    return !verbs.empty() || !patterns.empty() ||
           std::ranges::any_of(global_groups, [&](const std::string& group) {
               return !list_names_with_prefix(group + '.').empty();
           });
}

void open_declarations(lua_State* lua) {
    lua_newtable(lua);
    lua_setfield(lua, LUA_REGISTRYINDEX, declared_table);
    define_type(lua, group_type,
                {{"__index", read_group_member}, {"__newindex", write_group_member}});
    define_type(lua, globals_type, {{"__newindex", reject_new_global}});
    lua_pushglobaltable(lua);
    set_functions(lua, {{"verb", declare_verb},
                        {"understand", declare_pattern},
                        {"every", declare_periodic_function}});
    const auto add_group = [&](const char* name) {
        push_group(lua, name);
        lua_setfield(lua, -2, name);
    };
    std::ranges::for_each(stage_groups, add_group);
    std::ranges::for_each(node_groups, add_group);
    std::ranges::for_each(global_groups, add_group);
    lua_pop(lua, 1);
}

void close_declarations(lua_State* lua) {
    get_session(lua).is_declaring = false;
    lua_pushglobaltable(lua);
    if (lua_getmetatable(lua, -1) == 0) {
        luaL_setmetatable(lua, globals_type);
    }
    lua_settop(lua, 0);
}

void push_declared_function(lua_State* lua, const std::string& function) {
    lua_getfield(lua, LUA_REGISTRYINDEX, declared_table);
    lua_getfield(lua, -1, function.c_str());
    lua_remove(lua, -2);
}

}  // namespace worldtree::lua
