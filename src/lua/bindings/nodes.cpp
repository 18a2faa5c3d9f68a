// The fields and methods of nodes. Permissions are checked by the script's handle.

#include <algorithm>
#include <array>
#include <unordered_set>

#include "game/engine/roles.hpp"
#include "lua/bindings/script_host.hpp"
#include "lua/bindings/script_session.hpp"
#include "worldtree/receipt.hpp"
#include "worldtree/text.hpp"
#include "worldtree/world/properties.hpp"
#include "worldtree/world/property_paths.hpp"

namespace worldtree::lua {
namespace {

/// The node before the colon or the dot.
Node check_receiver(lua_State* lua) { return check_node(lua, 1); }

std::string_view read_compartment(lua_State* lua, int index) {
    return check_string(lua, index, inside);
}

/// Accepts a prototype name, or a link such as a `key`.
Prototype check_prototype(lua_State* lua, int index) {
    const Tree& tree = get_game(lua).tree();
    const Uuid* uuid = test_link(lua, index);
    const auto prototype = uuid != nullptr ? tree.find_prototype(*uuid)
                                           : tree.find_prototype(check_string(lua, index));
    if (!prototype) {
        throw_invalid_argument("unknown prototype {}", uuid != nullptr
                                                           ? uuid->text()
                                                           : in_quotes(check_string(lua, index)));
    }
    return *prototype;
}

Kind check_kind_name(std::string_view name) {
    const std::optional<Kind> kind = parse_kind(name);
    if (!kind) {
        throw_invalid_argument("unknown kind {}", in_quotes(name));
    }
    return *kind;
}

// Properties

/// Throws if `tag` marks the role of the character `node`. Only `grant` changes those.
void reject_role_tag(lua_State* lua, const Node& node, std::string_view tag) {
    const ScriptSession& session = get_session(lua);
    if (parse_role(tag) &&
        detail::is_role_tag(session.get_game(), session.get_unrestricted_node(node), tag)) {
        throw_error(ErrorCode::denied, "no script can change the role tag {} of a character",
                    in_quotes(tag));
    }
}

/// Assigns the third argument to the path in the second, as builders and the command line do.
int assign_path(lua_State* lua) {
    const Node node = check_receiver(lua);
    const std::string_view path = check_string(lua, 2);
    if (const std::optional<std::string_view> tag = parse_tag_path(path)) {
        reject_role_tag(lua, node, *tag);
    }
    Value value = check_value(lua, 3);
    // An empty table is both an empty list and an empty map, so it keeps the property's type.
    if (value.is_list() && value.as_list().empty() && node.can("read", path) &&
        node.get(path).value_or(Value()).is_map()) {
        value = Value::Map();
    }
    set_property(get_game(lua).tree(), node, path, std::move(value));
    return 0;
}

/// For these paths, the methods `get` and `set` access an ordinary property instead of the field.
bool is_field_path(std::string_view path) { return path == "name" || path == "label"; }

int get_node_property(lua_State* lua) {
    const std::string_view path = check_string(lua, 2);
    return push_value(lua, is_field_path(path) ? check_receiver(lua).get(path)
                                               : get_property(check_receiver(lua), path));
}

int set_node_property(lua_State* lua) {
    const std::string_view path = check_string(lua, 2);
    if (!is_field_path(path)) {
        return assign_path(lua);
    }
    if (Value value = check_value(lua, 3); value.is_none()) {
        check_receiver(lua).erase(path);
    } else {
        check_receiver(lua).set(path, std::move(value));
    }
    return 0;
}

int list_node_properties(lua_State* lua) {
    const std::vector<Property> properties = check_receiver(lua).properties();
    lua_newtable(lua);
    for (const auto& [path, value] : properties) {
        push_value(lua, value);
        lua_setfield(lua, -2, path.c_str());
    }
    return 1;
}

/// Calls a method of `Node` that takes one string, and pushes its result if it has one.
template <auto method>
int call_text_method(lua_State* lua) {
    const auto invoke_method = [&] { return (check_receiver(lua).*method)(check_string(lua, 2)); };
    if constexpr (std::is_void_v<decltype(invoke_method())>) {
        invoke_method();
        return 0;
    } else {
        return push_value(lua, invoke_method());
    }
}

template <auto method>
int change_tag(lua_State* lua) {
    const Node node = check_receiver(lua);
    const std::string_view tag = check_string(lua, 2);
    reject_role_tag(lua, node, tag);
    (node.*method)(tag);
    return 0;
}

// Queries

int is_prototype_instance(lua_State* lua) {
    const Prototype expected_prototype = check_prototype(lua, 2);
    std::optional<Prototype> prototype = check_receiver(lua).prototype();
    while (prototype && *prototype != expected_prototype) {
        prototype = prototype->prototype();
    }
    return push_value(lua, prototype.has_value());
}

int is_node_within(lua_State* lua) {
    return push_value(lua, check_receiver(lua).is_within(check_node(lua, 2)));
}

int query_nodes(lua_State* lua) {
    return push_list(lua, check_receiver(lua).query(check_string(lua, 2)));
}

int list_backlinks(lua_State* lua) {
    const Node target = check_receiver(lua);
    return push_list(lua, lua_isnoneornil(lua, 2) ? target.find_backlinks()
                                                  : target.find_backlinks(check_string(lua, 2)));
}

int find_from_node(lua_State* lua) {
    return push_value(lua, check_receiver(lua).find(check_string(lua, 2)));
}

int list_node_children(lua_State* lua) {
    TableReader fields(lua, 2, "a filter");
    const std::optional<std::string> compartment = fields.read_text("compartment");
    const std::optional<std::string> kind = fields.read_text("kind");
    const std::optional<std::string> tag = fields.read_text("tag");
    const std::optional<std::string> name = fields.read_text("name");
    fields.reject_unknown_keys();
    const auto kind_filter = kind ? std::optional(check_kind_name(*kind)) : std::nullopt;
    return push_list(lua, check_receiver(lua).children({compartment, kind_filter, tag, name}));
}

int query_permission(lua_State* lua) {
    const Verdict verdict = check_receiver(lua).can(check_string(lua, 2), check_string(lua, 3, ""));
    push_value(lua, static_cast<bool>(verdict));
    return verdict ? 1 : 1 + push_value(lua, verdict.reason);
}

// Structure

/// Pushes the node that `create_node` returns, and charges the budget for all created nodes.
int push_new_node(lua_State* lua, const std::function<Node()>& create_node) {
    constexpr std::size_t bytes_per_node = 256;
    const std::size_t old_node_count = get_game(lua).tree().size();
    const Node new_node = create_node();
    get_budget(lua).charge_memory((get_game(lua).tree().size() - old_node_count) * bytes_per_node);
    return push_value(lua, new_node);
}

/// Whether an instance of `root_prototype`, or any of its contents, would run a trusted script.
bool includes_trusted_script(const Prototype& root_prototype) {
    std::unordered_set<Prototype> visited{root_prototype};
    for (std::vector<Prototype> pending_prototypes{root_prototype}; !pending_prototypes.empty();) {
        const Prototype prototype = pending_prototypes.back();
        pending_prototypes.pop_back();
        if (script_of(prototype).value_or(Script()).trusted) {
            return true;
        }
        const auto enqueue_prototype = [&](const Prototype& candidate) {
            if (visited.insert(candidate).second) {
                pending_prototypes.push_back(candidate);
            }
        };
        std::ranges::for_each(prototype.contents(), enqueue_prototype, &Content::prototype);
        enqueue_prototype(prototype.prototype().value_or(prototype));
    }
    return false;
}

int spawn_node(lua_State* lua) {
    const Prototype prototype = check_prototype(lua, 2);
    if (includes_trusted_script(prototype)) {
        get_session(lua).require_trust(
            fmt::format("spawn {}, which includes a trusted script", in_quotes(prototype.name())));
    }
    return push_new_node(
        lua, [&] { return check_receiver(lua).spawn(prototype, read_compartment(lua, 3)); });
}

int add_child_node(lua_State* lua) {
    return push_new_node(lua, [&] {
        return check_receiver(lua).add(check_kind_name(check_string(lua, 2)),
                                       check_value(lua, 3).as_text(), read_compartment(lua, 4));
    });
}

int clone_node(lua_State* lua) {
    get_session(lua).require_trust("clone; spawn a prototype instead");
    return push_new_node(lua, [&] {
        return check_receiver(lua).clone(check_node(lua, 2), read_compartment(lua, 3));
    });
}

int move_node(lua_State* lua) {
    check_receiver(lua).move_to(check_node(lua, 2), read_compartment(lua, 3));
    return 0;
}

int destroy_node(lua_State* lua) {
    ScriptSession& session = get_session(lua);
    const Uuid* uuid = test_link(lua, 1);
    // A loop over a query's matches may reach a descendant of a match that it already destroyed.
    if (uuid == nullptr || !session.has_destroyed_node || session.get_game().tree().find(*uuid)) {
        check_receiver(lua).destroy();
        session.has_destroyed_node = true;
    }
    return 0;
}

template <void (Node::*operation)(std::string_view) const>
int call_door_method(lua_State* lua) {
    (check_receiver(lua).*operation)(read_compartment(lua, 2));
    return 0;
}

// Stats

int get_node_stat(lua_State* lua) {
    const Value base = check_value(lua, 3);
    return base.is_none() ? push_value(lua, check_receiver(lua).stat(check_string(lua, 2)))
                          : push_value(lua, check_receiver(lua).stat(check_string(lua, 2), base));
}

int apply_node_effect(lua_State* lua) {
    const Receipt receipt = check_receiver(lua).apply(read_effect(lua, 2));
    if (!receipt.applied()) {
        return push_value(lua, Value());
    }
    push_value(lua, receipt.after());
    return 1 + push_value(lua, receipt.before());
}

int set_modifiers(lua_State* lua) {
    check_receiver(lua).set_modifiers(check_string(lua, 2), read_modifiers(lua, 3));
    return 0;
}

int grant_boost(lua_State* lua) {
    check_receiver(lua).grant_boost(read_boost(lua, 2));
    return 0;
}

int get_remaining_boost_time(lua_State* lua) {
    for (const ActiveBoost& active_boost : check_receiver(lua).boosts()) {
        if (active_boost.boost.id == check_string(lua, 2)) {
            return push_value(lua, active_boost.remaining);
        }
    }
    return push_value(lua, Value());
}

// Time, events and other scripts

int start_timer(lua_State* lua) {
    const ScriptSession& session = get_session(lua);
    const Node node = check_receiver(lua);
    TableReader fields(lua, 4, "a timer");
    const Timer timer{.handler = std::string(timer_handler),
                      .delay = check_duration(lua, 3),
                      .period = fields.read_duration("period"),
                      .data = fields.read_value("data"),
                      .name = std::string(check_string(lua, 2))};
    fields.reject_unknown_keys();
    const Callee callee =
        session.get_host().get_callee(session.get_unrestricted_node(node), "timer." + timer.name);
    if (callee.loaded.script.author != session.get_author()) {
        session.require_no_author(
            "start another author's timer, which would run with other rights");
    }
    node.start_timer(timer);
    return 0;
}

int get_remaining_timer_delay(lua_State* lua) {
    const std::vector<Timer> timers = check_receiver(lua).timers();
    const auto iterator = std::ranges::find(timers, check_string(lua, 2), &Timer::name);
    return iterator != timers.end() ? push_value(lua, iterator->delay) : push_value(lua, Value());
}

int emit_node_event(lua_State* lua) {
    check_receiver(lua).emit(check_string(lua, 2), check_value(lua, 3));
    return 0;
}

int call_script_method(lua_State* lua) {
    const ScriptSession& session = get_session(lua);
    const Node node = check_receiver(lua);
    node.can("call").throw_if_error();
    ScriptHost& host = session.get_host();
    const Callee callee = host.get_callee(session.get_unrestricted_node(node),
                                          fmt::format("method.{}", check_string(lua, 2)));
    if (host.is_suspended(callee)) {
        throw_invalid_argument("{} is in a suspended script", printable(callee.function));
    }
    std::vector<Value> arguments;
    for (int index = 3; index <= lua_gettop(lua); ++index) {
        arguments.push_back(check_value(lua, index));
    }
    std::vector<Value> results;
    session.get_game().transact([&] { results = host.call_function(callee, arguments); });
    return push_values(lua, results);
}

constexpr auto general_node_methods = std::to_array<NativeFunction>({
    {"get", get_node_property},
    {"set", set_node_property},
    {"reset", call_text_method<&Node::reset>},
    {"inherited", call_text_method<&Node::inherited>},
    {"properties", list_node_properties},
    {"has_tag", call_text_method<&Node::has_tag>},
    {"add_tag", change_tag<&Node::add_tag>},
    {"remove_tag", change_tag<&Node::remove_tag>},
    {"tags", [](lua_State* lua) { return push_list(lua, check_receiver(lua).tags()); }},
    {"is", is_prototype_instance},
    {"is_within", is_node_within},
    {"children", list_node_children},
    {"descendants",
     [](lua_State* lua) { return push_list(lua, check_receiver(lua).descendants()); }},
    {"query", query_nodes},
    {"backlinks", list_backlinks},
    {"child", call_text_method<&Node::child_named>},
    {"exit", call_text_method<&Node::exit>},
    {"find", find_from_node},
    {"can", query_permission},
    {"spawn", spawn_node},
    {"add", add_child_node},
    {"clone", clone_node},
    {"move_to", move_node},
    {"destroy", destroy_node},
    {"open", call_door_method<&Node::open>},
    {"close", call_door_method<&Node::close>},
    {"lock", call_door_method<&Node::lock>},
    {"unlock", call_door_method<&Node::unlock>},
    {"stat", get_node_stat},
    {"apply", apply_node_effect},
    {"set_modifiers", set_modifiers},
    {"reset_modifiers", call_text_method<&Node::reset_modifiers>},
    {"grant_boost", grant_boost},
    {"cancel_boost", call_text_method<&Node::cancel_boost>},
    {"boost_left", get_remaining_boost_time},
    {"start_timer", start_timer},
    {"cancel_timer", call_text_method<&Node::cancel_timer>},
    {"timer_left", get_remaining_timer_delay},
    {"emit", emit_node_event},
    {"call", call_script_method},
});

// Fields

/// A link to a prototype has a name too.
std::optional<std::string> find_visible_name(lua_State* lua) {
    const ScriptSession& session = get_session(lua);
    const Uuid& uuid = *test_link(lua, 1);
    if (const std::optional<Prototype> prototype = session.get_game().tree().find_prototype(uuid)) {
        return prototype->name();
    }
    const std::optional<Node> node = session.find_node(uuid);
    return node ? std::optional(node->name()) : std::nullopt;
}

int get_node_name(lua_State* lua) {
    const std::optional<std::string> name = find_visible_name(lua);
    return push_value(lua, name ? *name : check_receiver(lua).name());
}

int get_prototype_name(lua_State* lua) {
    const std::optional<Prototype> node_prototype = check_receiver(lua).prototype();
    return push_value(lua, node_prototype ? Value(node_prototype->name()) : Value());
}

int is_node_in_scope(lua_State* lua) {
    return push_value(lua, get_session(lua).find_node(*test_link(lua, 1)).has_value());
}

int is_player(lua_State* lua) {
    const ScriptSession& session = get_session(lua);
    return push_value(
        lua, session.get_game().is_player(session.get_unrestricted_node(check_receiver(lua))));
}

constexpr auto node_fields = std::to_array<NativeFunction>({
    {"name", get_node_name},
    {"label", [](lua_State* lua) { return push_value(lua, check_receiver(lua).label()); }},
    {"kind", [](lua_State* lua) { return push_value(lua, to_string(check_receiver(lua).kind())); }},
    {"uuid", [](lua_State* lua) { return push_value(lua, check_receiver(lua).uuid().text()); }},
    {"compartment",
     [](lua_State* lua) { return push_value(lua, check_receiver(lua).compartment()); }},
    {"prototype", get_prototype_name},
    {"address",
     [](lua_State* lua) { return push_value(lua, check_receiver(lua).address().text()); }},
    {"parent", [](lua_State* lua) { return push_value(lua, check_receiver(lua).parent()); }},
    {"room",
     [](lua_State* lua) { return push_value(lua, check_receiver(lua).enclosing(Kind::room)); }},
    {"exists", is_node_in_scope},
    {"is_player", is_player},
});

lua_CFunction find_function(std::span<const NativeFunction> functions, std::string_view key) {
    const auto iterator = std::ranges::find_if(functions, [&](const NativeFunction& function) {
        return key.starts_with(function.name[0]) && key == function.name;  // Avoids most `strlen`s.
    });
    return iterator != functions.end() ? iterator->implementation : nullptr;
}

lua_CFunction find_method(std::string_view key) {
    const lua_CFunction method = find_function(general_node_methods, key);
    return method != nullptr ? method : find_function(get_acting_methods(), key);
}

int read_key(lua_State* lua) {
    const std::string_view key = check_string(lua, 2);
    if (const lua_CFunction method = find_method(key)) {
        // `send` does its own auditing.
        key == "send" ? push_function(lua, method) : push_audited(lua, method);
        return 1;
    }
    const lua_CFunction field = find_function(node_fields, key);
    return field != nullptr ? field(lua) : get_node_property(lua);
}

int write_key(lua_State* lua) {
    const std::string_view key = check_string(lua, 2);
    if (is_field_path(key)) {
        check_string(lua, 3, "");  // Converts a number to text, in place.
    } else if (find_method(key) != nullptr || find_function(node_fields, key) != nullptr) {
        throw_invalid_argument(
            "{0} cannot be assigned; for a property of that name, use set(\"{0}\", value)", key);
    }
    return assign_path(lua);
}

int write_key_audited(lua_State* lua) { return get_session(lua).call_audited(lua, write_key); }

int format_node(lua_State* lua) {
    return push_value(lua, find_visible_name(lua).value_or("(gone)"));
}

}  // namespace

void open_nodes(lua_State* lua) {
    open_links(
        lua,
        {{"__index", read_key}, {"__newindex", write_key_audited}, {"__tostring", format_node}});
}

}  // namespace worldtree::lua
