#pragma once

#include <optional>
#include <string>
#include <unordered_map>

namespace worldtree::net {

/// Finds account names that a reader or the command parser could confuse with another: those with
/// the same UTS #39 skeleton, ignoring accents, and those that the parser folds to the same word.
class SimilarNameIndex {
public:
    void add_name(const std::string& name);
    /// Returns one added name that is similar to `name`. Both must come from `account_name`.
    [[nodiscard]] std::optional<std::string> find_similar_name(const std::string& name) const;

private:
    using NameMap = std::unordered_map<std::string, std::string>;

    NameMap names_by_skeleton_;
    NameMap names_by_recased_skeleton_;  // Of the upper-case and lower-case forms.
    NameMap names_by_folded_text_;
};

}  // namespace worldtree::net
