#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "worldtree/game/parser.hpp"
#include "worldtree/game/wording.hpp"
#include "worldtree/node.hpp"

// Verbs, actions and hooks. Part of `worldtree::game`.
namespace worldtree {

class Game;

namespace detail {
class ActionExecution;
struct GameState;
}  // namespace detail

enum class Outcome : std::uint8_t {
    done,
    refused,  ///< The actor received the reason. Earlier changes are not rolled back.
    failed,   ///< An exception was thrown. The entire command was rolled back.
};

/// One verb performed by one actor on at most one noun. Valid only during the call it is passed to.
///
/// Its handles are restricted to the actor, so scope, locks, capacity and guards apply to every
/// operation on them. It also carries the engine handles of its actor and nouns.
///
/// `message` is a key or a template (see `fill`). Its arguments are `actor`, `noun`, `second`,
/// `text` and any `extra_arguments`.
class Action {
public:
    [[nodiscard]] Game& game() const;
    [[nodiscard]] const std::string& verb() const { return verb_; }
    [[nodiscard]] const Node& actor() const { return actor_; }
    [[nodiscard]] const std::optional<Noun>& noun() const { return noun_; }
    [[nodiscard]] const std::optional<Noun>& second() const { return second_; }
    [[nodiscard]] const Node& get_engine_actor() const { return engine_actor_; }
    /// These two return `nullopt` if the noun is absent or destroyed.
    [[nodiscard]] std::optional<Node> get_engine_noun() const;
    [[nodiscard]] std::optional<Node> get_engine_second() const;
    /// As typed. In messages, `[text]` is its `as_plain_text`.
    [[nodiscard]] const std::string& text() const { return text_; }
    /// Whether the command has other nouns too, as `take all` does.
    [[nodiscard]] bool has_multiple_nouns() const { return has_multiple_nouns_; }
    /// Whether this is another action's `first` step.
    [[nodiscard]] bool is_implicit() const { return is_implicit_; }

    /// Sends `message` to the actor.
    void tell(std::string_view message, const TemplateArguments& extra_arguments = {}) const;
    void tell(const Node& recipient, std::string_view message,
              const TemplateArguments& extra_arguments = {}) const;
    /// Sends `message` to every other player that can see the actor.
    void tell_others(std::string_view message, const TemplateArguments& extra_arguments = {}) const;
    /// Sends `message` to the actor, to a noun that is an actor, and to observers. The variants
    /// `KEY.actor`, `KEY.target` and `KEY.others` are used where they exist.
    void report(std::string_view message, const TemplateArguments& extra_arguments = {}) const;
    /// Discards the messages that the verb itself sent, so that an `after` hook can replace them.
    void silence() const;

    /// Sends `message` to the actor unless it is empty, and ends the action when the caller
    /// returns: no further hook runs.
    void refuse(std::string_view message = {}, const TemplateArguments& extra_arguments = {});
    /// If `verdict` denies, calls `refuse` with the standard message for the blocking `obstacle`.
    bool allows(const Verdict& verdict, const Node& obstacle);
    /// For a `before` or `instead` hook that implements the action: the verb is skipped, and the
    /// `after` hooks run.
    void finish() { is_finished_ = true; }
    [[nodiscard]] bool is_refused() const { return is_refused_; }
    [[nodiscard]] bool is_finished() const { return is_finished_; }

    /// Destroys `object` when the action ends, so that its `after` hooks still run. Throws if that
    /// handle may not destroy it.
    void use_up(const Node& object) const;

    /// Performs `command` as the actor, with hooks. Returns whether its outcome is `done`.
    bool perform(const Command& command) const;
    /// As `perform`, for an implicit prerequisite. If that is rejected, so is this action.
    bool first(const Command& command);
    /// Moves the actor through the open `exit`: departure hooks, the move and its messages, the
    /// room description, and arrival hooks. If the actor cannot move, this action is rejected.
    bool go(const Node& exit);

private:
    friend class detail::ActionExecution;
    Action(detail::ActionExecution& execution, detail::GameState& state, const Node& actor,
           const Command& command, const std::optional<Noun>& noun);

    detail::ActionExecution* execution_;
    detail::GameState* state_;
    std::string verb_;
    Node actor_;
    std::optional<Noun> noun_;
    std::optional<Noun> second_;
    Node engine_actor_;
    std::optional<Node> engine_noun_;
    std::optional<Node> engine_second_;
    std::string text_;
    TemplateArguments arguments_;
    bool has_multiple_nouns_ = false;
    bool is_implicit_ = false;
    bool is_refused_ = false;
    bool is_finished_ = false;
};

enum class VerbKind : std::uint8_t {
    in_world,      ///< Takes a turn, and has hooks.
    out_of_world,  ///< Takes no time and has no hooks, and works after the ending: `score`.
    host,          ///< Likewise, but outside any transaction and only when typed: `undo`, `save`.
};

struct Verb {
    std::string name{};                  ///< The identifier in hooks and guards, such as `take`.
    std::vector<std::string> grammar{};  ///< See `Grammar`.
    /// The verb's handler. If empty, the verb succeeds only when a hook calls `finish`.
    std::function<void(Action&)> perform{};
    std::string help{};  ///< One sentence.
    VerbKind kind = VerbKind::in_world;
    /// If this returns false, the verb is treated as unknown for `actor`.
    std::function<bool(const Node& actor)> available{};
};

/// When a hook runs, and for which owners.
///
/// An action's owners are the noun, the second noun, the actor, its sibling actors, and its
/// ancestors up to the root. `before` iterates over them from the root inward, and the other stages
/// from the noun outward. A hook that destroys the actor or a noun ends the action.
enum class Stage : std::uint8_t {
    before,
    instead,
    after,  ///< Only if the action was not rejected.
    /// The actor is about to leave a room. The owners are the room, the actors in it, and the
    /// ancestors that it also leaves. The action is `depart`, with the room as its noun, and
    /// rejecting it cancels the move.
    departure,
    arrival,  ///< Likewise, after the move and the room description. The action is `arrive`.
    /// After each command of a player that takes a turn. The owners are those of an action, and the
    /// children of the room and of the actor. The action is `turn`.
    turn,
};

/// A source of hooks, such as the scripts of a world. To fail, a hook throws.
class Hooks {
public:
    Hooks() = default;
    Hooks(const Hooks&) = delete;
    Hooks& operator=(const Hooks&) = delete;
    virtual ~Hooks() = default;

    /// Returning false skips `run` for that stage, and may avoid collecting the owners.
    [[nodiscard]] virtual bool has_any(Stage /*stage*/) const { return true; }
    /// Called with an engine handle for every owner, so it must be fast if `owner` has no hook.
    virtual void run(Stage stage, const Node& owner, Action& action) = 0;
};

/// A hook written in C++.
struct Hook {
    Stage stage = Stage::before;
    Link owner{};        ///< A node, or a prototype for all its inheritors. Default: the root.
    std::string verb{};  ///< Empty matches every verb.
    std::function<void(Action& action, const Node& owner)> run{};
};

}  // namespace worldtree
