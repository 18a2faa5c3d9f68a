// A small engine with its own classes, components, guilds and a tick.

#include <algorithm>
#include <cstdint>
#include <iostream>

#include "worldtree/store.hpp"
#include "worldtree/worldtree.hpp"

using namespace worldtree;

namespace {

struct Health {
    std::int64_t hp = 0;
    std::int64_t max_hp = 0;
};
struct Poison {
    std::int64_t damage = 0;
};

struct Creature : NodeClass<Creature, Actor> {
    using NodeClass::NodeClass;
    void join_guild(const Room& hall) const { set("guild", hall); }
};
struct Troll : NodeClass<Troll, Creature> {
    using NodeClass::NodeClass;
};

const Behavior<std::int64_t()> get_regeneration("get_regeneration");

void migrate_world(Tree& tree) {
    const auto rename_hit_points = [](const Object& object) {
        migrate_property(object, "hit_points", "stats/hp");
    };
    run_migrations(tree, {{.version = 1, .migrate_object = rename_hit_points}});
}

/// Runs after each load, since C++ types and functions are not saved.
void define_engine(Tree& tree) {
    migrate_world(tree);

    tree.define_class<Creature>("creature");
    tree.define_class<Troll>("troll");

    tree.define_component<Health>("stats", field("hp", &Health::hp),
                                  field("max_hp", &Health::max_hp));
    tree.define_component<Poison>("poison", field("damage", &Poison::damage));

    get_regeneration.define<Creature>(tree, [](const Creature&) { return 1; });
    get_regeneration.define<Troll>(
        tree, [](const Troll& troll) { return 3 * get_regeneration.call_base(troll); });
}

void populate_world(Tree& tree) {
    tree.find_prototype("creature")->set_component(Health{10, 10});
    const Area marsh = tree.root().add<Realm>("Midgard").add<World>("Earth").add<Area>("Marsh");
    const Room bog = marsh.add<Room>("Bog");
    const Room hall = marsh.add<Room>("Rangers' Hall");
    hall.set_label("rangers");

    for (const Creature& creature : {Creature(bog.add<Troll>("troll")), bog.add<Creature>("scout"),
                                     bog.add<Creature>("rat")}) {
        creature.set_component(Poison{creature.name() == "scout" ? 2 : 4});
        creature.join_guild(hall);
    }
}

void run_tick(Tree& tree) {
    tree.transact([&] {
        tree.for_each<Health, const Poison>(
            [](Health& health, const Poison& poison) { health.hp -= poison.damage; });
        tree.for_each<Creature, Health>([](const Creature& creature, Health& health) {
            if (health.hp <= 0) {
                creature.destroy();
            } else {
                health.hp = std::min(health.hp + get_regeneration(creature), health.max_hp);
            }
        });
    });
}

}  // namespace

int main() {
    Store store = Store::create("simulation.db", IfExists::replace);
    Tree tree;
    define_engine(tree);
    populate_world(tree);
    store.save(tree);

    tree = store.load();
    define_engine(tree);
    const Subscription deaths =
        observe_destruction(tree, [](const Node& node) { std::cout << node.name() << " died\n"; });
    for (int tick = 0; tick < 3; ++tick) {
        run_tick(tree);
    }
    store.save(tree);

    const NodeList members = tree.at("@rangers").find_backlinks("guild");
    tree.for_each<const Health>(members, [](const Node& member, const Health& health) {
        std::cout << member.name() << ": " << health.hp << " hp\n";
    });
    const Query wounded = tree.compile_query("stats/hp < stats/max_hp and guild->label = rangers");
    for (const Node creature : wounded) {
        creature.set("stats/hp", creature.integer("stats/hp") + 1);
    }
    std::cout << wounded.get_count() << " wounded\n";
}
