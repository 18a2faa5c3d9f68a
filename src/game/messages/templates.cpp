#include <optional>
#include <span>
#include <utility>

#include "game/messages/characters.hpp"
#include "game/messages/english.hpp"
#include "game/messages/names.hpp"
#include "worldtree/game/traits.hpp"
#include "worldtree/game/wording.hpp"
#include "worldtree/nodes.hpp"

namespace worldtree {
namespace language {
namespace {

/// A parsed placeholder, such as `[The choices:or]`.
struct Placeholder {
    std::string name;
    Article article = Article::none;
    std::string_view conjunction = "and";
    bool is_capitalised = false;

    explicit Placeholder(std::string_view text) {
        if (const auto colon = text.find(':'); colon != std::string_view::npos) {
            conjunction = text.substr(colon + 1);
            text = text.substr(0, colon);
        }
        name = text;
        if (!name.empty() && name.front() >= 'A' && name.front() <= 'Z') {
            is_capitalised = true;
            name.front() = static_cast<char>(name.front() - 'A' + 'a');
        }
        if (name.starts_with("the ") || name.starts_with("a ") || name.starts_with("an ")) {
            article = name.starts_with('t') ? Article::definite : Article::indefinite;
            name.erase(0, name.find(' ') + 1);
        }
    }
};

/// The content of the brackets at the start of `text`.
std::optional<std::string_view> find_bracketed_text(std::string_view text) {
    const std::size_t end = text.starts_with('[') ? text.find_first_of("[]", 1) : std::string::npos;
    return end != std::string::npos && text[end] == ']' ? std::optional(text.substr(1, end - 1))
                                                        : std::nullopt;
}

class TemplateRenderer {
public:
    TemplateRenderer(std::string_view text, const TemplateArguments& arguments,
                     const Node& recipient)
        : remaining_text_(text), arguments_(arguments), recipient_(recipient) {}

    std::string render_text() {
        output_.reserve(2 * remaining_text_.size());
        for (std::size_t start = remaining_text_.find('['); start != std::string_view::npos;
             start = remaining_text_.find('[')) {
            output_ += remaining_text_.substr(0, start);
            remaining_text_.remove_prefix(start);
            if (const auto placeholder_text = find_bracketed_text(remaining_text_)) {
                remaining_text_.remove_prefix(placeholder_text->size() + 2);
                output_ += expand_placeholder(*placeholder_text);
            } else {
                output_ += '[';
                remaining_text_.remove_prefix(remaining_text_.starts_with("[[") ? 2 : 1);
            }
        }
        output_ += remaining_text_;
        return std::move(output_);
    }

private:
    std::string expand_placeholder(std::string_view text) {
        if (const std::size_t separator = text.find('|'); separator != std::string_view::npos) {
            return std::string(is_plural_ ? text.substr(separator + 1) : text.substr(0, separator));
        }
        const Placeholder placeholder(text);
        const auto argument = arguments_.find(placeholder.name);
        if (argument == arguments_.end()) {
            return "[" + std::string(text) + "]";
        }
        std::string expansion;
        if (const Node* node = std::get_if<Node>(&argument->second)) {
            expansion = format_nodes({node, 1}, placeholder);
        } else if (const auto* nodes = std::get_if<std::vector<Node>>(&argument->second)) {
            expansion = format_nodes(*nodes, placeholder);
        } else {
            expansion = std::get<std::string>(argument->second);
        }
        return placeholder.is_capitalised ? capitalise_text(std::move(expansion)) : expansion;
    }

    std::string format_nodes(std::span<const Node> nodes, const Placeholder& placeholder) {
        std::vector<Node> visible_nodes;
        visible_nodes.reserve(nodes.size());
        std::vector<std::string> pronouns;
        for (const Node& node : nodes) {
            const auto visible = node == recipient_ ? std::nullopt : find_visible_handle(node);
            if (visible) {
                visible_nodes.push_back(*visible);
            } else if (const std::string_view pronoun = get_pronoun(node, placeholder);
                       std::ranges::find(pronouns, pronoun) == pronouns.end()) {
                pronouns.emplace_back(pronoun);
            }
        }
        is_plural_ = visible_nodes.size() + pronouns.size() > 1 ||
                     (!visible_nodes.empty() && has_trait(visible_nodes.front(), "plural")) ||
                     (!nodes.empty() && nodes.front() == recipient_);
        if (nodes.size() == 1) {
            return visible_nodes.empty() ? pronouns.front()
                                         : name_of(visible_nodes.front(), placeholder.article);
        }
        std::vector<std::string> entries = format_counted_names(visible_nodes, placeholder.article);
        entries.insert(entries.end(), pronouns.begin(), pronouns.end());
        return join_with_conjunction(entries, placeholder.conjunction);
    }

    /// The recipient's handle for `node`, which may be an engine handle or any viewer's.
    [[nodiscard]] std::optional<Node> find_visible_handle(const Node& node) const {
        if (!node.exists() || !recipient_.exists()) {
            return std::nullopt;
        }
        std::optional<Node> handle = node;
        if (node.is_restricted() || recipient_.is_restricted()) {
            handle = recipient_.find(node.uuid());
        }
        if (handle && !handle->is_restricted()) {
            handle = handle->as(recipient_);
        }
        return handle && handle->exists() ? handle : std::nullopt;
    }

    [[nodiscard]] std::string_view get_pronoun(const Node& node,
                                               const Placeholder& placeholder) const {
        if (node == recipient_) {
            return is_reflexive(placeholder) ? "yourself" : "you";
        }
        if (node.exists() && node.is<WorldObject>()) {
            return "somewhere";
        }
        return node.exists() && node.is<Actor>() ? "someone" : "something";
    }

    /// Whether the recipient is the actor, and `placeholder` is the grammatical object.
    [[nodiscard]] bool is_reflexive(const Placeholder& placeholder) const {
        const auto entry = arguments_.find("actor");
        const Node* actor = entry == arguments_.end() ? nullptr : std::get_if<Node>(&entry->second);
        const std::string_view following_text =
            remaining_text_.substr(remaining_text_.starts_with(' ') ? 1 : 0);
        const bool is_subject =
            placeholder.is_capitalised || placeholder.name == "actor" ||
            find_bracketed_text(following_text).value_or("").find('|') != std::string_view::npos;
        return actor != nullptr && *actor == recipient_ && !is_subject;
    }

    std::string_view remaining_text_;
    const TemplateArguments& arguments_;
    const Node& recipient_;
    std::string output_;
    bool is_plural_ = false;  ///< Of the most recent node placeholder.
};

}  // namespace
}  // namespace language

std::string as_plain_text(std::string_view typed_text) {
    std::string escaped;
    for (const char byte : language::strip_control_characters(typed_text)) {
        escaped.append(byte == '{' ? 2 : 1, byte);
    }
    return escaped;
}

std::string fill(std::string_view text, const TemplateArguments& arguments, const Node& recipient) {
    return language::TemplateRenderer(text, arguments, recipient).render_text();
}

}  // namespace worldtree
