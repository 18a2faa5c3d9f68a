// The action object passed to hooks and verbs, and the node methods for actions and messages.

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "game/engine/change_policy.hpp"
#include "game/engine/game_state.hpp"
#include "game/engine/roles.hpp"
#include "lua/bindings/script_session.hpp"
#include "worldtree/text.hpp"

namespace worldtree::lua {
namespace {

/// A message template and its arguments.
struct ScriptMessage {
    std::string text;
    TemplateArguments arguments;
    std::vector<Node> disclosed_nodes{};  ///< The node arguments in the script's scope.
};

/// Makes the `disclosed_nodes` of `message` visible to every recipient while the result exists.
auto disclose_nodes(lua_State* lua, const ScriptMessage& message) {
    auto& nodes = detail::GameState::from_game(get_game(lua)).dispatcher.disclosed_nodes;
    return detail::ScopedAssignment(nodes, message.disclosed_nodes);
}

void disclose_visible_nodes(const ScriptSession& session, const TemplateArgument& argument,
                            ScriptMessage& message) {
    const auto disclose_node = [&](const Node& node) {
        if (session.find_node(node.uuid())) {
            message.disclosed_nodes.push_back(node);
        }
    };
    if (const auto* node = std::get_if<Node>(&argument)) {
        disclose_node(*node);
    } else if (const auto* nodes = std::get_if<std::vector<Node>>(&argument)) {
        std::ranges::for_each(*nodes, disclose_node);
    }
}

/// Discloses `self` if it is not a game object, or is outside the room of the message's `target`.
/// In that room, darkness and concealment still apply to it.
void disclose_distant_self(const ScriptSession& session, const Node& target,
                           ScriptMessage& message) {
    const Node& self = session.get_self();
    if (self.exists() && (!is_game_object(self.kind()) ||
                          self.enclosing(Kind::room) != target.enclosing(Kind::room))) {
        const auto contains_text = [&](std::string_view substring) {
            return message.text.find(substring) != std::string::npos;
        };
        if (contains_text("self]") || contains_text("[Self]") || !contains_text(" ")) {
            message.disclosed_nodes.push_back(self);
        }
    }
}

/// Accepts nodes out of scope too: a node is named only if the recipient or the script sees it.
TemplateArgument read_template_argument(lua_State* lua, int index) {
    const Tree& tree = get_game(lua).tree();
    const Value value = check_value(lua, index);
    if (value.is_link()) {
        const std::optional<Node> node = tree.find(value.as_link().target);
        return node ? TemplateArgument(*node) : TemplateArgument("something");
    }
    if (value.is_map()) {
        throw_invalid_argument("a template argument cannot be a table with string keys");
    }
    if (!value.is_list()) {
        return value.is_text() ? value.as_text() : to_string(value);
    }
    std::vector<Node> nodes;
    for (const Value& item : value.as_list()) {
        if (const std::optional<Node> node = tree.find(item.as_link().target)) {
            nodes.push_back(*node);
        }
    }
    return nodes;
}

/// Estimates the length in bytes of a placeholder that expands to `argument`.
std::size_t estimate_length(const TemplateArgument& argument) {
    constexpr std::size_t typical_name_bytes = 64;
    const auto* text = std::get_if<std::string>(&argument);
    const auto* nodes = std::get_if<std::vector<Node>>(&argument);
    return text != nullptr ? text->size()
                           : typical_name_bytes * (nodes != nullptr ? nodes->size() : 1);
}

/// Reads the second and third arguments. `target` is the destination of the message.
ScriptMessage read_message(lua_State* lua, const Node& target) {
    const ScriptSession& session = get_session(lua);
    check_string(lua, 2);
    ScriptMessage message{check_value(lua, 2).as_text(), {}};
    if (detail::is_speech_message(message.text) && message.text.find(' ') == std::string::npos) {
        session.require_no_author(fmt::format("send the message {}, which contains player speech",
                                              in_quotes(message.text)));
    }
    if (target.exists()) {
        disclose_distant_self(session, target, message);
    }
    message.arguments["self"] =
        session.get_self().exists() ? TemplateArgument(session.get_self()) : "something";
    if (!lua_isnoneornil(lua, 3)) {
        luaL_checktype(lua, 3, LUA_TTABLE);
        for (lua_pushnil(lua); lua_next(lua, 3) != 0; lua_pop(lua, 1)) {
            if (lua_type(lua, -2) != LUA_TSTRING) {
                throw_invalid_argument("message argument keys must be strings, got a {}",
                                       luaL_typename(lua, -2));
            }
            TemplateArgument argument = read_template_argument(lua, -1);
            disclose_visible_nodes(session, argument, message);
            message.arguments[check_value(lua, -2).as_text()] = std::move(argument);
        }
    }
    std::size_t max_length = 0;
    for (const auto& [name, argument] : message.arguments) {
        max_length = std::max(max_length, estimate_length(argument));
    }
    session.get_budget().charge_memory(
        max_length * static_cast<std::size_t>(std::ranges::count(message.text, '[')));
    return message;
}

/// Reads a verb for `actor` from the second argument, and its nouns and text from the others.
Command read_command(lua_State* lua, const Node& actor) {
    const ScriptSession& session = get_session(lua);
    Command command{.verb = std::string(check_string(lua, 2))};
    const std::optional<Verb> verb = session.get_game().find_verb(command.verb);
    if (!verb || verb->kind == VerbKind::host) {
        throw_invalid_argument("unknown verb {} for a script", in_quotes(command.verb));
    }
    if (verb->kind != VerbKind::in_world) {
        session.require_no_author(
            fmt::format("perform the out-of-world verb {}", in_quotes(command.verb)));
    }
    if (const std::optional<Link>& author = session.get_author()) {
        const Uuid uuid = session.get_unrestricted_node(actor).uuid();
        const std::optional<Role> role = detail::find_character_role(session.get_game(), uuid);
        if (role && (role != Role::admin || uuid != author->target)) {
            session.require_no_author("make a character act");
        }
    }
    for (int index = 3; index <= lua_gettop(lua); ++index) {
        if (lua_type(lua, index) == LUA_TSTRING) {
            command.text = check_value(lua, index).as_text();
        } else if (command.second) {
            throw_invalid_argument("an action has at most two nouns, got a third in argument {}",
                                   index);
        } else if (const Noun noun{session.get_unrestricted_node(check_node(lua, index))};
                   command.nouns.empty()) {
            command.nouns.push_back(noun);
        } else {
            command.second = noun;
        }
    }
    return command;
}

Action& check_action(lua_State* lua) {
    if (!lua_istable(lua, 1)) {
        throw_invalid_argument("expected an action, got a {} (methods take a colon)",
                               luaL_typename(lua, 1));
    }
    return *get_session(lua).action;
}

template <void (Action::*method)(std::string_view, const TemplateArguments&) const>
int send_action_message(lua_State* lua) {
    const Action& action = check_action(lua);
    const ScriptMessage message = read_message(lua, action.get_engine_actor());
    const auto disclosure = disclose_nodes(lua, message);
    (action.*method)(message.text, message.arguments);
    return 0;
}

int refuse_action(lua_State* lua) {
    Action& action = check_action(lua);
    const ScriptMessage message =
        lua_isnoneornil(lua, 2) ? ScriptMessage() : read_message(lua, action.get_engine_actor());
    const auto disclosure = disclose_nodes(lua, message);
    if (get_session(lua).may_interrupt) {
        action.refuse(message.text, message.arguments);
    } else {
        action.tell(message.text, message.arguments);
    }
    return 0;
}

template <auto method>
int interrupt_action(lua_State* lua) {
    Action& action = check_action(lua);
    if (get_session(lua).may_interrupt) {
        (action.*method)();
    }
    return 0;
}

template <auto method>
int perform_nested_action(lua_State* lua) {
    Action& action = check_action(lua);
    return push_value(lua, (action.*method)(read_command(lua, action.actor())));
}

constexpr auto action_methods = std::to_array<NativeFunction>({
    {"tell", send_action_message<&Action::tell>},
    {"tell_others", send_action_message<&Action::tell_others>},
    {"report", send_action_message<&Action::report>},
    {"refuse", refuse_action},
    {"finish", interrupt_action<&Action::finish>},
    {"silence", interrupt_action<&Action::silence>},
    {"perform", perform_nested_action<&Action::perform>},
    {"first", perform_nested_action<&Action::first>},
});

int tell_node(lua_State* lua) {
    const Node recipient = get_session(lua).get_unrestricted_node(check_node(lua, 1));
    const ScriptMessage message = read_message(lua, recipient);
    const auto disclosure = disclose_nodes(lua, message);
    get_game(lua).tell(recipient, message.text, message.arguments);
    return 0;
}

int tell_around_node(lua_State* lua) {
    const Node source = get_session(lua).get_unrestricted_node(check_node(lua, 1));
    const ScriptMessage message = read_message(lua, source);
    const auto disclosure = disclose_nodes(lua, message);
    get_game(lua).tell_around(source, message.text, message.arguments);
    return 0;
}

int perform_actor_command(lua_State* lua) {
    const ScriptSession& session = get_session(lua);
    const Node actor = check_node(lua, 1).to<Actor>();
    if (actor.access() != Access::control) {
        throw_error(ErrorCode::denied, "perform: this script does not control {}",
                    in_quotes(actor.name()));
    }
    return push_value(lua, session.get_game().perform(session.get_unrestricted_node(actor),
                                                      read_command(lua, actor)) == Outcome::done);
}

int send_unaudited(lua_State* lua) {
    const ScriptSession& session = get_session(lua);
    const Node actor = check_node(lua, 1).to<Actor>();
    actor.can("move").throw_if_error();
    const Node room = check_node(lua, 2).to<Room>();
    if (session.get_author()) {
        room.can("enter").throw_if_error();
    }
    return push_value(lua, session.get_game().send(session.get_unrestricted_node(actor),
                                                   session.get_unrestricted_node(room)));
}

/// A script that may move a character needs no rights for changes made by the triggered hooks.
int send_actor(lua_State* lua) {
    ScriptSession& session = get_session(lua);
    if (session.get_author()) {
        const Node actor = session.get_unrestricted_node(check_node(lua, 1));
        if (!detail::find_character_role(session.get_game(), actor.uuid())) {
            return session.call_audited(lua, send_unaudited);
        }
        detail::check_builder_can_move(session.get_game(), session.get_change_origin(), actor);
    }
    return send_unaudited(lua);
}

constexpr auto acting_node_methods =
    std::to_array<NativeFunction>({{"tell", tell_node},
                                   {"tell_around", tell_around_node},
                                   {"perform", perform_actor_command},
                                   {"send", send_actor}});

}  // namespace

void push_action(lua_State* lua) {
    ScriptSession& session = get_session(lua);
    const Action& action = *session.action;
    const auto add_text = [&](const char* name, std::string_view text) {
        push_text(lua, text);
        lua_setfield(lua, -2, name);
    };
    const auto add_node = [&](const char* name, const std::optional<Node>& node) {
        const bool exists = node && node->exists();
        if (exists) {
            session.grant_access(*node, Access::reach);
        }
        push_link(lua, exists ? node->uuid() : Uuid());
        lua_setfield(lua, -2, name);
    };
    constexpr std::size_t max_field_count = 7;
    lua_createtable(lua, 0, static_cast<int>(action_methods.size() + max_field_count));
    for (const NativeFunction& method : action_methods) {
        push_audited(lua, method.implementation);
        lua_setfield(lua, -2, method.name);
    }
    add_text("verb", action.verb());
    add_text("text", as_plain_text(action.text()));
    add_node("actor", action.get_engine_actor());
    if (const std::optional<Noun>& noun = action.noun()) {
        add_node("noun", action.get_engine_noun());
        if (!noun->compartment.empty()) {
            add_text("compartment", noun->compartment);
        }
        if (!noun->detail.empty()) {
            add_text("detail", noun->detail);
        }
    }
    if (action.second()) {
        add_node("second", action.get_engine_second());
    }
}

std::span<const NativeFunction> get_acting_methods() { return acting_node_methods; }

}  // namespace worldtree::lua
