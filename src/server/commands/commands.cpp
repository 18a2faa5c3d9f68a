#include "server/commands/commands.hpp"

#include <fmt/format.h>

#include <array>

#include "server/commands/builder_commands.hpp"
#include "worldtree/game/builder_rights.hpp"

namespace worldtree::net {
namespace {

using namespace builder_commands;

struct BuilderVerb {
    std::string_view name;
    void (*handler)(BuilderCommandContext& context);
    std::string_view usage;
    std::string_view summary;
};

constexpr auto builder_verbs = std::to_array<BuilderVerb>({
    {"dig", run_dig, "DIG EXIT NAME", "makes a room, and an exit to it"},
    {"link", run_link, "LINK EXIT ROOM", "makes an exit to a room that exists"},
    {"create", run_create, "CREATE ITEM|CONTAINER|ACTOR NAME, or CREATE PROTOTYPE",
     "makes something here"},
    {"clone", run_clone, "CLONE NODE", "copies it, with all that is in it"},
    {"destroy", run_destroy, "DESTROY NODE", "destroys it, with all that is in it"},
    {"teleport", run_teleport, "TELEPORT ROOM, or TELEPORT NODE TO NODE [COMPARTMENT]",
     "moves you, or something else"},
    {"set", run_set, "SET NODE [PATH VALUE]", "sets a property, or shows them all"},
    {"unset", run_unset, "UNSET NODE PATH", "erases a property, or the script"},
    {"describe", run_describe, "DESCRIBE NODE TEXT", "gives it a description"},
    {"script", run_script, "SCRIPT NODE [+] [LUA]", "writes, adds to or shows its script"},
    {"find", run_find, "FIND WORDS, or FIND RULE", "lists nodes by name, or by a rule"},
    {"why", run_why, "WHY ACTOR ACTION NODE [DETAIL]", "tells what keeps an actor from it"},
});

/// Runs `verb` atomically, and reports any error to the builder.
void perform_builder_verb(const BuilderVerb& verb, Action& action, ServerContext& server) try {
    BuilderCommandContext context(action, server, verb.usage);
    run_builder_command(action.game(), context.get_builder(), [&] { verb.handler(context); });
} catch (const Error& error) {
    if (error.code() == ErrorCode::listener_failed) {
        throw;
    }
    action.refuse("Not done: [reason]", {{"reason", as_plain_text(error.what())}});
}

}  // namespace

void add_commands(Game& game, ServerContext& server) {
    add_chat_commands(game, server);
    // Host verbs run only from player input, so no script can use a builder's permissions. The `@`
    // prefix lets a game define its own verb of the same name, such as `dig`.
    for (const BuilderVerb& verb : builder_verbs) {
        const std::string aliases = fmt::format("{0}|@{0}", verb.name);
        game.add_verb(
            {.name = fmt::format("@{}", verb.name),
             .grammar = {aliases, aliases + " [text]"},
             .perform = [&](Action& action) { perform_builder_verb(verb, action, server); },
             .help = fmt::format("{} {}.", verb.usage, verb.summary),
             .kind = VerbKind::host,
             .available =
                 [&](const Node& node) { return server.get_role(node) >= Role::builder; }});
    }
}

}  // namespace worldtree::net
