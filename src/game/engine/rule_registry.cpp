#include "game/engine/rule_registry.hpp"

#include <utility>

#include "utilities/errors.hpp"
#include "worldtree/prototype.hpp"
#include "worldtree/text.hpp"

namespace worldtree::detail {

void RuleRegistry::add_verb(Verb verb) {
    if (verb.name.empty()) {
        throw Error(ErrorCode::invalid_argument, "Game::add_verb: verb.name must not be empty");
    }
    Grammar validation_grammar;  // So that an invalid pattern leaves the old verb intact.
    for (const std::string& pattern : verb.grammar) {
        validation_grammar.add(verb.name, pattern);
    }
    remove_verb(verb.name);
    for (const std::string& pattern : verb.grammar) {
        grammar_.add(verb.name, pattern);
    }
    auto stored_verb = std::make_shared<const Verb>(std::move(verb));
    verbs_.emplace(stored_verb->name, stored_verb);
}

void RuleRegistry::remove_verb(std::string_view name) {
    if (const auto iterator = verbs_.find(name); iterator != verbs_.end()) {
        grammar_.remove(name);
        verbs_.erase(iterator);
    }
}

void RuleRegistry::add_pattern(std::string_view name, std::string_view pattern) {
    auto extended_verb = std::make_shared<Verb>(*get_verb(name));
    extended_verb->grammar.emplace_back(pattern);
    grammar_.add(name, pattern);
    verbs_.at(extended_verb->name) = extended_verb;
}

std::shared_ptr<const Verb> RuleRegistry::find_verb(std::string_view name) const {
    const auto iterator = verbs_.find(name);
    return iterator == verbs_.end() ? nullptr : iterator->second;
}

std::shared_ptr<const Verb> RuleRegistry::get_verb(std::string_view name) const {
    std::shared_ptr<const Verb> registered_verb = find_verb(name);
    if (!registered_verb) {
        throw_error(ErrorCode::not_found, "unknown verb {}", in_quotes(name));
    }
    return registered_verb;
}

std::vector<Verb> RuleRegistry::get_verbs() const {
    std::vector<Verb> all_verbs;
    all_verbs.reserve(verbs_.size());
    for (const auto& [name, registered_verb] : verbs_) {
        all_verbs.push_back(*registered_verb);
    }
    return all_verbs;
}

void RuleRegistry::add_hook(Hook hook) {
    if (!hook.run) {
        throw Error(ErrorCode::invalid_argument, "Game::add_hook: hook.run must not be empty");
    }
    HooksByVerb& owner_hooks = hooks_.at(static_cast<std::size_t>(hook.stage))[hook.owner.target];
    std::deque<Hook>& verb_hooks = owner_hooks[hook.verb];
    verb_hooks.push_back(std::move(hook));
}

void RuleRegistry::add_hooks(Hooks& hooks) {
    if (std::ranges::count(sources_, &hooks) == 0) {
        sources_.push_back(&hooks);
    }
}

void RuleRegistry::remove_hooks(const Hooks& hooks) { std::erase(sources_, &hooks); }

std::vector<const Hook*> RuleRegistry::collect_hooks(Stage stage, const Node& owner,
                                                     std::string_view verb) const {
    std::vector<const Hook*> matching_hooks;
    const HooksByOwner& owners = get_stage_hooks(stage);
    for (std::optional<Object> object = owner; object; object = object->prototype()) {
        const auto entry = owners.find(object->uuid());
        if (entry == owners.end()) {
            continue;
        }
        for (const std::string_view verb_key : {std::string_view(), verb}) {
            if (const auto hooks = entry->second.find(verb_key); hooks != entry->second.end()) {
                for (const Hook& hook : hooks->second) {
                    matching_hooks.push_back(&hook);
                }
            }
        }
    }
    return matching_hooks;
}

void RuleRegistry::run_hooks(Stage stage, const Node& owner, Action& action,
                             const std::function<bool()>& should_stop) const {
    const auto can_run = [&] { return !should_stop() && owner.exists(); };
    if (!get_stage_hooks(stage).empty() && can_run()) {
        for (const Hook* hook : collect_hooks(stage, owner, action.verb())) {
            if (can_run()) {
                hook->run(action, owner);
            }
        }
    }
    for (std::size_t index = 0; index < sources_.size() && can_run(); ++index) {
        if (sources_[index]->has_any(stage)) {
            sources_[index]->run(stage, owner, action);
        }
    }
}

}  // namespace worldtree::detail
