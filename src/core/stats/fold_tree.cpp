#include "core/stats/fold_tree.hpp"

#include <bit>
#include <utility>

#include "core/values/bit_mixing.hpp"

// These functions recurse on the height of the treap, which is logarithmic.
namespace worldtree::detail {

void FoldTree::adjust_count(TreapNodePtr& subtree, double value, std::ptrdiff_t delta) {
    const std::uint64_t priority = mix_bits(std::bit_cast<std::uint64_t>(value));
    if (!subtree || subtree->priority < priority) {
        auto new_node = std::make_unique<TreapNode>(TreapNode{value, priority});
        split_subtree(std::move(subtree), value, new_node->left, new_node->right);
        subtree = std::move(new_node);
    }
    TreapNode& node = *subtree;
    if (value != node.value) {
        adjust_count(value < node.value ? node.left : node.right, value, delta);
    } else {
        node.count += delta;
        if (node.count == 0) {
            subtree = merge_subtrees(std::move(node.left), std::move(node.right));
            return;
        }
        node.value_total = combine_repeatedly(value, node.count);
    }
    update_total(node);
}

FoldTree::TreapNodePtr FoldTree::merge_subtrees(TreapNodePtr left, TreapNodePtr right) const {
    if (!left || !right) {
        return left ? std::move(left) : std::move(right);
    }
    if (left->priority > right->priority) {
        left->right = merge_subtrees(std::move(left->right), std::move(right));
        update_total(*left);
        return left;
    }
    right->left = merge_subtrees(std::move(left), std::move(right->left));
    update_total(*right);
    return right;
}

void FoldTree::split_subtree(TreapNodePtr subtree, double value, TreapNodePtr& left,
                             TreapNodePtr& right) const {
    if (!subtree) {
        return;
    }
    TreapNode& node = *subtree;
    if (node.value < value) {
        left = std::move(subtree);
        split_subtree(std::move(node.right), value, node.right, right);
    } else {
        right = std::move(subtree);
        split_subtree(std::move(node.left), value, left, node.left);
    }
    update_total(node);
}

void FoldTree::update_total(TreapNode& node) const {
    node.total = combine_(combine_(get_total(node.left), node.value_total), get_total(node.right));
}

double FoldTree::combine_repeatedly(double value, std::ptrdiff_t count) const {
    double result = identity_;
    for (; count > 0; count /= 2) {
        result = count % 2 == 1 ? combine_(result, value) : result;
        value = combine_(value, value);
    }
    return result;
}

}  // namespace worldtree::detail
