// Replays the fuzzers' seeds, and the inputs that exposed bugs.

#include "support/support.hpp"
#include "targets.hpp"

namespace worldtree::test {

TEST_CASE("each corpus input is accepted, unless its name starts with rejected-") {
    const std::filesystem::path inputs = WORLDTREE_SOURCE_DIR "/tests/fuzz/inputs";
    for (const fuzz::FuzzTarget& target : fuzz::targets) {
        REQUIRE_FALSE(std::filesystem::is_empty(inputs / target.name));
        for (const auto& file : std::filesystem::directory_iterator(inputs / target.name)) {
            CAPTURE(file.path());
            const bool should_reject = file.path().filename().native().starts_with("rejected-");
            CHECK(target.run_input(read_file(file.path())) != should_reject);
        }
    }
}

}  // namespace worldtree::test
