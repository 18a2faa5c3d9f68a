#include "game/verbs/object_queries.hpp"

#include <algorithm>
#include <utility>

#include "game/messages/guarded_read.hpp"
#include "worldtree/direction.hpp"
#include "worldtree/game/traits.hpp"
#include "worldtree/prototype.hpp"
#include "worldtree/world/property_paths.hpp"

namespace worldtree::verbs {

using detail::find_readable_property;

CompartmentRef CompartmentRef::from_noun(const Noun& noun) {
    return {noun.node, noun.compartment.empty() ? std::string(inside) : noun.compartment};
}

CompartmentRef CompartmentRef::from_child(const Node& object) {
    return {object.parent().value(), object.compartment()};
}

std::string CompartmentRef::make_state_path(std::string_view state) const {
    return make_compartment_path(compartment, state);
}

bool CompartmentRef::has_state(std::string_view state) const {
    return find_readable_property(node, make_state_path(state)).value_or(false).is_on();
}

bool CompartmentRef::is_door() const {
    return find_readable_property(node, make_state_path("closed")).has_value();
}

TemplateArgument CompartmentRef::to_template_argument() const {
    if (!is_named()) {
        return node;
    }
    std::string name = "the " + as_plain_text(compartment);
    std::ranges::replace(name, '.', ' ');
    return name;
}

Noun CompartmentRef::to_noun() const { return {node, is_named() ? compartment : ""}; }

std::string read_text(const Node& node, const Key& key) {
    const std::optional<Value> value = find_readable_property(node, key);
    return value && value->is_text() ? value->as_text() : "";
}

bool is_fixed(const Node& object) {
    return !object.is<GameObject>() || object.is<Exit>() || has_trait(object, "fixed") ||
           has_trait(object, "scenery");
}

bool is_supporter(const Node& object) {
    return has_trait(object, "supporter") ||
           (!object.is<Actor>() && !object.children({.compartment = surface_compartment}).empty());
}

bool can_contain_objects(const Node& object) {
    return CompartmentRef{object}.is_door()
               ? !object.is<Exit>() && !object.is<Actor>()
               : object.is<Container>() && !has_trait(object, "supporter");
}

std::optional<Node> find_visibility_boundary(const Node& viewer) {
    std::optional<Node> location = viewer.parent();
    while (location && location->is<GameObject>() && location->parent()) {
        location = location->parent();
    }
    return location;
}

std::vector<Node> get_listed_exits(const Node& location) {
    std::vector<std::pair<std::size_t, Node>> ranked_exits;
    for (const Node exit : location.children({.kind = Kind::exit})) {
        if (find_readable_property(exit, "destination") && !has_trait(exit, "scenery")) {
            const std::optional<Direction> direction = parse_direction(exit.name());
            ranked_exits.emplace_back(direction ? static_cast<std::size_t>(*direction)
                                                : directions.size() + ranked_exits.size(),
                                      exit);
        }
    }
    std::ranges::sort(ranked_exits, {}, &std::pair<std::size_t, Node>::first);
    std::vector<Node> exits;
    exits.reserve(ranked_exits.size());
    for (const auto& [rank, exit] : ranked_exits) {
        exits.push_back(exit);
    }
    return exits;
}

TemplateArguments make_exit_arguments(const Node& exit) {
    const std::optional<Direction> direction = parse_direction(exit.name());
    const GridOffset offset = direction ? grid_offset(*direction) : GridOffset{};
    std::string bearing;
    if (offset.z != 0) {
        bearing = offset.z > 0 ? " above" : " below";
    } else if (direction && offset != GridOffset{}) {
        bearing = " to the " + std::string(to_string(*direction));
    }
    return {{"exit", exit}, {"bearing", std::move(bearing)}};
}

std::vector<ModifierSource> collect_modifier_sources(const Node& node) {
    std::vector<ModifierSource> sources = node.modifiers();
    for (std::optional<Prototype> prototype = node.prototype(); prototype;
         prototype = prototype->prototype()) {
        for (ModifierSource& inherited : prototype->modifiers()) {
            if (std::ranges::count(sources, inherited.source, &ModifierSource::source) == 0) {
                sources.push_back(std::move(inherited));
            }
        }
    }
    return sources;
}

}  // namespace worldtree::verbs
