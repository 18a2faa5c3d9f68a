#pragma once

#include <array>
#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "lua/bindings/script_session.hpp"
#include "lua/sandbox/lua_state.hpp"
#include "worldtree/game/scripts.hpp"

namespace worldtree::lua {

/// The handler of the timers that call `timer.NAME`.
inline constexpr std::string_view timer_handler = "script";

using NodePredicate = std::function<bool(const Node&)>;

/// Calls `callback` on scope exit, including during stack unwinding.
template <class Callback>
class ScopeExit {
public:
    explicit ScopeExit(Callback callback) : callback_(std::move(callback)) {}
    ScopeExit(const ScopeExit&) = delete;
    ScopeExit& operator=(const ScopeExit&) = delete;
    ~ScopeExit() { callback_(); }

private:
    Callback callback_;
};

/// A script that has been compiled, and whose top level has run.
struct CompiledScript {
    std::string bytecode;
    ScriptDeclarations declarations;
};

/// The script of a node or prototype, with its compiled form.
struct LoadedScript {
    Script script;  ///< Its `file` is never empty.
    std::shared_ptr<const CompiledScript> program;

    [[nodiscard]] bool has_function(std::string_view function) const {
        return program->declarations.functions.contains(function);
    }
};

/// A function of a script, and the engine handle of the node that it runs for.
struct Callee {
    LoadedScript loaded;
    std::string function;
    std::optional<Node> self{};  ///< `nullopt` for a pure function.
};

/// Scripts, each with the UUID of the node or prototype that it is attached to.
using OwnedScripts = std::vector<std::pair<Uuid, LoadedScript>>;

struct ScriptScanResult {
    OwnedScripts scripts;
    std::vector<Warning> load_errors;
};

/// Finds, compiles and calls the scripts of one game. It reads them from the tree each time, so it
/// always runs the current ones.
class ScriptHost {
public:
    ScriptHost(Game& game, ScriptOptions options) : game_(&game), options_(std::move(options)) {}

    [[nodiscard]] Game& get_game() const { return *game_; }
    [[nodiscard]] const ScriptOptions& get_options() const { return options_; }

    ScriptScanResult scan_scripts();

    // These take engine handles, and throw for a script that does not load.

    /// Compiles `script` for `node`, without attaching it.
    LoadedScript load_script(const Node& node, Script script);
    /// The object's own script.
    std::optional<LoadedScript> load_script(const Node& node);
    std::optional<LoadedScript> load_script(const Prototype& prototype);
    /// The scripts of `prototype` and its ancestors, nearest first.
    std::vector<LoadedScript> load_inherited_scripts(std::optional<Prototype> prototype);
    /// The script of `node`, then those of its prototypes. Omits suspended scripts, and a
    /// builder's script that fails to load.
    std::vector<LoadedScript> load_active_scripts(const Node& node);
    /// The nearest active script that declares `function`. Builders' scripts have lowest priority.
    std::optional<Callee> find_callee(const Node& node, const std::string& function);
    /// As `find_callee`, falling back to the suspended script of `node`. Throws if neither exists.
    Callee get_callee(const Node& node, const std::string& function);
    /// Whether the author of `script` lacks the role required on `self`. Calls are then no-ops.
    [[nodiscard]] bool is_suspended(const Script& script, const Node& self) const;
    [[nodiscard]] bool is_suspended(const Callee& callee) const {
        return callee.self && is_suspended(callee.loaded.script, *callee.self);
    }
    [[nodiscard]] bool is_running_script() const { return depth_ > 0; }
    void clear_program_cache() {
        programs_ = {};
        broken_builder_texts_.clear();
    }

    /// The script has sight access to `granted_nodes` during the call.
    std::vector<Value> call_function(const Callee& callee, const std::vector<Value>& arguments,
                                     const std::vector<Node>& granted_nodes = {});
    /// Calls a hook or a verb. False only if the function returned `false`.
    bool call_function(const Callee& callee, Action& action, bool may_interrupt = true);
    /// Runs the top level of `script` in a transaction.
    void run_script(Script script, const Node& self);

private:
    using SessionCallback = std::function<void(ScriptSession& session, lua_State* lua)>;

    LoadedScript compile_script(Script script);
    /// Runs `callback` in a new session, which shares the budget of the outermost session.
    void run_in_session(LuaState& state, const Script& script, const SessionCallback& callback);
    /// A state that no running script uses, initialized with the declaration API.
    LuaState& get_idle_state();
    /// Runs the top level, and then `callback` with the function of `callee` on the stack.
    void run_with_function(const Callee& callee, const SessionCallback& callback);

    Game* game_;
    ScriptOptions options_;
    /// Keyed by source text. Builders' scripts are separate, as their declarations are restricted.
    std::array<std::unordered_map<std::string, std::shared_ptr<const CompiledScript>>, 2> programs_;
    std::unordered_set<std::string> broken_builder_texts_;
    std::deque<LuaState> states_;  ///< Indexed by nesting depth.
    std::optional<ScriptBudget> budget_;
    std::size_t depth_ = 0;
};

/// Tests `node`, the game objects in its scope, then its ancestors, until `predicate` is true.
bool has_match_in_scope(const Node& node, const NodePredicate& predicate);
/// Tests only `node` and its ancestors. O(depth of `node`).
bool has_match_in_ancestry(const Node& node, const NodePredicate& predicate);

}  // namespace worldtree::lua
