#include "game/verbs/verb_fixture.hpp"

#include <sstream>
#include <utility>
#include <vector>

namespace worldtree::test {
namespace {

Node add_tags(const Node& node, TraitList traits) {
    for (const std::string_view trait : traits) {
        node.add_tag(trait);
    }
    return node;
}

}  // namespace

Actor VerbFixture::add_player(std::string_view name) {
    const Actor actor = room.add<Actor>(name);
    game.join(actor);
    return actor;
}

std::string VerbFixture::run_line(std::string_view line) {
    game.run(ann, line);
    const Output output = game.take_output();
    std::string actor_output;
    std::string other_output;
    for (const Message& message : output.messages) {
        if (message.recipient == ann.uuid()) {
            actor_output += message.text + '\n';
        } else {
            other_output += tree.find(message.recipient)->name() + "| " + message.text + '\n';
        }
    }
    for (const std::string& error_message : output.faults) {
        other_output += "error| " + error_message + '\n';
    }
    return actor_output + other_output;
}

void VerbFixture::check_transcript(std::string_view transcript) {
    std::vector<std::pair<std::string, std::string>> turns;
    std::istringstream lines{std::string(transcript)};
    for (std::string line; std::getline(lines >> std::ws, line);) {
        if (line.starts_with("> ")) {
            turns.emplace_back(line.substr(2), "");
        } else {
            turns.at(turns.size() - 1).second += line + '\n';
        }
    }
    for (const auto& [command, expected] : turns) {
        INFO("> " << command);
        CHECK(run_line(command) == expected);
    }
}

Node add_item(const Node& parent, std::string_view name, TraitList traits,
              std::string_view compartment) {
    return add_tags(parent.add<Item>(name, compartment), traits);
}

Node add_container(const Node& parent, std::string_view name, TraitList traits) {
    return add_tags(parent.add<Container>(name), traits);
}

}  // namespace worldtree::test
