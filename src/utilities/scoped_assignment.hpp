#pragma once

#include <utility>

namespace worldtree::detail {

/// Assigns `value` to `variable`, and restores the old value on scope exit.
template <class T>
class ScopedAssignment {
public:
    ScopedAssignment(T& variable, T value)
        : variable_(variable), old_value_(std::exchange(variable, std::move(value))) {}
    ScopedAssignment(const ScopedAssignment&) = delete;
    ScopedAssignment& operator=(const ScopedAssignment&) = delete;
    ~ScopedAssignment() { variable_ = std::move(old_value_); }

private:
    T& variable_;
    T old_value_;
};

}  // namespace worldtree::detail
