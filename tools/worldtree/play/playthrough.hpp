#pragma once

#include <optional>
#include <string>
#include <vector>

#include "worldtree/game/game.hpp"
#include "worldtree/game/scripts.hpp"

namespace worldtree::cli {

/// One single-player game, from its start or from a save.
class Playthrough {
public:
    /// `player_reference` is the actor to play, or a starting room for the default player.
    Playthrough(Tree tree, const std::optional<std::string>& player_reference,
                std::vector<Verb> host_verbs);

    [[nodiscard]] Tree& get_tree() { return tree_; }
    [[nodiscard]] Game& get_game() { return game_; }
    [[nodiscard]] const Node& get_player() const { return player_; }

    [[nodiscard]] bool has_player() const { return player_.exists() && !player_.is_parked(); }

    /// Loads the current scripts, and clears the undo history.
    void load_scripts();
    /// Returns the game's output, with the script load errors prepended to `faults`.
    [[nodiscard]] Output take_output();

    /// Whether the game has changed since `mark_saved` and has not ended.
    [[nodiscard]] bool has_unsaved_progress() const { return has_changed_ && !game_.ending(); }
    void mark_saved() { has_changed_ = false; }

    /// Returns the first words of commands if `starts_command`, or else the words of visible names.
    [[nodiscard]] std::vector<std::string> collect_completions(bool starts_command) const;

private:
    Tree tree_;
    Game game_;
    Scripts scripts_;
    Node player_;
    std::vector<std::string> script_errors_;
    bool has_changed_ = false;
    Subscription subscription_;
};

}  // namespace worldtree::cli
