// Applying an effect to a node, and reverting it.

#include <cmath>

#include "core/api/checked_handle.hpp"
#include "core/stats/arithmetic.hpp"
#include "core/stats/validation.hpp"
#include "core/values/comparison.hpp"
#include "utilities/scoped_assignment.hpp"
#include "worldtree/effect.hpp"
#include "worldtree/receipt.hpp"

namespace worldtree {
using namespace detail;
namespace {

struct PropertyWrite {
    Symbol key;
    Value value;
};

/// Computes the write that one effect would make to one node.
class EffectEvaluator {
public:
    EffectEvaluator(const Node& node, const Effect& effect)
        : checked_(node),
          node_(node),
          effect_(effect),
          read_path_(effect.read_path()),
          write_path_(effect.written_path()) {}

    /// `nullopt` if a condition is false. An error names the property and the node.
    [[nodiscard]] std::optional<PropertyWrite> compute_write() const {
        try {
            validate_operation(effect_.op, effect_.value);
            validate_limits(effect_.limits);
            return are_conditions_met() ? std::optional(compute_authorized_write()) : std::nullopt;
        } catch (const Error& error) {
            throw_error(error.code(), "the effect on {} of {} failed: {}", in_quotes(write_path_),
                        node_.exists() ? checked_.describe_object() : "a destroyed node",
                        error.what());
        }
    }

private:
    [[nodiscard]] bool are_conditions_met() const {
        return std::ranges::all_of(effect_.conditions, [&](const Condition& condition) {
            return condition.holds(checked_.get_viewer().get_stat(checked_.slot, condition.path));
        });
    }

    [[nodiscard]] PropertyWrite compute_authorized_write() const {
        const Symbol key = checked_.graph.symbols.find_symbol(write_path_);
        const FieldDomain* domain = key != no_symbol ? checked_.graph.symbols[key].domain : nullptr;
        Value value = compute_result(read_stored_value(key, write_path_));
        value = domain != nullptr && domain->type == Value::Type::integer
                    ? round_within_limits(value)
                    : apply_limits(std::move(value));
        if (!checked_.can_write_directly()) {
            value = checked_.authorize_write(write_path_, std::move(value));
        }
        return {key != no_symbol ? key : checked_.graph.symbols.intern_symbol(write_path_),
                std::move(value)};
    }

    /// The stored value, or none. Throws if the viewer reads a different value: a result computed
    /// from the filtered value would be wrong, and one computed from the real value would leak it.
    [[nodiscard]] Value read_stored_value(Symbol key, const std::string& path) const {
        const Viewer viewer = checked_.get_viewer();
        if (!viewer.is_read_unfiltered(checked_.slot, key)) {
            const std::optional<Value> visible_value = viewer.get_stored_value(checked_.slot, path);
            if (viewer.is_hidden_state(checked_.slot, key)) {
                return {};
            }
            if (!are_identical(visible_value, checked_.graph.get_value(checked_.slot, key))) {
                throw_error(ErrorCode::denied, "the property cannot be read: {}", in_quotes(path));
            }
        }
        const Value* value = checked_.graph.find_value(checked_.slot, key);
        return value != nullptr ? *value : Value();
    }

    /// `current` is the stored value at the write path.
    [[nodiscard]] Value compute_result(const Value& current) const {
        if (effect_.op == Op::set) {
            return effect_.value;
        }
        require_value(current, write_path_);
        if (&read_path_ == &write_path_) {
            return apply_operation(current, current);
        }
        const Value input =
            read_stored_value(checked_.graph.symbols.find_symbol(read_path_), read_path_);
        require_value(input, read_path_);
        return apply_operation(input, effect_.read_base ? current : input);
    }

    /// For `inc_p` and `dec_p`, the percentage is computed from `input` and applied to `total`.
    [[nodiscard]] Value apply_operation(const Value& input, const Value& total) const {
        if (effect_.op == Op::method) {
            return call_method(input);
        }
        const Value left = to_number(input);
        const Value right = to_number(effect_.value);
        switch (effect_.op) {
            case Op::inc:
                return add_numbers(left, right);
            case Op::dec:
                return subtract_numbers(left, right);
            case Op::mul:
                return multiply_numbers(left, right);
            case Op::div:
                return divide_numbers(left, right);
            case Op::inc_p:
                return add_numbers(to_number(total), compute_percentage(left, right));
            default:
                return subtract_numbers(to_number(total), compute_percentage(left, right));
        }
    }

    [[nodiscard, gnu::noinline]] Value call_method(const Value& input) const {
        std::size_t& depth = checked_.state.effect_method_depth;
        if (depth >= limits::callback_depth) {
            throw_error(ErrorCode::limit, "method calls are nested more than {} deep", depth);
        }
        const ScopedAssignment depth_guard(depth, depth + 1);
        const std::string& name = effect_.value.as_text();
        Value value = (*checked_.state.effect_methods.get_function(name))(node_, input);
        const CheckedHandle revalidated(node_);
        if (value.is_none()) {
            throw_error(ErrorCode::type_mismatch, "the effect method {} returned no value",
                        in_quotes(name));
        }
        return value;
    }

    [[nodiscard]] Value apply_limits(Value value) const {
        const Limits& limits = effect_.limits;
        if (!limits.min.is_none()) {
            value = clamp_to_min(to_number(value), to_number(limits.min));
        }
        if (!limits.max.is_none()) {
            value = clamp_to_max(to_number(value), to_number(limits.max));
        }
        if (!limits.min_property.empty()) {
            value = clamp_to_min(to_number(value), read_bound(limits.min_property));
        }
        if (!limits.max_property.empty()) {
            value = clamp_to_max(to_number(value), read_bound(limits.max_property));
        }
        return value;
    }

    /// For an integer field. A fractional limit is rounded towards the allowed range.
    [[nodiscard, gnu::noinline]] Value round_within_limits(const Value& value) const {
        const Value rounded = value.is_real() ? Value(std::round(value.as_number())) : value;
        Value limited = apply_limits(rounded);
        if (limited.is_real() && rounded.is_number()) {
            const double number = limited.as_number();
            limited = number < rounded.as_number() ? std::floor(number) : std::ceil(number);
        }
        return limited.is_whole_number() ? Value(limited.as_integer()) : limited;
    }

    [[nodiscard]] Value read_bound(const std::string& path) const {
        const Value value = checked_.get_viewer().get_stat(checked_.slot, path).value_or(Value());
        require_value(value, path);
        return to_number(value);
    }

    static void require_value(const Value& value, const std::string& path) {
        if (value.is_none()) {
            throw_missing_property(path);
        }
    }
    [[noreturn]] static void throw_missing_property(const std::string& path) {
        throw_error(ErrorCode::not_found, "the property {} does not exist", in_quotes(path));
    }

    const CheckedHandle checked_;
    const Node& node_;
    const Effect& effect_;
    const std::string& read_path_;
    const std::string& write_path_;
};

}  // namespace

// Without `flatten` here and on `Receipt::revert`, `effect` takes 27% longer.
[[gnu::flatten]] Receipt Node::apply(const Effect& effect) const {
    Receipt receipt(get_handle(), effect.op);
    const auto apply_to_node = [&](const Node& node) {
        if (std::optional<PropertyWrite> write = EffectEvaluator(node, effect).compute_write()) {
            receipt.apply_value(write->key, std::move(write->value));
        }
    };
    if (effect.op == Op::method) {
        // The method's changes are part of the effect. It may reassign this handle, hence the copy.
        get_handle().state->journal.run_transaction([&, copy = *this] { apply_to_node(copy); });
    } else {
        apply_to_node(*this);
    }
    return receipt;
}

void Receipt::apply_value(Symbol path, Value value) {
    const Graph& graph = node_.state->graph;
    if (const Value* own_value = graph.get_own_values(node_.get_ref().slot).find(path)) {
        old_own_value_ = *own_value;
        before_ = *own_value;
    } else if (const Value* inherited_value = graph.find_value(node_.get_ref().slot, path)) {
        before_ = *inherited_value;
    }
    path_ = path;
    after_ = value;
    state_.local = EffectState::reverted;  // The state that a rollback restores.
    write_value(std::move(value), EffectState::applied);
}

[[gnu::flatten]] void Receipt::revert() {
    if (!applied()) {
        return;
    }
    const CheckedHandle checked(node_);
    const Value* stored_value = checked.graph.find_value(checked.slot, path_);
    const Value current = stored_value != nullptr ? *stored_value : Value();
    const bool is_unchanged = current == after_;
    if (!is_unchanged &&
        (op_ == Op::set || !is_numeric(current) || !is_numeric(before_) || !is_numeric(after_))) {
        throw_error(ErrorCode::conflict,
                    "the effect on {} of {} cannot be reverted: a later write replaced its value",
                    in_quotes(checked.graph.symbols.get_text(path_)), checked.describe_object());
    }
    std::optional<Value> restored_value =
        is_unchanged ? old_own_value_
                     : subtract_delta(to_number(current), to_number(before_), to_number(after_));
    if (!checked.can_write_directly()) {
        const Value proposed_value = is_unchanged ? before_ : restored_value.value();
        Value authorized_value =
            checked.authorize_write(checked.graph.symbols.get_text(path_), proposed_value);
        if (!are_identical(authorized_value, proposed_value)) {
            restored_value = std::move(authorized_value);
        }
    }
    write_value(std::move(restored_value), EffectState::reverted);
}

void Receipt::write_value(std::optional<Value> value, EffectState state) {
    Journal& journal = node_.state->journal;
    Editor& editor = node_.state->editor;
    if (!journal.is_rollback_possible()) {
        journal.check_writable();
        EffectState& current_state = state_.shared ? *state_.shared : state_.local;
        // Set before the write, so that listeners observe the new state.
        const EffectState previous_state = std::exchange(current_state, state);
        try {
            return editor.write_value(node_.get_ref().slot, path_, std::move(value));
        } catch (const std::bad_alloc&) {
            current_state = previous_state;
            throw;
        }
    }
    if (!state_.shared) {
        state_.shared = std::make_shared<EffectState>(state_.local);
    }
    journal.run_transaction([&] {
        editor.write_value(node_.get_ref().slot, path_, std::move(value));
        journal.append_entry(ReceiptChanged{state_.shared, std::exchange(*state_.shared, state)});
    });
}

}  // namespace worldtree
