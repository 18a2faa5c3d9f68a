// The permissions of restricted handles, and the errors that they report.

#include "core/access/access_fixture.hpp"
#include "worldtree/store.hpp"

namespace worldtree::test {

TEST_CASE_METHOD(AccessFixture, "scope is evaluated on each call") {
    const auto chest = room.add<Container>("chest");
    const Item gem = chest.add<Item>("gem").as(hero);
    gem.set("value", 5);

    chest.set("closed", true);
    CHECK_FALSE(gem.exists());
    CHECK_THROWS_CODE(gem.get("value"), out_of_scope, "there is no such thing here");
    chest.set("transparent", true);
    CHECK(gem.integer("value") == 5);
    CHECK_THROWS_CODE(gem.set("value", 6), out_of_reach,
                      "the gem is in the chest, which is closed");
    hero.destroy();
    CHECK_FALSE(gem.exists());
}

TEST_CASE_METHOD(AccessFixture, "without control, state changes only through the door operations") {
    const Container chest = add_closed_box(room, "chest");
    const std::string path =
        GENERATE("closed", "locked", "key", "transparent", "hidden", "capacity", "max_weight",
                 "compartments/lid/closed", "destination", "twin");
    const Container restricted_chest = chest.as(hero);

    CHECK_THROWS_CODE(restricted_chest.set(path, 0), denied,
                      "the hero has no control over the chest");
    CHECK_THROWS_CODE(restricted_chest.erase(path), denied, "no control");
    CHECK_THROWS_CODE(restricted_chest.reset(path), denied, "no control");
    CHECK_THROWS_CODE(restricted_chest.apply({path, Op::set, 0}), denied, "no control");
    CHECK_THROWS_CODE(restricted_chest.set_modifiers("trick", {{path, Op::set, 0}}), denied,
                      "no control");
    hero.expose(chest, Access::control);
    restricted_chest.set(path, 0);
    CHECK(chest.get(path) == Value(0));
}

TEST_CASE_METHOD(AccessFixture, "a viewer controls itself, but not its inventory or an exit") {
    hero.as(hero).set("hidden", true);
    CHECK_THROWS_CODE(hero.add<Item>("ring").as(hero).set("hidden", true), denied, "no control");

    const Exit north = room.connect("north", hall).as(hero);
    CHECK_THROWS_CODE(north.rename("west"), denied, "no control");
    CHECK_THROWS_CODE(north.move_to(hero), denied, "no control");
    CHECK_THROWS_CODE(north.destroy(), denied, "no control");
}

TEST_CASE_METHOD(AccessFixture, "a restricted handle cannot escalate its access") {
    const auto bob = room.add<Actor>("Bob");
    const Room restricted_room = room.as(hero);

    CHECK_THROWS_CODE(restricted_room.as(bob), denied, "another viewpoint");
    CHECK_THROWS_CODE(restricted_room.as(room), denied, "another viewpoint");
    CHECK_THROWS_CODE(restricted_room.as(hero, Light::not_needed), denied, "another viewpoint");
    CHECK_THROWS_CODE(bob.as(hero).scope(), denied, "another viewpoint");
    CHECK_FALSE(bob.as(hero).why("see", room));
    CHECK(room.as(hero, Light::not_needed).as(hero).is_restricted());
    CHECK_THROWS_CODE(hero.as(hero).move_to(hall), out_of_scope, "");
}

TEST_CASE_METHOD(AccessFixture, "a link out of scope can be compared but not followed") {
    const Item vase = hall.add<Item>("vase");
    room.set("prize", vase.link());

    CHECK(room.as(hero).get("prize") == Value(vase.link()));
    CHECK_FALSE(room.as(hero).follow("prize"));
    CHECK_FALSE(room.as(hero).find(vase.uuid()));
    vase.move_to(room);
    CHECK(room.as(hero).follow("prize")->is_restricted());
}

TEST_CASE_METHOD(AccessFixture, "a viewer has relative addresses within its room, and no others") {
    const Item cup = room.add<Container>("table").add<Item>("cup", "on");
    const Actor self = hero.as(hero);
    hero.expose(hall);

    CHECK(cup.as(hero).address_from(hero).text() == "r:1:0");
    CHECK(self.find("r:1:0") == cup);
    CHECK_THROWS_CODE(cup.as(hero).address(), denied, "cannot read an absolute address");
    CHECK_THROWS_CODE(hall.as(hero).address_from(hero), denied, "from above its room");
    CHECK_FALSE(self.find(cup.address().text()));
    CHECK_FALSE(self.find("A:0:1:0"));
}

TEST_CASE_METHOD(AccessFixture, "a viewer inherits only from visible ancestors") {
    world.set("weather", "rain");
    CHECK_FALSE(hero.as(hero).inherited("weather"));
    room.set("weather", "damp");
    CHECK(hero.as(hero).inherited("weather") == Value("damp"));
}

TEST_CASE_METHOD(AccessFixture, "a viewer can destroy only a fully reachable subtree") {
    const Container chest = add_closed_box(room, "chest");
    CHECK_THROWS_CODE(chest.as(hero).destroy(), out_of_reach, "not all of it is within reach");
    chest.open();
    const Item needle = chest.add<Item>("needle");
    needle.set("hidden", true);
    CHECK_THROWS_CODE(chest.as(hero).destroy(), out_of_reach, "not all of it is within reach");
    needle.erase("hidden");
    chest.as(hero).destroy();
    CHECK_FALSE(needle.exists());
}

TEST_CASE_METHOD(AccessFixture, "a viewer's clone contains only visible nodes") {
    const auto desk = room.add<Container>("desk");
    desk.add<Item>("pen");
    desk.add<Item>("will").set("hidden", true);
    CHECK_THROWS_CODE(desk.as(hero).clone(room), denied, "no control");

    hero.expose(desk, Access::control);
    const Node copy = tree.find(desk.as(hero).clone(room).uuid()).value();
    CHECK(get_names(copy.children()) == ObjectNames{"pen"});
}

TEST_CASE_METHOD(AccessFixture, "an invisible modifier applies, but its source is not disclosed") {
    const Item charm = hero.add<Item>("charm");
    charm.set("hidden", true);
    charm.set_modifiers("curse", {{.stat = "luck", .value = -3, .reach = Reach::holder}});
    const StatReport report = hero.as(hero).explain_stat("luck");
    CHECK(report.value == Value(-3));
    CHECK(report.steps.at(0).source.empty());
    CHECK_FALSE(report.steps.at(0).carrier);

    charm.set_modifiers("curse", {{"luck", Op::method, "doom", Reach::holder}});
    CHECK_THROWS_CODE(hero.stat("luck"), not_found, "doom");
    CHECK(capture_outcome([&] { static_cast<void>(hero.as(hero).stat("luck")); }).message ==
          "the stat \"luck\" of the hero cannot be derived");
}

TEST_CASE_METHOD(AccessFixture, "a restricted listener is notified only of visible nodes") {
    const Item gem = add_closed_box(room, "chest").add<Item>("gem");
    std::vector<Change> received_changes;
    const Subscription subscription = room.as(hero).listen(
        [&](const std::vector<Change>& changes) { received_changes = changes; });

    gem.set("value", 5);
    gem.emit("glint");
    CHECK(received_changes.empty());
    gem.move_to(room);
    REQUIRE(received_changes.size() == 1);
    CHECK(received_changes[0].node == gem);
    CHECK(received_changes[0].node.is_restricted());
    gem.destroy();
    CHECK(received_changes.at(0).type == Change::Type::destroyed);
}

TEST_CASE_METHOD(AccessFixture,
                 "the engine receives the real cause, and the viewer a generic error") {
    const Item gem = room.add<Item>("gem");
    const auto check_causes = [&](std::string_view cause) {
        CHECK(hero.why("take", gem).reason == cause);
        CHECK(gem.as(hero).can("take").reason == "there is no such thing here");
        CHECK(hero.as(hero).why("take", gem).reason == "there is no such thing here");
    };
    CHECK(hero.why("take", gem));

    room.set("dark", true);
    check_causes("it is too dark in Cellar to see the gem");
    room.erase("dark");
    gem.move_to(hall);
    check_causes("the gem is not where the hero is");
    gem.move_to(room.add<Actor>("Bob"));
    check_causes("the gem is carried by Bob");
    const Container chest = add_closed_box(room, "chest");
    gem.move_to(chest);
    check_causes("the gem is in the chest, which is closed");
    chest.set("compartments/drawer/hidden", true);
    gem.move_to(chest, "drawer");
    check_causes("the gem is in the drawer of the chest, which is hidden");
    gem.move_to(room);
    gem.set("hidden", true);
    check_causes("the gem is hidden");
    hero.conceal(gem);
    check_causes("the gem is concealed from the hero");
    gem.park();
    check_causes("the gem is parked");
}

TEST_CASE_METHOD(AccessFixture, "Node::can returns errors and never throws") {
    const Item gem = room.add<Item>("gem");
    CHECK(gem.can("").error_code == ErrorCode::invalid_argument);
    CHECK(gem.can("open", "no/such").error_code == ErrorCode::invalid_argument);
    CHECK(gem.can_move_to(SingleRoomFixture().room).error_code == ErrorCode::invalid_argument);
    CHECK(gem.as(hero).can("polish"));
    gem.destroy();
    CHECK(gem.can("take").error_code == ErrorCode::gone);
    CHECK(gem.as(hero).can("take").error_code == ErrorCode::out_of_scope);
}

TEST_CASE_METHOD(AccessFixture, "rollback restores doors, exposures, guards and scope") {
    const Exit north = add_door();
    const Item vase = hall.add<Item>("vase");
    const Item coin = room.add<Item>("coin");
    const auto apply_changes = [&] {
        north.as(hero).open();
        hero.expose(vase);
        coin.set_guard("mine", {.action = "take", .rule = "false"});
        room.set("dark", true);
        CHECK(get_access(vase) == Access::sight);
        CHECK(get_access(coin) == Access::none);
    };
    SECTION("when a transaction fails") {
        CHECK_THROWS_CODE(tree.transact([&] {
            apply_changes();
            hero.move_to(hero);
        }),
                          cycle, "");
    }
    SECTION("on undo") {
        tree.set_undo_limit(1);
        tree.transact(apply_changes);
        tree.undo();
    }
    CHECK(north.flag("closed"));
    CHECK(north.twin()->flag("closed"));
    CHECK(get_access(vase) == Access::none);
    CHECK(coin.as(hero).can("take"));
}

TEST_CASE_METHOD(AccessFixture,
                 "guards, interceptors and exposures are saved, and so is their removal") {
    const Prototype relic = tree.define_prototype("relic");
    relic.set_guard("holy", {.action = "take", .rule = "actor has tag priest", .message = "No."});
    area.set_guard("cap", {.action = "write", .path = "hp", .subtree = true, .interceptor = "cap"});
    const Node bone = room.spawn(relic);
    const Item ghost = room.add<Item>("ghost");
    hero.expose(hall, Access::reach);
    hero.conceal(ghost);
    const TemporaryDirectory directory;
    Store store = Store::create(directory / "crypt.db");
    store.save(tree);

    Tree loaded_tree = Store::read(directory / "crypt.db");
    const auto find_loaded = [&](const Node& node) {
        return loaded_tree.find(node.uuid()).value();
    };
    CHECK(find_loaded(area).guards() == area.guards());
    CHECK(find_loaded(hero).exposures() == hero.exposures());
    CHECK(get_names(find_loaded(hero).scope()) == ObjectNames{"Cellar", "hero", "relic", "Hall"});
    CHECK(find_loaded(bone).as(find_loaded(hero)).can("take").reason == "No.");
    CHECK_THROWS_CODE(find_loaded(hero).set("hp", 500), denied, "\"cap\"");
    loaded_tree.define_interceptor("cap", [](const Interception&) { return Value(100); });
    find_loaded(hero).set("hp", 500);
    CHECK(find_loaded(hero).integer("hp") == 100);

    relic.remove_guard("holy");
    hero.reset_exposure(ghost);
    store.save(tree);
    loaded_tree = Store::read(directory / "crypt.db");
    CHECK(find_loaded(bone).as(find_loaded(hero)).can("take"));
    CHECK(find_loaded(ghost).as(find_loaded(hero)).exists());
}

}  // namespace worldtree::test
