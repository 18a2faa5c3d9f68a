#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "server/commands/commands.hpp"

namespace worldtree::net {

/// How to resolve a name that matches several indistinguishable nodes.
enum class AmbiguityPolicy : std::uint8_t { select_first, reject };

/// What follows a NODE in a command, which helps to find where an unquoted name ends.
enum class ArgumentSuffix : std::uint8_t { any, path, path_and_value };

/// The context of one builder command: its remaining input, node resolution and permission checks.
/// Every failure throws an `Error` whose message is sent to the builder.
class BuilderCommandContext {
public:
    /// The maximum number of nodes that one command copies or destroys.
    static constexpr std::size_t max_nodes = 1000;

    /// `usage` is sent to the builder if arguments are missing or in excess.
    BuilderCommandContext(const Action& action, ServerContext& server, std::string_view usage);

    [[nodiscard]] const Action& get_action() const { return action_; }
    [[nodiscard]] Game& get_game() const { return action_.game(); }
    [[nodiscard]] ServerContext& get_server() const { return server_; }
    [[nodiscard]] const Node& get_builder() const { return builder_; }
    [[nodiscard]] Room get_current_room() const;

    // Argument parsing

    [[nodiscard]] bool has_remaining_input() const { return !remaining_input_.empty(); }
    /// Reads one word, or several in double quotes.
    std::string_view read_word();
    /// Consumes the next word if it equals `expected_word`, and returns whether it did.
    bool skip_word(std::string_view expected_word);
    /// Reads the remaining input verbatim.
    std::string_view read_remainder();
    /// Throws the usage error if any input remains.
    void expect_end() const;
    [[noreturn]] void throw_usage_error() const;

    /// Returns the engine handle for `name`: `here`, `me`, a label, an address, a UUID, an exit or
    /// object in the room, hidden or not, or an online player.
    [[nodiscard]] Node resolve_node(std::string_view name,
                                    AmbiguityPolicy policy = AmbiguityPolicy::select_first) const;
    /// Reads a NODE that other words may follow: a quoted name, or as many words as name one node.
    /// Throws if the end of the name is ambiguous. Defined in `node_argument.cpp`.
    Node read_node(ArgumentSuffix suffix = ArgumentSuffix::any);

    // Permissions

    /// Returns the builder's handle to `node`, with `Access::control` until the command ends. All
    /// guards apply.
    Node acquire_handle(const Node& node);
    /// `acquire_handle` for a node that is to be modified. Only admins may modify the root,
    /// characters, their possessions and nodes with a trusted script.
    Node acquire_mutable_handle(const Node& node);
    /// Acquires `subtree_root` and its descendants for modification, and returns their engine
    /// handles in address order. Throws if any is a character.
    std::vector<Node> acquire_subtree(const Node& subtree_root);
    /// Throws if `node` will be destroyed with an instance. Characters and possessions are exempt.
    void require_permanent(const Node& node) const;
    /// Throws unless the guards of `node` allow the builder `action` on `path`.
    void require_permission(const Node& node, std::string_view action, std::string_view path = {}) {
        acquire_handle(node).can(action, path).throw_if_error();
    }
    /// Throws unless the builder is an admin. The error message names `operation`.
    void require_admin(std::string_view operation) const;

    // Replies

    /// Returns "the brass lamp (:0:0:0:0:3)", with markup, using the name visible to the builder.
    std::string format_node_title(const Node& node);
    void send_text(std::string text, Message::Type type = Message::Type::prose) const;
    template <class... Values>
    void send_reply(fmt::format_string<Values...> format, Values&&... values) const {
        send_text(fmt::format(format, std::forward<Values>(values)...));
    }

private:
    /// Like `resolve_node`, but returns `std::nullopt` if no node matches `name`.
    [[nodiscard]] std::optional<Node> find_node(std::string_view name,
                                                AmbiguityPolicy policy) const;
    [[nodiscard]] std::optional<Node> find_by_reference(std::string_view reference) const;
    [[nodiscard]] std::optional<Node> find_in_room(std::string_view name,
                                                   AmbiguityPolicy policy) const;

    const Action& action_;
    ServerContext& server_;
    Node builder_;
    std::string_view usage_;
    std::string_view remaining_input_;
    std::vector<Loan> access_grants_;
};

/// Thrown for a name that matches several nodes.
class AmbiguousNameError : public Error {
public:
    explicit AmbiguousNameError(const std::string& message)
        : Error(ErrorCode::invalid_argument, message) {}
};

template <class... Values>
[[noreturn]] void throw_command_error(fmt::format_string<Values...> format, Values&&... values) {
    throw Error(ErrorCode::invalid_argument, fmt::format(format, std::forward<Values>(values)...));
}

}  // namespace worldtree::net
