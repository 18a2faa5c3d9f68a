#include "tools/worldtree/play/playthrough.hpp"

#include <iterator>
#include <sstream>
#include <utility>

#include "tools/worldtree/output/console.hpp"
#include "worldtree/characters.hpp"
#include "worldtree/markup.hpp"
#include "worldtree/text.hpp"
#include "worldtree/world/start_room.hpp"

namespace worldtree::cli {
namespace {

constexpr std::size_t undo_limit = 1000;

Node choose_player(Game& game, const std::optional<std::string>& player_reference) {
    restore_default_player(game.tree());
    preserve_character_template(game.tree());
    record_starting_room(game.tree());
    const Node node = player_reference ? game.tree().at(*player_reference) : game.default_player();
    if (node.kind() != Kind::actor && node.kind() != Kind::room) {
        throw_error(ErrorCode::type_mismatch, "--as must be an actor or a room, but {} has kind {}",
                    in_quotes(node.name()), to_string(node.kind()));
    }
    if (node.is_parked()) {
        throw_error(ErrorCode::no_address, "--as must be in the world, but {} is parked",
                    in_quotes(node.name()));
    }
    if (node.kind() == Kind::actor) {
        return node;
    }
    const Node player = game.default_player();
    player.move_to(node);
    return player;
}

}  // namespace

Playthrough::Playthrough(Tree tree, const std::optional<std::string>& player_reference,
                         std::vector<Verb> host_verbs)
    : tree_(std::move(tree)),
      game_(tree_),
      scripts_(game_, {.print = report_info}),
      player_(choose_player(game_, player_reference)) {
    for (Verb& verb : host_verbs) {
        game_.add_verb(std::move(verb));
    }
    game_.join(player_);
    load_scripts();
    subscription_ = tree_.listen([this](const std::vector<Change>&) { has_changed_ = true; });
}

void Playthrough::load_scripts() {
    tree_.set_undo_limit(0);
    script_errors_ = scripts_.load();
    scripts_.start();
    game_.start();
    tree_.set_undo_limit(undo_limit);
}

Output Playthrough::take_output() {
    Output output = game_.take_output();
    output.faults.insert(output.faults.begin(), script_errors_.begin(), script_errors_.end());
    script_errors_.clear();
    return output;
}

std::vector<std::string> Playthrough::collect_completions(bool starts_command) const {
    std::vector<std::string> words;
    if (starts_command) {
        words = game_.grammar().first_words();
    }
    for (const Node node : player_.as(player_).scope()) {
        if (node.kind() == Kind::exit) {
            words.push_back(node.name());
        }
        if (!starts_command && node.kind() != Kind::room && node != player_) {
            std::istringstream name(strip_markup(name_of(node)));
            words.insert(words.end(), std::istream_iterator<std::string>(name), {});
        }
    }
    return words;
}

}  // namespace worldtree::cli
