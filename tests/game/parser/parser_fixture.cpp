#include "game/parser/parser_fixture.hpp"

#include <utility>

namespace worldtree::test {
namespace {

std::string format_parsed(const Noun& noun) {
    if (!noun.detail.empty()) {
        return "(" + noun.detail + ")";
    }
    return noun.node.label().value_or(noun.node.name()) + (noun.compartment.empty() ? "" : "/") +
           noun.compartment;
}

std::string format_parsed(const Command& command) {
    std::string text = command.verb;
    for (const Noun& noun : command.nouns) {
        text += (&noun == &command.nouns.front() ? ": " : ", ") + format_parsed(noun);
    }
    text += command.second ? " > " + format_parsed(*command.second) : "";
    return text + (command.text.empty() ? "" : " \"" + command.text + "\"");
}

}  // namespace

ParserFixture::ParserFixture() {
    for (const auto& [verb, pattern] : std::initializer_list<std::pair<const char*, const char*>>{
             {"look", "look|l"},
             {"map", "map"},
             {"inventory", "inventory|i"},
             {"examine", "examine|x [anything]"},
             {"examine", "look|l (at) [anything]"},
             {"go", "go (to) [direction]"},
             {"go", "[direction]"},
             {"take", "pick up [things:loose]"},
             {"take", "pick [things:loose] up"},
             {"take", "take|get [things:loose]"},
             {"take", "take|get [things:within] from [thing:container]"},
             {"drop", "drop [things:carried]"},
             {"put_in", "put [things:carried] [thing:container]"},
             {"put_in", "put [things:carried] in|into [thing:container]"},
             {"give", "give [second:actor] [things:carried]"},
             {"give", "give [things:carried] to [thing:actor]"},
             {"open", "open [thing:closed]"},
             {"remove", "take off [things:worn]"},
             {"say", "say|'|\" [text]"},
             {"dial", "dial [number]"},
             {"save", "save [word]"},
         }) {
        grammar.add(verb, pattern);
    }
}

std::string ParserFixture::parse_line(std::string_view line) {
    parser.feed(line);
    std::string formatted_results;
    while (const auto result = parser.next(grammar, verb_filter)) {
        formatted_results += formatted_results.empty() ? "" : " | ";
        if (const auto* reply = std::get_if<ParserReply>(&*result)) {
            formatted_results +=
                fill(Parser::make_catalog().at(reply->phrase.key), reply->phrase.arguments, hero);
        } else {
            formatted_results += format_parsed(std::get<Command>(*result));
        }
    }
    return formatted_results;
}

Item ParserFixture::add_item(std::string_view name, std::string_view label) const {
    const Item new_item = room.add<Item>(name);
    new_item.set_label(label);
    return new_item;
}

std::string repeat_text(std::string_view text, std::size_t repeat_count) {
    std::string repeated_text;
    for (std::size_t index = 0; index < repeat_count; ++index) {
        repeated_text += text;
    }
    return repeated_text;
}

}  // namespace worldtree::test
