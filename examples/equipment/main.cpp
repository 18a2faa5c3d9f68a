// Equipment, a cursed room, a potion and a poison: stats that are derived from the world's state.

#include <chrono>
#include <iostream>

#include "worldtree/worldtree.hpp"

using namespace std::chrono_literals;
using namespace worldtree;

namespace {

void print_stats(std::string_view caption, const Node& hero) {
    std::cout << caption << ": attack " << hero.stat("stats/attack", 0) << ", health "
              << hero.integer("health") << '\n';
}

void print_attack_breakdown(const Node& hero) {
    const StatReport report = hero.explain_stat("stats/attack");
    for (const StatStep& step : report.steps) {
        std::cout << "  " << to_string(step.op) << ' ' << step.value << " from " << step.source;
        std::cout << (step.skipped.empty() ? "" : ", skipped: " + step.skipped) << '\n';
    }
}

void drink_potion(const Node& hero) {
    const Effect potion{.property = "health",
                        .op = Op::inc_p,
                        .value = 50,
                        .base_property = "max_health",
                        .read_base = true,
                        .limits = {.max_property = "max_health"}};
    Receipt receipt = hero.apply(potion);  // 30 + 50% of 100 is 80.
    print_stats("after a potion", hero);
    receipt.revert();  // 30 again.
}

void simulate_fight(Tree& tree, const Node& hero) {
    hero.grant_boost({.id = "rage",
                      .duration = 10s,
                      .modifiers = {{.stat = "stats/attack", .op = Op::inc_p, .value = 50}}});
    hero.grant_boost({.id = "poison",
                      .duration = 6s,
                      .periodic = Effect{.property = "health", .op = Op::dec, .value = 4},
                      .period = 2s});
    print_stats("raging and poisoned", hero);
    print_attack_breakdown(hero);

    tree.advance(1min);
    print_stats("a minute later", hero);
}

}  // namespace

int main() {
    Tree tree;
    const Area keep = tree.root().add<Realm>("Midgard").add<World>("Overworld").add<Area>("Keep");
    const Room armoury = keep.add<Room>("Armoury");
    const Room crypt = keep.add<Room>("Crypt");
    const Actor hero = armoury.add<Actor>("hero");
    hero.set("health", 30);
    hero.set("max_health", 100);

    hero.set("stats/attack", 10);
    const Item sword = armoury.add<Item>("iron sword");
    sword.set_modifiers("blade", {{.stat = "stats/attack", .value = 5, .reach = Reach::wearer}});
    crypt.set_modifiers("curse", {{.stat = "stats/attack", .value = -3, .reach = Reach::contents}});

    sword.move_to(hero, "worn");  // hero.stat("stats/attack") is now 15,
    hero.move_to(crypt);          // and now 12. The stored 10 is untouched.
    print_stats("armed, in the crypt", hero);

    const Item ring = hero.add<Item>("ring in a pocket");
    ring.set_modifiers("ruby", {{.stat = "stats/attack", .value = 2, .reach = Reach::wearer}});
    drink_potion(hero);
    simulate_fight(tree, hero);

    hero.move_to(armoury);
    sword.move_to(armoury);
    print_stats("home again", hero);
}
