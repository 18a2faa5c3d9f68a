#include "worldtree/world/property_paths.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "worldtree/nodes.hpp"

namespace worldtree {
namespace {

constexpr std::string_view compartment_path_prefix = "compartments/";
constexpr std::string_view tag_path_prefix = "tags/";

/// The nodes on which a path has its standard type.
enum class PathOwner : std::uint8_t { any_node, any_compartment, door, exit, root };

struct StandardPath {
    std::string_view path;
    PropertyType type;
    PathOwner owner = PathOwner::any_node;
};

constexpr auto standard_paths = std::to_array<StandardPath>({
    {"name", PropertyType::text},
    {"label", PropertyType::text},
    {"description", PropertyType::text},
    {"appearance", PropertyType::text},
    {"first_appearance", PropertyType::text},
    {"keywords", PropertyType::word_list},
    {"adjectives", PropertyType::word_list},
    {"details", PropertyType::detail_list},
    {"weight", PropertyType::number},
    {"light", PropertyType::state},
    {"lit", PropertyType::state},
    {"switched_on", PropertyType::state},
    {"dark", PropertyType::state},
    {"closed", PropertyType::state, PathOwner::any_compartment},
    {"locked", PropertyType::state, PathOwner::any_compartment},
    {"transparent", PropertyType::state, PathOwner::any_compartment},
    {"hidden", PropertyType::state, PathOwner::any_compartment},
    {"capacity", PropertyType::count, PathOwner::any_compartment},
    {"max_weight", PropertyType::number, PathOwner::any_compartment},
    {"key", PropertyType::link, PathOwner::door},
    {"destination", PropertyType::room_link, PathOwner::exit},
    {"twin", PropertyType::exit_link, PathOwner::exit},
    {"door", PropertyType::text, PathOwner::exit},
    {"start", PropertyType::location_link, PathOwner::root},
    {"player", PropertyType::actor_link, PathOwner::root},
    {"turn_seconds", PropertyType::number, PathOwner::root},
});

bool is_path_owner(const Node& node, std::string_view compartment, PathOwner owner) {
    if (compartment != inside) {
        return owner == PathOwner::any_compartment || owner == PathOwner::door;
    }
    switch (owner) {
        case PathOwner::door:
            return node.is<Exit>() || node.is<Container>() ||
                   (node.can("read", "closed") && node.has("closed"));
        case PathOwner::exit:
            return node.is<Exit>();
        case PathOwner::root:
            return node.is<Root>();
        default:
            return true;
    }
}

bool is_word_list(const Value& value) {
    return value.is_list() && std::ranges::all_of(value.as_list(), &Value::is_text);
}

bool is_detail_entry(const Value& value) {
    if (!value.is_list() || value.as_list().size() != 2) {
        return false;
    }
    const Value& keywords = value.as_list().front();
    return (keywords.is_text() || is_word_list(keywords)) && value.as_list().back().is_text();
}

}  // namespace

std::string make_compartment_path(std::string_view compartment, std::string_view state) {
    return compartment == inside
               ? std::string(state)
               : fmt::format("{}{}/{}", compartment_path_prefix, compartment, state);
}

CompartmentPath split_compartment_path(std::string_view path) {
    if (path.starts_with(compartment_path_prefix)) {
        const std::string_view suffix = path.substr(compartment_path_prefix.size());
        const std::size_t slash = suffix.find('/');
        if (slash != std::string_view::npos && suffix.substr(0, slash) != inside) {
            return {suffix.substr(0, slash), suffix.substr(slash + 1)};
        }
    }
    return {inside, path};
}

std::optional<std::string_view> parse_tag_path(std::string_view path) {
    return path.starts_with(tag_path_prefix) ? std::optional(path.substr(tag_path_prefix.size()))
                                             : std::nullopt;
}

PropertyType get_property_type(const Node& node, std::string_view path) {
    if (parse_tag_path(path)) {
        return PropertyType::boolean;
    }
    const auto [compartment, state] = split_compartment_path(path);
    const auto* const entry = std::ranges::find(standard_paths, state, &StandardPath::path);
    return entry != standard_paths.end() && is_path_owner(node, compartment, entry->owner)
               ? entry->type
               : PropertyType::any;
}

bool has_property_type(const Value& value, PropertyType type) {
    switch (type) {
        case PropertyType::any:
            return !value.is_none();
        case PropertyType::text:
            return value.is_text();
        case PropertyType::boolean:
            return value.is_bool();
        case PropertyType::state:
            return value.is_bool() || value.is_number();
        case PropertyType::number:
            return value.is_number();
        case PropertyType::count:
            return value.is_whole_number() && value.as_integer() >= 0;
        case PropertyType::word_list:
            return is_word_list(value);
        case PropertyType::detail_list:
            return value.is_list() && std::ranges::all_of(value.as_list(), is_detail_entry);
        default:
            return value.is_link();
    }
}

}  // namespace worldtree
