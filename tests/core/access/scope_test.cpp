// Visibility and reachability.

#include "core/access/access_fixture.hpp"

namespace worldtree::test {

TEST_CASE_METHOD(AccessFixture, "sight and reach extend to the enclosing room") {
    const Item coin = room.add<Container>("basket").add<Item>("coin");

    CHECK(get_access(hero) == Access::control);
    CHECK(get_access(room) == Access::reach);
    CHECK(get_access(coin) == Access::reach);
    CHECK(get_access(area) == Access::none);
    CHECK(get_access(hall.add<Item>("vase")) == Access::none);
    CHECK(get_names(hero.scope()) == ObjectNames{"Cellar", "hero", "basket", "coin"});
}

TEST_CASE_METHOD(AccessFixture,
                 "a closed container blocks reach, and sight unless it is transparent") {
    const Container cabinet = add_glass_box(room, "cabinet");
    const Item gem = cabinet.add<Item>("gem");
    const Item pearl = add_closed_box(cabinet, "casket").add<Item>("pearl");

    CHECK(get_access(cabinet) == Access::reach);
    CHECK(get_access(gem) == Access::sight);
    CHECK(get_access(pearl) == Access::none);
    cabinet.open();
    CHECK(get_access(gem) == Access::reach);
    CHECK(get_access(pearl) == Access::none);
}

TEST_CASE_METHOD(AccessFixture,
                 "a hidden compartment is invisible until its hidden flag is erased") {
    const auto table = room.add<Container>("table");
    table.add<Item>("cup", "on");
    const Item letter = table.add<Item>("letter", "drawer");
    table.set("compartments/drawer/closed", true);
    table.set("compartments/drawer/hidden", true);
    const Container restricted_table = table.as(hero);

    CHECK(table.compartments() == ObjectNames{"drawer", "on"});
    CHECK(get_names(table.children({.compartment = "drawer"})) == ObjectNames{"letter"});
    CHECK(restricted_table.compartments() == ObjectNames{"on"});
    CHECK(get_names(restricted_table.children()) == ObjectNames{"cup"});
    CHECK(restricted_table.properties().empty());
    CHECK_THROWS_CODE(restricted_table.open("drawer"), out_of_scope,
                      "the table has no compartment \"drawer\"");
    CHECK_THROWS_CODE(restricted_table.open("flap"), out_of_scope,
                      "the table has no compartment \"flap\"");

    table.erase("compartments/drawer/hidden");
    CHECK(restricted_table.compartments() == ObjectNames{"drawer", "on"});
    CHECK(get_access(letter) == Access::none);
    restricted_table.open("drawer");
    CHECK(get_access(letter) == Access::reach);
}

TEST_CASE_METHOD(AccessFixture,
                 "the state of inside is stored on the node, where hidden hides the node") {
    const auto chest = room.add<Container>("chest");
    const Item candle = chest.add<Item>("candle", "on");
    CHECK_THROWS_CODE(chest.set("compartments/inside/closed", true), invalid_argument,
                      "node itself");

    chest.set("closed", true);
    CHECK(get_access(candle) == Access::reach);
    chest.set("hidden", true);
    CHECK(get_access(chest) == Access::none);
    CHECK(get_access(candle) == Access::none);
}

TEST_CASE_METHOD(AccessFixture,
                 "state inherited from a prototype applies, even if set after spawning") {
    const Prototype crate = tree.define_prototype("crate", Kind::container);
    const Item apple = room.spawn(tree.define_prototype("small-crate", crate)).add<Item>("apple");
    CHECK(get_access(apple) == Access::reach);

    crate.set("closed", true);
    CHECK(get_access(apple) == Access::none);
}

TEST_CASE_METHOD(AccessFixture, "only the worn and held items of another actor are visible") {
    const auto bob = room.add<Actor>("Bob");
    const Item hat = bob.add<Item>("hat", "worn.head");
    const Item apple = bob.add<Container>("basket", "held").add<Item>("apple");
    const Item purse = bob.add<Item>("purse");

    CHECK(get_access(bob) == Access::reach);
    CHECK(get_access(hat) == Access::sight);
    CHECK(get_access(apple) == Access::sight);
    CHECK(get_access(purse) == Access::none);
    CHECK(get_access(bob.add<Item>("shoe", "worn-out")) == Access::none);
    CHECK(purse.as(bob).access() == Access::reach);
    CHECK_THROWS_CODE(hat.as(hero).move_to(hero), out_of_reach, "the hat is worn by Bob");
}

TEST_CASE_METHOD(AccessFixture, "an actor in a cage sees the room and reaches only the cage") {
    const Container cage = add_glass_box(room, "cage");
    const Item bone = cage.add<Item>("bone");
    const Item key = room.add<Item>("key");
    const Exit north = room.connect("north", hall);
    hero.move_to(cage);

    CHECK(get_access(bone) == Access::reach);
    CHECK(get_access(key) == Access::sight);
    CHECK(get_access(cage.add<Item>("perch", "on")) == Access::sight);
    CHECK_THROWS_CODE(hero.as(hero).move_to(room), out_of_reach,
                      "the hero is in the cage, which is");
    CHECK_THROWS_CODE(hero.as(hero).go(north), out_of_reach, "the cage, which is closed");

    cage.erase("transparent");
    CHECK(get_names(hero.scope()) == ObjectNames{"cage", "bone", "hero"});
    cage.as(hero).open();
    hero.as(hero).move_to(room);
    CHECK(hero.parent() == room);
}

TEST_CASE_METHOD(AccessFixture, "a light source in a closed opaque bag does not light the room") {
    room.set("dark", true);
    const Item coin = room.add<Item>("coin");
    const Container bag = add_closed_box(hero, "bag");
    bag.add<Item>("torch").set("light", true);

    CHECK(hero.is_in_darkness());
    CHECK(get_access(coin) == Access::none);
    bag.as(hero).open();
    CHECK(get_access(coin) == Access::reach);
    bag.close();
    CHECK(get_access(coin) == Access::none);
    bag.set("transparent", true);
    CHECK_FALSE(hero.is_in_darkness());
}

TEST_CASE_METHOD(AccessFixture, "a light source lights the whole room, even if it is invisible") {
    room.set("dark", true);
    const auto bob = room.add<Actor>("Bob");
    const Item lamp = bob.add<Item>("lamp");
    lamp.set("light", true);
    CHECK_FALSE(hero.is_in_darkness());

    lamp.move_to(room);
    lamp.set("hidden", true);
    CHECK_FALSE(hero.is_in_darkness());
    lamp.move_to(hall);
    CHECK(hero.is_in_darkness());
}

TEST_CASE_METHOD(AccessFixture, "only a dark room needs light, and a closed box blocks light") {
    const Container box = add_closed_box(room, "box");
    hero.move_to(box);
    CHECK_FALSE(hero.is_in_darkness());

    room.set("dark", true);
    const Item lamp = box.add<Item>("lamp", "on");
    lamp.set("light", true);
    CHECK(hero.is_in_darkness());
    lamp.move_to(box);
    CHECK_FALSE(hero.is_in_darkness());
}

TEST_CASE_METHOD(AccessFixture, "dark and light are effective stats") {
    world.set_modifiers("night", {{.stat = "dark", .value = 1, .reach = Reach::contents}});
    CHECK(hero.is_in_darkness());

    const Duration glow_duration{60'000};
    hero.grant_boost(
        {.id = "glow", .duration = glow_duration, .modifiers = {{"light", Op::inc, 1}}});
    CHECK_FALSE(hero.is_in_darkness());
    tree.advance(glow_duration);
    CHECK(hero.is_in_darkness());
}

TEST_CASE_METHOD(AccessFixture, "in darkness the scope is the room, its exits and the inventory") {
    room.set("dark", true);
    const Item coin = room.add<Item>("coin");
    const Item knife = hero.add<Item>("knife");
    room.connect("north", hall);

    CHECK(get_names(hero.scope()) == ObjectNames{"Cellar", "hero", "knife", "north"});
    CHECK(coin.as(hero, Light::not_needed).access() == Access::reach);
    knife.as(hero).move_to(room);
    CHECK(get_access(knife) == Access::none);
    hero.as(hero).go(room.as(hero).exit("north").value());
    CHECK(hero.parent() == hall);
}

TEST_CASE_METHOD(AccessFixture, "an open hidden exit is unlisted but usable") {
    const Exit north = add_door();
    north.set("hidden", true);
    const Room restricted_room = room.as(hero);
    CHECK_FALSE(restricted_room.exit("north"));
    CHECK_THROWS_CODE(north.as(hero).open(), out_of_scope, "");

    north.open();
    CHECK(get_names(restricted_room.children()) == ObjectNames{"hero"});
    CHECK(restricted_room.query("kind = exit").empty());
    hero.as(hero).go(restricted_room.exit("north").value());
    CHECK(hero.parent() == hall);
}

TEST_CASE_METHOD(AccessFixture, "a world object controls its subtree, regardless of light") {
    room.set("dark", true);
    const Item gem = add_closed_box(hero, "casket").add<Item>("gem");
    gem.set("hidden", true);

    CHECK(gem.as(room).access() == Access::control);
    CHECK(hall.as(room).access() == Access::none);
    CHECK(area.as(room).access() == Access::none);
    CHECK(hall.as(area).access() == Access::control);
    CHECK(get_names(room.scope()) == ObjectNames{"Cellar", "hero", "casket", "gem"});
}

TEST_CASE_METHOD(AccessFixture, "an exposure adds a node with its contents, for one viewer") {
    const auto bowl = hall.add<Container>("bowl");
    const Item fig = bowl.add<Item>("fig");
    const Item stone = add_closed_box(bowl, "jar").add<Item>("stone");
    const Access granted_access = GENERATE(Access::sight, Access::reach, Access::control);
    hero.expose(bowl, granted_access);

    CHECK(get_access(fig) == granted_access);
    CHECK(get_access(stone) == Access::none);
    CHECK(fig.as(room.add<Actor>("Bob")).access() == Access::none);
    CHECK_FALSE(bowl.as(hero).parent());
    CHECK(bowl.as(hero).compartment().empty());
    CHECK(hero.exposures() == std::vector<Exposure>{{bowl.uuid(), granted_access}});
    hero.reset_exposure(bowl);
    CHECK(get_access(fig) == Access::none);
}

TEST_CASE_METHOD(AccessFixture, "conceal hides a node and its contents from one viewer") {
    const auto bowl = room.add<Container>("bowl");
    const Item fig = bowl.add<Item>("fig");
    hero.conceal(bowl);

    CHECK(get_names(hero.scope()) == ObjectNames{"Cellar", "hero"});
    CHECK(fig.as(room.add<Actor>("Bob")).access() == Access::reach);
    hero.expose(fig);
    CHECK(get_access(fig) == Access::sight);
}

TEST_CASE_METHOD(AccessFixture, "an exposure lets a lever control a door in another room") {
    const Exit gate = add_door().twin().value();
    gate.set("locked", true);
    const Item lever = room.add<Item>("lever");
    CHECK_THROWS_CODE(gate.as(lever).unlock(), out_of_scope, "");

    lever.expose(gate, Access::control);
    gate.as(lever).unlock();
    gate.as(lever).open();
    gate.as(lever).set("hidden", true);
    CHECK_FALSE(gate.twin()->flag("closed"));
}

TEST_CASE_METHOD(AccessFixture, "a parked node is outside every scope, and has an empty scope") {
    const Item ring = hero.add<Item>("ring");
    const auto bob = room.add<Actor>("Bob");
    bob.expose(hero, Access::control);
    hero.park();

    CHECK(hero.as(bob).access() == Access::none);
    CHECK(ring.as(tree.root()).access() == Access::none);
    CHECK(get_access(ring) == Access::none);
    CHECK(hero.scope().empty());
    hero.move_to(hall);
    CHECK(get_access(ring) == Access::reach);
}

TEST_CASE_METHOD(AccessFixture,
                 "a loan temporarily exposes a node to one viewpoint, without a commit") {
    const Actor trader = hall.add<Actor>("trader");
    const Item coin = trader.add<Item>("coin");
    const Item gem = add_closed_box(trader, "casket").add<Item>("gem");
    tree.set_undo_limit(10);
    REQUIRE(get_access(trader) == Access::none);
    {
        const Loan sight_loan = tree.lend(trader.as(hero), Access::sight);
        CHECK(get_access(trader) == Access::sight);
        CHECK(get_access(coin) == Access::none);
        {
            const Loan reach_loan = tree.lend(trader.as(hero), Access::reach);
            CHECK(get_access(coin) == Access::reach);
            CHECK(get_access(gem) == Access::none);
            CHECK(get_access(hall) == Access::none);
            CHECK(trader.as(hero, Light::not_needed).access() == Access::none);
        }
        CHECK(get_access(trader) == Access::sight);
        CHECK(hero.exposures().empty());
    }
    CHECK(get_access(trader) == Access::none);
    CHECK(tree.undo_steps() == 0);
    CHECK_THROWS_CODE(tree.lend(trader, Access::reach), invalid_argument, "restricted handle");
}

TEST_CASE_METHOD(AccessFixture, "a viewer's clone omits data, which the viewer cannot read") {
    const Item wand = room.add<Item>("wand");
    wand.set_data("secret", true);
    hero.expose(wand, Access::control);

    CHECK_FALSE(tree.find(wand.as(hero).clone(room).uuid()).value().data("secret"));
    CHECK(wand.clone(room).data("secret") == Value(true));
}

TEST_CASE_METHOD(AccessFixture, "scope works through a chain 10,000 deep") {
    constexpr std::size_t depth = 10'000;
    const Node outermost = room.add<Container>("box");
    Node innermost = outermost;
    for (std::size_t level = 1; level < depth; ++level) {
        innermost.set("max_weight", 5);
        innermost = innermost.add<Container>("box");
    }
    const Item anvil = room.add<Item>("anvil");
    anvil.set("weight", 5);

    CHECK(outermost.as(hero).descendants().size() == depth - 1);
    anvil.as(hero).move_to(innermost);
    CHECK(hero.as(anvil).access() == Access::reach);
    outermost.set("closed", true);
    CHECK(get_access(anvil) == Access::none);
    outermost.open();
    outermost.as(hero).destroy();
    CHECK_FALSE(anvil.exists());
}

}  // namespace worldtree::test
