#include "lua/script_fixture.hpp"

namespace worldtree::test {

TEST_CASE("a no-op periodic function changes no instance, so every turn can be undone") {
    ScriptFixture fixture(R"(
        prototypes:
          ant: {kind: actor, script: 'every(10, function() end)'}
        rooms:
          hall:
          nest: {contents: [{prototype: ant, count: 500}]})");
    constexpr std::size_t turn_count = 10;
    constexpr std::size_t max_history_bytes = std::size_t{64} << 10U;
    fixture.tree.set_undo_limit(turn_count, max_history_bytes);
    for (std::size_t turn = 0; turn < turn_count; ++turn) {
        CHECK(fixture.run_command("wait") == "Time passes.");
    }
    CHECK(fixture.tree.undo_steps() == turn_count);
}

}  // namespace worldtree::test
