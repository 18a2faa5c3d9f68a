#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string_view>

#include "worldtree/node.hpp"

namespace worldtree {
class Game;
struct Command;
}  // namespace worldtree

// The one policy for builders' commands and scripts. It validates the journal rather than the calls
// that wrote it, so it also covers changes made indirectly, by verbs, effects or other scripts.
namespace worldtree::detail {

/// Who is responsible for a change.
struct ChangeOrigin {
    Uuid builder{};
    std::optional<Uuid> script_node{};  ///< The script's `self`. Empty for a typed command.
};

/// A typed command in progress, whose journal entries from `first_index` on are not yet validated.
struct BuilderCommandAudit {
    ChangeOrigin origin{};
    std::size_t first_index = 0;
};

/// Runs `function` as one transaction. Throws `ErrorCode::denied` and rolls back if it made a
/// change that `origin` may not make.
void run_audited_transaction(Game& game, const ChangeOrigin& origin,
                             const std::function<void()>& function);

/// Runs `hooks` without attributing their changes to the typed command in progress, if any.
void run_outside_builder_command(Game& game, const std::function<void()>& hooks);

// These throw `ErrorCode::denied` in advance for a change that the audit would reject.

void check_builder_can_move(const Game& game, const ChangeOrigin& origin, const Node& node);
void check_builder_can_script(const Game& game, const Uuid& builder, const Node& node);

/// Whether `command`, parsed from the start of `line` on a server, takes an exit whose name hides
/// a speech verb or a host verb that `actor` can use. Files of earlier releases can have such
/// exits.
[[nodiscard]] bool is_reserved_command_hidden(const Game& game, const Node& actor,
                                              std::string_view line, const Command& command);

/// Whether a script by `author` may run on a node of that `kind`, given the author's current role.
[[nodiscard]] bool can_run_script(const Game& game, const Uuid& author, Kind kind);

}  // namespace worldtree::detail
