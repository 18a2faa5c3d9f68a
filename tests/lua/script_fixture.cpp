#include "lua/script_fixture.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "worldtree/checker.hpp"
#include "worldtree/world_files.hpp"

namespace worldtree::test {
namespace {

Node ensure_hero(const Tree& tree) {
    if (const std::optional<Node> hero = tree.find("@hero")) {
        return *hero;
    }
    const Node hero = starting_room(tree).value().add<Actor>("Hero");
    hero.set_label("hero");
    return hero;
}

}  // namespace

ScriptFixture::ScriptFixture(std::string_view yaml, const ScriptOptions& options)
    : tree(build_world(directory.write_file("world.yaml", yaml)).tree),
      scripts(game, {options.time, options.memory,
                     [this](std::string_view line) {
                         printed_output_.append(printed_output_.empty() ? "" : "\n").append(line);
                     }}),
      load_errors(scripts.load()),
      hero(ensure_hero(tree)) {
    game.start();
    scripts.start();
    game.join(hero);
}

std::string ScriptFixture::run_command(std::string_view line) {
    game.run(hero, line);
    const Output output = game.take_output();
    Lines received_messages;
    for (const Message& message : output.messages) {
        if (message.recipient == hero.uuid()) {
            received_messages.push_back(message.text);
        }
    }
    return fmt::format("{}",
                       fmt::join(output.faults.empty() ? received_messages : output.faults, "\n"));
}

Lines ScriptFixture::advance_clock(int seconds) {
    game.advance(std::chrono::seconds(seconds));
    return game.take_output().faults;
}

std::string ScriptFixture::run_script(std::string_view code) {
    return run_script({.text = std::string(code), .file = "test.lua", .trusted = true},
                      tree.root());
}

std::string ScriptFixture::run_script_as(std::string_view self, std::string_view code) {
    return run_script({.text = std::string(code), .file = "test.lua"}, get_node(self));
}

std::string ScriptFixture::run_script(const Script& script, const Node& self) {
    printed_output_.clear();
    try {
        scripts.run(script, self);
    } catch (const Error& error) {
        printed_output_ = error.what();
    }
    return take_printed_output();
}

std::string ScriptFixture::take_printed_output() { return std::exchange(printed_output_, {}); }

}  // namespace worldtree::test
