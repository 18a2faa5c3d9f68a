#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace worldtree::detail {

/// A multiset of numbers that maintains their sum, product, maximum or minimum.
///
/// Floating-point sums depend on order and grouping, so a running total would drift with insertions
/// and removals. This is a treap whose priorities are hashes of the numbers: its shape, and so each
/// bit of the total, depends only on its contents. An update is O(log n).
class FoldTree {
public:
    using CombineFunction = double (*)(double, double);

    FoldTree(CombineFunction combine, double identity) : combine_(combine), identity_(identity) {}

    void insert(double value) { adjust_count(root_, value + 0.0, 1); }  // Adding 0 turns -0 into 0.
    /// `value` must be present.
    void erase(double value) { adjust_count(root_, value + 0.0, -1); }

    /// All the numbers combined in order of value.
    [[nodiscard]] double get_total() const { return get_total(root_); }

private:
    struct TreapNode;
    using TreapNodePtr = std::unique_ptr<TreapNode>;
    struct TreapNode {
        double value;
        std::uint64_t priority;
        std::ptrdiff_t count = 0;
        double value_total = 0;  ///< `value` combined `count` times.
        double total = 0;
        TreapNodePtr left{};
        TreapNodePtr right{};
    };

    [[nodiscard]] double get_total(const TreapNodePtr& subtree) const {
        return subtree ? subtree->total : identity_;
    }
    void adjust_count(TreapNodePtr& subtree, double value, std::ptrdiff_t delta);
    [[nodiscard]] TreapNodePtr merge_subtrees(TreapNodePtr left, TreapNodePtr right) const;
    void split_subtree(TreapNodePtr subtree, double value, TreapNodePtr& left,
                       TreapNodePtr& right) const;
    void update_total(TreapNode& node) const;
    [[nodiscard]] double combine_repeatedly(double value, std::ptrdiff_t count) const;

    CombineFunction combine_;
    double identity_;
    TreapNodePtr root_;
};

}  // namespace worldtree::detail
