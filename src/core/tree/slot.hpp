#pragma once

#include <cstdint>
#include <limits>

#include "worldtree/address.hpp"
#include "worldtree/detail/handle.hpp"
#include "worldtree/detail/property_map.hpp"

namespace worldtree::detail {

/// A row index in the node table. Nodes and prototypes both have one, so they share property,
/// journal and UUID index code. Slots are reused; the generation in a `Ref` detects that.
using Slot = std::uint32_t;

inline constexpr Slot no_slot = std::numeric_limits<Slot>::max();
inline constexpr Ref no_ref{no_slot, 0};
inline constexpr Slot root_slot = 0;
inline constexpr Slot parking_slot = 1;         ///< The hidden parent of parked subtrees.
inline constexpr Slot prototype_root_slot = 2;  ///< The hidden parent of prototypes.

inline constexpr Symbol no_symbol = std::numeric_limits<Symbol>::max();

/// Increases with each object that a tree creates. 0 for the hidden parents.
using Sequence = std::int64_t;

/// The position of a child in its parent.
struct Placement {
    Slot parent;
    ChildId id;
    Symbol compartment;
};

/// Conservative feature flags, inherited from the prototype. A clear bit guarantees absence. Bits
/// are never cleared, so a set bit may be a false positive that costs one lookup.
using FeatureFlags = std::uint16_t;

namespace feature {
inline constexpr FeatureFlags has_door = 1U
                                         << 0U;  ///< `closed`, `hidden` or a compartment's state.
inline constexpr FeatureFlags has_light = 1U << 1U;  ///< `light`.
inline constexpr FeatureFlags has_tags = 1U << 2U;
inline constexpr FeatureFlags has_aliases = 1U << 3U;
inline constexpr FeatureFlags has_timers = 1U << 4U;
inline constexpr FeatureFlags has_modifiers = 1U << 5U;
inline constexpr FeatureFlags has_exposures = 1U << 6U;
inline constexpr FeatureFlags has_guards = 1U << 7U;
inline constexpr FeatureFlags has_subtree_guards = 1U << 8U;
inline constexpr FeatureFlags has_write_interceptor =
    1U << 9U;  ///< Also applies to the engine's writes.
inline constexpr FeatureFlags has_subtree_interceptor = 1U << 10U;
inline constexpr FeatureFlags has_label = 1U << 11U;
inline constexpr FeatureFlags has_contents = 1U << 12U;  ///< A prototype with contents.
}  // namespace feature

}  // namespace worldtree::detail
