#pragma once

#include <rapidcheck.h>

#include <cstdlib>
#include <sstream>

#include "support/support.hpp"

namespace worldtree::test {

/// Checks a RapidCheck property on `run_count` cases from a fixed seed. To override both, set
/// RapidCheck's environment variable, as in `RC_PARAMS="seed=7 max_success=5000"`.
template <class Property>
void check_property(int run_count, const Property& property) {
    rc::detail::TestParams parameters = rc::detail::configuration().testParams;
    if (std::getenv("RC_PARAMS") == nullptr) {
        parameters.seed = 20'000;
        parameters.maxSuccess = run_count;
    }
    const rc::detail::TestResult result =
        rc::detail::checkTestable(property, rc::detail::TestMetadata(), parameters);

    std::ostringstream report;
    rc::detail::printResultMessage(result, report);
    INFO(report.str());
    CHECK(result.is<rc::detail::SuccessResult>());
}

}  // namespace worldtree::test
