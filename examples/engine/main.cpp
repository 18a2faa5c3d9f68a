// A game in C++: it adds, replaces and rewords an action, and has a hook.

#include <iostream>
#include <worldtree/game/game.hpp>
#include <worldtree/markup.hpp>

using namespace worldtree;

namespace {

void change_the_rules(Game& game, const Node& lamp) {
    game.add_verb({.name = "rub",
                   .grammar = {"rub|polish [thing]"},
                   .perform = [](Action& action) { action.report("rub.done"); },
                   .help = "Gives something a shine."});
    game.reword("rub.done", "[The actor] [rubs|rub] [the noun].");

    Verb drop = game.find_verb("drop").value();
    drop.perform = [usual = drop.perform](Action& action) {
        if (action.noun()->node.has_tag("cursed")) {
            return action.refuse("[The noun] [clings|cling] to your hand.");
        }
        usual(action);
    };
    game.add_verb(drop);

    game.reword("take.done.actor", "You pocket [the noun].");
    game.understand("take", "pocket [things:loose]");

    game.add_hook({.stage = Stage::after,
                   .owner = lamp.link(),
                   .verb = "rub",
                   .run = [](Action& action, const Node& owner) {
                       owner.add_tag("cursed");
                       action.tell("Something in it laughs.");
                   }});
}

}  // namespace

int main() {
    Tree tree;
    const Area hills = tree.root().add<Realm>("Midgard").add<World>("Earth").add<Area>("Hills");
    const Item lamp = hills.add<Room>("Cave").add<Item>("brass lamp");

    Game game(tree);
    change_the_rules(game, lamp);
    const Node player = game.default_player();
    game.join(player);
    game.start();

    game.run(player, "pocket lamp. rub it. drop it");
    const Output output = game.take_output();
    for (const Message& message : output.messages) {
        std::cout << strip_markup(message.text) << '\n';
    }
    for (const std::string& error_message : output.faults) {
        std::cerr << error_message << '\n';
    }
}
