#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "worldtree/tree.hpp"

// Scripts attached to nodes and prototypes. Part of `worldtree::content`; `Scripts` runs them.
namespace worldtree {

/// Grants a script `access` to an additional node while it runs.
struct ScriptExposure {
    std::string label;  ///< Without the `@`. It is looked up from the script's node.
    Access access = Access::sight;

    friend bool operator==(const ScriptExposure&, const ScriptExposure&) = default;
};

struct Script {
    std::string text{};
    std::string file{};          ///< For error messages, as is `first_line`.
    std::size_t first_line = 1;  ///< The line of `file` on which `text` starts.
    bool trusted = false;        ///< Gives it the engine's viewpoint.
    std::vector<ScriptExposure> exposes{};
    /// The actor who wrote it in a running game. The script is then bound by the guards on that
    /// actor too, and `trusted` has no effect. It fails if its author is destroyed.
    std::optional<Link> author{};

    friend bool operator==(const Script&, const Script&) = default;
};

/// The `Object::data` names under which a script is stored. Viewers cannot access them.
namespace script_data {
inline constexpr std::string_view text = "script";
inline constexpr std::string_view origin = "script_origin";  ///< `[file, first line]`.
inline constexpr std::string_view trusted = "script_trusted";
inline constexpr std::string_view exposes = "script_exposes";  ///< A list of `[label, access]`.
inline constexpr std::string_view author = "script_author";
}  // namespace script_data

/// The object's own script, not its prototype's. Engine only.
[[nodiscard]] std::optional<Script> script_of(const Object& object);
/// Replaces all script data of `object`. An empty `script.text` removes it. Engine only.
void set_script(Tree& tree, const Object& object, const Script& script);

/// The script in a UTF-8 file, with any line ending, with or without a byte order mark.
[[nodiscard]] Script read_script(const std::filesystem::path& file);

}  // namespace worldtree
