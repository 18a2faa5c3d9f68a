// Benchmarks of player commands, from the input line to the output messages.

#include "worldtree/game/game.hpp"

#include <string>
#include <vector>

#include "contestants/worldtree.hpp"
#include "tree_rows.hpp"

namespace worldtree::bench {
namespace {

using CommandLines = std::vector<std::string>;

/// Runs `line` as `player` and returns the message count. Throws unless the outcome is `done`.
std::int64_t run_command(worldtree::Game& game, const Node& player, const std::string& line) {
    if (game.run(player, line) != Outcome::done) {
        throw Error(ErrorCode::conflict, "command did not succeed: " + line);
    }
    return std::ssize(game.take_output().messages);
}

/// The workload's world plus two rooms with items, a player and a second, observing player.
struct CommandFixture : PopulatedFixture<WorldtreeContestant> {
    explicit CommandFixture(std::size_t size) : PopulatedFixture(size) {
        const Node area = pick_room().parent().value();
        const Room hall = area.add<Room>("Hall");
        const Room yard = area.add<Room>("Yard");
        hall.connect("north", yard, "south");
        for (const Room& room : {hall, yard}) {
            room.set("description", "Nothing much has happened here for a good many years.");
            for (const char* name : {"oak table", "stool", "coil of rope", "bucket", "old boot"}) {
                room.add<Item>(name);
            }
        }
        hall.add<Item>("brass lamp");
        player = hall.add<Actor>("Ann");
        game.join(player);
        game.join(hall.add<Actor>("Bob"));
    }

    worldtree::Game game{world.tree, Pace::real_time};
    Node player = world.get_root();
};

void add_command_row(const char* operation, std::size_t size, const CommandLines& lines) {
    add_row<CommandFixture>(
        {operation, size, "worldtree", 10'000}, [lines](CommandFixture& fixture, State& state) {
            fixture.world.start_tracking();
            std::size_t index = 0;
            std::int64_t message_count = 0;
            for ([[maybe_unused]] auto iteration : state) {
                message_count +=
                    run_command(fixture.game, fixture.player, lines[index++ % lines.size()]);
            }
            return message_count;
        });
}

/// A player in a room with `size` uniquely named items.
struct LargeRoomFixture {
    explicit LargeRoomFixture(std::size_t size) {
        for (std::size_t index = 0; index < size; ++index) {
            room.add<Item>("trinket " + std::to_string(index));
        }
        game.join(player);
    }

    Tree tree;
    Room room =
        tree.root().add<Realm>("realm").add<World>("world").add<Area>("area").add<Room>("Hoard");
    Actor player = room.add<Actor>("Ann");
    worldtree::Game game{tree, Pace::real_time};
};

std::int64_t measure_look(LargeRoomFixture& fixture, State& state) {
    return time_call(state, [&] { return run_command(fixture.game, fixture.player, "look"); });
}

std::int64_t measure_take_all(LargeRoomFixture& fixture, State& state) {
    const std::int64_t message_count =
        time_call(state, [&] { return run_command(fixture.game, fixture.player, "take all"); });
    run_command(fixture.game, fixture.player, "drop all");
    return message_count;
}

const RowRegistrar row_registrar([] {
    for (const std::size_t size : world_sizes) {
        add_command_row("command_look", size, {"look"});
        add_command_row("command_take_drop", size, {"take lamp", "drop lamp"});
        add_command_row("command_go", size, {"north", "south"});
        add_command_row("command_say", size, {"say Good morning to you."});
    }
    for (const std::size_t size : {1'000U, 10'000U}) {
        add_row<LargeRoomFixture>({"crowded_look", size}, measure_look);
        add_row<LargeRoomFixture>({"crowded_take_all", size}, measure_take_all);
    }
});

}  // namespace
}  // namespace worldtree::bench
