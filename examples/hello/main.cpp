#include <iostream>
#include <worldtree/store.hpp>
#include <worldtree/worldtree.hpp>

using namespace worldtree;

int main() {
    Tree tree;
    const Area village = tree.root().add<Realm>("Midgard").add<World>("Earth").add<Area>("Village");
    const Room cellar = village.add<Room>("Cellar");
    const Actor hero = cellar.add<Actor>("hero");
    hero.set("stats/attack", 10);

    const Item sword = cellar.add<Item>("iron sword");
    sword.set_modifiers("blade", {{.stat = "stats/attack", .value = 5, .reach = Reach::wearer}});
    sword.move_to(hero, "worn");
    cellar.add<Item>("trapdoor").set("hidden", true);

    std::cout << hero.stat("stats/attack", 0) << '\n';       // 15; the stored 10 is untouched
    std::cout << sword.address() << '\n';                    // :0:0:0:0:0:0
    std::cout << cellar.as(hero).children().size() << '\n';  // 1: the hero sees no trapdoor

    Store store = Store::create("village.db", IfExists::replace);
    store.save(tree);  // Writes what changed, all or nothing.
}
