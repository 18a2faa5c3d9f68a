#include "worldtree/game/scripts.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "lua/bindings/script_registrar.hpp"

namespace worldtree {
namespace {

/// Whether `error` is about an `understand` for a verb that only `play` or `serve` adds.
bool is_pattern_for_host_verb(const lua::DeclarationError& error) {
    constexpr auto host_verbs =
        std::to_array<std::string_view>({"who", "tell", "shout", "quit", "password", "undo", "save",
                                         "restore", "restart", "reload"});
    const auto is_rejected_pattern = [&](const auto& pattern) {
        return std::ranges::count(host_verbs, pattern.first) > 0 &&
               error.declaration == "understand " + pattern.second;
    };
    return std::ranges::any_of(error.loaded.program->declarations.patterns, is_rejected_pattern);
}

}  // namespace

Scripts::Scripts(Game& game, ScriptOptions options)
    : registrar_(std::make_unique<lua::ScriptRegistrar>(game, std::move(options))) {}

Scripts::~Scripts() = default;

std::vector<std::string> Scripts::load() {
    const lua::LoadErrors errors = registrar_->load_scripts();
    std::vector<std::string> messages;
    std::ranges::transform(errors.broken_scripts, std::back_inserter(messages), &Warning::message);
    std::ranges::transform(errors.declarations, std::back_inserter(messages),
                           &lua::DeclarationError::format_message);
    return messages;
}

void Scripts::start() { registrar_->start_timers(); }

void Scripts::install(const Node& node, const Script& script) {
    registrar_->install_script(node, script);
}

void Scripts::run(const Script& script, const Node& self) {
    registrar_->get_host().run_script(script, self);
}

ScriptDiagnostics diagnose_scripts(Tree& tree) {
    Game game(tree);
    lua::LoadErrors errors = lua::ScriptRegistrar(game, {}).load_scripts();
    ScriptDiagnostics diagnostics{.load_errors = std::move(errors.broken_scripts)};
    for (const lua::DeclarationError& error : errors.declarations) {
        if (!is_pattern_for_host_verb(error)) {
            diagnostics.declaration_errors.push_back(
                {WarningType::broken_script, error.owner, error.format_message()});
        }
    }
    return diagnostics;
}

std::vector<Warning> check_scripts(Tree& tree) {
    ScriptDiagnostics diagnostics = diagnose_scripts(tree);
    std::ranges::move(diagnostics.declaration_errors, std::back_inserter(diagnostics.load_errors));
    return std::move(diagnostics.load_errors);
}

}  // namespace worldtree
