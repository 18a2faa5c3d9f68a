#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "tools/worldtree/play/player_console.hpp"
#include "tools/worldtree/play/playthrough.hpp"
#include "tools/worldtree/play/save_file_manager.hpp"
#include "worldtree/store.hpp"

namespace worldtree::cli {

/// Whether `world` is a YAML source rather than a world file.
bool is_source(const std::filesystem::path& world);

struct PlaySessionOptions {
    std::filesystem::path world;                    ///< A source or a file.
    std::optional<std::string> player_reference{};  ///< See `Playthrough`.
    std::optional<std::uint64_t> seed{};            ///< The random seed for a source.
    /// If set, the world file is opened read-only, and saves are written to this directory.
    std::optional<std::filesystem::path> temporary_directory{};
};

/// The command loop for one console, and the host commands such as `undo` and `save`. A source is
/// played in memory, and a world file is saved before each reply.
class PlaySession {
public:
    PlaySession(PlayerConsole& console, PlaySessionOptions options);

    /// Plays until the player quits or the input ends. After a stop signal or a hang-up, it writes
    /// unsaved progress to a new file.
    void run();
    /// The number of script and hook failures.
    [[nodiscard]] std::size_t get_error_count() const { return error_count_; }

private:
    using CommandHandler = void (PlaySession::*)(const std::string& text);

    [[nodiscard]] Tree open_world();
    [[nodiscard]] std::vector<Verb> make_host_verbs();
    /// Creates `next_playthrough_`, for `start_playthrough`.
    void prepare_playthrough(Tree tree, const std::optional<std::string>& player_reference);
    void start_playthrough();
    void run_command_loop();
    [[nodiscard]] bool is_interrupted() const;
    void save_after_interruption();
    void run_line(const std::string& line);
    /// Without a player no command can be typed, not even `undo`.
    void offer_to_undo_loss_of_player();
    /// Saves the world file, if any, and then shows the game's output.
    void show_output();
    void send_text(std::string_view text);
    /// Prompts with `question` if there is unsaved progress.
    [[nodiscard]] bool confirm_losing_progress(std::string_view question);

    void handle_undo(const std::string& text);
    void handle_save(const std::string& name);
    void handle_restore(const std::string& name);
    void handle_restart(const std::string& text);
    void handle_reload(const std::string& text);
    void handle_quit(const std::string& text);

    PlayerConsole* console_;
    PlaySessionOptions options_;
    bool is_source_;
    SaveFileManager saves_;
    std::optional<Store> store_;
    std::unique_ptr<Playthrough> playthrough_;
    /// Replaces `playthrough_` after the current input line.
    std::unique_ptr<Playthrough> next_playthrough_;
    bool is_finished_ = false;
    std::size_t error_count_ = 0;
};

}  // namespace worldtree::cli
