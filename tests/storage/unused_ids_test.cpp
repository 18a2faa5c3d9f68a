// The limit on unused child ids, lowered: reaching the default needs almost a gigabyte.

#include "storage/schema/unused_ids.hpp"

#include "core/api/state.hpp"
#include "support/support.hpp"

namespace worldtree::test {

TEST_CASE("a world with more unused ids than loading allows is not saved, until ids are reused") {
    const SingleRoomFixture fixture;
    detail::TreeState& state = detail::HandleAccess::get_state(fixture.tree);
    const auto changes = state.journal.create_change_set();
    storage::UnusedIdValidator validator(10);
    const auto check_changes = [&] {
        validator.check_changes(state.graph, changes->get_slots());
        changes->clear();
    };
    std::vector<Item> coins;
    coins.reserve(30);
    for (int count = 0; count < 30; ++count) {
        coins.push_back(fixture.room.add<Item>("coin"));
    }
    check_changes();
    for (std::size_t index = 0; index < 10; ++index) {
        coins[index].destroy();
        check_changes();
    }

    coins[10].destroy();
    CHECK_THROWS_CODE(check_changes(), limit,
                      "11 unused child ids below used ones, and the limit is 10");
    CHECK_THROWS_CODE(check_changes(), limit, "11 unused child ids");

    coins[29].move_to(coins[28]);
    coins[29].move_to(fixture.room);
    CHECK_NOTHROW(check_changes());
}

}  // namespace worldtree::test
