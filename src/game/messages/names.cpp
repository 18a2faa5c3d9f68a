#include "game/messages/names.hpp"

#include <boost/unordered/unordered_flat_map.hpp>
#include <optional>
#include <utility>

#include "game/messages/account_names.hpp"
#include "game/messages/characters.hpp"
#include "game/messages/english.hpp"
#include "game/messages/guarded_read.hpp"
#include "worldtree/direction.hpp"
#include "worldtree/game/traits.hpp"
#include "worldtree/nodes.hpp"

namespace worldtree {
namespace language {
namespace {

using detail::find_readable_property;

std::optional<std::string> find_text_property(const Node& node, std::string_view path) {
    const std::optional<Value> value = find_readable_property(node, path);
    return value && value->is_text() ? std::optional(value->as_text()) : std::nullopt;
}

/// The `door` property of `exit`, or else a fallback: "gate", "door", "way north" or "portal".
std::string get_exit_name(const Node& exit) {
    if (auto door = find_text_property(exit, "door"); door && !door->empty()) {
        return std::move(*door);
    }
    std::string name = exit.name();
    if (!parse_direction(name)) {
        return name;
    }
    if (!find_readable_property(exit, "closed")) {
        return "way " + name;
    }
    const std::optional<Value> keywords = find_readable_property(exit, "keywords");
    if (keywords && keywords->is_list() && !keywords->as_list().empty() &&
        keywords->as_list().front().is_text()) {
        return keywords->as_list().front().as_text();
    }
    return "door";
}

std::string get_full_name(const Node& node) {
    return node.is<Exit>() ? get_exit_name(node) : node.name();
}

/// A node's name, split into article and base name.
class InflectedName {
public:
    InflectedName(const Node& node, std::string full_name)
        : node_(node), base_name_(std::move(full_name)) {
        const std::size_t start = get_leading_markup_size(base_name_);
        const std::size_t space_offset = base_name_.find(' ', start);
        if (space_offset != std::string::npos && space_offset + 1 < base_name_.size()) {
            std::string first_word =
                fold_text(std::string_view(base_name_).substr(start, space_offset - start));
            if (is_article(first_word)) {
                article_ = std::move(first_word);
                base_name_.erase(start, space_offset + 1 - start);
            }
        }
        if (auto explicit_text = find_text_property(node, "article")) {
            article_ = std::move(explicit_text);
        } else if (!article_ && (starts_with_capital(base_name_) || is_caseless_account_name())) {
            article_ = "";
        }
    }
    explicit InflectedName(const Node& node) : InflectedName(node, get_full_name(node)) {}

    [[nodiscard]] std::string format_with_article(Article article) const {
        if (article == Article::none || article_ == "") {
            return base_name_;
        }
        if (article == Article::definite) {
            return (is_possessive() ? *article_ : "the") + " " + base_name_;
        }
        if (article_) {
            return *article_ + " " + base_name_;
        }
        const auto word = has_trait(node_, "plural") ? "some" : get_indefinite_article(base_name_);
        return std::string(word).append(" ").append(base_name_);
    }

    [[nodiscard]] std::string format_plural() const {
        if (auto explicit_text = find_text_property(node_, "plural_name")) {
            return std::move(*explicit_text);
        }
        return is_countable() ? pluralise_phrase(base_name_) : base_name_;
    }

    /// "three coins", "the two lots of boots".
    [[nodiscard]] std::string format_with_count(std::size_t count, Article article) const {
        if (count == 1) {
            return format_with_article(article);
        }
        const bool is_mass_noun = !is_countable() && !find_text_property(node_, "plural_name");
        return (article == Article::definite ? "the " : "") + format_number_word(count) +
               (is_mass_noun ? " lots of " : " ") + format_plural();
    }

private:
    /// In a script without letter case, no capital marks the name as a proper name.
    [[nodiscard]] bool is_caseless_account_name() const {
        return detail::is_account_character(node_) && capitalise_text(base_name_) == base_name_;
    }
    [[nodiscard]] bool is_countable() const {
        return article_ != "some" && !has_trait(node_, "plural");
    }
    [[nodiscard]] bool is_possessive() const {
        return article_ && (is_one_of(*article_, {"my", "your", "his", "her", "our", "their"}) ||
                            article_->ends_with("'s"));
    }

    Node node_;
    std::string base_name_;
    std::optional<std::string> article_;  ///< Empty for a proper name.
};

}  // namespace

std::vector<std::string> format_counted_names(const std::vector<Node>& nodes, Article article) {
    std::vector<std::pair<InflectedName, std::size_t>> groups;
    groups.reserve(std::min<std::size_t>(nodes.size(), 16));
    boost::unordered_flat_map<std::string, std::size_t> group_indexes;
    for (const Node& node : nodes) {
        const auto [entry, is_new] = group_indexes.try_emplace(get_full_name(node), groups.size());
        if (is_new) {
            groups.emplace_back(InflectedName(node, entry->first), 0);
        }
        ++groups[entry->second].second;
    }
    std::vector<std::string> entries;
    entries.reserve(groups.size());
    for (const auto& [name, count] : groups) {
        entries.push_back(name.format_with_count(count, article));
    }
    return entries;
}

}  // namespace language

std::string name_of(const Node& node, Article article) {
    // "The Temple" is a title, which a heading shows as it was written.
    return article == Article::none && node.is<WorldObject>()
               ? node.name()
               : language::InflectedName(node).format_with_article(article);
}

std::string plural_of(const Node& node) { return language::InflectedName(node).format_plural(); }

std::string list_of(const std::vector<Node>& nodes, Article article, std::string_view conjunction) {
    return language::join_with_conjunction(language::format_counted_names(nodes, article),
                                           conjunction);
}

}  // namespace worldtree
