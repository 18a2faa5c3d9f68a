#include "worldtree/game/traits.hpp"

#include <algorithm>
#include <functional>

#include "game/messages/compartments.hpp"
#include "game/messages/guarded_read.hpp"
#include "worldtree/nodes.hpp"

namespace worldtree {
namespace {

using detail::find_readable_property;

bool is_property_on(const Node& node, std::string_view path) {
    return find_readable_property(node, path).value_or(false).is_on();
}

bool is_loose(const Node& object, const Node& actor) {
    if (!object.is<GameObject>() || object.is<Actor>() || object.is<Exit>() ||
        has_trait(object, "fixed") || has_trait(object, "scenery")) {
        return false;
    }
    // An object is loose to an actor that is inside the same carrier.
    const std::optional<Node> carrier = object.enclosing(Kind::actor);
    return !carrier || (*carrier != actor && actor.is_within(*carrier));
}

/// Tests only the trait, type and name, so as not to disclose which locks it opens.
bool is_key(const Node& object) {
    const std::string name = " " + object.name() + " ";
    return has_trait(object, "key") || find_readable_property(object, "type") == Value("key") ||
           name.find(" key ") != std::string::npos;
}

bool is_wearable(const Node& object) {
    const auto is_wear_tag = [](const std::string& tag) { return tag.starts_with("wear-"); };
    return has_trait(object, "wearable") || std::ranges::any_of(object.tags(), is_wear_tag);
}

/// Whether `object` has the built-in slot kind `kind`, or `nullopt` if `kind` is not one.
std::optional<bool> match_built_in_kind(const Node& object, std::string_view kind,
                                        const Node& actor) {
    if (kind == "loose") {
        return is_loose(object, actor);
    }
    if (kind == "carried" || kind == "worn") {
        return object.parent() == actor &&
               (kind == "worn" ? detail::is_equipment(object.compartment())
                               : !detail::is_worn(object.compartment()));
    }
    if (kind == "actor" || kind == "container") {
        return kind == "actor" ? object.is<Actor>() && object != actor : object.is<Container>();
    }
    if (kind == "door" || kind == "open") {
        const std::optional<Value> closed = find_readable_property(object, "closed");
        return closed && (kind == "door" || !closed->is_on());
    }
    if (kind == "key" || kind == "wearable") {
        return kind == "key" ? is_key(object) : is_wearable(object);
    }
    return std::nullopt;
}

}  // namespace

bool has_trait(const Node& node, std::string_view trait) {
    return detail::read_unless_guarded([&] { return node.has_tag(trait); }) ||
           is_property_on(node, trait);
}

bool matches_slot_kind(const Node& object, std::string_view kind, const Node& actor) {
    if (const std::optional<bool> is_match = match_built_in_kind(object, kind, actor)) {
        return *is_match;
    }
    return kind.empty() || (kind == "readable" && find_readable_property(object, "text")) ||
           has_trait(object, kind);
}

std::vector<std::string> named_compartments(const Node& node) {
    std::vector<std::string> names = node.compartments();
    std::erase_if(names, std::not_fn(detail::is_nameable));
    return names;
}

}  // namespace worldtree
