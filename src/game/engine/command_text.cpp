#include "game/engine/command_text.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

namespace worldtree::detail {
namespace {

bool has_grammar_slot(const Verb& verb, std::string_view slot_prefix) {
    return std::ranges::any_of(verb.grammar, [&](const std::string& pattern) {
        return pattern.find(slot_prefix) != std::string::npos;
    });
}

/// The command that results if all of `text` fills `slot`.
std::optional<Command> parse_slot_text(const Node& actor, std::string_view slot,
                                       const std::string& text) {
    const std::string verb_word = "resolve ";
    Grammar grammar;
    grammar.add("resolve", verb_word + std::string(slot));
    Parser parser(actor);
    parser.feed(verb_word + text);
    const auto result = parser.next(grammar);
    const Command* command = result ? std::get_if<Command>(&*result) : nullptr;
    return command != nullptr && !parser.next(grammar) ? std::optional(*command) : std::nullopt;
}

}  // namespace

void resolve_command_text(const Verb& verb, const Node& actor, Command& command) {
    if (command.text.empty() || !command.nouns.empty() || verb.kind != VerbKind::in_world ||
        !actor.exists() || actor.is_parked() || has_grammar_slot(verb, "[text") ||
        has_grammar_slot(verb, "[word") || has_grammar_slot(verb, "[number")) {
        return;
    }
    std::optional<Command> parsed;
    const auto try_slot = [&](std::string_view slot) {
        if (!parsed && has_grammar_slot(verb, slot.substr(0, slot.size() - 1))) {
            parsed = parse_slot_text(actor, slot, command.text);
        }
    };
    std::ranges::for_each(std::array{"[direction]", "[anything]", "[thing]"}, try_slot);
    if (parsed) {
        command.nouns = std::move(parsed->nouns);
        command.text = parsed->text.empty() ? command.text : parsed->text;
    }
}

}  // namespace worldtree::detail
