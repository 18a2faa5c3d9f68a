// Fails each allocation of the calls that use backlinks, owning relations and observers.

#include <fmt/format.h>

#include "core/allocation/failing_allocator.hpp"
#include "support/support.hpp"

namespace worldtree::test {
namespace {

struct FleetFixture : SingleRoomFixture {
    FleetFixture() {
        tree.define_relation("owns", {.owning = true});
        ship.set("owns", interior);
        recruit.set("guild", guild);
        room.spawn(recruit);
        for (int index = 0; index < 5; ++index) {
            hold.add<Actor>("sailor").set("guild", guild);
        }
    }

    [[nodiscard]] std::string describe_relations() const {
        return fmt::format("{} {} {}", tree.size(), guild.find_backlinks("guild").size(),
                           guild.find_backlinks().size());
    }

    Item guild = room.add<Item>("guild");
    Container ship = room.add<Container>("ship");
    Area interior = world.add<Area>("interior");
    Room hold = interior.add<Room>("hold");
    Prototype recruit = tree.define_prototype("recruit", Kind::actor);
};

}  // namespace

TEST_CASE("relations stay correct when a change runs out of memory") {
    using FleetMutation = void (*)(FleetFixture&);
    const FleetMutation operation = GENERATE(
        as<FleetMutation>(),
        [](FleetFixture& fixture) { fixture.ship.set("guild", fixture.guild); },
        [](FleetFixture& fixture) { fixture.ship.set("new_path", fixture.guild); },
        [](FleetFixture& fixture) { fixture.ship.clone(fixture.room); },
        [](FleetFixture& fixture) { fixture.ship.destroy(); });
    const FailureMode mode = GENERATE(FailureMode::once, FailureMode::persistent);
    FleetFixture reference;
    const std::string state_before = reference.describe_relations();
    operation(reference);

    for (std::size_t failure_index = 0;; ++failure_index) {
        CAPTURE(mode, failure_index);
        FleetFixture fixture;
        int commit_count = 0;
        const std::array subscriptions{
            fixture.room.listen([&](const auto& /*changes*/) { ++commit_count; }),
            observe_property(fixture.tree, "guild", [](const auto& /*changes*/) {}),
            observe_destruction(fixture.tree, [](const Node& /*node*/) {})};
        REQUIRE(fixture.describe_relations() == state_before);
        const InjectionResult result =
            run_with_allocation_failure(failure_index, mode, [&] { operation(fixture); });
        REQUIRE(fixture.describe_relations() ==
                (result.has_thrown ? state_before : reference.describe_relations()));
        REQUIRE(commit_count == (result.has_thrown ? 0 : 1));
        if (!result.was_injected) {
            break;
        }
    }
}

TEST_CASE("relations stay correct when a lookup or a subscription runs out of memory") {
    for (std::size_t failure_index = 0;; ++failure_index) {
        CAPTURE(failure_index);
        FleetFixture fixture;
        int commit_count = 0;
        const Listener listener = [&](const auto& /*changes*/) { ++commit_count; };
        Subscription subscription;
        const InjectionResult result =
            run_with_allocation_failure(failure_index, FailureMode::persistent, [&] {
                static_cast<void>(fixture.guild.find_backlinks("guild"));
                static_cast<void>(fixture.guild.find_backlinks());
                subscription = observe_property(fixture.ship, "guild", listener);
            });
        fixture.ship.set("guild", fixture.guild);
        REQUIRE(fixture.guild.find_backlinks("guild").size() == 7);
        REQUIRE(fixture.guild.find_backlinks().size() == 7);
        REQUIRE(commit_count == (result.has_thrown ? 0 : 1));
        if (!result.was_injected) {
            break;
        }
    }
}

}  // namespace worldtree::test
