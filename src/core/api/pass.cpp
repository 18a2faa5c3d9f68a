// How a pass selects its nodes and fills its batches.

#include "core/api/pass.hpp"

#include <algorithm>
#include <numeric>

#include "core/api/checked_handle.hpp"
#include "core/api/components.hpp"
#include "utilities/scoped_assignment.hpp"

namespace worldtree::detail {

namespace {

Slot resolve_filter_node(TreeState& state, const std::optional<Node>& node) {
    if (!node) {
        return no_slot;
    }
    if (node->is_restricted()) {
        CheckedHandle::require_engine(*node, "narrow Tree::for_each");
    }
    return CheckedHandle::check_argument(state.root, *node).slot;
}

PassScope resolve_scope(TreeState& state, const PassRequest& request) {
    PassScope scope{{ResolvedClass::resolve_id(state.graph, request.node_class)}};
    if (const NodeFilter* filter = request.filter) {
        if (filter->tag) {
            scope.selector.tag = state.graph.symbols.find_symbol(SymbolType::tag, *filter->tag);
        }
        if (filter->prototype) {
            scope.selector.prototype =
                CheckedHandle(state.root).resolve_argument(*filter->prototype);
        }
        scope.ancestor = resolve_filter_node(state, filter->within);
        scope.parent = resolve_filter_node(state, filter->parent);
    }
    return scope;
}

}  // namespace

Pass::Pass(TreeState& state, const PassRequest& request)
    : state_(state),
      request_(request),
      cursor_(request.cursor),
      // NOLINTNEXTLINE(*-static-cast-downcast): no other class defers writes.
      outer_pass_(static_cast<Pass*>(state.journal.exchange_deferred_writer(this))) {
    is_flushing_ = outer_pass_ != nullptr && outer_pass_->is_flushing_;
    cursor_.pass = this;
    cursor_.next_items = nullptr;
    cursor_.lists_changes = false;
    cursor_.begin = cursor_.end = 0;
}

Pass::~Pass() {
    for (; pinned_count_ > 0; --pinned_count_) {
        const PassColumn& pass_column = request_.columns[pinned_count_ - 1];
        pass_column.column->unpin(pass_column);
    }
    state_.journal.exchange_deferred_writer(outer_pass_);
}

void Pass::run_batches(const PassScope& scope) {
    pin_columns();
    try {
        visit_selection(scope);
    } catch (...) {
        discard_writes();
        throw;
    }
}

void Pass::pin_columns() {
    for (PassColumn& pass_column : request_.columns) {
        ComponentColumn& column = get_column(state_.graph, *pass_column.id);
        if (std::ranges::count(request_.columns.first(pinned_count_), &column,
                               &PassColumn::column) > 0) {
            throw_error(ErrorCode::invalid_argument,
                        "Tree::for_each: the component {} is listed twice",
                        format_type_name(*pass_column.id));
        }
        if (pass_column.is_writable) {
            state_.journal.check_writable();
            state_.graph.enable_write_back(column);
        }
        pass_column.column = &column;
        pass_column.cursor = &cursor_;
        column.pin(state_.graph, pass_column);
        ++pinned_count_;
        if (driver_ == nullptr || column.get_node_count() < driver_->column->get_node_count()) {
            driver_ = &pass_column;
        }
    }
}

void Pass::visit_selection(const PassScope& scope) {
    const Graph& graph = state_.graph;
    const NodeSelector& selector = scope.selector;
    const Slot anchor = scope.parent != no_slot ? scope.parent : scope.ancestor;
    visits_parked_ =
        request_.nodes != nullptr || (anchor != no_slot && graph.get_header(anchor).is_parked);
    if (request_.nodes != nullptr) {
        return visit_refs(HandleAccess::get_engine_refs(state_, *request_.nodes), selector);
    }
    if (scope.parent != no_slot) {
        if (scope.ancestor != no_slot && !graph.is_in_subtree(scope.parent, scope.ancestor)) {
            return;
        }
        // One batch is read before the callback can change the children. More need a copy.
        const std::span<const Ref> children = graph.get_child_refs(scope.parent);
        return children.size() <= pass_batch_size
                   ? visit_refs(children, selector)
                   : visit_refs(std::vector(children.begin(), children.end()), selector);
    }
    if (scope.ancestor != no_slot) {
        std::vector<Ref> subtree;
        graph.walk_subtree(scope.ancestor, [&](Slot slot) {
            subtree.push_back(graph.get_ref(slot));
            return true;
        });
        return visit_refs(std::span(subtree).subspan(1), selector);
    }
    if (selector.matches_all() && driver_->column->is_sorted()) {
        return visit_row_range();
    }
    const RowList rows = state_.row_selections.select_rows(graph, *driver_->column, selector);
    expected_write_count_ = rows->size();
    visit_rows(*rows);
}

void Pass::visit_row_range() {
    const ComponentColumn& column = *driver_->column;
    const ColumnRow row_count = column.get_row_count();
    expected_write_count_ = row_count;
    std::array<ColumnRow, pass_batch_size> rows{};
    for (ColumnRow first_row = 0; first_row < row_count; first_row += pass_batch_size) {
        std::uint8_t inactive_bits = first_row + pass_batch_size <= row_count ? 0 : 1;
        if (inactive_bits == 0) {
            const RowStatus* statuses = &column.get_statuses()[first_row];
            for (std::size_t index = 0; index < pass_batch_size; ++index) {
                inactive_bits |= static_cast<std::uint8_t>(statuses[index]);
            }
        }
        if (inactive_bits != 0) {
            std::iota(rows.begin(), rows.end(), first_row);
            visit_rows(std::span(rows).first(
                std::min<std::size_t>(pass_batch_size, row_count - first_row)));
            continue;
        }
        // The usual case: consecutive items of one page.
        auto* item = static_cast<std::byte*>(column.get_item(first_row));
        const std::size_t item_size = column.type.size;
        PassColumn& driver = *driver_;
#pragma GCC unroll 8
        for (ColumnRow index = 0; index < pass_batch_size; ++index, item += item_size) {
            driver.items[index] = item;
        }
        for (ColumnRow index = 0; index < pass_batch_size; ++index) {
            driver.rows[index] = first_row + index;
        }
        if (request_.needs_refs || request_.columns.size() > 1) {
            std::copy_n(&column.get_refs()[first_row], pass_batch_size, cursor_.refs.begin());
        }
        for (ColumnRow row = first_row; driver.is_writable && row < first_row + pass_batch_size;
             row += 8) {
            __builtin_prefetch(&column.get_refs()[row]);  // The journal needs their slots.
        }
        const ColumnRow next_row = first_row + pass_batch_size;
        const ScopedAssignment<const void*> contiguous_guard(
            cursor_.next_items, column.get_item(next_row < row_count ? next_row : first_row));
        complete_batch(pass_batch_size);
    }
}

void Pass::visit_rows(std::span<const ColumnRow> rows) {
    const ComponentColumn& column = *driver_->column;
    PassColumn& driver = *driver_;
    while (!rows.empty()) {
        const std::span<const ColumnRow> batch = rows.first(std::min(rows.size(), pass_batch_size));
        rows = rows.subspan(batch.size());
        const RowStatus* const statuses = column.get_statuses().data();
        std::size_t item_count = 0;
        for (const ColumnRow row : batch) {
            driver.rows[item_count] = row;
            driver.items[item_count] = column.get_item(row);
            item_count += statuses[row] == RowStatus::active ? 1U : 0U;
        }
        if (request_.needs_refs || request_.columns.size() > 1) {
            for (std::size_t index = 0; index < item_count; ++index) {
                cursor_.refs[index] = column.get_refs()[driver.rows[index]];
            }
        }
        complete_batch(item_count);
    }
}

void Pass::visit_refs(std::span<const Ref> refs, const NodeSelector& selector) {
    const Graph& graph = state_.graph;
    std::vector<Ref> matching_refs;
    if (!selector.matches_all()) {
        std::ranges::copy_if(refs, std::back_inserter(matching_refs), [&](Ref node) {
            return node != no_ref && graph.is_alive(node) &&
                   selector.matches_node(graph, node.slot);
        });
        refs = matching_refs;
    }
    expected_write_count_ = refs.size();
    const ComponentColumn& column = *driver_->column;
    PassColumn& driver = *driver_;
    while (!refs.empty()) {
        const std::span<const Ref> batch = refs.first(std::min(refs.size(), pass_batch_size));
        refs = refs.subspan(batch.size());
        std::size_t item_count = 0;
        for (const Ref node : batch) {
            if (const ColumnRow row = column.find_row(node); row != no_row) {
                cursor_.refs[item_count] = node;
                driver.rows[item_count] = row;
                driver.items[item_count] = column.get_item(row);
                __builtin_prefetch(driver.items[item_count++]);
            }
        }
        complete_batch(item_count);
    }
}

void Pass::complete_batch(std::size_t item_count) {
    if (request_.columns.size() == 1) {
        return run_batch(item_count);
    }
    std::size_t matching_count = 0;
    for (std::size_t index = 0; index < item_count; ++index) {
        const Ref node = cursor_.refs[matching_count] = cursor_.refs[index];
        const auto add_item = [&](PassColumn& pass_column) {
            const ColumnRow row = &pass_column == driver_ ? pass_column.rows[index]
                                                          : pass_column.column->find_row(node);
            pass_column.rows[matching_count] = row;
            pass_column.items[matching_count] =
                row != no_row ? pass_column.column->get_item(row) : nullptr;
            return row != no_row;
        };
        matching_count += std::ranges::all_of(request_.columns, add_item) ? 1U : 0U;
    }
    run_batch(matching_count);
}

void Pass::run_batch(std::size_t item_count) {
    cursor_.has_reentered = false;
    request_.run_loop(request_.loop, item_count);
    if (cursor_.end > 0 || outer_pass_ != nullptr) {
        flush_writes();
        cursor_.begin = cursor_.end = 0;
        cursor_.lists_changes = false;
    }
    if (flush_error_) {
        std::rethrow_exception(flush_error_);
    }
    if (std::ranges::any_of(request_.columns, [](const PassColumn& pass_column) {
            return pass_column.column->is_stale();
        })) {
        throw std::bad_alloc();
    }
}

bool Pass::advance_to(std::size_t index) {
    flush_writes();
    if (flush_error_) {
        std::rethrow_exception(flush_error_);
    }
    const bool is_visited =
        std::ranges::all_of(request_.columns, [&](const PassColumn& pass_column) {
            const RowStatus status = pass_column.column->get_statuses()[pass_column.rows[index]];
            return status == RowStatus::active || (status == RowStatus::parked && visits_parked_);
        });
    cursor_.begin = cursor_.end = static_cast<std::uint16_t>(index);
    return is_visited;
}

void run_pass(TreeState& state, const PassRequest& request) {
    const PassScope scope = resolve_scope(state, request);
    state.journal.run_transaction([&] { Pass(state, request).run_batches(scope); });
}

bool advance_pass(PassCursor& cursor, std::size_t index) { return cursor.pass->advance_to(index); }

}  // namespace worldtree::detail
