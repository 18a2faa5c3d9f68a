// An idle game. Producers read `yield` and `speed`; an upgrade, a card and a boost change them.
// None of the four depends on the others.

#include <chrono>
#include <iostream>

#include "worldtree/worldtree.hpp"

using namespace std::chrono_literals;
using namespace worldtree;

namespace {

void add_producer(const Room& estate, std::string_view name, double coins_per_second) {
    const Item producer = estate.add<Item>(name);
    producer.set_label(name);
    producer.add_tag("building");
    producer.set("yield", coins_per_second);
}

void produce(const Room& estate, std::chrono::duration<double> time) {
    for (const Node producer : estate.children({.tag = "building"})) {
        const double rate =
            producer.stat("yield", 1).as_number() * producer.stat("speed", 1).as_number();
        estate.apply({.property = "coins", .op = Op::inc, .value = rate * time.count()});
    }
}

void buy_better_tools(const Room& estate) {
    estate.set_modifiers("upgrade:better-tools", {{.stat = "yield",
                                                   .op = Op::mul,
                                                   .value = 2,
                                                   .reach = Reach::contents,
                                                   .target = Target::with_tag("building")}});
}

void find_farmer_card(const Room& estate) {
    estate.set_collectible({.id = "farmer",
                            .level_property = "cards/farmer",
                            .modifiers = {{.stat = "speed",
                                           .op = Op::inc_p,
                                           .value = 25,
                                           .reach = Reach::contents,
                                           .target = Target::with_id("farm")}}});
    estate.set("cards/farmer", 2);  // The farm is now 50% faster.
}

void start_gold_rush(const Room& estate) {
    estate.grant_boost(
        {.id = "gold-rush",
         .duration = 10s,
         .modifiers = {{.stat = "yield", .op = Op::mul, .value = 3, .reach = Reach::contents}}});
}

/// Wins up to six gems each hour.
void schedule_lottery(Tree& tree, const Room& estate) {
    tree.seed_random(7);
    tree.define_timer_handler("lottery", [&tree](const Node& node, const Timer& timer) {
        const std::int64_t prize = tree.random(1, timer.data.as_integer());
        node.apply({.property = "gems", .op = Op::inc, .value = prize});
    });
    estate.start_timer({.handler = "lottery", .delay = 1h, .period = 1h, .data = 6});
}

/// The same upgrade, for a game that has no tree.
double compute_yield_without_tree() {
    ModifierRegistry registry;
    registry.set(
        "upgrade:better-tools",
        {{.stat = "yield", .op = Op::mul, .value = 2, .target = Target::with_tag("building")}});
    return registry.resolve({.stat = "yield", .id = "farm", .tags = {"building", "food"}});  // 2
}

}  // namespace

int main() {
    Tree tree;
    const Area valley = tree.root().add<Realm>("Idle").add<World>("Earth").add<Area>("Valley");
    const Room estate = valley.add<Room>("Estate");
    estate.set("coins", 0.0);
    estate.set("gems", 0);
    add_producer(estate, "farm", 1);
    add_producer(estate, "mine", 4);
    schedule_lottery(tree, estate);

    const auto advance_and_report = [&](std::string_view caption, Duration time) {
        const double initial_coins = estate.number("coins");
        const std::vector<TimerFailure> failures =
            tree.advance(time, [&](Duration stretch) { produce(estate, stretch); });
        for (const TimerFailure& failure : failures) {
            std::cerr << failure.timer << ": " << failure.message << '\n';
        }
        std::cout << caption << ": " << estate.number("coins") - initial_coins << " coins\n";
    };

    advance_and_report("100 s", 100s);
    buy_better_tools(estate);
    advance_and_report("100 s with better tools", 100s);
    find_farmer_card(estate);
    advance_and_report("100 s with the farmer too", 100s);
    start_gold_rush(estate);
    advance_and_report("100 s, the first 10 in a gold rush", 100s);
    advance_and_report("a night away", 8h);

    std::cout << "gems from the lottery: " << estate.integer("gems") << '\n';
    std::cout << "yield without a tree: " << compute_yield_without_tree() << '\n';
}
