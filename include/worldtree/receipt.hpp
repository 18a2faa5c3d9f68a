#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include "worldtree/detail/handle.hpp"
#include "worldtree/operation.hpp"
#include "worldtree/value.hpp"

namespace worldtree {

enum class EffectState : std::uint8_t {
    conditions_not_met,  ///< Nothing was written.
    applied,
    reverted,  ///< Reversed by `revert`, a rollback or an undo.
};

/// The result of one `Node::apply`. Rollback and undo update its state. It is not saved, and is
/// move-only, so an effect is reverted at most once.
class Receipt {
public:
    [[nodiscard]] EffectState state() const noexcept {
        return state_.shared ? *state_.shared : state_.local;
    }
    [[nodiscard]] bool applied() const noexcept { return state() == EffectState::applied; }

    /// The value before and after. `before` is none where a `set` created the property.
    [[nodiscard]] const Value& before() const noexcept { return before_; }
    [[nodiscard]] const Value& after() const noexcept { return after_; }

    /// Restores the old value if the property is unchanged since the write, and otherwise subtracts
    /// the difference. Does nothing unless `applied()`. Throws for a `set` that was overwritten.
    void revert();

private:
    friend class Node;

    /// A moved-from state is `reverted`.
    struct ReceiptState {
        ReceiptState() = default;
        ReceiptState(ReceiptState&& other) noexcept { *this = std::move(other); }
        ReceiptState& operator=(ReceiptState&& other) noexcept {
            local = std::exchange(other.local, EffectState::reverted);
            shared = std::move(other.shared);
            return *this;
        }
        ~ReceiptState() = default;

        EffectState local = EffectState::conditions_not_met;
        std::shared_ptr<EffectState> shared;  ///< Replaces `local` once a rollback is possible.
    };

    Receipt(const detail::Handle& node, Op op) : node_(node), op_(op) {}
    void apply_value(std::uint32_t path, Value value);
    /// Atomically stores `value` and sets the receipt's state to `state`.
    void write_value(std::optional<Value> value, EffectState state);

    detail::Handle node_;
    std::uint32_t path_ = 0;
    Op op_;
    Value before_;
    Value after_;
    std::optional<Value> old_own_value_;  ///< The node's own value or mask, if it had either.
    ReceiptState state_;
};

}  // namespace worldtree
