// The examples of docs/relations.md.

#include <iostream>
#include <worldtree/worldtree.hpp>

using namespace worldtree;

namespace {

void list_guild_members(const Room& harbour) {
    const Item guild = harbour.add<Item>("guild");
    const Actor goblin = harbour.add<Actor>("goblin");
    goblin.set("guild", guild);
    for (const Node member : guild.find_backlinks("guild")) {
        std::cout << member.name() << '\n';  // goblin
    }
    std::cout << guild.find_backlinks().size() << '\n';  // 1
}

Container build_ships(Tree& tree, const World& world, const Room& harbour) {
    tree.define_relation("interior", {.owning = true});
    const Container ship = harbour.add<Container>("ship");
    const Area interior = world.add<Area>("interior");
    interior.add<Room>("hold");
    ship.set("interior", interior);

    const Container second_ship = ship.clone(harbour);  // With its own copy of the area.
    ship.destroy();                                     // Destroys `interior` too.
    std::cout << second_ship.follow("interior").value().children()[0].name() << '\n';  // hold
    return second_ship;
}

void observe_ship(Tree& tree, const Container& ship) {
    ship.set("gold", 10);
    const Subscription gold_subscription =
        observe_property(ship, "gold", [](const std::vector<Change>& changes) {
            std::cout << "gold was " << changes.front().value << '\n';
        });
    const Subscription destruction_subscription = observe_destruction(
        tree, [](const Node& node) { std::cout << "sinking: " << node.name() << '\n'; });
    ship.set("gold", 0);
    ship.destroy();
}

}  // namespace

int main() {
    Tree tree;
    const World world = tree.root().add<Realm>("Midgard").add<World>("Earth");
    const Room harbour = world.add<Area>("Coast").add<Room>("Harbour");
    list_guild_members(harbour);
    observe_ship(tree, build_ships(tree, world, harbour));
}
