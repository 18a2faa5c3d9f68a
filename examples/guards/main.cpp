// A table with a hidden drawer, a key in the drawer, and a gem in a locked glass case.

#include <algorithm>
#include <cstdint>
#include <iostream>
#include <worldtree/worldtree.hpp>

using namespace worldtree;

namespace {

void populate_room(const Room& study) {
    Container table = study.add<Container>("table");
    table.add<Item>("candle", "on");
    Item key = table.add<Item>("brass key", "drawer");
    table.set("compartments/drawer/closed", true);
    table.set("compartments/drawer/hidden", true);

    Container glass_case = study.add<Container>("glass case");
    Item gem = glass_case.add<Item>("gem");
    glass_case.set("closed", true);
    glass_case.set("transparent", true);
    glass_case.set("locked", true);
    glass_case.set("key", key.link());

    table.set_label("table");
    key.set_label("key");
    glass_case.set_label("case");
    gem.set_label("gem");
}

void print_scope(const Actor& hero) {
    std::cout << "The hero sees:";
    for (const Node node : hero.scope()) {
        std::cout << " [" << node.name() << ']';
    }
    std::cout << '\n';
}

void open_glass_case(const Tree& tree, const Actor& hero) {
    Node gem = tree.at("@gem");
    std::cout << hero.why("take", gem).reason << '\n';
    // the gem is in the glass case, which is closed

    Node key = tree.at("@key");
    std::cout << hero.why("take", key).reason << '\n';
    // the brass key is in the drawer of the table, which is hidden
    std::cout << key.as(hero).can("take").reason << '\n';
    // there is no such thing here

    Node table = tree.at("@table");
    table.erase("compartments/drawer/hidden");  // The engine lets the hero find the drawer.
    table.as(hero).open("drawer");
    key.as(hero).move_to(hero);

    Node glass_case = tree.at("@case").as(hero);
    glass_case.unlock();
    glass_case.open();
}

void apply_move_guard(const Node& gem, const Actor& hero) {
    gem.set_guard("curse", {.action = "move",
                            .rule = "actor has tag priest or actor.level >= 10",
                            .message = "The gem burns your fingers."});
    hero.set("level", 9);
    std::cout << gem.as(hero).can("take").reason << '\n';  // The gem burns your fingers.

    hero.set("level", 10);
    gem.as(hero).move_to(hero);
}

void clamp_health(Tree& tree, const Actor& hero) {
    tree.define_interceptor("percent", [](const Interception& write) {
        return std::clamp<std::int64_t>(write.value.as_integer(), 0, 100);
    });
    hero.set_guard("health", {.action = "write", .path = "hp", .interceptor = "percent"});
    hero.set("hp", 250);  // Stores 100.
}

}  // namespace

int main() {
    Tree tree;
    const Area manor = tree.root().add<Realm>("Midgard").add<World>("Overworld").add<Area>("Manor");
    const Room study = manor.add<Room>("Study");
    const Actor hero = study.add<Actor>("hero");
    populate_room(study);

    print_scope(hero);
    open_glass_case(tree, hero);
    apply_move_guard(tree.at("@gem"), hero);
    clamp_health(tree, hero);

    std::cout << "With " << hero.integer("hp") << " hp, the hero has:";
    for (const Node node : study.as(hero).query("kind = item and in actor")) {
        std::cout << ' ' << node.name() << '.';
    }
    std::cout << '\n';
}
