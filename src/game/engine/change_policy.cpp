#include "game/engine/change_policy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <sstream>
#include <string>
#include <vector>

#include "game/engine/game_state.hpp"
#include "game/engine/roles.hpp"
#include "game/messages/characters.hpp"
#include "game/messages/english.hpp"
#include "game/parser/words.hpp"
#include "utilities/errors.hpp"
#include "worldtree/detail/pending_changes.hpp"
#include "worldtree/nodes.hpp"
#include "worldtree/script.hpp"
#include "worldtree/text.hpp"

namespace worldtree {
namespace detail {
namespace {

/// The root property that lists what builders' scripts may change of a character.
constexpr std::string_view trap_list_path = "traps_may_change";

/// Properties of a carried object that limit what its carrier can reach or carry.
constexpr auto carrier_affecting_paths = std::to_array<std::string_view>(
    {"weight", "closed", "locked", "key", "hidden", "capacity", "max_weight", "compartments"});

/// Properties through which `eat` and `drink` change the actor, with the engine's rights.
constexpr auto consumption_paths = std::to_array<std::string_view>({"effects", "boost_seconds"});

/// Messages that identify players or report the server's state, besides those of speech verbs.
constexpr auto reserved_message_prefixes =
    std::to_array<std::string_view>({"who.", "connect.", "disconnect.", "game."});

bool is_path_under(std::string_view path, std::string_view ancestor) {
    return path.starts_with(ancestor) &&
           (path.size() == ancestor.size() || path[ancestor.size()] == '/');
}

bool is_reserved_message_path(std::string_view path) {
    constexpr std::string_view prefix = "messages/";
    const auto key = path.starts_with(prefix) ? path.substr(prefix.size()) : "";
    const auto is_prefix = [&](std::string_view text) { return key.starts_with(text); };
    return is_speech_message(key) || std::ranges::any_of(reserved_message_prefixes, is_prefix);
}

bool is_above_area(Kind kind) { return kind < Kind::area; }

/// The word that the parser would match as a verb in `name`: the first non-article, or a
/// leading punctuation mark.
std::string get_first_significant_word(const std::string& name) {
    std::istringstream words(fold_text(name));
    std::string word;
    while (words >> word && language::is_article(word)) {
    }
    const std::size_t end = word.find_first_of("'\":,.;!?");
    return word.substr(0, std::max<std::size_t>(end, 1));
}

bool is_reserved_verb(const Verb& verb) {
    return verb.kind == VerbKind::host || is_speech_verb(verb.name);
}

/// Whether `pattern` is a command without a noun, such as `look`, and does not move the actor.
bool is_standalone_command(const Verb& verb, std::string_view pattern) {
    return pattern.find('[') == std::string_view::npos &&
           !language::is_one_of(verb.name, {"go", "enter", "leave", "stand"});
}

/// Whether `word` starts a pattern for which `is_included(verb, pattern)` is true.
bool is_first_word_of_pattern(const Game& game, const std::string& word, const auto& is_included) {
    Grammar grammar;
    for (const Verb& verb : game.verbs()) {
        for (const std::string& pattern : verb.grammar) {
            if (is_included(verb, pattern)) {
                grammar.add(verb.name, pattern);
            }
        }
    }
    return std::ranges::binary_search(grammar.first_words(), word);
}

/// A change that has not been made yet.
PendingChange make_planned_change(PendingChange::Type type, const Node& node) {
    PendingChange change{.type = type, .node = node.uuid(), .kind = node.kind()};
    for (std::optional<Node> ancestor = node.parent(); ancestor; ancestor = ancestor->parent()) {
        if (ancestor->kind() == Kind::actor) {
            change.containing_actors.push_back(ancestor->uuid());
        }
    }
    return change;
}

class ChangeValidator {
public:
    /// `is_script_node_empty`: the script's node had no children before the changes.
    ChangeValidator(const Game& game, const ChangeOrigin& origin, bool is_script_node_empty = false)
        : game_(game),
          origin_(origin),
          is_admin_(get_author_role(game, origin.builder) == Role::admin),
          is_script_node_empty_(is_script_node_empty) {}

    void validate_journal(std::size_t first_index) const {
        for (const PendingChange& change : list_pending_changes(game_.tree(), first_index)) {
            validate_change(change);
        }
    }

    void validate_change(const PendingChange& change) const {
        if (change.type == Type::destroyed) {
            validate_destruction(change);
        }
        // Data other than scripts is internal engine state, such as visited rooms.
        if (is_admin_ ||
            (change.type == Type::data && !change.name.starts_with(script_data::text))) {
            return;
        }
        if (change.kind == Kind::actor) {
            check_path_allowed(change.node, list_aspects(change));
        }
        for (const Uuid& actor : change.contained_actors) {
            check_path_allowed(actor, {"location"});
        }
        if (!is_script_owner_state(change)) {
            for (const Uuid& actor : change.containing_actors) {
                check_path_allowed(actor, {"possessions"});
            }
        }
        validate_consumption_effects(change);
        validate_reserved_names(change);
    }

private:
    using Type = PendingChange::Type;

    [[noreturn]] void throw_denied(std::string_view operation, std::string_view hint = {}) const {
        const auto* subject =
            origin_.script_node ? "a builder's script cannot" : "only an admin can";
        throw_error(ErrorCode::denied, "{} {}{}", subject, operation, hint);
    }

    void validate_destruction(const PendingChange& change) const {
        const auto is_character = [&](const Uuid& actor) {
            return find_character_role(game_, actor).has_value();
        };
        if ((change.kind == Kind::actor && is_character(change.node)) ||
            std::ranges::any_of(change.contained_actors, is_character)) {
            throw_error(ErrorCode::denied,
                        "a builder's {} cannot destroy a character, or its ancestors",
                        origin_.script_node ? "script" : "command");
        }
    }

    /// The trap list entries that `change` requires. An empty entry cannot be listed.
    static std::vector<std::string> list_aspects(const PendingChange& change) {
        std::vector<std::string> aspects = change.paths;
        if (change.type == Type::moved) {
            aspects.emplace_back("location");
        } else if (change.type == Type::renamed) {
            aspects.emplace_back("name");
        } else if (change.type == Type::tag) {
            aspects.push_back("tags/" + change.name);
        } else if (change.type == Type::modifiers) {
            aspects.emplace_back("modifiers");
        } else if (change.type != Type::property) {
            aspects.emplace_back();
        }
        return aspects;
    }

    /// Whether a script only changes its own node, which it may do while carried. Destroying
    /// it counts only if no other possession is destroyed with it.
    [[nodiscard]] bool is_script_owner_state(const PendingChange& change) const {
        const auto is_changed = std::bind_front(is_path_under, std::string_view(change.name));
        const Type type = change.type;
        return origin_.script_node == change.node &&
               (type == Type::timer || type == Type::renamed || type == Type::tag ||
                (type == Type::destroyed && is_script_node_empty_) ||
                (type == Type::property &&
                 std::ranges::none_of(carrier_affecting_paths, is_changed)));
    }

    /// Throws if `actor` is a character, unless each of its `aspects` may be changed.
    void check_path_allowed(const Uuid& actor, const std::vector<std::string>& aspects) const {
        const std::optional<Role> role = find_character_role(game_, actor);
        if (!role) {
            return;
        }
        for (const std::string& aspect : aspects) {
            if (!origin_.script_node) {
                if (actor != origin_.builder || (aspect != "location" && aspect != "possessions")) {
                    throw_denied("change a character or its belongings");
                }
            } else if (role == Role::admin) {
                throw_denied("change an admin's character or its belongings");
            } else if (aspect.empty()) {
                throw_denied("change a character's timers, script or prototype");
            } else if (!is_in_trap_list(aspect)) {
                throw_denied(fmt::format("change a character's {}", in_quotes(aspect)),
                             fmt::format(" unless the root's {} lists it", trap_list_path));
            }
        }
    }

    [[nodiscard]] bool is_in_trap_list(std::string_view aspect) const {
        const auto matches_aspect = [&](const Value& entry) {
            return entry.is_text() && is_path_under(aspect, entry.as_text());
        };
        const Value trap_list = game_.tree().root().get(trap_list_path).value_or(Value());
        return trap_list.is_list() ? std::ranges::any_of(trap_list.as_list(), matches_aspect)
                                   : matches_aspect(trap_list);
    }

    /// The standard verbs apply these to any character, outside the audit. Erasing is allowed.
    void validate_consumption_effects(const PendingChange& change) const {
        constexpr std::string_view hint =
            ", since that changes whoever consumes it; use after.eat or after.drink";
        if (change.type == Type::modifiers && change.name == "consumed") {
            throw_denied("change the modifiers under \"consumed\"", hint);
        }
        const auto path = std::ranges::find_first_of(change.paths, consumption_paths);
        if (path == change.paths.end()) {
            return;
        }
        const std::optional<Node> node = game_.tree().find(change.node);
        if (node && (change.type != Type::property || node->has(*path))) {
            throw_denied(fmt::format("set {}", in_quotes(*path)), hint);
        }
    }

    void validate_reserved_names(const PendingChange& change) const {
        if (change.type == Type::data && is_above_area(change.kind)) {
            throw_denied(fmt::format("script a {}, above the area level", to_string(change.kind)));
        }
        if (change.type == Type::tag && parse_role(change.name)) {
            throw_denied(fmt::format("change the role tag {}", in_quotes(change.name)));
        }
        const auto path = std::ranges::find_if(change.paths, is_reserved_message_path);
        if (path != change.paths.end()) {
            throw_denied(fmt::format("change the reserved message {}", in_quotes(*path)));
        }
        if (change.kind == Kind::exit &&
            (change.type == Type::created || change.type == Type::renamed)) {
            validate_exit_name(change.node);
        }
    }

    /// An exit's name alone is a command, which takes precedence over a verb.
    void validate_exit_name(const Uuid& uuid) const {
        const std::optional<Node> exit = game_.tree().find(uuid);
        if (!exit) {
            return;
        }
        const std::string first_word = get_first_significant_word(exit->name());
        const bool is_one_word = parsing::split_words(exit->name()).size() == 1;
        const auto is_hidden_by_exit = [&](const Verb& verb, std::string_view pattern) {
            return is_reserved_verb(verb) || (is_one_word && is_standalone_command(verb, pattern));
        };
        if (is_first_word_of_pattern(game_, first_word, is_hidden_by_exit)) {
            throw_denied(fmt::format("name an exit {}, which would hide the command {}",
                                     in_quotes(exit->name()), in_quotes(first_word)));
        }
    }

    const Game& game_;
    ChangeOrigin origin_;
    bool is_admin_;
    bool is_script_node_empty_;
};

}  // namespace

void run_audited_transaction(Game& game, const ChangeOrigin& origin,
                             const std::function<void()>& function) {
    game.transact([&] {
        const std::size_t first_index = count_journal_entries(game.tree());
        const std::optional<Node> script_node =
            origin.script_node ? game.tree().find(*origin.script_node) : std::nullopt;
        const bool is_script_node_empty =
            script_node && script_node->is<GameObject>() && script_node->children().empty();
        function();
        if (count_journal_entries(game.tree()) > first_index) {
            ChangeValidator(game, origin, is_script_node_empty).validate_journal(first_index);
        }
    });
}

void run_outside_builder_command(Game& game, const std::function<void()>& hooks) {
    std::optional<BuilderCommandAudit>& audit = GameState::from_game(game).registry.command_audit;
    if (!audit) {
        return hooks();
    }
    ChangeValidator(game, audit->origin).validate_journal(audit->first_index);
    const ChangeOrigin origin = audit->origin;
    {
        const ScopedAssignment no_audit(audit, {});
        hooks();
    }
    audit = {origin, count_journal_entries(game.tree())};
}

void check_builder_can_move(const Game& game, const ChangeOrigin& origin, const Node& node) {
    PendingChange change = make_planned_change(PendingChange::Type::moved, node);
    for (const Node& descendant : node.descendants()) {
        if (descendant.kind() == Kind::actor) {
            change.contained_actors.push_back(descendant.uuid());
        }
    }
    ChangeValidator(game, origin).validate_change(change);
}

void check_builder_can_script(const Game& game, const Uuid& builder, const Node& node) {
    if (is_above_area(node.kind())) {
        PendingChange change = make_planned_change(PendingChange::Type::data, node);
        change.name = script_data::text;
        ChangeValidator(game, {builder}).validate_change(change);
    }
}

bool is_reserved_command_hidden(const Game& game, const Node& actor, std::string_view line,
                                const Command& command) {
    if (command.verb != "go" || GameState::from_game(game).registry.role_lookup.expired() ||
        parsing::parse_direction_words(parsing::split_words(command.text))) {
        return false;
    }
    const auto is_reserved = [&](const Verb& verb, std::string_view /*pattern*/) {
        return is_reserved_verb(verb) && is_available(verb, actor);
    };
    return is_first_word_of_pattern(game, get_first_significant_word(std::string(line)),
                                    is_reserved);
}

bool can_run_script(const Game& game, const Uuid& author, Kind kind) {
    return get_author_role(game, author) >= (is_above_area(kind) ? Role::admin : Role::builder);
}

}  // namespace detail

void run_builder_command(Game& game, const Node& builder, const std::function<void()>& function) {
    detail::GameState& state = detail::GameState::from_game(game);
    const detail::ChangeOrigin origin{state.get_engine_handle(builder).uuid()};
    game.transact([&] {
        auto& audit = state.registry.command_audit;
        const detail::ScopedAssignment scoped_audit(
            audit, {{origin, detail::count_journal_entries(game.tree())}});
        function();
        detail::ChangeValidator(game, origin).validate_journal(audit.value().first_index);
    });
}

void check_builder_can_change(const Game& game, const Node& builder, const Node& node) {
    detail::ChangeValidator(game, {builder.uuid()})
        .validate_change(detail::make_planned_change(detail::PendingChange::Type::other, node));
}

}  // namespace worldtree
