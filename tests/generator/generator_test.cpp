#include "worldtree/generator.hpp"

#include <algorithm>
#include <set>
#include <unordered_set>

#include "support/support.hpp"

namespace worldtree::test {
namespace {

Tree generate_world(std::size_t node_count, std::uint64_t seed = 1) {
    return generate_random_world({.min_nodes = node_count, .max_nodes = node_count, .seed = seed});
}

/// Serializes the nodes of `tree`, without their UUIDs.
std::string describe_tree(const Tree& tree) {
    std::string text;
    for (const Node node : tree.root().descendants()) {
        text += node.address().text() + ' ' + node.name() + ' ' + node.compartment();
        for (const auto& [path, value] : node.properties()) {
            text += ' ' + path + '=';
            text += value.is_link() ? node.follow(path).value().address().text() : to_string(value);
        }
        text += '\n';
    }
    return text;
}

std::size_t count_reachable_rooms(const Tree& tree) {
    std::vector<Node> pending_rooms{tree.root().follow("start").value()};
    std::unordered_set<Node> visited_rooms{pending_rooms.back()};
    while (!pending_rooms.empty()) {
        const Node room = pending_rooms.back();
        pending_rooms.pop_back();
        for (const Node exit : room.children({.kind = Kind::exit})) {
            const Node destination = exit.to<Exit>().destination().value();
            if (!exit.flag("locked") && visited_rooms.insert(destination).second) {
                pending_rooms.push_back(destination);
            }
        }
    }
    return visited_rooms.size();
}

}  // namespace

TEST_CASE("a random world has exactly the requested node count") {
    for (std::size_t node_count = 0; node_count <= 130; ++node_count) {
        CHECK(generate_world(node_count, node_count).size() == node_count);
    }
    // Boundary sizes at which the last room starts a new area or a new world.
    for (const std::size_t node_count : {519U, 520U, 521U, 5019U, 5020U}) {
        CHECK(generate_world(node_count).root().descendants().size() == node_count);
    }
}

TEST_CASE("a random world has 20,000 nodes by default") {
    CHECK(generate_random_world().size() == 20'000);
}

TEST_CASE("the seed picks a size between the bounds, inclusive") {
    std::set<std::size_t> sizes;
    for (std::uint64_t seed = 0; seed < 30; ++seed) {
        sizes.insert(
            generate_random_world({.min_nodes = 10, .max_nodes = 12, .seed = seed}).size());
    }
    CHECK(sizes == std::set<std::size_t>{10, 11, 12});
}

TEST_CASE("invalid node counts are rejected") {
    CHECK_THROWS_CODE(generate_random_world({.min_nodes = 5, .max_nodes = 4}), invalid_argument,
                      "min_nodes 5 exceeds max_nodes 4");
    CHECK_THROWS_CODE(generate_world(1'000'000'001), limit, "the limit is 1000000000");
}

TEST_CASE("a seed determines everything except the UUIDs") {
    Tree first_tree = generate_world(600, 7);
    Tree second_tree = generate_world(600, 7);

    CHECK(describe_tree(first_tree) == describe_tree(second_tree));
    CHECK(first_tree.random(0, 1'000'000'000) == second_tree.random(0, 1'000'000'000));
    CHECK(first_tree.at("@start").uuid() != second_tree.at("@start").uuid());
    CHECK(describe_tree(first_tree) != describe_tree(generate_world(600, 8)));
}

TEST_CASE("a seed generates the same world with every compiler") {
    CHECK(describe_tree(generate_world(9, 7)) ==
          ":0 Ithheim inside\n"
          ":0:0 The Hollow Marches inside weather=\"snow\"\n"
          ":0:0:0 Blackwick Market inside\n"
          ":0:0:0:0 Cold Chapel inside\n"
          ":0:0:0:0:0 curious bottle inside price=3\n"
          ":0:0:0:0:1 old ring inside price=90\n"
          ":0:0:0:0:2 muddy cloak inside defence=1\n"
          ":0:0:0:0:3 grim goblin inside level=6 stats/attack=4 stats/defence=1 stats/health=60\n"
          ":0:0:0:0:3:0 ancient spear held damage=6\n");
}

TEST_CASE("every room of a random world is reachable through two-way exits") {
    const Tree tree = generate_world(40'100);
    REQUIRE(tree.count(Kind::realm) == 2);

    CHECK(count_reachable_rooms(tree) == tree.count(Kind::room));
    CHECK(std::ranges::all_of(tree.query("kind = exit"), [](const Node& node) {
        const Exit exit = node.to<Exit>();
        const Exit twin = exit.twin().value();
        return twin.destination() == exit.parent() && twin.flag("closed") == exit.flag("closed") &&
               exit.parent()->children({.name = exit.name()}).size() == 1;
    }));
}

TEST_CASE("a random world has nested containers, and weapons that modify attack") {
    const Tree tree = generate_world(1000);

    CHECK(std::ranges::any_of(tree.query("kind = container"),
                              [](const Node& bag) { return bag.parent()->is<Container>(); }));
    const Node creature = tree.query("kind = actor")[0];
    const Node weapon = creature.children({.compartment = "held"})[0];
    CHECK(creature.stat("stats/attack") ==
          Value(creature.integer("stats/attack") + weapon.integer("damage")));
}

TEST_CASE("reported progress increases to the total") {
    std::vector<std::size_t> completed_counts;
    const Tree tree = generate_random_world(
        {.min_nodes = 100,
         .max_nodes = 100,
         .progress = [&](std::size_t completed_count, std::size_t total_count) {
             CHECK(total_count == 100);
             completed_counts.push_back(completed_count);
         }});

    REQUIRE(completed_counts.size() == tree.count(Kind::room));
    CHECK(std::ranges::is_sorted(completed_counts));
    CHECK(completed_counts.back() == 100);
}

TEST_CASE("the showcase has 32 nodes, of every kind, and connected rooms") {
    const Tree tree = generate_showcase();

    CHECK(tree.size() == 32);
    for (const Kind kind : all_kinds) {
        CHECK((kind == Kind::root || tree.count(kind) > 0));
    }
    CHECK(count_reachable_rooms(tree) == 4);
}

TEST_CASE("the hero of the showcase can unlock the case that contains the gem") {
    const Tree tree = generate_showcase();
    const Node hero = tree.at("@hero");
    const auto find_as_hero = [&](std::string_view label) { return tree.at(label).as(hero); };
    CHECK_FALSE(find_as_hero("@gem").can("take"));

    find_as_hero("@table").open("drawer");
    find_as_hero("@brass-key").move_to(find_as_hero("@hero"));
    find_as_hero("@case").unlock();
    find_as_hero("@case").open();

    CHECK(find_as_hero("@gem").can("take"));
}

}  // namespace worldtree::test
