#include "game/verbs/verb_fixture.hpp"

namespace worldtree::test {

TEST_CASE_METHOD(VerbFixture, "a player at a carrying limit can unload a worn item") {
    const auto [path, limit] = GENERATE(std::pair{"max_weight", 10}, std::pair{"capacity", 1});
    ann.set(path, limit);
    const Node coat = add_item(ann, "coat", {"wearable"}, "worn");
    const Node anvil = add_item(room, "anvil");
    const Node crate = add_container(room, "crate");
    const Actor bob = add_player("Bob");
    coat.set("weight", 6);
    anvil.set("weight", 6);
    run_line("take anvil");
    REQUIRE(anvil.parent() == ann);

    SECTION("by dropping it") {
        run_line("drop coat");
        CHECK(coat.parent() == room);
        CHECK(run_line("take coat") == "You can't carry that much.\n");
    }
    SECTION("by putting it in something") {
        run_line("put coat in crate");
        CHECK(coat.parent() == crate);
    }
    SECTION("by giving it") {
        run_line("give coat to Bob");
        CHECK(coat.parent() == bob);
    }
}

TEST_CASE_METHOD(VerbFixture, "a player at the weight limit can drop a worn container's contents") {
    ann.set("max_weight", 10);
    add_item(ann, "anvil").set("weight", 10);
    const Node brick = add_item(ann.add<Container>("pack", "worn"), "brick");
    brick.set("weight", 3);
    run_line("drop brick");
    CHECK(brick.parent() == room);
}

}  // namespace worldtree::test
