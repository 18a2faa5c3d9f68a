#include "worldtree/world/properties.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "text/text_utils.hpp"
#include "worldtree/remote_access.hpp"
#include "worldtree/text.hpp"
#include "worldtree/world/exits.hpp"
#include "worldtree/world/instancing.hpp"
#include "worldtree/world/links.hpp"
#include "worldtree/world/property_paths.hpp"
#include "worldtree/world/start_room.hpp"

namespace worldtree {
namespace {

using content::is_one_of;

std::string_view describe_property_type(PropertyType type) {
    using TypeDescription = std::pair<PropertyType, std::string_view>;
    static constexpr auto descriptions = std::to_array<TypeDescription>({
        {PropertyType::text, "text"},
        {PropertyType::boolean, "true or false"},
        {PropertyType::state, "true, false or a number"},
        {PropertyType::number, "a number"},
        {PropertyType::count, "a non-negative integer"},
        {PropertyType::word_list, "a list of words"},
        {PropertyType::detail_list, "a list of [keywords, text] pairs"},
        {PropertyType::room_link, "a link to a room, such as @hall"},
        {PropertyType::exit_link, "a link to an exit, such as @hall-door"},
        {PropertyType::actor_link, "a link to an actor, such as @hero"},
        {PropertyType::location_link,
         "a link to a room in the world or to a node in one, such as @hall"},
    });
    const auto* entry = std::ranges::find(descriptions, type, &TypeDescription::first);
    return entry != descriptions.end() ? entry->second : "a link, such as @brass-key";
}

[[noreturn]] void throw_type_mismatch(std::string_view path, PropertyType type,
                                      std::string_view actual) {
    throw Error(ErrorCode::type_mismatch, fmt::format("{} must be {}, got {}", in_quotes(path),
                                                      describe_property_type(type), actual));
}

void validate_property(const Tree& tree, const Node& node, std::string_view path, PropertyType type,
                       const Value& value) {
    if (!has_property_type(value, type)) {
        throw_type_mismatch(path, type, to_string(value));
    }
    if (!value.is_link() || type == PropertyType::link) {
        return;
    }
    const std::optional<Node> target = find_link_target(tree.root(), value);
    if (!target) {
        throw_type_mismatch(path, type, "a link to no node");
    }
    const bool is_valid =
        (type == PropertyType::room_link && target->is<Room>() &&
         (!target->is_parked() || is_template_room(*target) || node.is_parked())) ||
        (type == PropertyType::exit_link && target->is<Exit>()) ||
        (type == PropertyType::actor_link && target->is<Actor>()) ||
        (type == PropertyType::location_link && find_enclosing_room(target));
    if (!is_valid) {
        throw_type_mismatch(
            path, type,
            fmt::format("a link to a {}node of the kind {}", target->is_parked() ? "parked " : "",
                        to_string(target->kind())));
    }
}

/// Returns the writes implied by setting `path` to `value`: a locked door is also closed.
std::vector<Property> expand_door_edit(const Node& engine_node, std::string_view path,
                                       const Value& value) {
    const auto [compartment, state] = split_compartment_path(path);
    std::vector<Property> writes{{std::string(path), value}};
    if (state == "locked" && value.is_on()) {
        writes.push_back({make_compartment_path(compartment, "closed"), true});
    } else if (state == "closed" && !value.is_on()) {
        std::string locked_path = make_compartment_path(compartment, "locked");
        if (engine_node.flag(locked_path)) {
            writes.push_back({std::move(locked_path), value.is_none() ? Value() : Value(false)});
        }
    }
    return writes;
}

/// Applies an edit of the exit `node` to `twin`, which is an engine handle outside its scope.
void edit_twin_exit(const Tree& tree, const Node& node, const Node& twin, std::string_view path,
                    const Value& value) {
    const std::optional<Uuid> viewer = find_viewer(node);
    for (auto& [twin_path, twin_value] : expand_door_edit(twin, path, value)) {
        if (twin.get(twin_path).value_or(Value()) == twin_value) {
            continue;
        }
        if (viewer && !check_remote_guards(tree.find(*viewer).value(), "write", twin, twin_path)) {
            throw Error(
                ErrorCode::denied,
                fmt::format("{} of the other side of the exit {} is guarded against writing",
                            in_quotes(twin_path), in_quotes(node.name())));
        }
        store_property(twin, twin_path, std::move(twin_value));
    }
}

void edit_door(Tree& tree, const Node& node, std::string_view path, const Value& value) {
    const Node engine_node = tree.find(node.uuid()).value();
    const std::optional<Exit> twin = split_compartment_path(path).compartment == inside
                                         ? find_mutual_twin(engine_node)
                                         : std::nullopt;
    const bool has_different_key =
        twin && path == "key" && twin->has(path) && twin->get(path) != engine_node.get(path);
    tree.transact([&] {
        if (twin && !has_different_key) {
            node.can("write", path).throw_if_error();
            edit_twin_exit(tree, node, *twin, path, value);
        }
        // `closed` is written last, since a closed hidden exit leaves the scope.
        std::vector<Property> writes = expand_door_edit(engine_node, path, value);
        std::ranges::sort(writes, std::greater<>(), &Property::path);
        for (auto& [write_path, write_value] : writes) {
            if (write_path == path || engine_node.get(write_path) != write_value) {
                store_property(node, write_path, std::move(write_value));
            }
        }
    });
}

/// The stat `light` derives from `lit` and `switched_on`. This keeps the stored `light` equal to
/// it, for conditions and scripts that read stored values.
void edit_light_source(Tree& tree, const Node& node, std::string_view path, const Value& value) {
    const Node engine_node = tree.find(node.uuid()).value();
    const auto is_switched = [&] {
        return engine_node.has("lit") && engine_node.has("switched_on");
    };
    tree.transact([&] {
        const bool was_switched = is_switched();
        if (path == "light" && was_switched) {
            node.can("write", "light").throw_if_error();
            if (value.is_on() && engine_node.get("lit") != value) {
                node.set("lit", value);
            }
            node.set("switched_on", value.is_on());
        } else {
            store_property(node, path, value);
        }
        if (is_switched()) {
            engine_node.set("light", engine_node.flag("switched_on")
                                         ? engine_node.get("lit").value()
                                         : Value(0));
        } else if (was_switched) {
            engine_node.reset("light");
        }
    });
}

/// The type that the standard verbs expect at a path that `get_property_type` leaves open, because
/// scripts may keep their own data there. It applies to typed input only.
PropertyType get_verb_property_type(const Node& node, std::string_view path) {
    if (is_one_of(path, {"fixed", "scenery", "supporter", "enterable", "wearable", "wieldable",
                         "holdable", "switchable", "edible", "drinkable", "readable", "plural",
                         "shared", "guessable"})) {
        return PropertyType::state;
    }
    if (is_one_of(path, {"drinks", "max_drinks", "boost_seconds"})) {
        return PropertyType::number;
    }
    const bool is_text = is_one_of(path, {"article", "plural_name", "liquid"}) ||
                         (path == "blocked" && node.is<Exit>());
    return is_text ? PropertyType::text : PropertyType::any;
}

}  // namespace

std::optional<Value> get_property(const Node& node, std::string_view path) {
    if (path == "name") {
        return node.name();
    }
    if (path == "label") {
        const std::optional<std::string> label = node.label();
        return label ? std::optional<Value>(*label) : std::nullopt;
    }
    if (const std::optional<std::string_view> tag = parse_tag_path(path)) {
        return node.has_tag(*tag) ? std::optional<Value>(true) : std::nullopt;
    }
    return node.get(path);
}

void store_property(const Node& node, std::string_view path, Value value) {
    const std::optional<std::string_view> tag = parse_tag_path(path);
    if (path == "name") {
        node.rename(value.is_none() ? "" : value.as_text());
    } else if (path == "label") {
        node.set_label(value.is_none() ? "" : value.as_text());
    } else if (tag && value.is_on()) {
        node.add_tag(*tag);
    } else if (tag) {
        node.remove_tag(*tag);
    } else if (value.is_none()) {
        node.erase(path);
    } else {
        node.set(path, std::move(value));
    }
}

void set_property(Tree& tree, const Node& node, std::string_view path, Value value) {
    const bool is_blank =
        value.is_none() ||
        (value.is_text() && value.as_text().find_first_not_of(' ') == std::string::npos);
    if (path == "name" && is_blank) {
        throw Error(ErrorCode::invalid_argument,
                    fmt::format("the name of {} must not be empty", in_quotes(node.name())));
    }
    const PropertyType type = get_property_type(node, path);
    if (type == PropertyType::any) {
        return store_property(node, path, std::move(value));
    }
    if (type == PropertyType::word_list && value.is_text()) {
        value = Value::List{value};
    }
    if (!value.is_none()) {
        validate_property(tree, node, path, type, value);
    }
    if (is_one_of(split_compartment_path(path).state, {"closed", "locked", "key"})) {
        edit_door(tree, node, path, value);
    } else if (is_one_of(path, {"switched_on", "lit", "light"})) {
        edit_light_source(tree, node, path, value);
    } else {
        store_property(node, path, std::move(value));
    }
}

Value parse_property_value(const Node& node, std::string_view path, std::string_view input,
                           const ValueSyntax& syntax) {
    if (path == "tags") {
        throw Error(ErrorCode::invalid_argument,
                    "the path \"tags\" names no tag: set tags/TAG to true or false");
    }
    if (is_one_of(path, {"kind", "prototype", "parent", "compartment", "address", "uuid"}) &&
        !node.has(path)) {
        throw Error(ErrorCode::invalid_argument,
                    fmt::format("{} is a field of the node, not a property, and cannot be set",
                                in_quotes(path)));
    }
    if (get_property_type(node, path) == PropertyType::text) {
        return (input.starts_with('"') ? syntax.parse_json(input) : std::nullopt).value_or(input);
    }
    if (input.starts_with('@')) {
        return syntax.resolve_link(input);
    }
    Value value = syntax.parse_json(input).value_or(input);
    if (const PropertyType type = get_verb_property_type(node, path);
        type != PropertyType::any && !has_property_type(value, type)) {
        throw_type_mismatch(path, type, to_string(value));
    }
    if (path == "effects" && !value.is_list()) {
        throw Error(
            ErrorCode::type_mismatch,
            fmt::format(R"("effects" must be a list such as [["stats/hp", "inc", 5]], got {})",
                        to_string(value)));
    }
    return value;
}

}  // namespace worldtree
