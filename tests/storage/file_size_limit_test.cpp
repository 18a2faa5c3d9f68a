// A save that exceeds the process's RLIMIT_FSIZE.

#include <sys/resource.h>

#include <csignal>

#include "storage/saved_world.hpp"

namespace worldtree::test {
namespace {

/// Saves with RLIMIT_FSIZE lowered to `max_bytes` and SIGXFSZ ignored, and then restores both.
void save_with_file_size_limit(SavedWorldFixture& fixture, rlim_t max_bytes) {
    struct SignalAndLimitGuard {
        rlimit previous_limit{};
        decltype(SIG_IGN) previous_handler = std::signal(SIGXFSZ, SIG_IGN);

        ~SignalAndLimitGuard() {
            setrlimit(RLIMIT_FSIZE, &previous_limit);
            static_cast<void>(std::signal(SIGXFSZ, previous_handler));
        }
    } guard;
    getrlimit(RLIMIT_FSIZE, &guard.previous_limit);
    const rlimit limit{max_bytes, guard.previous_limit.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
    fixture.save();
}

}  // namespace

TEST_CASE("a save past the file size limit states the limit, and can be retried") {
    SavedWorldFixture fixture;
    fixture.hero.set("biography", std::string(500'000, 'x'));

    CHECK_THROWS_CODE(save_with_file_size_limit(fixture, 200'000), io,
                      "file size limit of 200000 bytes");
    fixture.save();
    CHECK(fixture.is_on_disk());
}

}  // namespace worldtree::test
