#pragma once

#include <array>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "lua/bindings/builder_hooks.hpp"
#include "lua/bindings/script_host.hpp"
#include "lua/bindings/script_scheduler.hpp"
#include "lua/bindings/script_verb_registry.hpp"

namespace worldtree::lua {

/// A declaration that the game rejected, or that can have no effect.
struct DeclarationError {
    Uuid owner;
    LoadedScript loaded;
    std::string declaration;  ///< A key of `ScriptDeclarations::lines`.
    std::size_t line = 0;     ///< In the script's file.
    std::string text;

    /// `FILE:LINE: TEXT`.
    [[nodiscard]] std::string format_message() const;
};
using DeclarationErrors = std::vector<DeclarationError>;

struct LoadErrors {
    std::vector<Warning> broken_scripts;
    DeclarationErrors declarations;
};

/// Registers script declarations with the game and the tree, and unregisters them on destruction.
class ScriptRegistrar final : public Hooks {
public:
    ScriptRegistrar(Game& game, ScriptOptions options);
    ~ScriptRegistrar() override;

    [[nodiscard]] ScriptHost& get_host() { return host_; }
    LoadErrors load_scripts();
    void start_timers() { scheduler_.start_timers(); }
    void install_script(const Node& node, const Script& script);
    [[nodiscard]] bool has_any(Stage stage) const override;
    void run(Stage stage, const Node& owner, Action& action) override;

private:
    /// Registers the declarations of `registered_scripts_`, replacing earlier registrations.
    DeclarationErrors register_declarations();
    void unregister_declarations();
    void record_hooked_verbs(const OwnedScripts& scripts);
    void check_hooks(const OwnedScripts& scripts, DeclarationErrors& errors) const;
    void check_hook_verb(const std::string& hook, const std::string& verb_name) const;

    void add_methods(const OwnedScripts::value_type& script, DeclarationErrors& errors);
    std::optional<Value> run_interceptor(const std::string& name, const Interception& interception);
    Value run_effect_method(const std::string& name, const Node& node, const Value& current_value);
    /// A predicate that is true for a node that has `function`, which it stores in `callee`.
    NodePredicate make_callee_finder(std::string function, std::optional<Callee>& callee);

    ScriptHost host_;
    ScriptVerbRegistry verbs_{host_};
    BuilderHooks builder_hooks_{host_, verbs_};
    ScriptScheduler scheduler_{host_};
    OwnedScripts registered_scripts_;  ///< The scripts for which `has_global_entries` is true.
    /// By stage, the verbs that any script has hooked, or `any`. Never cleared, since undo can
    /// restore a script.
    std::array<std::set<std::string, std::less<>>, static_cast<std::size_t>(Stage::turn) + 1>
        hooked_verbs_;
    std::set<std::string> interceptors_;
    std::set<std::string> effect_methods_;
    std::set<std::string> stat_methods_;
    std::vector<std::pair<std::string, Node>> running_interceptors_;
};

}  // namespace worldtree::lua
