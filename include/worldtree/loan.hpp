#pragma once

#include <cstdint>
#include <utility>

#include "worldtree/detail/handle.hpp"

namespace worldtree {

/// RAII guard that keeps a node in a viewer's scope. See `Tree::lend`. It must not outlive the
/// tree.
class [[nodiscard]] Loan {
public:
    Loan(Loan&& other) noexcept : state_(std::exchange(other.state_, nullptr)), id_(other.id_) {}
    Loan& operator=(Loan&& other) noexcept {
        Loan moved_loan(std::move(other));
        std::swap(state_, moved_loan.state_);
        std::swap(id_, moved_loan.id_);
        return *this;
    }
    ~Loan();

private:
    friend class Tree;
    Loan(detail::TreeState* state, std::uint64_t id) : state_(state), id_(id) {}

    detail::TreeState* state_;
    std::uint64_t id_;
};

}  // namespace worldtree
