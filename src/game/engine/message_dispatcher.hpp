#pragma once

#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "game/engine/output_buffer.hpp"
#include "game/engine/player_registry.hpp"
#include "worldtree/game/wording.hpp"

namespace worldtree::detail {

struct MessageRequest {
    std::string_view message;  ///< A key or a template.
    const TemplateArguments& arguments;
    Node source;  ///< An engine handle. It and its ancestors may override the template.
    Message::Type type = Message::Type::prose;
};

/// Resolves a message's template, and renders it for each recipient that is a player.
class MessageDispatcher {
public:
    MessageDispatcher(Tree& tree, const PlayerRegistry& players, GameOutputBuffer& output_buffer);

    /// Sends to those `recipients` that are players.
    void send_message(std::span<const Node> recipients, const MessageRequest& request) const;
    void send_message(const Node& recipient, const MessageRequest& request) const {
        send_message({&recipient, 1}, request);
    }
    /// Sends the source (an actor), `targets` and `observers` their own variant of the key.
    void report_action(std::span<const Node> targets, std::span<const Node> observers,
                       const MessageRequest& request) const;

    MessageCatalog catalog;
    /// Until this expires, a node below the root cannot override a speech template with one that
    /// omits `[text]`, except through its prototype.
    std::weak_ptr<const void> speech_protection;
    /// The nodes, as engine handles, that messages name even if a recipient cannot see them.
    std::vector<Node> disclosed_nodes;

private:
    using Suffixes = std::initializer_list<std::string_view>;

    /// The template for the first of `suffixes` that is defined by the nearest node that has any.
    /// The result refers to the catalog or to `storage`.
    [[nodiscard]] std::optional<std::string_view> find_template(const MessageRequest& request,
                                                                Suffixes suffixes,
                                                                Value& storage) const;
    [[nodiscard]] std::vector<Node> collect_override_nodes(const MessageRequest& request) const;
    void post_message(std::span<const Node> recipients, std::string_view text,
                      const MessageRequest& request) const;
    [[nodiscard]] bool has_player(std::span<const Node> recipients) const;
    [[nodiscard]] bool can_override_template(const Node& node, std::string_view key,
                                             const std::string& path, const Value& text) const;

    Tree& tree_;
    const PlayerRegistry& players_;
    GameOutputBuffer& output_buffer_;
};

}  // namespace worldtree::detail
