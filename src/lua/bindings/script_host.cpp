#include "lua/bindings/script_host.hpp"

#include <algorithm>

#include "game/engine/change_policy.hpp"
#include "utilities/scoped_assignment.hpp"
#include "worldtree/principal.hpp"
#include "worldtree/text.hpp"

namespace worldtree::lua {
namespace {

std::string describe_node(const Node& node) {
    if (node.kind() == Kind::root) {
        return "the root";
    }
    const std::optional<std::string> label = node.label();
    return label ? "@" + *label : in_quotes(node.name());
}

/// Sets an empty `script.file` to a name for use in error messages.
void ensure_file_name(Script& script, const auto& describe_owner) {
    if (script.file.empty()) {
        script.file = "the script of " + describe_owner();
    }
}

void bind_self_and_exposures(ScriptSession& session, lua_State* lua, const Script& script,
                             const Node& self) {
    session.bind_self(lua, self);
    const auto author = script.author ? self.find(script.author->target) : std::nullopt;
    for (const auto& [label, exposed_access] : script.exposes) {
        if (const std::optional<Node> node = self.find("@" + label)) {
            const Access author_access =
                author ? node->as(*author, Light::not_needed).access() : Access::none;
            session.grant_access(
                *node, script.author ? std::min(exposed_access, author_access) : exposed_access);
        }
    }
}

int initialize_declaration_state(lua_State* lua) {
    ScriptSession::open_libraries(lua);
    open_declarations(lua);
    return 0;
}

/// Runs the function on the stack as a script's top level.
void run_top_level(lua_State* lua) {
    lua_call(lua, 0, 0);
    close_declarations(lua);
}

}  // namespace

ScriptScanResult ScriptHost::scan_scripts() {
    ScriptScanResult result;
    std::unordered_set<std::string> messages;
    const auto scan_object = [&](const auto& owner) {
        try {
            if (std::optional<LoadedScript> loaded = load_script(owner)) {
                result.scripts.emplace_back(owner.uuid(), std::move(*loaded));
            }
        } catch (const Error& error) {
            if (messages.insert(error.what()).second) {
                result.load_errors.push_back(
                    {WarningType::broken_script, owner.uuid(), error.what()});
            }
        }
    };
    const Tree& tree = game_->tree();
    std::ranges::for_each(tree.prototypes(), scan_object);
    std::vector<Node> subtree_roots = tree.parked().to_vector();
    subtree_roots.insert(subtree_roots.begin(), tree.root());
    for (const Node& subtree_root : subtree_roots) {
        scan_object(subtree_root);
        std::ranges::for_each(subtree_root.descendants(), scan_object);
    }
    return result;
}

LoadedScript ScriptHost::load_script(const Node& node, Script script) {
    ensure_file_name(script, [&] { return describe_node(node); });
    return compile_script(std::move(script));
}

std::optional<LoadedScript> ScriptHost::load_script(const Node& node) {
    std::optional<Script> script = script_of(node);
    return script ? std::optional(load_script(node, std::move(*script))) : std::nullopt;
}

std::optional<LoadedScript> ScriptHost::load_script(const Prototype& prototype) {
    std::optional<Script> script = script_of(prototype);
    if (script) {
        ensure_file_name(*script, [&] { return in_quotes(prototype.name()); });
    }
    return script ? std::optional(compile_script(std::move(*script))) : std::nullopt;
}

std::vector<LoadedScript> ScriptHost::load_inherited_scripts(std::optional<Prototype> prototype) {
    std::vector<LoadedScript> scripts;
    for (; prototype; prototype = prototype->prototype()) {
        if (std::optional<LoadedScript> loaded = load_script(*prototype)) {
            scripts.push_back(std::move(*loaded));
        }
    }
    return scripts;
}

std::vector<LoadedScript> ScriptHost::load_active_scripts(const Node& node) {
    std::vector<LoadedScript> scripts = load_inherited_scripts(node.prototype());
    std::erase_if(scripts,
                  [&](const LoadedScript& loaded) { return is_suspended(loaded.script, node); });
    std::optional<Script> node_script = script_of(node);
    if (node_script && !node_script->author) {
        scripts.insert(scripts.begin(), load_script(node, std::move(*node_script)));
    } else if (node_script && !is_suspended(*node_script, node) &&
               !broken_builder_texts_.contains(node_script->text)) {
        try {
            scripts.insert(scripts.begin(), load_script(node, *node_script));
        } catch (const Error&) {
            if (is_running_script()) {
                throw;  // The cause may be the calling script's budget.
            }
            broken_builder_texts_.insert(node_script->text);
        }
    }
    return scripts;
}

std::optional<Callee> ScriptHost::find_callee(const Node& node, const std::string& function) {
    std::optional<Callee> callee;
    for (LoadedScript& loaded : load_active_scripts(node)) {
        if (loaded.has_function(function) &&
            (!callee || (callee->loaded.script.author && !loaded.script.author))) {
            callee = {std::move(loaded), function, node};
        }
    }
    return callee;
}

Callee ScriptHost::get_callee(const Node& node, const std::string& function) {
    std::optional<Callee> callee = find_callee(node, function);
    if (!callee) {
        if (std::optional<LoadedScript> node_script = load_script(node);
            node_script && node_script->has_function(function)) {
            return {std::move(*node_script), function, node};
        }
        throw_error(ErrorCode::not_found, "no script of {} declares {}", describe_node(node),
                    printable(function));
    }
    return std::move(*callee);
}

bool ScriptHost::is_suspended(const Script& script, const Node& self) const {
    return script.author && !detail::can_run_script(*game_, script.author->target, self.kind());
}

LoadedScript ScriptHost::compile_script(Script script) {
    auto& programs = programs_.at(script.author ? 1 : 0);
    if (const auto cache_entry = programs.find(script.text); cache_entry != programs.end()) {
        return {std::move(script), cache_entry->second};
    }
    auto program = std::make_shared<CompiledScript>();
    run_in_session(get_idle_state(), script, [&](ScriptSession& session, lua_State* lua) {
        push_source(lua, script.text);
        program->bytecode = dump_bytecode(lua);
        run_top_level(lua);
        program->declarations = std::move(session.declarations);
    });
    programs.emplace(script.text, program);
    return {std::move(script), std::move(program)};
}

LuaState& ScriptHost::get_idle_state() {
    while (states_.size() <= depth_) {
        states_.emplace_back(initialize_declaration_state);
    }
    return states_[depth_];
}

void ScriptHost::run_in_session(LuaState& state, const Script& script,
                                const SessionCallback& callback) {
    if (depth_ == 0) {
        budget_.emplace(options_.time, options_.memory);
    }
    ScriptBudget& budget = budget_.value();
    if (depth_ == limits::script_depth) {
        budget.stop_call(fmt::format("script calls are nested more than {} deep", depth_));
    }
    budget.check_stack();
    const detail::ScopedAssignment depth_guard(depth_, depth_ + 1);
    const Principal principal(game_->tree(), script.author);
    ScriptSession session(*this, state, budget, script);
    session.run_protected([&](lua_State* lua) { callback(session, lua); });
}

void ScriptHost::run_with_function(const Callee& callee, const SessionCallback& callback) {
    if (is_suspended(callee)) {
        return;
    }
    const Script& script = callee.loaded.script;
    run_in_session(get_idle_state(), script, [&](ScriptSession& session, lua_State* lua) {
        push_bytecode(lua, callee.loaded.program->bytecode);
        run_top_level(lua);
        if (callee.self) {
            bind_self_and_exposures(session, lua, script, *callee.self);
        }
        push_declared_function(lua, callee.function);
        callback(session, lua);
    });
}

std::vector<Value> ScriptHost::call_function(const Callee& callee,
                                             const std::vector<Value>& arguments,
                                             const std::vector<Node>& granted_nodes) {
    std::vector<Value> results;
    run_with_function(callee, [&](ScriptSession& session, lua_State* lua) {
        for (const Node& node : granted_nodes) {
            session.grant_access(node, Access::sight);
        }
        lua_call(lua, push_values(lua, arguments), LUA_MULTRET);
        luaL_checkstack(lua, LUA_MINSTACK, nullptr);
        for (int index = 1; index <= lua_gettop(lua); ++index) {
            results.push_back(check_value(lua, index));
        }
    });
    return results;
}

bool ScriptHost::call_function(const Callee& callee, Action& action, bool may_interrupt) {
    bool returned_false = false;
    run_with_function(callee, [&](ScriptSession& session, lua_State* lua) {
        session.action = &action;
        session.may_interrupt = may_interrupt;
        push_action(lua);
        lua_call(lua, 1, 1);
        returned_false = lua_isboolean(lua, -1) && lua_toboolean(lua, -1) == 0;
    });
    return !returned_false;
}

void ScriptHost::run_script(Script script, const Node& self) {
    ensure_file_name(script, [&] { return describe_node(self); });
    if (is_suspended(script, self)) {
        throw_error(ErrorCode::denied,
                    "{} is suspended: its author's role is too low for that node",
                    printable(script.file));
    }
    LuaState state(ScriptSession::open_libraries);
    game_->transact([&] {
        run_in_session(state, script, [&](ScriptSession& session, lua_State* lua) {
            push_source(lua, script.text);
            bind_self_and_exposures(session, lua, script, self);
            lua_call(lua, 0, 0);
        });
    });
}

bool has_match_in_scope(const Node& node, const NodePredicate& predicate) {
    const auto is_matching_object = [&](const Node& candidate) {
        return candidate != node && is_game_object(candidate.kind()) && predicate(candidate);
    };
    return predicate(node) ||
           (is_game_object(node.kind()) && std::ranges::any_of(node.scope(), is_matching_object)) ||
           (node.parent() && has_match_in_ancestry(*node.parent(), predicate));
}

bool has_match_in_ancestry(const Node& node, const NodePredicate& predicate) {
    std::optional<Node> ancestor = node;
    while (ancestor && !predicate(*ancestor)) {
        ancestor = ancestor->parent();
    }
    return ancestor.has_value();
}

}  // namespace worldtree::lua
