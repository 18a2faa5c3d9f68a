#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace worldtree::content {

/// Suggests corrections for misspelt words. The total work of an instance is bounded, so with many
/// errors in a large world only the first ones get suggestions.
class SpellingSuggester {
public:
    /// Returns ` (did you mean "kitchen"?)`, or "" if no candidate is close. Ignores case.
    std::string format_suggestion(std::string_view word,
                                  const std::vector<std::string_view>& candidates,
                                  std::string_view prefix = {});

private:
    std::size_t comparison_count_ = 0;
};

}  // namespace worldtree::content
