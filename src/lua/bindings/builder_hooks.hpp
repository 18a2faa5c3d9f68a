#pragma once

#include <chrono>
#include <cstdint>

#include "lua/bindings/script_host.hpp"
#include "lua/bindings/script_verb_registry.hpp"

namespace worldtree::lua {

/// Calls the hooks of scripts with an author, preventing them from blocking an admin or speech.
class BuilderHooks {
public:
    BuilderHooks(ScriptHost& host, const ScriptVerbRegistry& verbs)
        : host_(&host), verbs_(&verbs) {}

    /// As `ScriptHost::call_function`. Also returns false if the hook was skipped, or if it failed
    /// and only the hook was rolled back; that error is added to the game's output.
    bool call_hook(Stage stage, const Callee& callee, Action& action);

private:
    /// Charges the call to the outermost action, whose builders' hooks share one time limit.
    bool call_within_time_limit(const Callee& callee, Action& action, bool may_interrupt);

    ScriptHost* host_;
    const ScriptVerbRegistry* verbs_;
    std::uint64_t timed_action_id_ = 0;
    std::chrono::nanoseconds time_used_{};
};

}  // namespace worldtree::lua
