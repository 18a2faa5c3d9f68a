#include "tools/worldtree/play/session.hpp"

#include <utility>

#include "tools/worldtree/common/replacement.hpp"
#include "tools/worldtree/common/signals.hpp"
#include "tools/worldtree/common/world_file.hpp"
#include "tools/worldtree/output/console.hpp"
#include "worldtree/game/log_deduplicator.hpp"
#include "worldtree/reload_options.hpp"
#include "worldtree/world_files.hpp"

namespace worldtree::cli {
namespace {

namespace fs = std::filesystem;

/// `cloak-save.db` for `examples/cloak` and the suffix `save`, in the current directory.
fs::path format_save_path(const fs::path& world, std::string_view suffix) {
    return fs::weakly_canonical(fs::absolute(world)).stem() += fmt::format("-{}.db", suffix);
}

/// Returns the actor in `saved_tree` with the UUID `player`, or else the one that `--as` names.
std::optional<std::string> find_restored_player(
    const Tree& saved_tree, const std::optional<std::string>& requested_reference,
    const Uuid& player) {
    const std::optional<Node> same_actor = saved_tree.find(player);
    const std::optional<Node> actor =
        same_actor || !requested_reference ? same_actor : saved_tree.find(*requested_reference);
    if (actor && actor->kind() == Kind::actor && !actor->is_parked()) {
        return actor->uuid().text();
    }
    return std::nullopt;
}

void send_to_player(Playthrough& playthrough, std::string_view text) {
    playthrough.get_game().tell(playthrough.get_player(), "[text]",
                                {{"text", as_plain_text(text)}});
}

/// An unanswered prompt counts as confirmation, since a transcript need not answer.
bool is_confirmed(PromptAnswer answer) {
    return answer == PromptAnswer::yes || answer == PromptAnswer::unanswered;
}

}  // namespace

bool is_source(const fs::path& world) {
    return fs::is_directory(world) || world.extension() == ".yaml" || world.extension() == ".yml";
}

PlaySession::PlaySession(PlayerConsole& console, PlaySessionOptions options)
    : console_(&console),
      options_(std::move(options)),
      is_source_(is_source(options_.world)),
      saves_(format_save_path(options_.world, "save"), options_.temporary_directory) {
    prepare_playthrough(open_world(), options_.player_reference);
}

Tree PlaySession::open_world() {
    if (is_source_) {
        BuiltWorld built_world = build_validated_world(options_.world, "the game was not started");
        report_source_warnings(built_world.warnings);
        if (options_.seed) {
            built_world.tree.seed_random(*options_.seed);
        }
        return std::move(built_world.tree);
    }
    if (options_.temporary_directory) {
        return Store::read(options_.world);
    }
    return load_world(store_.emplace(Store::open(options_.world)));
}

std::vector<Verb> PlaySession::make_host_verbs() {
    const auto make_verb = [this](std::string name, std::vector<std::string> grammar,
                                  CommandHandler handler, std::string help) {
        const auto perform = [this, handler](Action& action) {
            show_output();
            try {
                (this->*handler)(action.text());
            } catch (const std::runtime_error& error) {
                report_error(error.what());
                send_text(
                    fmt::format("The {} failed, and the game goes on as it was.", action.verb()));
                action.refuse();
            }
            if (is_finished_ || next_playthrough_) {
                action.refuse();  // Skips the remaining commands of the line.
            }
        };
        return Verb{std::move(name), std::move(grammar), perform, std::move(help), VerbKind::host};
    };
    std::vector verbs{
        make_verb("undo", {"undo"}, &PlaySession::handle_undo, "Take back a turn."),
        make_verb("save", {"save [text]", "save (game) as|to [text]", "save (game)"},
                  &PlaySession::handle_save, "Save the game, under a name if you give one."),
        make_verb("restore",
                  {"restore|load [text]", "restore|load from [text]", "restore|load (game)"},
                  &PlaySession::handle_restore, "Go back to a saved game."),
        make_verb("restart", {"restart"}, &PlaySession::handle_restart, "Start again."),
        make_verb("quit", {"quit|q"}, &PlaySession::handle_quit, "Stop playing.")};
    if (is_source_) {
        verbs.push_back(make_verb("reload", {"reload", "reload [text]"},
                                  &PlaySession::handle_reload,
                                  "Bring edits of the game's files into this game."));
    }
    return verbs;
}

void PlaySession::prepare_playthrough(Tree tree,
                                      const std::optional<std::string>& player_reference) {
    next_playthrough_ =
        std::make_unique<Playthrough>(std::move(tree), player_reference, make_host_verbs());
}

void PlaySession::start_playthrough() {
    playthrough_ = std::move(next_playthrough_);
    Game& game = playthrough_->get_game();
    const Node& player = playthrough_->get_player();
    if (!player.has("turns")) {
        game.show_introduction(player);
    }
    game.show_room(player);
    if (const std::optional<std::string> ending = game.ending()) {
        game.tell(player, "[ending]", {{"ending", *ending}}, Message::Type::heading);
    }
    show_output();
}

void PlaySession::run() {
    try {
        run_command_loop();
    } catch (const Error&) {
        if (!console_->is_disconnected()) {
            throw;
        }
    }
    if (is_interrupted() && !options_.temporary_directory) {
        save_after_interruption();
    }
}

bool PlaySession::is_interrupted() const {
    return get_stop_signal() || console_->is_disconnected();
}

void PlaySession::save_after_interruption() {
    std::string result = "there is no unsaved progress";
    if (store_) {
        store_->save(playthrough_->get_tree());
        result = "the game is saved in " + options_.world.string();
    } else if (playthrough_->has_unsaved_progress()) {
        fs::path file = format_save_path(options_.world, "autosave");
        for (int number = 2; saves_.has_file(file); ++number) {
            file = format_save_path(options_.world, fmt::format("autosave-{}", number));
        }
        saves_.write_save(file, playthrough_->get_tree(), false);
        result = "the game is saved as " + file.string();
    }
    report_info(fmt::format("stopped by {}; {}", get_stop_signal().value_or("a hang-up"), result));
}

void PlaySession::run_command_loop() {
    start_playthrough();
    console_->show_hint("\n{grey}Type \"help\" for the commands, or \"quit\" to stop.");
    while (!is_finished_ && !is_interrupted()) {
        const auto get_completions = [this](bool starts_command) {
            return playthrough_->collect_completions(starts_command);
        };
        if (const std::optional<std::string> line = console_->read_command(get_completions)) {
            run_line(*line);
        } else if (console_->is_interactive() && !is_interrupted()) {
            handle_quit({});
        } else {
            is_finished_ = true;
        }
    }
}

void PlaySession::run_line(const std::string& line) {
    const bool had_ended = playthrough_->get_game().ending().has_value();
    playthrough_->get_game().run(playthrough_->get_player(), line);
    show_output();
    if (!had_ended && playthrough_->get_game().ending()) {
        console_->show_hint("\nYou can undo, restore, restart or quit.");
    }
    if (next_playthrough_) {
        if (store_) {
            store_.reset();  // A file has one writer at a time.
            store_ = Store::create(options_.world, IfExists::replace);
        }
        start_playthrough();
    } else if (!playthrough_->has_player()) {
        offer_to_undo_loss_of_player();
    }
}

void PlaySession::offer_to_undo_loss_of_player() {
    is_finished_ = console_->ask_question("You are no longer in the world. Take back that turn?") !=
                   PromptAnswer::yes;
    if (!is_finished_) {
        handle_undo({});
        show_output();
    }
}

void PlaySession::show_output() {
    if (store_) {
        store_->save(playthrough_->get_tree());
        playthrough_->mark_saved();
    }
    const Output output = playthrough_->take_output();
    for (const Message& message : output.messages) {
        console_->show_text(message.text, message.type);
    }
    flush_output();
    LogDeduplicator errors(report_error);
    for (const std::string& error_message : output.faults) {
        errors.write_line(error_message);
    }
    error_count_ += output.faults.size();
    errors.flush_counts();
}

void PlaySession::send_text(std::string_view text) { send_to_player(*playthrough_, text); }

bool PlaySession::confirm_losing_progress(std::string_view question) {
    const std::string text = fmt::format("Your progress is not saved. {}", question);
    return !playthrough_->has_unsaved_progress() || is_confirmed(console_->ask_question(text));
}

void PlaySession::handle_undo(const std::string& /*text*/) {
    if (playthrough_->get_tree().undo()) {
        send_text("You take back the last turn.");
        playthrough_->get_game().show_room(playthrough_->get_player());
    } else {
        send_text("There is no turn to take back.");
    }
}

void PlaySession::handle_save(const std::string& name) {
    const fs::path file = saves_.resolve_file_name(name);
    std::error_code ignored_error;
    if (!is_source_ && (name.empty() || fs::equivalent(file, options_.world, ignored_error))) {
        return send_text(
            "This game is saved after every turn. For a copy, give a new name: save NAME.");
    }
    check_replaceable(saves_.get_write_path(file));
    const bool is_foreign = saves_.is_foreign_file(file);
    const std::string exists_message = fmt::format("There is already a file {}.", file.string());
    if (is_foreign && console_->ask_question(as_plain_text(exists_message) + " Replace it?") !=
                          PromptAnswer::yes) {
        return send_text(
            fmt::format("Not saved: {} exists. Give another name: save NAME.", file.string()));
    }
    saves_.write_save(file, playthrough_->get_tree(), is_foreign);
    playthrough_->mark_saved();
    send_text(fmt::format("Saved as {}.", file.string()));
    if (const auto notice = is_source_ ? std::nullopt : describe_omitted_accounts(options_.world)) {
        send_text(*notice);
    }
}

void PlaySession::handle_restore(const std::string& name) {
    if (store_ && !store_->private_records().empty()) {
        return send_text(
            "Not restored: this world's file holds a server's accounts, which would be lost.");
    }
    const fs::path file = saves_.resolve_file_name(name);
    if (!saves_.has_file(file)) {
        return send_text(fmt::format("Not restored: there is no file {}.", file.string()));
    }
    Tree saved_tree = saves_.read_save(file);
    if (!is_source_ && saved_tree.root().uuid() != playthrough_->get_tree().root().uuid()) {
        return send_text("Not restored: " + file.string() +
                         " is another world, and would replace this one for good.");
    }
    const std::string question = as_plain_text(fmt::format(
        "That replaces all that has happened in {} since. Restore?", options_.world.string()));
    if (store_ ? !is_confirmed(console_->ask_question(question))
               : !confirm_losing_progress("Restore anyway?")) {
        return;
    }
    const std::optional<std::string> player_reference = find_restored_player(
        saved_tree, options_.player_reference, playthrough_->get_player().uuid());
    prepare_playthrough(std::move(saved_tree), player_reference);
    // Sent through the new game, so that it is shown only after that game is saved.
    send_to_player(*next_playthrough_, fmt::format("Restored from {}.", file.string()));
}

void PlaySession::handle_restart(const std::string& /*text*/) {
    if (!is_source_) {
        send_text(
            "This world is saved after every turn, so it has no start to go back to. To start "
            "again, play its source or build it anew.");
    } else if (confirm_losing_progress("Restart anyway?")) {
        prepare_playthrough(open_world(), options_.player_reference);
    }
}

void PlaySession::handle_reload(const std::string& text) {
    UpdateOptions update_options;
    try {
        update_options = parse_reload_options(text);
    } catch (const Error& error) {
        return send_text(fmt::format("Not reloaded: {}.", error.what()));
    }
    build_validated_world(options_.world, "nothing was reloaded");
    UpdateReport report;
    try {
        report = update_world(playthrough_->get_tree(), options_.world, update_options);
    } catch (const SourceMismatchError& error) {
        send_text(error.what());
        return send_text(
            "Nothing was reloaded. If that is intended, type: reload --allow-removals");
    }
    report_source_warnings(report.warnings);
    playthrough_->load_scripts();
    const std::size_t conflict_count = report.count(UpdateStep::Type::conflict);
    send_text(fmt::format("Reloaded, with {}.",
                          format_count(report.steps.size() - conflict_count, "change")));
    for (const UpdateStep& step : report.steps) {
        if (step.type == UpdateStep::Type::conflict) {
            send_text(fmt::format("Left as played: {}: {}", step.subject, step.detail));
        }
    }
}

void PlaySession::handle_quit(const std::string& /*text*/) {
    is_finished_ =
        !playthrough_->has_unsaved_progress() ||
        console_->ask_question("Your progress is not saved. Quit anyway?") != PromptAnswer::no;
}

}  // namespace worldtree::cli
