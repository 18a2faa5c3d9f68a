#pragma once

#include <boost/core/noinit_adaptor.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "core/tree/clock.hpp"
#include "core/tree/records.hpp"
#include "core/tree/slot.hpp"
#include "core/values/compact_string.hpp"
#include "worldtree/detail/scalar.hpp"
#include "worldtree/receipt.hpp"
#include "worldtree/value.hpp"

// Journal entries: one per change, each with the data needed to reverse it.
namespace worldtree::detail {

/// For a clone, also covers the contents copied in the same call, which have no separate entries.
struct ObjectCreated {
    Slot slot;
};
/// A node and its descendants.
struct SubtreeSlots {
    Slot slot;
    std::vector<Slot>
        members{};  ///< Starts with `slot`. A leaf may omit it, to save an allocation.

    [[nodiscard]] std::span<const Slot> get_members() const {
        return members.empty() ? std::span(&slot, 1) : std::span(members);
    }
};
struct SubtreeDestroyed : SubtreeSlots {};
/// The reversal of `SubtreeDestroyed`.
struct SubtreeRestored : SubtreeSlots {};
struct NodeMoved {
    Slot slot;
    Placement old_placement;
};
/// A write to a property or a tag.
struct ValueWritten {
    Slot slot;
    Symbol key;
    std::optional<Value> old_value;
};
/// A write to a number or bool that an object stores itself, before and after the write.
struct ScalarWrite {
    Slot slot;
    Symbol key;
    Scalar old_scalar;
};
/// The writes of a `for_each` to component fields, oldest first. Equivalent to one `ValueWritten`
/// for each.
struct ScalarsWritten {
    Value::Type type;  ///< Of every old and new value: boolean, integer or real.
    std::vector<ScalarWrite, boost::noinit_adaptor<std::allocator<ScalarWrite>>> writes;

    [[nodiscard]] ValueWritten unpack_write(const ScalarWrite& write) const {
        return {write.slot, write.key, decode_scalar(type, write.old_scalar)};
    }
};
struct Renamed {
    Slot slot;
    CompactString old_name;
};
struct Relabelled {
    Slot slot;
    std::string old_label;
};
struct PrototypeChanged {
    Slot slot;
    Slot old_prototype;
};
struct RecordChanged {
    struct KeyWithSpareNode : RecordKey {
        /// The map node of a removed record, so that restoring it does not allocate.
        RecordMap::node_type spare_node{};
    };

    Slot slot;
    std::unique_ptr<KeyWithSpareNode> key;  // On the heap, to keep every other entry small.
    RecordPtr old_record;
};
struct GlobalStateChanged {
    GlobalState old_state;
};
/// An event for the listeners. `name` is none if the event was rolled back.
struct EventEmitted {
    Slot slot;
    Value name;
    Value value;
};
struct ReceiptChanged {
    std::shared_ptr<EffectState> state;
    EffectState old_state;
};

using JournalEntry =
    std::variant<ObjectCreated, SubtreeDestroyed, SubtreeRestored, NodeMoved, ValueWritten,
                 ScalarsWritten, Renamed, Relabelled, PrototypeChanged, RecordChanged,
                 GlobalStateChanged, EventEmitted, ReceiptChanged>;

/// Combines lambdas into one visitor.
template <class... Lambdas>
struct Overloaded : Lambdas... {
    using Lambdas::operator()...;
};
template <class... Lambdas>
Overloaded(Lambdas...) -> Overloaded<Lambdas...>;

}  // namespace worldtree::detail
