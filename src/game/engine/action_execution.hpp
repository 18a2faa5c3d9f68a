#pragma once

#include <optional>
#include <vector>

#include "game/engine/game_state.hpp"
#include "worldtree/game/action.hpp"

namespace worldtree::detail {

/// One running action, with engine handles for its participants.
class ActionExecution {
public:
    /// The maximum nesting depth of actions.
    static constexpr std::size_t max_depth = 32;

    /// Performs `command` for each of its nouns. Returns `done` if any of them was done.
    static Outcome perform_command(GameState& state, const Node& actor, const Command& command,
                                   bool is_implicit = false);
    /// Runs the hooks of `owners` for an action that has no verb, such as `arrive`. Returns false
    /// if a hook rejected it.
    static bool run_event_hooks(GameState& state, Stage stage, const Node& actor,
                                const Command& command, const std::vector<Node>& owners);
    /// Runs the hooks of `Stage::turn`.
    static void run_turn_hooks(GameState& state, const Node& actor);

    ActionExecution(const ActionExecution&) = delete;
    ActionExecution& operator=(const ActionExecution&) = delete;
    ~ActionExecution();

    [[nodiscard]] const Node& get_actor() const { return action_.get_engine_actor(); }
    [[nodiscard]] const std::string& get_verb() const { return action_.verb(); }
    /// The actor, and then the nouns.
    [[nodiscard]] const std::vector<Node>& get_participants() const { return participants_; }
    [[nodiscard]] bool has_participant(const Node& node) const;
    [[nodiscard]] GameOutputBuffer::SenderId get_sender_id() const { return sender_id_; }
    void defer_destruction(const Node& node) { deferred_destructions_.push_back(node); }

    /// The action's arguments and `extra_arguments`. `storage` holds the result if a copy is
    /// needed.
    [[nodiscard]] const TemplateArguments& merge_arguments(const TemplateArguments& extra_arguments,
                                                           TemplateArguments&& storage = {}) const;
    void send_message(std::span<const Node> recipients, std::string_view message,
                      const TemplateArguments& extra_arguments,
                      Message::Type type = Message::Type::prose) const {
        state_.dispatcher.send_message(
            recipients, {message, merge_arguments(extra_arguments), get_actor(), type});
    }

private:
    ActionExecution(GameState& state, const Node& actor, const Command& command,
                    const std::optional<Noun>& noun);

    void run_stages(const Verb& verb);
    void run_verb(const Verb& verb);
    /// Returns false if a hook rejected the action or destroyed a participant.
    bool run_stage(Stage stage, const std::vector<Node>& owners);
    bool reject_invisible_nouns();
    /// Rejects the action if a guard on the noun denies the verb, as `remove` on a cursed ring.
    bool check_guards();
    void destroy_deferred_nodes();
    [[nodiscard]] std::vector<Node> collect_hook_owners() const;

    GameState& state_;
    Action action_;
    std::vector<Node> participants_;
    std::vector<Node> deferred_destructions_;
    GameOutputBuffer::SenderId sender_id_;
    ScopedSender hook_sender_;  // Hook messages are not attributed to an enclosing verb.
};

}  // namespace worldtree::detail
