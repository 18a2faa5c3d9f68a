// The expected figures are those of the tbaMUD engine itself, after it has booted its stock world.

#include "navigation/map_invariants.hpp"
#include "worldtree/checker.hpp"
#include "worldtree/circle.hpp"
#include "worldtree/route.hpp"

namespace worldtree::test {
namespace {

void check_routes(const Tree& tree) {
    const auto count_steps = [&](std::string_view from, std::string_view to) {
        const Route route = find_route(tree.at(from), tree.at(to), Locks::ignore).value();
        Node current_room = tree.at(from);
        for (const Exit& exit : route) {
            REQUIRE(*exit.parent() == current_room);
            current_room = exit.destination().value();
        }
        CHECK(current_room == tree.at(to));
        return route.size();
    };
    CHECK(count_steps("@room-3001", "@room-2683") == 95);
    CHECK(count_steps("@room-5100", "@room-6445") == 60);
    CHECK(count_steps("@room-25200", "@room-32186") == 105);
}

void check_warnings(const Tree& tree) {
    const auto unreachable_count =
        std::ranges::count(check_world(tree), WarningType::unreachable_room, &Warning::type);
    CHECK(unreachable_count == 12'700 - 1'865);
}

void check_maps(const Tree& tree) {
    CHECK(check_map_invariants(make_map(tree.at("@zone-30"))).not_straight == 0);
    CHECK(check_map_invariants(make_map(tree.at("@zone-31"))).straight > 0);
}

// One test case, since the import takes longer than all the checks.
TEST_CASE("routes, warnings and maps are correct on the tbaMUD world") {
    const auto directory = get_environment_directory("WORLDTREE_CIRCLE_WORLD");
    if (!directory) {
        skip_test("WORLDTREE_CIRCLE_WORLD is not set");
        return;
    }
    Tree tree;
    import_circle(tree, *directory);

    check_routes(tree);
    check_warnings(tree);
    check_maps(tree);
}

}  // namespace
}  // namespace worldtree::test
