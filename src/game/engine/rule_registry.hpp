#pragma once

#include <algorithm>
#include <array>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "game/engine/change_policy.hpp"
#include "worldtree/game/action.hpp"
#include "worldtree/game/builder_rights.hpp"

namespace worldtree::detail {

[[nodiscard]] inline bool is_available(const Verb& verb, const Node& actor) {
    return !verb.available || verb.available(actor);
}

/// A game's verbs, their grammar, and its hooks. Any of them may change while one is running.
class RuleRegistry {
public:
    void add_verb(Verb verb);
    void remove_verb(std::string_view name);
    void add_pattern(std::string_view name, std::string_view pattern);
    [[nodiscard]] std::shared_ptr<const Verb> find_verb(std::string_view name) const;
    /// As `find_verb`, but throws `ErrorCode::not_found`.
    [[nodiscard]] std::shared_ptr<const Verb> get_verb(std::string_view name) const;
    [[nodiscard]] std::vector<Verb> get_verbs() const;
    [[nodiscard]] const Grammar& get_grammar() const { return grammar_; }

    void add_hook(Hook hook);
    void add_hooks(Hooks& hooks);
    void remove_hooks(const Hooks& hooks);
    [[nodiscard]] bool has_hooks(Stage stage) const {
        const auto has_stage = [&](const Hooks* source) { return source->has_any(stage); };
        return !get_stage_hooks(stage).empty() || std::ranges::any_of(sources_, has_stage);
    }
    /// Runs the hooks of `owner`, of its prototypes and of each source, until `should_stop`.
    void run_hooks(Stage stage, const Node& owner, Action& action,
                   const std::function<bool()>& should_stop) const;

    std::weak_ptr<const RoleLookup> role_lookup;
    std::optional<BuilderCommandAudit> command_audit;

private:
    /// Appending to a deque does not invalidate the reference to a running hook.
    using HooksByVerb = std::map<std::string, std::deque<Hook>, std::less<>>;
    using HooksByOwner = std::unordered_map<Uuid, HooksByVerb>;

    [[nodiscard]] const HooksByOwner& get_stage_hooks(Stage stage) const {
        return hooks_.at(static_cast<std::size_t>(stage));
    }
    [[nodiscard]] std::vector<const Hook*> collect_hooks(Stage stage, const Node& owner,
                                                         std::string_view verb) const;

    std::map<std::string, std::shared_ptr<const Verb>, std::less<>> verbs_;
    Grammar grammar_;
    std::array<HooksByOwner, static_cast<std::size_t>(Stage::turn) + 1> hooks_;
    std::vector<Hooks*> sources_;
};

}  // namespace worldtree::detail
