#include "worldtree/game/action.hpp"

#include "game/engine/action_execution.hpp"
#include "game/engine/standard_verbs.hpp"
#include "game/engine/travel.hpp"
#include "game/engine/turns.hpp"

namespace worldtree {
namespace {

std::optional<Noun> restrict_noun(const Node& actor, std::optional<Noun> noun) {
    if (noun && !noun->node.is_restricted()) {
        noun->node = noun->node.as(actor);
    }
    return noun;
}

}  // namespace

Action::Action(detail::ActionExecution& execution, detail::GameState& state, const Node& actor,
               const Command& command, const std::optional<Noun>& noun)
    : execution_(&execution),
      state_(&state),
      verb_(command.verb),
      actor_(actor.as(actor)),
      noun_(restrict_noun(actor, noun)),
      second_(restrict_noun(actor, command.second)),
      engine_actor_(actor),
      text_(command.text),
      arguments_{{"actor", actor}, {"text", as_plain_text(text_)}},
      has_multiple_nouns_(command.nouns.size() > 1) {
    if (noun) {
        arguments_.emplace("noun", engine_noun_.emplace(noun->node));
    }
    if (command.second) {
        arguments_.emplace("second", engine_second_.emplace(command.second->node));
    }
}

Game& Action::game() const { return state_->game; }

std::optional<Node> Action::get_engine_noun() const {
    return engine_noun_ && engine_noun_->exists() ? engine_noun_ : std::nullopt;
}

std::optional<Node> Action::get_engine_second() const {
    return engine_second_ && engine_second_->exists() ? engine_second_ : std::nullopt;
}

void Action::tell(std::string_view message, const TemplateArguments& extra_arguments) const {
    tell(actor_, message, extra_arguments);
}

void Action::tell(const Node& recipient, std::string_view message,
                  const TemplateArguments& extra_arguments) const {
    execution_->send_message({&recipient, 1}, message, extra_arguments);
}

void Action::tell_others(std::string_view message, const TemplateArguments& extra_arguments) const {
    execution_->send_message(state_->find_observers(engine_actor_), message, extra_arguments);
}

void Action::report(std::string_view message, const TemplateArguments& extra_arguments) const {
    std::vector<Node> observers = state_->find_observers(engine_actor_);
    std::erase_if(observers, [&](const Node& node) { return execution_->has_participant(node); });
    state_->dispatcher.report_action(
        std::span(execution_->get_participants()).subspan(1), observers,
        {message, execution_->merge_arguments(extra_arguments), engine_actor_});
}

void Action::silence() const { state_->output_buffer.suppress_sender(execution_->get_sender_id()); }

void Action::refuse(std::string_view message, const TemplateArguments& extra_arguments) {
    is_refused_ = true;
    execution_->send_message({&actor_, 1}, message, extra_arguments, Message::Type::refusal);
}

bool Action::allows(const Verdict& verdict, const Node& obstacle) {
    if (!verdict) {
        const UnformattedMessage denial = verbs::make_denial_message(verdict, obstacle, actor_);
        refuse(denial.key, denial.arguments);
    }
    return static_cast<bool>(verdict);
}

void Action::use_up(const Node& object) const {
    object.can("destroy").throw_if_error();
    execution_->defer_destruction(state_->get_engine_handle(object));
}

bool Action::perform(const Command& command) const {
    return detail::perform_programmatic_command(*state_, engine_actor_, command);
}

bool Action::first(const Command& command) {
    const auto noun_exists = [](const auto& noun) { return !noun || noun->node.exists(); };
    if (!detail::perform_programmatic_command(*state_, engine_actor_, command, true)) {
        refuse();
    } else if (!actor_.exists() || !noun_exists(noun_) || !noun_exists(second_)) {
        refuse("game.unseen");
    }
    return !is_refused_;
}

bool Action::go(const Node& exit) {
    if (!detail::traverse_exit(*state_, *this, engine_actor_, state_->get_engine_handle(exit))) {
        refuse();
    }
    return !is_refused_;
}

}  // namespace worldtree
