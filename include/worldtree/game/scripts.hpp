#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "worldtree/checker.hpp"
#include "worldtree/game/game.hpp"
#include "worldtree/script.hpp"

// Lua scripts, as docs/lua.md describes them. Part of `worldtree::game`.
namespace worldtree {

namespace lua {
class ScriptRegistrar;
}

namespace limits {
inline constexpr std::size_t script_depth = 32;  ///< Maximum nesting of script calls.
}

/// The limits apply to one call of a script, including all script calls nested in it.
struct ScriptOptions {
    std::chrono::milliseconds time{1000};         ///< Thread CPU time, not wall-clock time.
    std::size_t memory = std::size_t{64} << 20U;  ///< Bytes in Lua plus those added to the world.
    /// Called immediately with each line that a script prints. If empty, the lines are discarded.
    std::function<void(std::string_view line)> print{};
};

/// Runs the scripts of a game's nodes and prototypes. No script state persists between calls, so
/// saving, undo and rollback need only the tree.
///
/// A script that fails throws `Error`, whose message starts with its file and line.
/// `game` must outlive this object, and must have no other `Scripts` object.
class Scripts {
public:
    explicit Scripts(Game& game, ScriptOptions options = {});
    Scripts(const Scripts&) = delete;
    Scripts& operator=(const Scripts&) = delete;
    ~Scripts();

    /// Registers the verbs, methods and interceptors that the tree's scripts declare, replacing
    /// earlier registrations. Call it after adding the game's other verbs, and whenever scripts
    /// have changed. O(size of the tree); does not modify the tree.
    ///
    /// Returns the errors. A script that fails to load fails every action that it might hook.
    [[nodiscard]] std::vector<std::string> load();
    /// Starts a timer for each `every` declaration that `load` found, unless it is running.
    void start();
    /// Sets, loads and starts the script of `node`, or removes it if `script.text` is empty. Throws
    /// and changes nothing if `load` would report an error for `script`. Linear in the number of
    /// scripts that declare verbs or global methods, and independent of the size of the tree.
    void install(const Node& node, const Script& script);

    /// Runs the top level of `script` as one transaction. `self` must be an engine handle.
    void run(const Script& script, const Node& self);

private:
    std::unique_ptr<lua::ScriptRegistrar> registrar_;
};

/// Each is a `broken_script`, whose message starts with the file and line.
struct ScriptDiagnostics {
    /// Scripts that do not compile, or whose top level fails.
    std::vector<Warning> load_errors{};
    /// Declarations that have no effect with the standard verbs, such as a hook on an unknown verb.
    std::vector<Warning> declaration_errors{};
};

/// `tree` must not be attached to a `Game`, and is not modified.
[[nodiscard]] ScriptDiagnostics diagnose_scripts(Tree& tree);
/// Both lists of `diagnose_scripts`.
[[nodiscard]] std::vector<Warning> check_scripts(Tree& tree);

}  // namespace worldtree
