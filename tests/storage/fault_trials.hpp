#pragma once

#include <functional>
#include <memory>
#include <string>

#include "storage/saved_world.hpp"

namespace worldtree::test {

/// One operation that writes a file, set up and ready to run.
class FaultTrial {
public:
    virtual ~FaultTrial() = default;

    [[nodiscard]] virtual std::filesystem::path get_target_path() const = 0;
    /// Runs the operation, or retries it after a failure.
    virtual void run_operation() = 0;
    /// Whether `contents`, from `dump_tree_and_records`, is the operation's expected result.
    [[nodiscard]] virtual bool is_expected_result(const std::string& contents) const = 0;
    /// Closes what the operation leaves open.
    virtual void close() {}
};

/// These bytes must never be written to a file that other users can read.
inline constexpr const char* secret_value = "open sesame";

/// Runs a new trial for each fault at each step, and one with a power failure at every step. The
/// file must always have the old contents or the result, and the result once success is reported.
/// A retry after the fault is cleared must succeed.
void run_with_every_fault(const std::function<std::unique_ptr<FaultTrial>()>& make_trial);

template <class TrialType, class... Arguments>
void run_with_every_fault(Arguments... arguments) {
    run_with_every_fault([&] { return std::make_unique<TrialType>(arguments...); });
}

}  // namespace worldtree::test
