#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "worldtree/game/scripts.hpp"

namespace worldtree::net {

/// Reloads the scripts and world files of a running game. Each call returns a report, as lines of
/// plain text.
class Reloader {
public:
    Reloader(Game& game, Scripts& scripts, std::filesystem::path source)
        : game_(game), scripts_(scripts), source_(std::move(source)) {}

    [[nodiscard]] Scripts& get_scripts() const { return scripts_; }

    /// Loads the scripts, and returns the diagnostics that the previous load did not produce.
    std::vector<std::string> load_scripts();
    /// Merges the world files, if there are any, and loads the scripts. An error in the files
    /// or in `arguments` (see `parse_reload_options`) changes nothing.
    std::vector<std::string> reload(std::string_view arguments = {});

private:
    Game& game_;
    Scripts& scripts_;
    std::filesystem::path source_;
    std::vector<std::string> known_diagnostics_;
};

}  // namespace worldtree::net
