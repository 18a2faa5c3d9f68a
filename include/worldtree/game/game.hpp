#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "worldtree/game/action.hpp"
#include "worldtree/game/parser.hpp"
#include "worldtree/game/wording.hpp"
#include "worldtree/tree.hpp"

namespace worldtree {

/// One paragraph for one player, with colour markup and no final line break.
struct Message {
    enum class Type : std::uint8_t {
        prose,
        heading,       ///< A room's name, or the title.
        preformatted,  ///< A map or a table, which must not be wrapped.
        refusal,       ///< A rejected action, or a parse error.
        question,
    };

    Uuid recipient;
    std::string text{};
    Type type = Type::prose;
};

/// The output committed since the last `Game::take_output`.
struct Output {
    std::vector<Message> messages{};
    /// Error messages of failed hooks, verbs and timers, for the author or the log, not players.
    std::vector<std::string> faults{};
};

enum class Pace : std::uint8_t {
    turns,      ///< Each command advances the clock and increments its actor's `turns`.
    real_time,  ///< Only `Game::advance` advances the clock.
};

/// The players that `Game::end` affects.
enum class EndingScope : std::uint8_t {
    world,   ///< All players, until it is undone.
    player,  ///< Only the player who reached the ending, who can then continue.
};

/// Runs a game on a tree: verbs, hooks, messages and turns, for any number of players and without
/// terminal I/O. Part of `worldtree::game`. All persistent state is in the tree, and each command
/// is one transaction, so `Tree::undo` reverts an entire turn.
///
/// The root's properties are its settings: `title`, `intro`, `start` (a room), `player` (an actor),
/// `turn_seconds` (10), `instance_wait_seconds` (3600), `max_score`, `help` and `messages/KEY`.
/// `ending` is set by `end`.
///
/// It takes engine handles. The tree must outlive it, and have no other game.
class Game {
public:
    /// Adds the standard verbs. Changes nothing in the tree.
    explicit Game(Tree& tree, Pace pace = Pace::turns);
    Game(const Game&) = delete;
    Game& operator=(const Game&) = delete;
    ~Game();

    [[nodiscard]] Tree& tree() const;
    /// The engine handle for an action's `node`, even if it is no longer in the actor's scope.
    /// `nullopt` if it was destroyed.
    [[nodiscard]] std::optional<Node> unrestricted(const Node& node) const;

    // Gameplay

    /// Runs the respawn rules that have never run, and starts any missing respawn timers.
    /// Call it once the world is built, loaded or updated.
    void start();
    /// The actor that the root's `player` names, or else `@player`. If neither exists, adds one to
    /// the `start` room or the first room.
    Node default_player();

    /// Registers `actor` as a player, which receives messages and makes its area non-empty.
    /// This is not saved. It cancels a reservation that `disconnect` made.
    void join(const Node& actor);
    /// Unregisters `actor`. If it is in an instanced area, moves it to the entrance, without hooks.
    void leave(const Node& actor);
    /// As `leave`, for a player who may reconnect: `actor` is not moved, and the instance that
    /// contains it is reserved for `instance_wait_seconds`, even if `actor` is then parked.
    void disconnect(const Node& actor);
    /// The room from which `actor` entered the instanced area that it is or was last in.
    [[nodiscard]] std::optional<Node> find_instance_entrance(const Node& actor) const;
    [[nodiscard]] bool is_player(const Node& actor) const;
    /// Sends the title and the introduction to `player`.
    void show_introduction(const Node& player);
    /// Sends the room description to `player`, without running hooks or advancing the clock.
    void show_room(const Node& player);

    /// Runs the commands in `line` until an outcome is not `done`. Returns the last outcome.
    Outcome run(const Node& player, std::string_view line);
    /// Performs `command` as any `actor`, with hooks and messages, but without taking a turn.
    /// Inside a command, hook or timer, an exception propagates and fails that too.
    Outcome perform(const Node& actor, const Command& command);
    /// Moves `actor` directly to `room`, with departure and arrival hooks. A room in a parked area
    /// resolves to its copy. False if a hook rejects the move, or there is no copy for `actor`.
    bool send(const Node& actor, const Node& room);
    /// Advances the clock by `duration`.
    void advance(Duration duration);
    /// As `advance`, but returns as soon as `should_stop` returns true. It is called after each
    /// script that a timer runs, with its file and line, and after each other timer, with its name.
    void advance_until(Duration duration,
                       const std::function<bool(std::string_view source)>& should_stop);

    /// The default is `EndingScope::world`. A `Server` sets `EndingScope::player`.
    void set_ending_scope(EndingScope scope);
    /// With `EndingScope::world`, sends `ending` to all players, and then rejects verbs that take a
    /// turn. With `EndingScope::player`, sends it to the acting player, or else to those near the
    /// firing timer, sets their `ending` property, and stops only the current command line.
    void end(std::string_view ending);
    /// The world's ending, or with `EndingScope::player` the acting player's latest.
    [[nodiscard]] std::optional<std::string> ending() const;
    /// Whether the current command must stop because an ending was reached.
    [[nodiscard]] bool has_ended() const;

    // Messages. `message` is a key or a template, and only players receive it.

    void tell(const Node& recipient, std::string_view message,
              const TemplateArguments& arguments = {}, Message::Type type = Message::Type::prose);
    /// Sends to the other players that can see `source`, or are inside it if it is a room or above.
    void tell_around(const Node& source, std::string_view message,
                     const TemplateArguments& arguments = {});
    /// Throws inside a transaction, which could still be rolled back.
    [[nodiscard]] Output take_output();

    /// As `Tree::transact`, but a rollback also discards the messages.
    void transact(const std::function<void()>& function);
    /// As `Tree::define_timer_handler`, but a rollback also discards the messages.
    void define_timer_handler(std::string_view name, TimerHandler handler);

    // Verbs, hooks and templates. These changes are not saved or rolled back.

    /// Replaces the verb of that name, with its grammar.
    void add_verb(Verb verb);
    void remove_verb(std::string_view name);
    /// Adds a pattern to a verb: `understand("put_on", "hang [things:carried] on [thing]")`.
    void understand(std::string_view verb, std::string_view pattern);
    [[nodiscard]] std::optional<Verb> find_verb(std::string_view name) const;
    /// In order of name.
    [[nodiscard]] std::vector<Verb> verbs() const;
    [[nodiscard]] const Grammar& grammar() const;

    void add_hook(Hook hook);
    /// `hooks` must stay alive until it is removed, or for as long as the game is used.
    void add_hooks(Hooks& hooks);
    void remove_hooks(const Hooks& hooks);

    /// Adds or replaces the template `key`. An empty `text` suppresses the message.
    void reword(std::string_view key, std::string_view text);
    [[nodiscard]] const MessageCatalog& get_catalog() const;

private:
    friend struct detail::GameState;
    std::unique_ptr<detail::GameState> state_;
};

}  // namespace worldtree
