#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "support/support.hpp"
#include "worldtree/game/game.hpp"

namespace worldtree::test {

using TraitList = std::initializer_list<std::string_view>;

/// A game with one room and the player Ann.
struct VerbFixture : SingleRoomFixture {
    VerbFixture() { game.join(ann); }

    /// Adds a second player.
    Actor add_player(std::string_view name);
    /// Runs `line`. Returns Ann's messages, then other players' as `Bob| text`, one per line.
    std::string run_line(std::string_view line);
    /// Runs the lines of `transcript` that start with `> `. The others are the expected output.
    void check_transcript(std::string_view transcript);

    Game game{tree};
    Actor ann = room.add<Actor>("Ann");
};

Node add_item(const Node& parent, std::string_view name, TraitList traits = {},
              std::string_view compartment = inside);
Node add_container(const Node& parent, std::string_view name, TraitList traits = {});

}  // namespace worldtree::test
