#pragma once

// A served world with an admin, two builders and three players, for tests of builders' rights.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <map>
#include <string>
#include <string_view>

#include "server/server_fixture.hpp"
#include "worldtree/modifier.hpp"
#include "worldtree/script.hpp"

namespace worldtree::test {

inline constexpr std::string_view builder_world_source = R"(
start: "@square"
prototypes:
  coin: {}
  sword: {}
  bag: {kind: container, contents: [coin]}
  knight: {kind: actor}
  player: {kind: actor, properties: {gold: 20, stats: {hp: 10}}, contents: [sword, bag]}
rooms:
  square:
    name: Square
    north: "@tavern"
    contents:
      - {item: lamp, label: lamp}
      - {container: cart, label: cart, tags: [enterable]}
      - {actor: golem, label: golem}
      - item: till
        label: till
        trusted: true
        script: |
          function method.fine(victim) victim.gold = 1 end
          function timer.fine(victim) victim.gold = 2 end
  tavern:
    name: Tavern
)";

/// Ada is an admin, Bea and Bob are builders, Quin is in the cart, and Olga is offline.
struct BuilderWorldFixture {
    static constexpr std::array account_names{"Ada", "Bea", "Bob", "Pat", "Quin", "Olga"};

    explicit BuilderWorldFixture(std::string_view extra_source = "")
        : server(std::string(builder_world_source).append(extra_source)) {
        server.settings.limits.commands_per_second = 0;
        for (const std::string_view name : account_names) {
            server.add_account(name, name == "Ada"         ? Role::admin
                                     : name.front() == 'B' ? Role::builder
                                                           : Role::player);
        }
        log_in_all();
        get_reply("Quin", "enter cart");
        get_reply("Olga", "quit");
    }

    void log_in_all() {
        for (const char* name : account_names) {
            clients[name] = &server.log_in(name);
        }
    }
    std::string get_reply(const std::string& name, std::string_view line) {
        return clients.at(name)->get_reply(line).text;
    }
    std::string read_output(const std::string& name) {
        return clients.at(name)->take_output().text;
    }
    std::string take_log() { return std::exchange(server.log_output.text, {}); }
    Node get_node(std::string_view reference) { return server.get_tree().at(reference); }
    void install_script(const std::string& author, std::string_view node, std::string_view code) {
        const std::string reply = get_reply(author, fmt::format("script {} {}", node, code));
        require_true(reply.starts_with("You have written"), reply);
    }

    /// Serializes the state of the character and its descendants, and its ancestors' UUIDs.
    std::string serialize_character(std::string_view name) {
        const Node character = server.get_character(name);
        std::string text = serialize_node(character);
        for (const Node& descendant : character.descendants()) {
            text += fmt::format("in {} {}: {}", descendant.parent()->uuid().text(),
                                descendant.compartment(), serialize_node(descendant));
        }
        for (auto ancestor = character.parent(); ancestor; ancestor = ancestor->parent()) {
            text += " in " + ancestor->uuid().text();
        }
        return text;
    }

    static std::string serialize_node(const Node& node) {
        std::string text = fmt::format(
            "{} {} tags {} prototype {} guards {} timers {} boosts {} modifiers {} script {}",
            node.uuid().text(), node.name(), node.tags(),
            node.prototype() ? node.prototype()->name() : "", node.guards().size(),
            node.timers().size(), node.boosts().size(), node.modifiers().size(),
            script_of(node).has_value());
        for (const auto& [path, value] : node.properties()) {
            text += fmt::format(" {}={}", path, to_string(value));
        }
        return text + '\n';
    }

    ServerFixture server;
    std::map<std::string, FakeClient*> clients;
};

}  // namespace worldtree::test
