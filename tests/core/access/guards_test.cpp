// Guards and interceptors.

#include <algorithm>
#include <stdexcept>

#include "core/access/access_fixture.hpp"

namespace worldtree::test {
namespace {

std::optional<Value> clamp_to_100(const Interception& write) {
    return std::min<std::int64_t>(write.value.as_integer(), 100);
}

std::optional<Value> reject_value(const Interception& /*interception*/) { return std::nullopt; }

}  // namespace

TEST_CASE_METHOD(AccessFixture, "a guard allows the engine and viewers that satisfy its rule") {
    const Item key = room.add<Item>("key");
    key.set_label("brass-key");
    const Item crown = room.add<Item>("crown");
    crown.set_guard("royal", {.action = "move",
                              .rule = "actor has tag builder or "
                                      "(actor holds @brass-key and actor.level >= 10)",
                              .message = "It will not budge."});
    hero.set("level", 9);
    key.move_to(hero);

    CHECK_THROWS_CODE(crown.as(hero).move_to(hero), denied, "It will not budge.");
    CHECK(hero.why("take", crown).reason ==
          "the guard \"royal\" on the crown denies access: It will not budge.");
    CHECK(crown.can_move_to(hero));
    hero.set_modifiers("potion", {{"level", Op::inc, 1}});
    CHECK(crown.as(hero).can("take"));
    key.move_to(room);
    CHECK_FALSE(crown.as(hero).can("take"));
    hero.add_tag("builder");
    crown.as(hero).move_to(hero);
}

TEST_CASE_METHOD(AccessFixture, "each action has its own guards") {
    const Container chest = room.add<Container>("chest");
    chest.set("closed", false);
    const Container restricted = chest.as(hero);
    const std::vector<std::pair<std::string, std::function<void()>>> calls{
        {"read", [&] { static_cast<void>(restricted.get("hp")); }},
        {"write", [&] { restricted.set("hp", 1); }},
        {"move", [&] { restricted.move_to(hero); }},
        {"add", [&] { restricted.add<Item>("coin"); }},
        {"emit", [&] { restricted.emit("creak"); }},
        {"polish", [&] { restricted.can("polish").throw_if_error(); }},
        {"close", [&] { restricted.close(); }},
        {"open", [&] { restricted.open(); }},
        {"destroy", [&] { restricted.destroy(); }}};

    for (const auto& [action, call] : calls) {
        chest.set_guard("only", {.action = action, .rule = "false"});
        CHECK(capture_outcome(call) ==
              ExpectedError{ErrorCode::denied, "chest is guarded against \"" + action});
        CHECK_FALSE(restricted.can(action));
        chest.set_guard("only", {.action = "sniff", .rule = "false"});
        CHECK_FALSE(capture_outcome(call).code);
    }
}

TEST_CASE_METHOD(AccessFixture,
                 "go checks the guards of the exit, the moved node and the destination") {
    const Exit north = room.connect("north", hall);
    const std::vector<std::pair<Node, std::string>> guarded_nodes{
        {north, "go"}, {hero, "move"}, {hall, "enter"}};
    for (const auto& [node, action] : guarded_nodes) {
        node.set_guard("halt", {.action = action, .rule = "false"});
        CHECK_THROWS_CODE(hero.as(hero).go(north), denied, action);
        CHECK(north.as(hero).can("go").reason.find("Hall") == std::string::npos);
        node.remove_guard("halt");
    }
    hero.as(hero).go(north);
}

TEST_CASE_METHOD(AccessFixture, "a guard on a path covers its subpaths, for every write method") {
    hero.set("stats/attack", 1);
    hero.set_guard("fixed", {.action = "write", .path = "stats", .rule = "false"});
    hero.set_guard("rank", {.action = "write", .path = "tags/builder", .rule = "false"});
    hero.set_guard("named", {.action = "write", .path = "name", .rule = "false"});
    const Actor self = hero.as(hero);

    CHECK_THROWS_CODE(self.set("stats/attack", 9), denied,
                      "\"stats/attack\" of the hero is guarded");
    CHECK_THROWS_CODE(self.erase("stats/attack"), denied, "");
    CHECK_THROWS_CODE(self.apply({"stats/attack", Op::inc, 1}), denied, "");
    CHECK_THROWS_CODE(self.set_modifiers("cheat", {{"stats/attack", Op::inc, 1}}), denied, "");
    CHECK_THROWS_CODE(self.add_tag("builder"), denied, "");
    CHECK_THROWS_CODE(self.rename("king"), denied, "");
    self.set("statsheet", 1);
    self.add_tag("brave");
}

TEST_CASE_METHOD(AccessFixture, "a denied read throws, and lists omit the property") {
    const Item safe = room.add<Item>("safe");
    safe.set("code", 1234);
    safe.set("colour", "green");
    safe.set_guard("secret", {.action = "read", .path = "code", .rule = "actor has tag thief"});
    const Item restricted = safe.as(hero);

    CHECK_THROWS_CODE(restricted.get("code"), denied, "");
    CHECK_THROWS_CODE(restricted.stat("code"), denied, "");
    CHECK_THROWS_CODE(restricted.explain_stat("code"), denied, "");
    CHECK_THROWS_CODE(restricted.apply({"code", Op::inc, 0}), denied, "");
    CHECK(restricted.properties() == std::vector<Property>{{"colour", "green"}});
    CHECK(room.as(hero).query("code > 0 or not code > 0").empty());

    safe.set_guard("secret", {.action = "read", .rule = "false"});
    CHECK(restricted.properties().empty());
    CHECK(restricted.name() == "safe");
}

TEST_CASE_METHOD(AccessFixture,
                 "a viewer cannot read a guarded property through a modifier or a boost") {
    const Node node = GENERATE(true, false) ? Node(hero) : room.add<Item>("safe");
    node.set("code", 1234);
    node.set("copy", 0);
    node.set_guard("secret", {.action = "read", .path = "code", .rule = "false"});
    const Node restricted = node.as(hero);
    const Modifier limit_modifier{.stat = "copy", .value = 0, .limits = {.min_property = "code"}};
    const Modifier conditional_modifier{
        .stat = "copy", .value = 1, .conditions = {{"code", Compare::gt, 9}}};
    const Effect periodic_effect{
        .property = "copy", .value = 1, .base_property = "code", .read_base = true};

    CHECK_THROWS_CODE(restricted.set_modifiers("spy", {limit_modifier}), denied, "");
    CHECK_THROWS_CODE(restricted.set_modifiers("spy", {conditional_modifier}), denied, "");
    CHECK_THROWS_CODE(restricted.set_collectible({"spy", "code", {{"copy", Op::inc, 1}}}), denied,
                      "");
    CHECK_THROWS_CODE(restricted.grant_boost({.id = "spy",
                                              .duration = Duration(9),
                                              .periodic = periodic_effect,
                                              .period = Duration(1)}),
                      denied, "");
    restricted.set_modifiers("honest",
                             {{.stat = "copy", .value = 1, .limits = {.min_property = "copy"}}});
}

TEST_CASE_METHOD(AccessFixture, "a guard on a prototype covers its instances, old and new") {
    const Prototype scenery = tree.define_prototype("scenery");
    const Node statue = room.spawn(tree.define_prototype("statue", scenery));
    scenery.set_guard("fixed", {.action = "move", .rule = "false"});
    statue.set_guard("fixed", {.action = "move", .rule = "true"});

    CHECK_FALSE(statue.as(hero).can("move"));
    CHECK_FALSE(room.spawn(scenery).as(hero).can("move"));
    CHECK_FALSE(statue.clone(room).as(hero).can("move"));
    statue.set_prototype(std::nullopt);
    CHECK(statue.as(hero).can("move"));
}

TEST_CASE_METHOD(AccessFixture, "a subtree guard covers a node only while it is in the subtree") {
    const auto builder = room.add<Actor>("builder");
    area.set("builder", builder.link());
    area.set_guard("owned", {.action = "write", .rule = "owner.builder = actor", .subtree = true});
    const Item coin = room.add<Container>("bowl").add<Item>("coin");

    coin.as(builder).set("value", 2);
    CHECK_THROWS_CODE(coin.as(hero).set("value", 3), denied, "\"value\" of the coin is guarded");
    CHECK(hero.why("write", coin).reason == "the guard \"owned\" on Village denies access");

    const Room field = world.add<Area>("Wilds").add<Room>("Field");
    hero.move_to(field);
    coin.move_to(field);
    coin.as(hero).set("value", 3);
}

TEST_CASE_METHOD(AccessFixture,
                 "a guard covers contents only with subtree, but destroy checks them all") {
    const auto bowl = room.add<Container>("bowl");
    const Item coin = bowl.add<Item>("coin");
    bowl.set_guard("fixed", {.action = "move", .rule = "false"});
    coin.set_guard("lasting", {.action = "destroy", .rule = "false"});

    CHECK(coin.as(hero).can("move"));
    CHECK_THROWS_CODE(bowl.as(hero).destroy(), denied, "the coin is guarded");
}

TEST_CASE_METHOD(AccessFixture, "a guard with an unresolved reference denies, even under not") {
    const auto [rule, cause] = GENERATE(table<std::string, std::string>({
        {"actor.level >= 10", R"(there is no property "level")"},
        {"not actor.level >= 10", R"(there is no property "level")"},
        {"not actor holds @nothing", "there is no node @nothing"},
        {"not actor holds no-such-thing", R"(there is no prototype "no-such-thing")"},
        {"not actor.mood > 1", R"(the property "mood" cannot be compared with 1)"},
        {"not actor.mood", R"(the property "mood" is not a boolean or a number)"},
    }));
    hero.set("mood", "sad");
    room.set_guard("test", {.action = "dig", .rule = rule});

    CHECK(to_outcome(hero.why("dig", room)) == ExpectedError{ErrorCode::denied, cause});
    CHECK(room.as(hero).can("dig").reason == "Cellar is guarded against \"dig\"");
}

TEST_CASE_METHOD(AccessFixture, "an invalid guard is rejected, and changes nothing") {
    CHECK_THROWS_CODE(room.set_guard("g", {.action = "dig", .rule = "actor has"}), syntax,
                      "column 10");
    CHECK_THROWS_CODE(room.set_guard("g", {.action = "dig"}), invalid_argument, "has no rule");
    CHECK_THROWS_CODE(room.set_guard("g", {.action = "dig", .path = "hp", .rule = "true"}),
                      invalid_argument, "only read and write");
    CHECK(room.guards().empty());
}

TEST_CASE_METHOD(AccessFixture, "a write interceptor clamps every write, the engine's too") {
    tree.define_interceptor("cap", clamp_to_100);
    hero.set_guard("cap", {.action = "write", .path = "hp", .interceptor = "cap"});

    hero.set("hp", 150);
    CHECK(hero.integer("hp") == 100);
    hero.as(hero).set("hp", 90);
    Receipt healing_receipt = hero.as(hero).apply({"hp", Op::inc, 20});
    CHECK(healing_receipt.after() == Value(100));
    healing_receipt.revert();
    CHECK(hero.integer("hp") == 90);
    hero.set("mana", 150);
    CHECK(hero.integer("mana") == 150);
}

TEST_CASE_METHOD(
    AccessFixture,
    "an interceptor's rejection on either side of a door leaves both sides unchanged") {
    tree.define_interceptor("veto", reject_value);
    const Exit north = add_door();
    north.twin()->set_guard(
        "barred",
        {.action = "write", .path = "closed", .message = "Barred.", .interceptor = "veto"});

    CHECK_THROWS_CODE(north.as(hero).open(), denied, "Barred.");
    CHECK(north.flag("closed"));
}

TEST_CASE_METHOD(AccessFixture, "lookups and messages use only the masked name") {
    tree.define_interceptor("hood", [](const Interception& read) {
        return read.viewer->has_tag("seer") ? read.value : "a hooded figure";
    });
    const auto bob = room.add<Actor>("Bob");
    bob.set_guard("hood", {.action = "read", .path = "name", .interceptor = "hood"});
    const Room restricted_room = room.as(hero);

    CHECK(bob.name() == "Bob");
    CHECK(bob.as(hero).name() == "a hooded figure");
    CHECK_FALSE(restricted_room.child_named("Bob"));
    CHECK(restricted_room.child_named("a hooded figure") == bob);
    CHECK(restricted_room.query("name = Bob").empty());
    CHECK(bob.add<Item>("hat", "worn").as(hero).can("take").reason ==
          "the hat is worn by a hooded figure");
    hero.add_tag("seer");
    CHECK(bob.as(hero).name() == "Bob");
}

TEST_CASE_METHOD(AccessFixture,
                 "a property hidden by an interceptor is absent from reads and events") {
    tree.define_interceptor("hide", reject_value);
    room.set_guard("trap", {.action = "read", .path = "trap", .interceptor = "hide"});
    std::vector<Change> received_changes;
    const Subscription subscription = room.as(hero).listen(
        [&](const std::vector<Change>& changes) { received_changes = changes; });

    room.set("trap", "pit");
    CHECK_FALSE(room.as(hero).has("trap"));
    CHECK(room.as(hero).properties().empty());
    room.erase("trap");
    CHECK(received_changes.empty());
    room.set("smell", "damp");
    CHECK(received_changes.size() == 1);
}

TEST_CASE_METHOD(AccessFixture, "an interceptor that cannot be evaluated denies access") {
    hero.set("hp", 1);
    hero.set_guard("out", {.action = "read", .path = "hp", .interceptor = "faulty"});
    hero.set_guard("in", {.action = "write", .path = "hp", .interceptor = "faulty"});
    SECTION("because it is not defined") {}
    SECTION("because it throws") {
        tree.define_interceptor(
            "faulty", [](const Interception&) -> Value { throw std::runtime_error("a secret"); });
    }
    SECTION("because it changes the tree") {
        tree.define_interceptor("faulty", [](const Interception& interception) {
            interception.node.destroy();
            return interception.value;
        });
    }
    SECTION("because it recurses infinitely") {
        tree.define_interceptor("faulty", [&](const Interception& interception) {
            return interception.node.as(hero).get("hp");
        });
    }
    CHECK_THROWS_CODE(hero.set("hp", 2), denied,
                      "the guard \"in\" on the hero denies access because");
    CHECK(capture_outcome([&] { static_cast<void>(hero.as(hero).get("hp")); }).message ==
          "\"hp\" of the hero is guarded against \"read\"");
    CHECK(hero.integer("hp") == 1);
}

}  // namespace worldtree::test
