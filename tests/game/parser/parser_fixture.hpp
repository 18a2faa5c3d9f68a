#pragma once

#include <string>
#include <string_view>

#include "support/support.hpp"
#include "worldtree/game/parser.hpp"

namespace worldtree::test {

/// A player in an empty room, with a small grammar.
struct ParserFixture : SingleRoomFixture {
    ParserFixture();

    /// Parses `line` and formats it as `take: lamp, key | put_in: key > box | say "hi"`, with
    /// replies rendered. An object is shown by its label, if it has one. No command is performed.
    std::string parse_line(std::string_view line);
    /// Adds an item to the room.
    Item add_item(std::string_view name, std::string_view label = {}) const;

    Actor hero = room.add<Actor>("hero");
    Grammar grammar;
    Parser parser{hero};
    Parser::VerbFilter verb_filter;
};

std::string repeat_text(std::string_view text, std::size_t repeat_count);

}  // namespace worldtree::test
