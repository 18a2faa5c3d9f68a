#include "lua/bindings/script_registrar.hpp"

#include <algorithm>
#include <tuple>

#include "game/engine/change_policy.hpp"
#include "worldtree/text.hpp"

namespace worldtree::lua {
namespace {

constexpr std::array stage_names{"before", "instead", "after", "on.depart", "on.arrive", "on.turn"};

/// `hook` without its leading `doing.` or `seeing.`.
std::string strip_role(const std::string& hook) {
    const bool has_role = hook.starts_with("doing.") || hook.starts_with("seeing.");
    return hook.substr(has_role ? hook.find('.') + 1 : 0);
}

/// The names of the functions of `owner` to call in `stage`, in order.
std::vector<std::string> list_hook_names(Stage stage, const Node& owner, const Action& action) {
    const std::string name = stage_names.at(static_cast<std::size_t>(stage));
    if (stage > Stage::after) {
        return {name};
    }
    const auto is_owner = [&](const auto& noun) { return noun && noun->node == owner; };
    std::vector<std::string> hooks;
    const auto add_hook_names = [&](std::string_view role) {
        hooks.push_back(fmt::format("{}{}.any", name, role));
        hooks.push_back(fmt::format("{}{}.{}", name, role, action.verb()));
    };
    const Node& actor = action.get_engine_actor();
    if (is_owner(action.noun()) || is_owner(action.second()) || !is_game_object(owner.kind()) ||
        (actor.exists() && actor.is_within(owner))) {
        add_hook_names("");
    }
    if (owner.kind() == Kind::actor) {
        add_hook_names(owner == action.actor() ? ".doing" : ".seeing");
    }
    return hooks;
}

Value get_first_result(const std::vector<Value>& results) {
    return results.empty() ? Value() : results.front();
}

/// Equal for the copies of one script.
auto get_script_identity(const LoadedScript& loaded) {
    const std::optional<Link>& author = loaded.script.author;
    return std::pair(loaded.program.get(), author ? author->target : Uuid());
}

/// Runs `callback` for the declaration `name` of `script`, and adds any exception to `errors`.
void try_declaration(const OwnedScripts::value_type& script, const std::string& name,
                     DeclarationErrors& errors, const std::function<void()>& callback) {
    try {
        callback();
    } catch (const Error& error) {
        const auto& [owner, loaded] = script;
        const std::size_t line = loaded.program->declarations.lines.at(name);
        errors.push_back({owner, loaded, name, loaded.script.first_line + line - 1, error.what()});
    }
}

}  // namespace

std::string DeclarationError::format_message() const {
    return fmt::format("{}:{}: {}", printable(loaded.script.file), line, text);
}

ScriptRegistrar::ScriptRegistrar(Game& game, ScriptOptions options)
    : host_(game, std::move(options)) {
    game.add_hooks(*this);
}

ScriptRegistrar::~ScriptRegistrar() {
    unregister_declarations();
    host_.get_game().remove_hooks(*this);
}

LoadErrors ScriptRegistrar::load_scripts() {
    host_.clear_program_cache();
    const ScriptScanResult scan_result = host_.scan_scripts();
    scheduler_.load_periods(scan_result.scripts);
    record_hooked_verbs(scan_result.scripts);
    verbs_.record_object_verbs(scan_result.scripts);
    if (!scan_result.load_errors.empty()) {
        std::ranges::for_each(hooked_verbs_, [](auto& verbs) { verbs.insert("any"); });
    }
    registered_scripts_.clear();
    std::ranges::copy_if(
        scan_result.scripts, std::back_inserter(registered_scripts_),
        [](const auto& entry) { return entry.second.program->declarations.has_global_entries(); });
    DeclarationErrors errors = register_declarations();
    check_hooks(scan_result.scripts, errors);
    std::ranges::sort(errors, {}, [](const DeclarationError& error) {
        return std::tie(error.loaded.script.file, error.line, error.text);
    });
    return {scan_result.load_errors, std::move(errors)};
}

void ScriptRegistrar::install_script(const Node& node, const Script& script) {
    if (script.author) {
        detail::check_builder_can_script(host_.get_game(), script.author->target, node);
    }
    const OwnedScripts new_scripts{{node.uuid(), host_.load_script(node, script)}};
    const LoadedScript& loaded = new_scripts.front().second;
    record_hooked_verbs(new_scripts);
    verbs_.record_object_verbs(new_scripts);
    OwnedScripts previous_scripts = registered_scripts_;
    std::erase_if(registered_scripts_,
                  [&](const auto& entry) { return entry.first == node.uuid(); });
    if (loaded.program->declarations.has_global_entries()) {
        registered_scripts_.push_back(new_scripts.front());
    }
    try {
        DeclarationErrors errors = register_declarations();
        check_hooks(new_scripts, errors);
        for (const DeclarationError& error : errors) {
            if (get_script_identity(error.loaded) == get_script_identity(loaded)) {
                throw_invalid_argument("{}", error.format_message());
            }
        }
        Tree& tree = host_.get_game().tree();
        tree.transact([&] {
            set_script(tree, node, script);
            ScriptScheduler::start_timers(node, loaded);
        });
    } catch (...) {
        registered_scripts_ = std::move(previous_scripts);
        register_declarations();
        throw;
    }
}

DeclarationErrors ScriptRegistrar::register_declarations() {
    unregister_declarations();
    DeclarationErrors errors;
    // Scripts without an author are registered first, so builders cannot reserve their words.
    for (const bool is_builder_pass : {false, true}) {
        std::set<std::pair<const CompiledScript*, Uuid>> visited;
        std::vector<const OwnedScripts::value_type*> scripts;
        for (const auto& script : registered_scripts_) {
            if (script.second.script.author.has_value() == is_builder_pass &&
                visited.insert(get_script_identity(script.second)).second) {
                scripts.push_back(&script);
            }
        }
        for (const auto* script : scripts) {
            const LoadedScript& loaded = script->second;
            for (const Verb& verb : loaded.program->declarations.verbs) {
                try_declaration(*script, "verb " + verb.name, errors,
                                [&] { verbs_.add_verb(verb, loaded.script.author); });
            }
            add_methods(*script, errors);
        }
        for (const auto* script : scripts) {
            const LoadedScript& loaded = script->second;
            for (const auto& pattern : loaded.program->declarations.patterns) {
                try_declaration(*script, "understand " + pattern.second, errors, [&] {
                    verbs_.add_pattern(pattern.first, pattern.second, loaded.script.author);
                });
            }
        }
    }
    return errors;
}

void ScriptRegistrar::unregister_declarations() {
    verbs_.clear();
    Tree& tree = host_.get_game().tree();
    for (const std::string& name : std::exchange(interceptors_, {})) {
        tree.define_interceptor(name, {});
    }
    for (const std::string& name : std::exchange(effect_methods_, {})) {
        tree.define_effect_method(name, {});
    }
    for (const std::string& name : std::exchange(stat_methods_, {})) {
        tree.define_stat_method(name, {});
    }
}

void ScriptRegistrar::record_hooked_verbs(const OwnedScripts& scripts) {
    for (const auto& [owner, loaded] : scripts) {
        for (const std::string& function : loaded.program->declarations.functions) {
            const std::string hook = function.substr(function.find('.') + 1);
            for (std::size_t stage = 0; stage < stage_names.size(); ++stage) {
                if (function.starts_with(stage_names.at(stage))) {
                    hooked_verbs_.at(stage).insert(Stage(stage) > Stage::after ? "any" : hook);
                    hooked_verbs_.at(stage).insert(strip_role(hook));
                }
            }
        }
    }
}

bool ScriptRegistrar::has_any(Stage stage) const {
    return !hooked_verbs_.at(static_cast<std::size_t>(stage)).empty();
}

void ScriptRegistrar::run(Stage stage, const Node& owner, Action& action) {
    const auto& verbs = hooked_verbs_.at(static_cast<std::size_t>(stage));
    if (!verbs.contains(action.verb()) && !verbs.contains(std::string_view("any"))) {
        return;
    }
    const std::vector<LoadedScript> scripts = host_.load_active_scripts(owner);
    if (scripts.empty()) {
        return;
    }
    const std::vector<std::string> hooks = list_hook_names(stage, owner, action);
    const bool was_finished = action.is_finished();
    for (const LoadedScript& loaded : scripts) {
        for (const std::string& hook : hooks) {
            if (action.is_refused() || action.is_finished() != was_finished || !owner.exists()) {
                return;
            }
            if (!loaded.has_function(hook)) {
                continue;
            }
            const Callee callee{loaded, hook, owner};
            const bool is_handled = loaded.script.author
                                        ? builder_hooks_.call_hook(stage, callee, action)
                                        : host_.call_function(callee, action);
            if (is_handled && stage == Stage::instead) {
                action.finish();
            }
        }
    }
}

void ScriptRegistrar::check_hooks(const OwnedScripts& scripts, DeclarationErrors& errors) const {
    std::set<std::tuple<const CompiledScript*, std::string_view, std::size_t>> visited;
    for (const auto& script : scripts) {
        const LoadedScript& loaded = script.second;
        if (!visited.emplace(loaded.program.get(), loaded.script.file, loaded.script.first_line)
                 .second) {
            continue;
        }
        for (const std::string stage : {"before.", "instead.", "after."}) {
            for (const auto& hook : loaded.program->declarations.list_names_with_prefix(stage)) {
                try_declaration(script, stage + hook, errors,
                                [&] { check_hook_verb(stage + hook, strip_role(hook)); });
            }
        }
    }
}

void ScriptRegistrar::check_hook_verb(const std::string& hook, const std::string& verb_name) const {
    const std::optional<Verb> verb = host_.get_game().find_verb(verb_name);
    // `shout` exists only on a server, and the same world can be played without one.
    if (verb_name == "any" || (verb ? verb->kind == VerbKind::in_world : verb_name == "shout")) {
        return;
    }
    throw_invalid_argument("{} will never run, since the verb {} is {}", printable(hook),
                           in_quotes(verb_name),
                           verb ? "not an in-world verb and has no hooks" : "unknown");
}

void ScriptRegistrar::add_methods(const OwnedScripts::value_type& script,
                                  DeclarationErrors& errors) {
    const LoadedScript& loaded = script.second;
    Tree& tree = host_.get_game().tree();
    const ScriptDeclarations& declarations = loaded.program->declarations;
    for (const std::string& name : declarations.list_names_with_prefix("interceptor.")) {
        tree.define_interceptor(name,
                                std::bind_front(&ScriptRegistrar::run_interceptor, this, name));
        interceptors_.insert(name);
    }
    for (const std::string& name : declarations.list_names_with_prefix("effect_method.")) {
        tree.define_effect_method(name,
                                  std::bind_front(&ScriptRegistrar::run_effect_method, this, name));
        effect_methods_.insert(name);
    }
    for (const std::string& name : declarations.list_names_with_prefix("stat_method.")) {
        if (stat_methods_.contains(name)) {
            try_declaration(script, "stat_method." + name, errors, [&] {
                throw_invalid_argument("another script declares stat_method.{} too",
                                       printable(name));
            });
            continue;
        }
        tree.define_stat_method(name, [this, callee = Callee{loaded, "stat_method." + name}](
                                          const Value& current_value) {
            return get_first_result(host_.call_function(callee, {current_value}));
        });
        stat_methods_.insert(name);
    }
}

NodePredicate ScriptRegistrar::make_callee_finder(std::string function,
                                                  std::optional<Callee>& callee) {
    return [this, &callee, function = std::move(function)](const Node& node) {
        callee = host_.find_callee(node, function);
        return callee.has_value();
    };
}

Value ScriptRegistrar::run_effect_method(const std::string& name, const Node& node,
                                         const Value& current_value) {
    const Node target = host_.get_game().unrestricted(node).value();
    std::optional<Callee> callee;
    has_match_in_scope(target, make_callee_finder("effect_method." + name, callee));
    if (!callee) {
        throw_invalid_argument(
            "no script in the target's scope or ancestry declares effect_method.{}",
            printable(name));
    }
    return get_first_result(host_.call_function(*callee, {current_value, target.link()}, {target}));
}

std::optional<Value> ScriptRegistrar::run_interceptor(const std::string& name,
                                                      const Interception& interception) {
    const auto& [node, viewer, path, value] = interception;
    if (std::ranges::count(running_interceptors_, std::pair(name, node)) > 0) {
        return value;
    }
    const std::string function = "interceptor." + name;
    std::optional<Callee> callee;
    has_match_in_ancestry(node, make_callee_finder(function, callee));
    if (!callee) {
        throw_invalid_argument("no script of the node or its ancestors declares {}",
                               printable(function));
    }
    std::vector<Node> granted_nodes{node};
    if (viewer) {
        granted_nodes.push_back(*viewer);
    }
    running_interceptors_.emplace_back(name, node);
    const ScopeExit recursion_guard([&] { running_interceptors_.pop_back(); });
    const Value result = get_first_result(host_.call_function(
        *callee, {value, path, viewer ? viewer->link() : Value(), node.link()}, granted_nodes));
    return result.is_none() ? std::nullopt : std::optional(result);
}

}  // namespace worldtree::lua
