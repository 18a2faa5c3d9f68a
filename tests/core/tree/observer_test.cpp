// Observers of a path, a tag and destruction, and the index of subscribers.

#include <stdexcept>

#include "core/api/state.hpp"
#include "core/tree/commit_helpers.hpp"

namespace worldtree::test {
namespace {

struct ObserverFixture : SingleRoomFixture {
    Actor hero = room.add<Actor>("hero");
    Container chest = room.add<Container>("chest");
    Item gem = chest.add<Item>("gem");
    std::vector<std::string> destroyed_names;

    DestructionObserver make_name_recorder() {
        return [this](const Node& node) { destroyed_names.push_back(node.name()); };
    }
};

using NameVector = std::vector<std::string>;

}  // namespace

TEST_CASE("a property observer receives one path, on a node, a subtree or the tree") {
    ObserverFixture fixture;
    CommitRecorder node_recorder;
    CommitRecorder subtree_recorder;
    CommitRecorder tree_recorder;
    const std::array subscriptions{
        observe_property(fixture.chest, "gold", node_recorder.make_listener()),
        observe_property(fixture.chest, "gold", subtree_recorder.make_listener(), Extent::subtree),
        observe_property(fixture.tree, "gold", tree_recorder.make_listener())};

    fixture.chest.set("gold", 1);
    fixture.chest.set("silver", 1);
    fixture.chest.add_tag("gold");
    fixture.chest.erase("gold");
    fixture.gem.set("gold", 2);
    fixture.hero.park();
    fixture.hero.set("gold", 3);
    run_and_roll_back(fixture.tree, [&] { fixture.chest.set("gold", 4); });
    fixture.chest.destroy();

    REQUIRE(node_recorder.commits.size() == 2);
    CHECK(node_recorder.commits[1].at(0).value == Value(1));
    CHECK(subtree_recorder.commits.size() == 3);
    CHECK(tree_recorder.commits.size() == 4);
    CHECK_THROWS_CODE(observe_property(fixture.hero, "gold", {}), invalid_argument,
                      "empty function");
}

TEST_CASE("a restricted property observer receives only readable writes") {
    const ObserverFixture fixture;
    CommitRecorder recorder;
    const Subscription subscription = observe_property(fixture.room.as(fixture.hero), "gold",
                                                       recorder.make_listener(), Extent::subtree);
    fixture.gem.set("gold", 1);
    fixture.chest.set("closed", true);
    fixture.gem.set("gold", 2);
    CHECK(recorder.commits.size() == 1);
}

TEST_CASE("a tag observer receives the net change of each commit") {
    ObserverFixture fixture;
    const Prototype cursed = fixture.tree.define_prototype("cursed");
    cursed.add_tag("cursed");
    fixture.gem.set_prototype(cursed);
    fixture.tree.set_undo_limit(1);
    std::vector<bool> states;
    const Subscription subscription =
        observe_tag(fixture.tree, "cursed", [&](const std::vector<Change>& changes) {
            for (const Change& change : changes) {
                states.push_back(change.has_tag);
            }
        });

    fixture.gem.add_tag("cursed");  // Already inherited.
    fixture.hero.add_tag("blessed");
    fixture.tree.transact([&] {
        fixture.hero.add_tag("cursed");
        fixture.hero.remove_tag("cursed");
    });
    CHECK(states.empty());
    fixture.hero.add_tag("cursed");
    fixture.hero.add_tag("cursed");
    fixture.gem.remove_tag("cursed");
    fixture.tree.undo();
    CHECK(states == std::vector{true, false, true});
}

TEST_CASE("listeners receive packed scalar writes as property changes") {
    ObserverFixture fixture;
    fixture.hero.set("hp", 6);
    fixture.gem.set("hp", 8);
    CommitRecorder node_recorder;
    CommitRecorder path_recorder;
    const std::array subscriptions{
        fixture.chest.listen(node_recorder.make_listener()),
        observe_property(fixture.tree, "hp", path_recorder.make_listener())};

    detail::TreeState& state = detail::HandleAccess::get_state(fixture.tree);
    const detail::Symbol key = state.graph.symbols.find_symbol("hp");
    state.journal.append_entry(
        detail::ScalarsWritten{Value::Type::integer,
                               {{state.graph.find_node(fixture.hero.uuid()), key, 5},
                                {state.graph.find_node(fixture.gem.uuid()), key, 7}}});

    REQUIRE(node_recorder.commits.at(0).size() == 1);
    CHECK(node_recorder.commits[0][0].node == fixture.gem);
    CHECK(node_recorder.commits[0][0].value == Value(7));
    CHECK(path_recorder.commits.at(0).size() == 2);
}

TEST_CASE("subscribers on different nodes are called in subscription order, once for each change") {
    ObserverFixture fixture;
    std::vector<std::size_t> order;
    std::vector<Subscription> subscriptions;
    for (const Node& node :
         std::vector<Node>{fixture.room, fixture.gem, fixture.area, fixture.chest}) {
        subscriptions.push_back(
            node.listen([&, index = subscriptions.size()](const std::vector<Change>& changes) {
                order.insert(order.end(), changes.size(), index);
            }));
    }
    fixture.gem.move_to(fixture.hero);
    CHECK(order == std::vector<std::size_t>{0, 1, 2, 3});
}

TEST_CASE("a subtree's listener receives the writes to nodes that enter it later") {
    ObserverFixture fixture;
    CommitRecorder recorder;
    const Subscription subscription =
        observe_property(fixture.hero, "gold", recorder.make_listener(), Extent::subtree);
    fixture.chest.move_to(fixture.hero);
    fixture.gem.set("gold", 1);
    fixture.gem.add<Item>("dust").set("gold", 1);
    CHECK(recorder.commits.size() == 2);
    fixture.chest.move_to(fixture.room);
    fixture.gem.set("gold", 2);
    CHECK(recorder.commits.size() == 2);
}

TEST_CASE("a listener survives the removal of expired ones, and does not follow a reused slot") {
    ObserverFixture fixture;
    fixture.tree.set_undo_limit(1);
    CommitRecorder recorder;
    const Subscription subscription = fixture.gem.listen(recorder.make_listener());
    fixture.chest.destroy();
    for (int index = 0; index < 100; ++index) {
        static_cast<void>(fixture.hero.listen([](const auto& /*changes*/) { FAIL("expired"); }));
    }
    fixture.tree.undo();
    fixture.hero.set("gold", 1);
    fixture.gem.set("gold", 1);
    CHECK(recorder.commits.size() == 3);

    fixture.tree.set_undo_limit(0);
    fixture.gem.destroy();
    fixture.chest.add<Item>("newcomer").set("gold", 1);
    CHECK(recorder.commits.size() == 4);
}

TEST_CASE("a destruction observer reads every destroyed node, including owned ones") {
    ObserverFixture fixture;
    fixture.tree.define_relation("owns", {.owning = true});
    fixture.gem.set("owns", fixture.hero);
    const Subscription tree_subscription = observe_destruction(fixture.tree, [&](const Node& node) {
        CHECK(fixture.gem.parent() == fixture.chest);
        fixture.destroyed_names.push_back(node.name());
    });
    fixture.chest.destroy();
    CHECK(fixture.destroyed_names == NameVector{"chest", "gem", "hero"});
}

TEST_CASE("a destruction observer covers its node or its subtree") {
    ObserverFixture fixture;
    const Extent extent = GENERATE(Extent::node, Extent::subtree);
    const Subscription subscription =
        observe_destruction(fixture.chest, fixture.make_name_recorder(), extent);
    CHECK_THROWS_CODE(
        observe_destruction(fixture.chest.as(fixture.hero), fixture.make_name_recorder()), denied,
        "restricted");
    fixture.room.destroy();
    CHECK(fixture.destroyed_names ==
          (extent == Extent::node ? NameVector{"chest"} : NameVector{"chest", "gem"}));
}

TEST_CASE("a destruction observer can veto, and cannot change the tree") {
    ObserverFixture fixture;
    Subscription subscription =
        observe_destruction(fixture.gem, [](const Node&) { throw std::runtime_error("veto"); });
    CHECK_THROWS_AS(fixture.chest.destroy(), std::runtime_error);
    subscription =
        observe_destruction(fixture.gem, [&](const Node& node) { node.move_to(fixture.hero); });
    CHECK_THROWS_CODE(fixture.chest.destroy(), conflict, "must not change the tree");
    CHECK(fixture.gem.parent() == fixture.chest);
    subscription.cancel();
    fixture.chest.destroy();
    CHECK_FALSE(fixture.gem.exists());
}

TEST_CASE("a destruction observer is called for an undone creation, and not by a rollback") {
    ObserverFixture fixture;
    fixture.tree.set_undo_limit(1);
    const Subscription subscription =
        observe_destruction(fixture.tree, fixture.make_name_recorder());
    run_and_roll_back(fixture.tree, [&] { fixture.room.add<Item>("ghost"); });
    fixture.chest.clone(fixture.room);
    fixture.tree.undo();
    CHECK(fixture.destroyed_names == NameVector{"chest", "gem"});
}

}  // namespace worldtree::test
