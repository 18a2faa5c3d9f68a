#include "game/engine/message_dispatcher.hpp"

#include <algorithm>

#include "game/engine/roles.hpp"
#include "game/engine/standard_verbs.hpp"
#include "game/engine/tree_queries.hpp"

namespace worldtree::detail {
namespace {

/// Whether `messages/` followed by `message` can be a property path. Rarely true for a template.
bool is_possible_key(std::string_view message) {
    constexpr std::size_t max_key_length = 200;
    const auto is_key_byte = [](char byte) {
        return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
               (byte >= '0' && byte <= '9') || byte == '.' || byte == '_' || byte == '-';
    };
    return !message.empty() && message.size() <= max_key_length &&
           std::ranges::all_of(message, is_key_byte);
}

}  // namespace

MessageDispatcher::MessageDispatcher(Tree& tree, const PlayerRegistry& players,
                                     GameOutputBuffer& output_buffer)
    : catalog(verbs::make_standard_catalog()),
      tree_(tree),
      players_(players),
      output_buffer_(output_buffer) {
    catalog.merge(Parser::make_catalog());
}

void MessageDispatcher::send_message(std::span<const Node> recipients,
                                     const MessageRequest& request) const {
    if (has_player(recipients)) {
        Value storage;
        post_message(recipients, find_template(request, {""}, storage).value_or(request.message),
                     request);
    }
}

void MessageDispatcher::report_action(std::span<const Node> targets,
                                      std::span<const Node> observers,
                                      const MessageRequest& request) const {
    const auto send_variant = [&](std::span<const Node> recipients, Suffixes suffixes) {
        if (!has_player(recipients)) {
            return;
        }
        Value storage;
        if (const auto text = find_template(request, suffixes, storage)) {
            post_message(recipients, *text, request);
        } else if (!find_template(request, {".actor", ".target", ".others"}, storage)) {
            post_message(recipients, request.message, request);
        }
    };
    send_variant({&request.source, 1}, {".actor", ""});
    send_variant(targets, {".target", ".others", ""});
    send_variant(observers, {".others", ""});
}

std::optional<std::string_view> MessageDispatcher::find_template(const MessageRequest& request,
                                                                 Suffixes suffixes,
                                                                 Value& storage) const {
    constexpr std::string_view prefix = "messages/";
    std::string path;
    path.reserve(prefix.size() + request.message.size() + sizeof(".others"));
    const std::size_t stem_size = path.append(prefix).append(request.message).size();
    const auto make_path = [&](std::string_view suffix) -> std::string_view {
        path.resize(stem_size);
        return path.append(suffix);
    };
    if (is_possible_key(request.message)) {
        for (const Node& node : collect_override_nodes(request)) {
            for (const std::string_view suffix : suffixes) {
                const std::optional<Value> text = node.get(make_path(suffix));
                if (text && can_override_template(node, request.message, path, *text)) {
                    storage = text->is_text() ? *text : Value(to_string(*text));
                    return storage.as_text();
                }
            }
        }
    }
    for (const std::string_view suffix : suffixes) {
        const auto entry = catalog.find(make_path(suffix).substr(prefix.size()));
        if (entry != catalog.end()) {
            return entry->second;
        }
    }
    return std::nullopt;
}

bool MessageDispatcher::can_override_template(const Node& node, std::string_view key,
                                              const std::string& path, const Value& text) const {
    if (speech_protection.expired() || !is_speech_message(key) || node.is<Root>()) {
        return true;
    }
    const std::optional<Prototype> prototype = node.prototype();
    return (text.is_text() && text.as_text().find("[text]") != std::string::npos) ||
           (prototype && prototype->get(path) == text);
}

std::vector<Node> MessageDispatcher::collect_override_nodes(const MessageRequest& request) const {
    std::vector<Node> nodes =
        request.source.exists() ? collect_ancestor_chain(request.source) : std::vector<Node>();
    if (nodes.empty() || !nodes.back().is<Root>()) {
        nodes.push_back(tree_.root());
    }
    for (const std::string_view argument_name : {"second", "noun"}) {
        const auto argument = request.arguments.find(argument_name);
        const Node* node =
            argument == request.arguments.end() ? nullptr : std::get_if<Node>(&argument->second);
        if (node != nullptr && node->exists()) {
            const auto handle = node->is_restricted() ? tree_.find(node->uuid()) : *node;
            nodes.insert(nodes.begin(), handle.value_or(*node));
        }
    }
    return nodes;
}

void MessageDispatcher::post_message(std::span<const Node> recipients, std::string_view text,
                                     const MessageRequest& request) const {
    for (const Node& recipient : recipients) {
        if (const auto player = players_.find_player(recipient)) {
            std::vector<Loan> sight_grants;
            for (const Node& node : disclosed_nodes) {
                if (node.exists() && player->actor.exists() && !node.as(player->actor).exists()) {
                    sight_grants.push_back(tree_.lend(node.as(player->actor), Access::sight));
                }
            }
            std::string rendered_text = fill(text, request.arguments, player->actor);
            if (!rendered_text.empty()) {
                output_buffer_.append_message(
                    {player->uuid, std::move(rendered_text), request.type});
            }
        }
    }
}

bool MessageDispatcher::has_player(std::span<const Node> recipients) const {
    return std::ranges::any_of(recipients,
                               [&](const Node& node) { return players_.contains(node); });
}

}  // namespace worldtree::detail
