#pragma once

#include <bit>
#include <compare>
#include <cstdint>

namespace worldtree::detail {

struct TreeState;
struct HandleAccess;

/// A slot in a tree's tables, and the slot's generation when the reference was created.
struct Ref {
    std::uint32_t slot;
    std::uint32_t generation;

    friend auto operator<=>(Ref, Ref) = default;
};

/// The viewer of a handle. All zeros means the engine: no live node has generation 0.
struct Viewpoint {
    std::uint32_t slot : 31 = 0;
    std::uint32_t needs_light : 1 = 0;
    std::uint32_t generation = 0;

    [[nodiscard]] bool is_engine() const noexcept { return generation == 0; }
    friend bool operator==(Viewpoint, Viewpoint) = default;
};

/// Stored as three 64-bit words, which compilers keep in registers. With narrower fields they build
/// copies in memory, and a load that spans two recent stores causes a store-forwarding stall.
class Handle {
public:
    Handle(TreeState* tree_state, Ref ref, Viewpoint viewpoint) noexcept
        : state(tree_state),
          viewpoint_(std::bit_cast<std::uint64_t>(viewpoint)),
          ref_(std::bit_cast<std::uint64_t>(ref)) {}

    [[nodiscard]] Ref get_ref() const noexcept { return std::bit_cast<Ref>(ref_); }
    [[nodiscard]] Viewpoint get_viewpoint() const noexcept {
        return std::bit_cast<Viewpoint>(viewpoint_);
    }
    [[nodiscard]] bool has_engine_viewpoint() const noexcept { return viewpoint_ == 0; }
    [[nodiscard]] Handle with_ref(Ref ref) const noexcept { return {state, viewpoint_, ref}; }

    TreeState* state;

private:
    Handle(TreeState* tree_state, std::uint64_t viewpoint, Ref ref) noexcept
        : state(tree_state), viewpoint_(viewpoint), ref_(std::bit_cast<std::uint64_t>(ref)) {}

    std::uint64_t viewpoint_;
    std::uint64_t ref_;
};

}  // namespace worldtree::detail
