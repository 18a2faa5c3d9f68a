#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "worldtree/node.hpp"

// Names, lists and message templates. Part of `worldtree::game`.
//
// A name that starts with "a", "an", "the" or "some" includes its article. One that starts with a
// capital is a proper name. The properties `article` ("" for none) and `plural_name`, and the trait
// `plural` ("boots"), override these rules.
namespace worldtree {

enum class Article : std::uint8_t { none, indefinite, definite };

/// "iron key", "an iron key" or "the iron key". An exit is named by its door: "the oak door".
[[nodiscard]] std::string name_of(const Node& node, Article article = Article::none);
/// "iron keys", "loaves of bread".
[[nodiscard]] std::string plural_of(const Node& node);
/// "a lamp, three coins and Bob". Nodes with the same name are counted together.
[[nodiscard]] std::string list_of(const std::vector<Node>& nodes,
                                  Article article = Article::indefinite,
                                  std::string_view conjunction = "and");

/// Makes `typed_text` safe to display: escapes colour markup and removes control characters.
[[nodiscard]] std::string as_plain_text(std::string_view typed_text);

/// The value of a placeholder. Text is inserted verbatim, and is not scanned for placeholders.
using TemplateArgument = std::variant<std::string, Node, std::vector<Node>>;
using TemplateArguments = std::map<std::string, TemplateArgument, std::less<>>;

/// Renders the template `text` for `recipient`, who is "you". A node that `recipient` cannot see is
/// "something" or "someone".
///
///     [noun] [a noun] [the noun]   an argument by name; [Noun], [A noun], [The noun] capitalise
///     [the choices:or]             a list with another conjunction
///     [takes|take]                 the second word if the last node named is plural, or "you"
///     [[                           a bracket. So is a `[` that starts none of these.
[[nodiscard]] std::string fill(std::string_view text, const TemplateArguments& arguments,
                               const Node& recipient);

/// A message that is not yet rendered.
struct UnformattedMessage {
    /// A template key, such as `take.fixed`. Text that is not a key is used as the template.
    std::string key{};
    TemplateArguments arguments{};
};

/// Templates by key.
using MessageCatalog = std::map<std::string, std::string, std::less<>>;

}  // namespace worldtree
