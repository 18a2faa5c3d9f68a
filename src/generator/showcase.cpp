#include <string_view>

#include "worldtree/generator.hpp"
#include "worldtree/modifier.hpp"

namespace worldtree {
namespace {

Node add_node(const Node& parent, Kind kind, std::string_view name, std::string_view label,
              std::string_view description, std::string_view compartment = inside) {
    const Node node = parent.add(kind, name, compartment);
    node.set_label(label);
    node.set("description", description);
    return node;
}

void add_hero(const Node& room) {
    const Node hero = add_node(room, Kind::actor, "hero", "hero", "Ready for anything.");
    hero.set("level", 3);
    hero.set("stats/health", 30);
    hero.set("stats/attack", 10);
    hero.set("stats/defence", 1);

    const Node sword =
        add_node(hero, Kind::item, "iron sword", "sword", "Plain and sharp.", "held");
    sword.add_tag("weapon");
    sword.set("damage", 8);
    sword.set_modifiers(
        "blade",
        {{.stat = "stats/attack", .value = 5, .reach = Reach::wearer, .compartments = {"held"}}});

    const Node jerkin =
        add_node(hero, Kind::item, "leather jerkin", "jerkin", "It creaks.", "worn");
    jerkin.add_tag("armour");
    jerkin.set_modifiers("hide", {{.stat = "stats/defence", .value = 2, .reach = Reach::wearer}});

    add_node(hero, Kind::item, "lamp", "lamp", "It burns steadily.", "held").set("light", true);

    const Node pack = add_node(hero, Kind::container, "backpack", "backpack", "Much mended.");
    pack.set("capacity", 10);
    add_node(pack, Kind::item, "loaf of bread", "bread", "Still warm.");
}

void lock_container(const Node& container, const Node& key) {
    container.set("closed", true);
    container.set("locked", true);
    container.set("key", key.link());
}

/// The table's drawer holds the key to the glass case, in which the gem can be seen.
void add_table_and_case(const Node& room) {
    const Node table = add_node(room, Kind::container, "table", "table", "It has a drawer.");
    table.set_guard("weight", {.action = "move",
                               .rule = "actor.level >= 10",
                               .message = "the table is too heavy for you"});
    add_node(table, Kind::item, "tankard", "tankard", "Half full.", "on");
    const Node key = add_node(table, Kind::item, "brass key", "brass-key", "Very small.", "drawer");
    table.set("compartments/drawer/closed", true);

    const Node glass_case =
        add_node(room, Kind::container, "glass case", "case", "It has a brass lock.");
    glass_case.set("transparent", true);
    add_node(glass_case, Kind::item, "gem", "gem", "It glows red.").set("price", 500);
    lock_container(glass_case, key);
}

/// The innkeeper carries the key to the chest.
void add_innkeeper_and_chest(const Node& tavern, const Node& cellar) {
    const Node keeper =
        add_node(tavern, Kind::actor, "innkeeper", "innkeeper", "She misses nothing.");
    add_node(keeper, Kind::item, "apron", "apron", "Once it was white.", "worn");
    const Node key = add_node(keeper, Kind::item, "iron key", "iron-key", "Long and black.");

    const Node chest = add_node(cellar, Kind::container, "oak chest", "chest", "Bound in iron.");
    add_node(chest, Kind::item, "gold coin", "coin", "The king looks young.").set("price", 20);
    lock_container(chest, key);
}

}  // namespace

Tree generate_showcase() {
    Tree tree;
    const World world = tree.root().add<Realm>("Midgard").add<World>("Overworld");
    world.set("weather", "rain");

    const Node village =
        add_node(world, Kind::area, "Village", "village", "Three roofs and a road.");
    const Node square =
        add_node(village, Kind::room, "Square", "square", "Cobbles, wet with rain.");
    const Node tavern = add_node(village, Kind::room, "Tavern", "tavern", "A fire crackles.");
    const Node cellar = add_node(village, Kind::room, "Cellar", "cellar", "It smells of old ale.");
    cellar.set("dark", true);
    const Node forest = add_node(world, Kind::area, "Forest", "forest", "Older than the village.");
    const Node glade = add_node(forest, Kind::room, "Glade", "glade", "The birds are silent.");
    tree.root().set("start", tavern.link());

    square.to<Room>().connect("north", tavern.to<Room>(), "south");
    square.to<Room>().connect("east", glade.to<Room>(), "west");
    const Exit trapdoor = tavern.to<Room>().connect("down", cellar.to<Room>(), "up");
    trapdoor.set("closed", true);
    trapdoor.twin().value().set("closed", true);

    add_hero(tavern);
    add_table_and_case(tavern);
    add_innkeeper_and_chest(tavern, cellar);
    add_node(square, Kind::container, "fountain", "fountain", "A stone fish spouts water.");
    add_node(glade, Kind::actor, "wolf", "wolf", "Lean and grey.").set("stats/attack", 7);
    return tree;
}

}  // namespace worldtree
