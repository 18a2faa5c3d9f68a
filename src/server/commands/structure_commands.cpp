// The builder commands that create, move and destroy nodes.

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>

#include "server/commands/builder_commands.hpp"
#include "worldtree/direction.hpp"
#include "worldtree/game/typed_text.hpp"
#include "worldtree/script.hpp"
#include "worldtree/text.hpp"
#include "worldtree/world/exits.hpp"
#include "worldtree/world/property_paths.hpp"
#include "worldtree/world/start_room.hpp"

namespace worldtree::net::builder_commands {
namespace {

/// The names of an exit and of its twin. `reverse` is empty for a one-way exit.
struct ExitNames {
    std::string forward;
    std::string reverse;
};

std::string normalize_exit_name(std::string_view input) {
    std::string name = boost::to_lower_copy(std::string(input));
    const std::optional<Direction> direction = parse_direction(name);
    return direction ? std::string(to_string(*direction)) : name;
}

/// Reads `north`, `portal`, `hatch/ladder` or `down/`.
ExitNames read_exit_names(BuilderCommandContext& context) {
    const std::string_view input = context.read_word();
    const std::size_t slash_index = input.find('/');
    ExitNames exit_names{normalize_exit_name(input.substr(0, slash_index)), {}};
    if (exit_names.forward.empty()) {
        context.throw_usage_error();
    }
    if (slash_index != std::string_view::npos) {
        exit_names.reverse = normalize_exit_name(input.substr(slash_index + 1));
    } else if (const std::optional<Direction> direction = parse_direction(exit_names.forward)) {
        exit_names.reverse = to_string(opposite(*direction));
    }
    return exit_names;
}

void connect_rooms(BuilderCommandContext& context, const ExitNames& exit_names,
                   const Room& target_room) {
    const auto& [forward, reverse] = exit_names;
    const Room current_room = context.get_current_room();
    context.require_permanent(current_room);
    context.require_permanent(target_room);
    if (current_room.exit(forward)) {
        throw_command_error("this room already has an exit {}", in_quotes(forward));
    }
    const bool is_two_way = !reverse.empty();
    if (is_two_way &&
        (target_room.exit(reverse) || (target_room == current_room && reverse == forward))) {
        throw_command_error(
            "that room already has an exit {0}. Name the way back, as in {1}/WORD, "
            "or have none, with {1}/",
            in_quotes(reverse), forward);
    }
    const Node target_handle = is_two_way ? context.acquire_mutable_handle(target_room)
                                          : context.acquire_handle(target_room);
    const Room room_handle = context.acquire_mutable_handle(current_room).to<Room>();
    room_handle.connect(forward, target_handle.to<Room>(), reverse);
    context.send_reply("The exit {} now leads to {}, {}.", as_plain_text(forward),
                       context.format_node_title(target_room),
                       is_two_way ? "and " + as_plain_text(reverse) + " leads back" : "one way");
    context.get_action().tell_others("[The actor] opens a new way: [exit].",
                                     {{"exit", as_plain_text(forward)}});
}

Room require_room(const Node& node) {
    const std::optional<Room> room = find_enclosing_room(node);
    if (!room) {
        throw_command_error("the {} {} is not a room, or in one", to_string(node.kind()),
                            node.address().text());
    }
    return *room;
}

/// Reads the remaining input as a name, which needs no quotes since nothing follows it.
std::string_view read_final_name(BuilderCommandContext& context) {
    const std::string_view name = context.read_remainder();
    const std::string_view unquoted = strip_double_quotes(name);
    return get_double_quote_size(name) > 0 && !unquoted.empty() ? unquoted : name;
}

Node spawn_prototype(BuilderCommandContext& context, const Node& room, std::string_view name) {
    const std::optional<Prototype> prototype = context.get_game().tree().find_prototype(name);
    if (!prototype) {
        throw_command_error(
            "there is no prototype {}. For something new, type CREATE ITEM NAME, "
            "CREATE CONTAINER NAME or CREATE ACTOR NAME",
            in_quotes(name));
    }
    return room.spawn(*prototype);
}

/// Returns the engine handle for `new_node`, which may be hidden from the handle that created it.
Node find_unrestricted_child(const Node& parent, const Node& new_node) {
    const NodeList children = parent.children();
    return *std::ranges::find(children, new_node);
}

void report_creation(BuilderCommandContext& context, const Node& new_node) {
    context.send_reply("You have made {}.", context.format_node_title(new_node));
    if (new_node.is<GameObject>()) {
        context.get_action().tell_others("[The actor] makes [a thing].", {{"thing", new_node}});
    }
}

/// A viewer cannot destroy a node that is closed or has a hidden compartment, so this clears those
/// properties first, subject to guards.
void open_compartments(const Node& handle) {
    for (const auto& [path, value] : handle.properties()) {
        const auto [compartment, state] = split_compartment_path(path);
        const bool blocks_destruction =
            state == "closed" || (state == "hidden" && compartment != inside);
        if (blocks_destruction && value.is_on()) {
            handle.set(path, false);
        }
    }
}

/// Destroys `subtree_root`, and returns the surviving twins of the destroyed exits.
std::vector<Node> destroy_subtree(BuilderCommandContext& context, const Node& subtree_root) {
    std::vector<Node> twins;
    for (const Node& member : context.acquire_subtree(subtree_root)) {
        if (const std::optional<Exit> twin = find_mutual_twin(member)) {
            twins.push_back(*twin);
        }
        if (script_of(member)) {
            context.get_server().mark_scripts_changed();
        }
        open_compartments(member.as(context.get_builder(), Light::not_needed));
    }
    context.acquire_handle(subtree_root).destroy();
    std::erase_if(twins, [](const Node& twin) { return !twin.exists() || twin.is_parked(); });
    return twins;
}

void teleport_actor(BuilderCommandContext& context, const Node& actor, const Room& room) {
    const Node handle = actor == context.get_builder() ? context.acquire_handle(actor)
                                                       : context.acquire_mutable_handle(actor);
    if (!context.get_server().is_character(actor)) {
        context.require_permanent(room);
    }
    handle.can("move").throw_if_error();
    context.require_permission(room, "enter");
    Game& game = context.get_game();
    game.tell_around(actor, "[The traveller] vanishes.", {{"traveller", actor}});
    game.tell(actor, actor == context.get_builder() ? "" : "You are swept away.");
    if (!game.send(actor, room)) {
        throw_command_error("a script of that place does not let anyone leave it like that");
    }
    game.tell_around(actor, "[A traveller] appears.", {{"traveller", actor}});
}

}  // namespace

void run_dig(BuilderCommandContext& context) {
    const ExitNames exit_names = read_exit_names(context);
    const Node area = context.acquire_mutable_handle(context.get_current_room().parent().value());
    const Node room = area.add<Room>(read_final_name(context));
    connect_rooms(context, exit_names, context.get_game().unrestricted(room).value().to<Room>());
}

void run_link(BuilderCommandContext& context) {
    const ExitNames exit_names = read_exit_names(context);
    context.skip_word("to");
    connect_rooms(context, exit_names,
                  require_room(context.resolve_node(read_final_name(context))));
}

void run_create(BuilderCommandContext& context) {
    const Node room = context.acquire_mutable_handle(context.get_current_room());
    std::optional<Node> handle;
    for (const Kind kind : {Kind::item, Kind::container, Kind::actor}) {
        if (!handle && context.skip_word(to_string(kind))) {
            handle = room.add(kind, read_final_name(context));
        }
    }
    handle = handle ? handle : spawn_prototype(context, room, read_final_name(context));
    const Node new_node = find_unrestricted_child(context.get_current_room(), *handle);
    context.acquire_subtree(new_node);  // Applies the subtree limits to a prototype's contents.
    report_creation(context, new_node);
}

void run_clone(BuilderCommandContext& context) {
    const Node original = context.resolve_node(read_final_name(context));
    const std::vector<Node> originals = context.acquire_subtree(original);
    const Node parent = original.is<Room>() ? context.get_current_room().parent().value()
                                            : context.get_current_room();
    const Node copy = find_unrestricted_child(
        parent, context.acquire_handle(original).clone(context.acquire_mutable_handle(parent)));

    // A viewer's copy has no scripts. The builder becomes their author, to prevent escalation.
    const std::vector<Node> copies = context.acquire_subtree(copy);
    const bool is_admin = context.get_server().get_role(context.get_builder()) == Role::admin;
    for (std::size_t index = 0; index < originals.size(); ++index) {
        if (std::optional<Script> script = script_of(originals[index])) {
            context.require_permission(originals[index], "read", script_data::text);
            context.require_permission(copies.at(index), "write", script_data::text);
            script->trusted = false;
            // An admin's copy keeps its author, or a builder's code would gain the admin's rights.
            if (!script->author || !is_admin) {
                script->author = context.get_builder().link();
            }
            set_script(context.get_game().tree(), copies.at(index), *script);
            context.get_server().mark_scripts_changed();
        }
    }
    report_creation(context, copy);
}

void run_destroy(BuilderCommandContext& context) {
    const Node node = context.resolve_node(read_final_name(context), AmbiguityPolicy::reject);
    context.send_reply("You have destroyed {}.", context.format_node_title(node));
    if (node.is<GameObject>() && !node.is<Exit>()) {
        context.get_game().tell_around(node, "[The thing] [vanishes|vanish].", {{"thing", node}});
    }
    for (const Node& twin : destroy_subtree(context, node)) {
        const std::string title = context.format_node_title(twin);
        try {
            context.get_game().transact([&] { destroy_subtree(context, twin); });
            context.send_reply("With it goes {}.", title);
        } catch (const Error& error) {
            context.send_reply("That leaves {}: {}", title, as_plain_text(error.what()));
        }
    }
}

void run_teleport(BuilderCommandContext& context) {
    const bool is_self_teleport = context.skip_word("to");
    const Node node = context.read_node();
    if (is_self_teleport || !context.has_remaining_input()) {
        context.expect_end();
        return teleport_actor(context, context.get_builder(), require_room(node));
    }

    context.skip_word("to");
    const Node destination = context.read_node();
    if (node.is<Actor>()) {
        context.expect_end();
        teleport_actor(context, node, require_room(destination));
    } else if (node.is<GameObject>()) {
        const std::string_view compartment =
            context.has_remaining_input() ? context.read_word() : inside;
        context.expect_end();
        if (std::ranges::any_of(node.descendants(), [&](const Node& descendant) {
                return context.get_server().is_character(descendant);
            })) {
            throw_command_error("there is a character in it");
        }
        context.acquire_mutable_handle(node).move_to(
            destination == context.get_builder() ? context.acquire_handle(destination)
                                                 : context.acquire_mutable_handle(destination),
            compartment);
    } else {
        throw_command_error("only something in a room can be teleported");
    }
    if (node != context.get_builder() && node.exists()) {
        context.send_reply("You have moved {} to {}.", context.format_node_title(node),
                           context.format_node_title(node.parent().value()));
    }
}

}  // namespace worldtree::net::builder_commands
