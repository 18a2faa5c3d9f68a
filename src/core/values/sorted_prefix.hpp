#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

namespace worldtree::detail {

/// Sorts `elements`, whose first `sorted_count` are already sorted. If it throws, they are
/// unchanged.
template <class Element, class Less>
void sort_after_prefix(std::span<Element> elements, std::size_t sorted_count, const Less& is_less) {
    const std::span<Element> unsorted = elements.subspan(sorted_count);
    std::vector<Element> suffix(unsorted.begin(), unsorted.end());
    std::sort(suffix.begin(), suffix.end(), is_less);
    // From the end, so that the prefix moves only as far as it must.
    for (; !suffix.empty(); suffix.pop_back()) {
        for (; sorted_count > 0 && is_less(suffix.back(), elements[sorted_count - 1]);
             --sorted_count) {
            elements[sorted_count + suffix.size() - 1] = elements[sorted_count - 1];
        }
        elements[sorted_count + suffix.size() - 1] = suffix.back();
    }
}

}  // namespace worldtree::detail
