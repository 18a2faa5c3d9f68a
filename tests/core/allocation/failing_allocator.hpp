#pragma once

#include <cstddef>
#include <functional>

namespace worldtree::test {

/// Whether memory is available again after the injected failure.
enum class FailureMode : bool { once, persistent };

struct InjectionResult {
    bool was_injected =
        false;  ///< False if the call made too few allocations to reach the failure.
    bool has_thrown = false;
};

/// Runs `call`, in which the allocation with the index `failure_index` on this thread fails.
InjectionResult run_with_allocation_failure(std::size_t failure_index, FailureMode mode,
                                            const std::function<void()>& call);

/// Makes the next allocation fail. Valid only inside `run_with_allocation_failure`.
void fail_next_allocation();

}  // namespace worldtree::test
