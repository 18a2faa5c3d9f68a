#include "game/engine/action_execution.hpp"

#include <algorithm>
#include <iterator>
#include <unordered_set>

#include "game/engine/change_policy.hpp"
#include "game/engine/command_text.hpp"
#include "game/engine/tree_queries.hpp"
#include "game/messages/english.hpp"
#include "game/parser/guessable_doors.hpp"
#include "utilities/errors.hpp"
#include "worldtree/text.hpp"

namespace worldtree::detail {
namespace {

bool is_active_node(const Node& node) { return node.exists() && !node.is_parked(); }

/// Converts the nouns of `command` to engine handles. Destroyed nouns are unchanged.
Command to_engine_command(const Game& game, Command command) {
    const auto to_engine_handle = [&](Noun& noun) {
        if (noun.node.is_restricted()) {
            noun.node = game.unrestricted(noun.node).value_or(noun.node);
        }
    };
    std::ranges::for_each(command.nouns, to_engine_handle);
    if (command.second) {
        to_engine_handle(*command.second);
    }
    return command;
}

std::optional<Noun> find_first_noun(const Command& command) {
    return command.nouns.empty() ? std::nullopt : std::optional(command.nouns.front());
}

}  // namespace

ActionExecution::ActionExecution(GameState& state, const Node& actor, const Command& command,
                                 const std::optional<Noun>& noun)
    : state_(state),
      action_(*this, state, actor, command, noun),
      participants_{actor},
      sender_id_(state.output_buffer.allocate_sender_id()),
      hook_sender_(state.output_buffer.current_sender, 0) {
    if (state.executions.size() >= max_depth) {
        throw_error(ErrorCode::limit,
                    "action nesting exceeds depth {} at verb {} of actor {}; check for "
                    "a recursive hook or verb",
                    max_depth, in_quotes(command.verb), in_quotes(actor.name()));
    }
    for (const std::optional<Noun>* operand : {&noun, &command.second}) {
        if (*operand && !has_participant((*operand)->node)) {
            participants_.push_back((*operand)->node);
        }
    }
    state.executions.push_back(this);
}

ActionExecution::~ActionExecution() { state_.executions.pop_back(); }

bool ActionExecution::has_participant(const Node& node) const {
    return std::ranges::count(participants_, node) > 0;
}

const TemplateArguments& ActionExecution::merge_arguments(const TemplateArguments& extra_arguments,
                                                          TemplateArguments&& storage) const {
    if (extra_arguments.empty()) {
        return action_.arguments_;
    }
    storage = extra_arguments;
    storage.insert(action_.arguments_.begin(), action_.arguments_.end());
    return storage;
}

Outcome ActionExecution::perform_command(GameState& state, const Node& actor,
                                         const Command& command, bool is_implicit) {
    const std::shared_ptr<const Verb> verb = state.registry.get_verb(command.verb);
    Command resolved_command = to_engine_command(state.game, command);
    resolve_command_text(*verb, actor, resolved_command);
    Outcome outcome = Outcome::refused;
    const auto perform_for_noun = [&](const std::optional<Noun>& noun) {
        if (!actor.exists()) {
            return;
        }
        const std::optional<Loan> door_grant = grant_guessable_door_access(state.tree, actor, noun);
        ActionExecution execution(state, actor, resolved_command, noun);
        execution.action_.is_implicit_ = is_implicit;
        if (verb->kind == VerbKind::in_world) {
            execution.run_stages(*verb);
        } else {
            execution.run_verb(*verb);
        }
        execution.destroy_deferred_nodes();
        outcome = execution.action_.is_refused() ? outcome : Outcome::done;
    };

    if (resolved_command.nouns.size() <= 1) {
        perform_for_noun(find_first_noun(resolved_command));
        return outcome;
    }
    const bool had_ended = state.game.has_ended();
    for (const Noun& noun : resolved_command.nouns) {
        if (noun.node.exists() && state.game.has_ended() == had_ended) {
            perform_for_noun(noun);
        }
    }
    return outcome;
}

bool ActionExecution::run_event_hooks(GameState& state, Stage stage, const Node& actor,
                                      const Command& command, const std::vector<Node>& owners) {
    ActionExecution execution(state, actor, command, find_first_noun(command));
    execution.run_stage(stage, owners);
    execution.destroy_deferred_nodes();
    return !execution.action_.is_refused();
}

void ActionExecution::run_turn_hooks(GameState& state, const Node& actor) {
    if (!state.registry.has_hooks(Stage::turn) || !is_active_node(actor)) {
        return;
    }
    ActionExecution execution(state, actor, {.verb = "turn"}, std::nullopt);
    const std::vector<Node> action_owners = execution.collect_hook_owners();
    std::vector<Node> owners = actor.children().to_vector();
    std::ranges::copy(actor.enclosing(Kind::room).value().children(), std::back_inserter(owners));
    const std::unordered_set<Node> action_owner_set(action_owners.begin(), action_owners.end());
    std::erase_if(owners, [&](const Node& object) { return action_owner_set.contains(object); });
    owners.insert(owners.end(), action_owners.begin(), action_owners.end());
    execution.run_stage(Stage::turn, owners);
    execution.destroy_deferred_nodes();
}

void ActionExecution::run_stages(const Verb& verb) {
    if (reject_invisible_nouns()) {
        return;
    }
    const RuleRegistry& registry = state_.registry;
    const bool has_hooks = registry.has_hooks(Stage::before) ||
                           registry.has_hooks(Stage::instead) || registry.has_hooks(Stage::after);
    const std::vector<Node> owners = has_hooks ? collect_hook_owners() : std::vector<Node>();
    if (!run_stage(Stage::before, {owners.rbegin(), owners.rend()}) ||
        (!action_.is_finished() && !check_guards()) || !run_stage(Stage::instead, owners)) {
        return;
    }
    if (!action_.is_finished() && !reject_invisible_nouns()) {
        run_verb(verb);
    }
    if (get_actor().exists()) {
        run_stage(Stage::after, owners);
    }
}

void ActionExecution::run_verb(const Verb& verb) {
    const ScopedSender verb_sender(state_.output_buffer.current_sender, sender_id_);
    if (verb.perform) {
        verb.perform(action_);
    } else {
        action_.refuse("game.no_effect");
    }
}

bool ActionExecution::run_stage(Stage stage, const std::vector<Node>& owners) {
    if (!state_.registry.has_hooks(stage)) {
        return !action_.is_refused();
    }
    const auto count_live_nodes = [&] {
        return std::ranges::count_if(participants_, &Node::exists);
    };
    const auto initial_count = count_live_nodes();
    const auto is_aborted = [&] {
        return action_.is_refused() || count_live_nodes() < initial_count;
    };
    const std::function<bool()> should_stop = [&] {
        return is_aborted() || (stage < Stage::after && action_.is_finished());
    };
    const auto run_all_hooks = [&] {
        for (const Node& owner : owners) {
            state_.registry.run_hooks(stage, owner, action_, should_stop);
        }
    };
    run_outside_builder_command(state_.game, std::cref(run_all_hooks));
    return !is_aborted();
}

bool ActionExecution::reject_invisible_nouns() {
    const auto is_visible = [&](const Node& node) {
        return node.exists() && node.as(get_actor()).exists();
    };
    if (!std::ranges::all_of(participants_, is_visible)) {
        action_.refuse(is_active_node(get_actor()) ? "game.unseen" : "game.absent");
    }
    return action_.is_refused();
}

bool ActionExecution::check_guards() {
    // These verbs are also core operations, whose guards the core checks when it performs them.
    const bool is_core_operation =
        language::is_one_of(action_.verb(), {"take", "go", "open", "close", "lock", "unlock",
                                             "read", "write", "move", "add", "destroy"});
    if (!action_.noun() || is_core_operation) {
        return true;
    }
    const Node& noun = action_.noun()->node;
    Verdict verdict = noun.can(action_.verb());
    if (verdict.error_code == ErrorCode::out_of_reach) {  // Some verbs need only sight.
        const Loan reach_grant = state_.tree.lend(noun, Access::reach);
        verdict = noun.can(action_.verb());
    }
    return verdict.error_code != ErrorCode::denied || action_.allows(verdict, noun);
}

void ActionExecution::destroy_deferred_nodes() {
    for (const Node& node : deferred_destructions_) {
        if (node.exists()) {
            node.destroy();
        }
    }
}

std::vector<Node> ActionExecution::collect_hook_owners() const {
    const std::vector<Node> ancestors = collect_ancestor_chain(get_actor());
    std::vector<Node> other_owners;
    for (auto inner = ancestors.begin();
         is_game_object(inner->kind()) && inner + 1 != ancestors.end(); ++inner) {
        std::ranges::remove_copy(inner[1].children({.kind = Kind::actor}),
                                 std::back_inserter(other_owners), *inner);
    }
    other_owners.insert(other_owners.end(), ancestors.begin(), ancestors.end());
    std::erase_if(other_owners, [&](const Node& owner) { return has_participant(owner); });

    std::vector<Node> ordered_owners(participants_.begin() + 1, participants_.end());
    ordered_owners.push_back(get_actor());
    ordered_owners.insert(ordered_owners.end(), other_owners.begin(), other_owners.end());
    return ordered_owners;
}

}  // namespace worldtree::detail
