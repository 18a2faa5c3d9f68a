#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "support/support.hpp"
#include "worldtree/game/game.hpp"

namespace worldtree::test {

using MessageLines = std::vector<std::string>;
using CommandOutcome = worldtree::Outcome;

/// A game with the player Ann and a coin in the cellar, and a yard to the north.
struct GameFixture : SingleRoomFixture {
    explicit GameFixture(Pace pace = Pace::turns) : game(tree, pace) {}

    Game game;
    Room yard = area.add<Room>("Yard");
    Exit north = room.connect("north", yard, "south");
    Item coin = room.add<Item>("coin");
    Actor ann = add_player("Ann", room);
    Output output;

    Actor add_player(std::string_view name, const Node& parent) {
        const Actor actor = parent.add<Actor>(name);
        game.join(actor);
        return actor;
    }

    /// Runs `line`, and stores the resulting messages in `output`.
    CommandOutcome run_line(const Node& actor, std::string_view line) {
        const CommandOutcome result = game.run(actor, line);
        collect_output();
        return result;
    }
    CommandOutcome run_line(std::string_view line) { return run_line(ann, line); }
    void collect_output() { output = game.take_output(); }

    [[nodiscard]] MessageLines get_messages(const Node& recipient) const {
        MessageLines lines;
        for (const Message& message : output.messages) {
            if (message.recipient == recipient.uuid()) {
                lines.push_back(message.text);
            }
        }
        return lines;
    }

    void add_hook(Stage stage, const Object& owner, std::string verb,
                  std::function<void(Action&)> callback) {
        game.add_hook({stage, owner.link(), std::move(verb),
                       [callback = std::move(callback)](Action& action, const Node& /*owner*/) {
                           callback(action);
                       }});
    }
};

/// Records the owners for which `run` is called at one stage.
class OwnerLog : public Hooks {
public:
    OwnerLog(Game& game, Stage stage) : stage_(stage) { game.add_hooks(*this); }

    void run(Stage stage, const Node& owner, Action& /*action*/) override {
        if (stage == stage_) {
            names_.push_back(owner.is<Root>() ? "root" : owner.name());
        }
    }
    MessageLines take_names() { return std::exchange(names_, {}); }

private:
    Stage stage_;
    MessageLines names_;
};

}  // namespace worldtree::test
