#include <map>
#include <stdexcept>

#include "component_fixture.hpp"
#include "worldtree/store.hpp"

using namespace worldtree;
using namespace worldtree::test;

TEST_CASE_METHOD(ComponentFixture, "a pass is one transaction and one undo step") {
    std::vector<Actor> creatures;
    creatures.reserve(3000);
    for (int index = 0; index < 3000; ++index) {
        creatures.push_back(add_creature("rat", index % 11));
    }
    const auto count_with_offset = [&](int offset) {
        int count = 0;
        for (std::size_t index = 0; index < creatures.size(); ++index) {
            count += creatures[index].integer("stats/hp") ==
                             std::min(static_cast<int>(index % 11) + offset, 10)
                         ? 1
                         : 0;
        }
        return count;
    };
    tree.set_undo_limit(5);
    heal_all(tree);
    heal_all(tree);
    int visit_count = 0;
    CHECK_THROWS_AS(tree.for_each<Health>([&](Health& health) {
        health.hp = -1;
        if (++visit_count == 2500) {
            throw std::runtime_error("stop");
        }
    }),
                    std::runtime_error);
    tree.for_each<Health>([](Health& health) { health.hp += 0; });

    CHECK(tree.undo_steps() == 2);
    CHECK(tree.undo());
    CHECK(count_with_offset(1) == 3000);
    CHECK(tree.undo());
    CHECK(count_with_offset(0) == 3000);
}

TEST_CASE_METHOD(SingleRoomFixture,
                 "a pass over full batches journals exactly the changed fields") {
    struct Packed {
        std::int64_t wide = 0;
        std::int16_t low = 0;
        std::int16_t high = 0;
    };
    tree.define_component<Packed>("", field("wide", &Packed::wide), field("low", &Packed::low),
                                  field("high", &Packed::high));
    for (int index = 0; index < 1000; ++index) {
        room.add<Item>("coin").set_component(Packed{index, 0, 0});
    }
    std::map<std::string, int> write_counts;
    const Subscription subscription = tree.listen([&](const std::vector<Change>& changes) {
        for (const Change& change : changes) {
            ++write_counts[change.name];
        }
    });
    const bool reenters = GENERATE(false, true);
    tree.for_each<Packed>([&](Packed& packed) {
        packed.high = packed.wide % 4 == 0 ? 1 : 0;
        if (reenters && packed.wide == 200) {
            CHECK(tree.query("high = 1").size() == 51);
        }
    });
    tree.for_each<Packed>([](Packed& packed) {
        packed.low = packed.wide % 10 == 0 ? 1 : 0;
        packed.wide += packed.wide % 2;
    });
    CHECK(write_counts == std::map<std::string, int>{{"high", 250}, {"low", 100}, {"wide", 500}});
    CHECK(tree.query("low = 1 and high = 1").size() == 50);
}

TEST_CASE_METHOD(ComponentFixture, "reads and writes inside a pass see each other") {
    const Key hp = tree.key("stats/hp");
    const Actor first = add_creature("a");
    add_creature("b");
    tree.for_each<Health>([&](const Node& node, Health& health) {
        health.hp = 7;
        CHECK(node.integer(hp) == 7);
        CHECK(first.integer(hp) == (node == first ? 7 : 9));
        node.set(hp, 8);
        CHECK(health.hp == 8);
        CHECK_THROWS(tree.transact([&] {
            health.hp = 0;
            node.set("stats/max_hp", 0);
            health.hp = -1;
            throw std::runtime_error("stop");
        }));
        CHECK((health.hp == 8 && health.max_hp == 10));
        ++health.hp;
    });
    CHECK(tree.query("stats/hp = 9").size() == 2);
}

TEST_CASE_METHOD(ComponentFixture, "a pass may create and destroy nodes") {
    std::vector<Actor> creatures;
    creatures.reserve(1500);
    for (int index = 0; index < 1500; ++index) {
        creatures.push_back(add_creature("old", index));
    }
    int visit_count = 0;
    tree.for_each<Health>([&](const Node& node, Health& health) {
        ++visit_count;
        creatures[static_cast<std::size_t>(health.hp) + 1].destroy();
        add_creature("new");
        add_creature("new");
        if (health.hp % 4 == 0) {
            node.destroy();
        }
        health.max_hp = 1;
    });
    CHECK(visit_count == 750);
    CHECK(tree.query("stats/max_hp = 1").size() == 375);
    CHECK(list_visited().size() == 3 * (375 + 1500));
}

TEST_CASE_METHOD(ComponentFixture, "passes nest, and both may write one node") {
    const std::array creatures{add_creature("a"), add_creature("b"), add_creature("c")};
    tree.set_undo_limit(1);
    tree.for_each<Health>([&](Health& giver) {
        tree.for_each<Health>([&](Health& receiver) {
            --giver.hp;
            receiver.hp += 2;
        });
    });
    CHECK(tree.query("stats/hp = 8").size() == creatures.size());
    tree.undo();
    CHECK(tree.query("stats/hp = 5").size() == creatures.size());
}

TEST_CASE_METHOD(ComponentFixture,
                 "a pass is narrowed by components, tag, class, subtree or list") {
    const Prototype ghost = tree.define_prototype("ghost", Kind::actor);
    ghost.add_tag("undead");
    const Actor a = add_creature("a");
    const Actor b = add_creature("b");
    const Actor c = add_creature("c");
    a.add<Item>("d").set_component(Health{});
    b.set_component(Profile{});
    c.add_tag("undead");

    CHECK(list_visited() == "abcd");
    CHECK(list_visited<Item>() == "d");
    CHECK(list_visited(NodeFilter{.tag = "undead"}) == "c");
    a.set_prototype(ghost);
    CHECK(list_visited(NodeFilter{.tag = "undead"}) == "ac");
    CHECK(list_visited(NodeFilter{.prototype = ghost}) == "a");
    a.remove_tag("undead");
    CHECK(list_visited(NodeFilter{.tag = "undead"}) == "c");
    CHECK(list_visited(NodeFilter{.tag = "unknown"}).empty());
    CHECK(list_visited(NodeFilter{.within = room}) == "adbc");
    CHECK(list_visited(NodeFilter{.tag = "undead", .parent = room}) == "c");
    CHECK(list_visited(room.children()) == "abc");

    tree.for_each<Health, const Profile>([](Health& health, const Profile&) { health.hp = 1; });
    CHECK(tree.query("stats/hp = 1").to_vector() == std::vector<Node>{b});
    a.park();
    CHECK(list_visited() == "bc");
    CHECK(list_visited(tree.parked()) == "a");
    a.move_to(room);
    CHECK(list_visited() == "abcd");
}

TEST_CASE_METHOD(ComponentFixture, "a pass visits nodes in creation order, also after a reload") {
    const TemporaryDirectory directory;
    Store store = Store::create(directory / "world.db");
    const Actor late = room.add<Actor>("a");
    const Actor removed = add_creature("x");
    add_creature("b");
    store.save(tree);
    removed.destroy();
    add_creature("c");
    late.set_component(Health{});
    CHECK(list_visited() == "abc");

    store.save(tree);
    tree = store.load();
    define_health(tree);
    CHECK(list_visited() == "abc");
}

TEST_CASE_METHOD(ComponentFixture, "write interceptors see the writes of a pass") {
    const Actor plain = add_creature("plain");
    const Actor capped = add_creature("capped");
    tree.define_interceptor("cap", [](const Interception& write) {
        return write.value.as_integer() < 0
                   ? std::nullopt
                   : std::optional<Value>(std::min<std::int64_t>(write.value.as_integer(), 7));
    });
    heal_all(tree);
    const Node owner = GENERATE(false, true) ? Node(room) : Node(capped);
    owner.set_guard(
        "cap",
        {.action = "write", .path = "stats/hp", .subtree = owner == room, .interceptor = "cap"});

    CHECK_THROWS_CODE(tree.for_each<Health>([](Health& health) { health.hp = -1; }), denied, "cap");
    CHECK((plain.integer("stats/hp") == 6 && capped.get_component<Health>()->hp == 6));
    tree.for_each<Health>([](Health& health) { health.hp = 9; });
    CHECK(capped.get_component<Health>()->hp == 7);
    CHECK(plain.integer("stats/hp") == (owner == room ? 7 : 9));
}

TEST_CASE_METHOD(ComponentFixture, "derived stats follow the writes of a pass") {
    const Actor goblin = add_creature("goblin");
    goblin.set_modifiers("rage", {{.stat = "attack",
                                   .op = Op::inc,
                                   .value = 3,
                                   .conditions = {{"stats/hp", Compare::ge, 6}}},
                                  {.stat = "stats/hp", .op = Op::inc, .value = 100}});
    CHECK(goblin.stat("stats/hp") == Value(105));
    CHECK(goblin.stat("attack", 0) == Value(0));
    heal_all(tree);
    CHECK(goblin.stat("attack", 0) == Value(3));
    CHECK(goblin.stat("stats/hp") == Value(106));
    CHECK(goblin.get_component<Health>()->hp == 6);
}

TEST_CASE_METHOD(ComponentFixture, "a structure observer gets moves but not the writes of a pass") {
    const Actor goblin = add_creature("goblin");
    std::vector<Change::Type> types;
    const Subscription subscription =
        observe_structure(tree, [&](const std::vector<Change>& changes) {
            for (const Change& change : changes) {
                types.push_back(change.type);
            }
        });
    heal_all(tree);
    goblin.add_tag("angry");
    goblin.move_to(area.add<Room>("Cave"));
    goblin.destroy();
    CHECK(types ==
          std::vector{Change::Type::created, Change::Type::moved, Change::Type::destroyed});
}

TEST_CASE_METHOD(ComponentFixture,
                 "a pass over a subtree skips the nodes that its callback parks") {
    add_creature("a");
    const Actor second = add_creature("b");
    int visit_count = 0;
    tree.for_each<const Health>({.within = area}, [&](const Health& /*health*/) {
        ++visit_count;
        second.park();
    });
    CHECK(visit_count == 1);
}
