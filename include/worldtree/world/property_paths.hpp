#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "worldtree/node.hpp"

// The property paths that the engine interprets, and their types. Part of `worldtree::content`.
namespace worldtree {

/// The path of `state`, such as `closed`, for `compartment`: `compartments/NAME/STATE`, or `STATE`
/// alone for `inside`.
[[nodiscard]] std::string make_compartment_path(std::string_view compartment,
                                                std::string_view state);

/// The components of a property path, as views into that path.
struct CompartmentPath {
    std::string_view compartment;
    std::string_view state;
};

/// The inverse of `make_compartment_path`. A path outside `compartments/` belongs to `inside`.
[[nodiscard]] CompartmentPath split_compartment_path(std::string_view path);

/// `TAG` for the path `tags/TAG`.
[[nodiscard]] std::optional<std::string_view> parse_tag_path(std::string_view path);

enum class PropertyType : std::uint8_t {
    any,  ///< The engine does not read the property.
    text,
    boolean,
    state,  ///< A boolean or a number.
    number,
    count,  ///< A non-negative integer.
    word_list,
    detail_list,  ///< A list of `[keywords, text]`.
    link,
    room_link,
    exit_link,
    actor_link,
    location_link,  ///< A link to a room, or to a node in one.
};

/// The type that the engine requires at `path` on `node`. Some depend on the node: `destination`
/// is a `room_link` on an exit, and an ordinary property on an actor.
[[nodiscard]] PropertyType get_property_type(const Node& node, std::string_view path);

/// Whether `value` has `type`. The target of a link is not checked.
[[nodiscard]] bool has_property_type(const Value& value, PropertyType type);

}  // namespace worldtree
