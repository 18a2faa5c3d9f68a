// The behaviour of listeners and lists when nodes are destroyed.

#include <ranges>

#include "support/support.hpp"

namespace worldtree::test {

TEST_CASE_METHOD(SingleRoomFixture,
                 "a listener is notified when its node is destroyed with an ancestor") {
    const Actor guard = room.add<Actor>("guard");
    guard.add<Item>("spear");
    const Uuid guard_uuid = guard.uuid();
    tree.set_undo_limit(1);
    std::vector<Change> changes;
    const Subscription subscription = guard.listen([&](const auto& batch) { changes = batch; });

    (GENERATE(true, false) ? Node(room) : Node(realm)).destroy();
    REQUIRE(changes.size() == 1);
    CHECK(changes[0].type == Change::Type::destroyed);
    CHECK(changes[0].uuid == guard_uuid);
    CHECK(changes[0].from == room);

    tree.undo();
    REQUIRE(changes.size() == 1);
    CHECK(changes[0].type == Change::Type::created);
    CHECK(changes[0].node == guard);
}

TEST_CASE_METHOD(SingleRoomFixture, "a listener is notified of its node's destruction once") {
    tree.set_undo_limit(GENERATE(0U, 10U));
    const Actor guard = room.add<Actor>("guard");
    int call_count = 0;
    const Subscription subscription = guard.listen([&](const auto& /*batch*/) { ++call_count; });

    guard.destroy();
    room.add<Actor>("successor");  // With no undo history, it reuses the slot.
    room.destroy();
    CHECK(call_count == 1);
}

TEST_CASE_METHOD(SingleRoomFixture, "a loop over a list skips the nodes that it has destroyed") {
    room.add<Item>("coin").add<Item>("coin").add<Item>("coin");
    room.add<Item>("coin");
    const NodeList coins = tree.query("name = coin");

    std::vector<std::string> visited_names;
    for (const Node coin : coins) {
        visited_names.push_back(coin.name());
        coin.destroy();
        room.add<Item>("pebble");  // It reuses a destroyed coin's slot.
    }
    CHECK(visited_names == std::vector<std::string>{"coin", "coin"});
    CHECK(tree.query("name = coin").empty());
    CHECK(coins.size() == 4);
    CHECK_FALSE(coins[3].exists());
    CHECK(coins.contains(coins[0]));
    CHECK(coins.to_vector().empty());
    CHECK(std::ranges::distance(coins | std::views::take(3)) == 0);
}

}  // namespace worldtree::test
