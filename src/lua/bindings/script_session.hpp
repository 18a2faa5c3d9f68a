#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "game/engine/change_policy.hpp"
#include "lua/sandbox/sandbox.hpp"
#include "utilities/errors.hpp"
#include "worldtree/game/game.hpp"
#include "worldtree/modifier.hpp"
#include "worldtree/script.hpp"
#include "worldtree/text.hpp"

namespace worldtree::lua {

using detail::throw_error;

class ScriptHost;

using StackVisitor = std::function<void(int index)>;

/// What a script's top level declares.
struct ScriptDeclarations {
    /// Its functions, as in `before.doing.take`, `timer.fuse`, `verb.buy` and `every.30000`.
    std::set<std::string, std::less<>> functions;
    std::vector<Verb> verbs;                                    ///< With no `perform`.
    std::vector<std::pair<std::string, std::string>> patterns;  ///< By `understand`, verb first.
    /// The line of the script that declares each of the `functions`, counted from 1. Verbs and
    /// patterns are under `verb NAME` and `understand PATTERN`.
    std::map<std::string, std::size_t, std::less<>> lines;

    /// The names of the `functions` that start with `prefix`, with `prefix` removed.
    [[nodiscard]] std::vector<std::string> list_names_with_prefix(std::string_view prefix) const;
    /// Whether any must be registered with the game or the tree, rather than looked up on a node.
    [[nodiscard]] bool has_global_entries() const;
};

/// One call of one script: a sandbox, and that script's access to the world.
///
/// In Lua a node is only its UUID. Each use creates a new handle with the script's viewpoint, so
/// a script cannot retain a handle with more rights.
class ScriptSession final : public Sandbox {
public:
    ScriptSession(ScriptHost& host, LuaState& state, ScriptBudget& budget, const Script& script)
        : Sandbox(state, budget, printable(script.file), script.first_line),
          host_(&host),
          author_(script.author),
          is_trusted_(script.trusted && !script.author) {}

    /// Adds the standard library and the world API to `lua`. It needs no session, and returns 0.
    static int open_libraries(lua_State* lua);
    /// Sets the global `self`. `self` must be an engine handle.
    void bind_self(lua_State* lua, const Node& self);
    /// Adds `node` to the script's scope until the call ends.
    void grant_access(const Node& node, Access access);

    [[nodiscard]] ScriptHost& get_host() const { return *host_; }
    /// These throw at the top level, and in a stat method.
    [[nodiscard]] Game& get_game() const;
    [[nodiscard]] const Node& get_self() const;

    [[nodiscard]] bool is_trusted() const { return is_trusted_; }
    /// Throws unless the script is trusted. `operation` completes "only a trusted script can".
    void require_trust(std::string_view operation) const;
    /// The builder who wrote the script, if one did.
    [[nodiscard]] const std::optional<Link>& get_author() const { return author_; }
    /// Only for a script with an author.
    [[nodiscard]] detail::ChangeOrigin get_change_origin() const;
    /// Throws if the script has an author. `operation` completes "a builder's script cannot".
    void require_no_author(std::string_view operation) const;
    /// The script's handle for `uuid`, or `nullopt` if the node is out of its scope.
    [[nodiscard]] std::optional<Node> find_node(const Uuid& uuid) const;
    /// The engine handle for the script's handle `node`. Must not be exposed to the script.
    [[nodiscard]] Node get_unrestricted_node(const Node& node) const;

    void run_transaction(const std::function<void()>& callback) override;
    /// Calls `function`. In a builder's script, its changes are validated against the author's
    /// rights, and rolled back if they are rejected.
    int call_audited(lua_State* lua, lua_CFunction function);

    ScriptDeclarations declarations;
    bool is_declaring = true;
    bool has_destroyed_node = false;
    lua_Integer link_count = 0;
    Action* action = nullptr;  ///< In a hook or a verb.
    /// Whether `refuse`, `finish` and `silence` affect the `action`.
    bool may_interrupt = true;

private:
    ScriptHost* host_;
    std::optional<Node> self_;
    Uuid self_uuid_;  ///< Remains valid after `self` is destroyed.
    std::optional<Link> author_;
    bool is_trusted_;
    std::vector<Loan> access_grants_;
};

inline ScriptSession& get_session(lua_State* lua) {
    return static_cast<ScriptSession&>(get_sandbox(lua));
}
inline Game& get_game(lua_State* lua) { return get_session(lua).get_game(); }

/// Pushes `function`, to be called through `ScriptSession::call_audited`.
void push_audited(lua_State* lua, lua_CFunction function);

// declarations.cpp

void open_declarations(lua_State* lua);
/// Ends the top level. Creating a global is then an error, since globals do not persist.
void close_declarations(lua_State* lua);
void push_declared_function(lua_State* lua, const std::string& function);

// values.cpp

void open_links(lua_State* lua, NativeFunctions metamethods);
/// Equal UUIDs map to the same Lua value, so nodes can be compared and used as keys.
void push_link(lua_State* lua, const Uuid& uuid);
/// Null if the value is not a node or a link.
const Uuid* test_link(lua_State* lua, int index);
/// Throws unless it is a node in the script's scope.
Node check_node(lua_State* lua, int index);
/// Converts `nil` to the none value. Charges the memory of the result to the budget.
Value check_value(lua_State* lua, int index);
Duration check_duration(lua_State* lua, int index);

// Each pushes one value, and returns 1.
int push_value(lua_State* lua, const Value& value);
int push_value(lua_State* lua, const Node& node);
int push_value(lua_State* lua, Duration duration);
template <class T>
int push_value(lua_State* lua, const std::optional<T>& value) {
    return value ? push_value(lua, *value) : push_value(lua, Value());
}
int push_list(lua_State* lua, const auto& items) {
    luaL_checkstack(lua, LUA_MINSTACK, nullptr);
    lua_newtable(lua);
    for (lua_Integer index = 0; const auto& item : items) {
        get_budget(lua).count_step();
        push_value(lua, item);
        lua_rawseti(lua, -2, ++index);
    }
    return 1;
}

/// Pushes each of `values`, and returns their count.
int push_values(lua_State* lua, const std::vector<Value>& values);

/// Reads a table of named arguments. `reject_unknown_keys` throws for a key that was never read.
class TableReader {
public:
    /// `description` names the table in error messages. `nil` is treated as an empty table.
    TableReader(lua_State* lua, int index, std::string_view description);

    /// Calls `callback` with the stack index of the value of `key`, if present.
    void visit_field(std::string_view key, const StackVisitor& callback);
    /// The same for each item of a list. A non-list value is treated as a list of one item.
    void visit_items(std::string_view key, const StackVisitor& callback);
    /// Returns the none value if `key` is absent.
    Value read_value(std::string_view key);
    std::optional<std::string> read_text(std::string_view key);
    std::vector<std::string> read_text_list(std::string_view key);
    bool read_flag(std::string_view key) { return read_value(key).is_on(); }
    std::optional<Duration> read_duration(std::string_view key);
    void reject_unknown_keys() const;

private:
    lua_State* lua_;
    int index_;
    std::string_view description_;
    std::vector<std::string_view> known_keys_;
};

/// Calls `callback` with the stack index of each item of the list at `index`, or of a non-list.
void for_each_item(lua_State* lua, int index, const StackVisitor& callback);

// stat_tables.cpp

Effect read_effect(lua_State* lua, int index);
std::vector<Modifier> read_modifiers(lua_State* lua, int index);
Boost read_boost(lua_State* lua, int index);

// nodes.cpp

void open_nodes(lua_State* lua);

// actions.cpp

/// Pushes the session's action, and grants the script reach access to its participants.
void push_action(lua_State* lua);
/// The node methods that perform actions and send messages or actors.
std::span<const NativeFunction> get_acting_methods();

}  // namespace worldtree::lua
