// libFuzzer's entry point. WORLDTREE_FUZZ names the target.

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "fuzz/targets.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer requires this name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    using namespace worldtree::fuzz;
    static const char* const name = std::getenv("WORLDTREE_FUZZ");
    static const auto* const target =
        std::ranges::find(targets, name == nullptr ? "" : name, &FuzzTarget::name);
    check_invariant(target != targets.end(), "WORLDTREE_FUZZ names a target");
    target->run_input({reinterpret_cast<const char*>(bytes), size});
    return 0;
}
