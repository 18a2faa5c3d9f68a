#pragma once

#include <exception>
#include <vector>

#include "core/api/row_selection.hpp"
#include "core/tree/journal.hpp"
#include "worldtree/detail/pass_loop.hpp"

namespace worldtree::detail {

/// A pass's class and `NodeFilter`, looked up in the tree.
struct PassScope {
    NodeSelector selector;
    Slot ancestor = no_slot;
    Slot parent = no_slot;
};

/// One running `Tree::for_each`. The callback changes items in place. At the end of each batch, and
/// before any call that the callback makes to the tree, the pass compares the items with their
/// snapshots and journals the differences.
class Pass final : public DeferredWriter {
public:
    /// Must be called in a transaction.
    Pass(TreeState& state, const PassRequest& request);
    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;
    ~Pass() override;

    void run_batches(const PassScope& scope);
    /// See `advance_pass`.
    bool advance_to(std::size_t index);

    /// Both also cover the enclosing passes, whose current items the callback may hold.
    [[gnu::noinline]] void flush_writes() override;  // Not into the flattened API calls.
    void discard_writes() noexcept override;

private:
    /// A write that takes the same path as `Object::set`.
    struct OrdinaryWrite {
        Ref node;
        Symbol key;
        Value value;
    };

    // Iteration, in pass.cpp.
    void pin_columns();
    void visit_selection(const PassScope& scope);
    void visit_row_range();
    void visit_rows(std::span<const ColumnRow> rows);
    void visit_refs(std::span<const Ref> refs, const NodeSelector& selector);
    /// Drops the nodes that lack one of the other components, and runs the callback on the rest.
    void complete_batch(std::size_t item_count);
    void run_batch(std::size_t item_count);

    // Change detection, in pass_writes.cpp.
    void collect_writes(std::vector<OrdinaryWrite>& writes);
    void skip_enclosing_items(const PassColumn& pass_column) const;
    template <class Member>
    void collect_field_writes(const PassColumn& pass_column, ColumnField& field,
                              std::vector<OrdinaryWrite>& writes);
    /// Visits the items that have snapshots, those of the outermost pass last.
    void for_each_open_item(const auto& visitor) const;
    void restore_items() noexcept;

    TreeState& state_;
    const PassRequest& request_;
    PassCursor& cursor_;
    Pass* const outer_pass_;
    PassColumn* driver_ = nullptr;  ///< The column with the fewest nodes, which gives the order.
    std::size_t pinned_count_ = 0;
    /// The number of writes to reserve journal space for, once.
    std::size_t expected_write_count_ = 0;
    bool visits_parked_ = false;  ///< For a list, or a parked subtree.
    bool is_flushing_ = false;
    std::exception_ptr flush_error_;  ///< Fails the pass even if the callback catches it.
};

}  // namespace worldtree::detail
