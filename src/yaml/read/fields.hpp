#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "worldtree/tree.hpp"

// The non-inherited state of a node or a prototype, as a flat list of values. Reading, building,
// merging and exporting all use this list, and only this module maps it to `Object` calls.
namespace worldtree::yaml {

/// In the order in which fields are set. Guards follow every change that they could deny.
enum class FieldSection : std::uint8_t {
    prototype,  ///< A link.
    contents,   ///< Of a prototype: a list of records.
    placement,  ///< The parent's link and the compartment, or an empty list if parked.
    name,
    label,
    property,  ///< None masks the prototype's.
    tag,       ///< True, or none to mask the prototype's.
    modifiers,
    collectible,
    boost,
    timer,
    exposure,  ///< Named by the text of a UUID.
    alias,
    data,
    respawn,
    guard,
    script,  ///< One record, so that a merge cannot combine one text with another's permissions.
};

struct ObjectField {
    FieldSection section;
    std::string name{};  ///< Empty in a section that has only one field.
    Value value{};
};

using ObjectFields = std::vector<ObjectField>;

/// The root's data keys for the merge base. They are excluded from its fields.
inline constexpr std::string_view merge_base_data = "last_build";
inline constexpr std::string_view merge_base_files_data = "last_build_files";

/// Sorted by section and name. Excludes the placement, which `get_placement_field` returns.
ObjectFields get_fields(const Tree& tree, const Node& node);
ObjectFields get_fields(const Prototype& prototype);
ObjectField get_placement_field(const Node& node);

/// `Field` is `ObjectField` or derived from it. Null if there is none.
template <class Field>
const Field* find_field(const std::vector<Field>& fields, FieldSection section,
                        std::string_view name = {}) {
    const auto iterator = std::ranges::find_if(fields, [&](const ObjectField& field) {
        return field.section == section && field.name == name;
    });
    return iterator == fields.end() ? nullptr : &*iterator;
}

void set_field(Tree& tree, const Object& object, const ObjectField& field);
/// Removes the value that `object` itself stores for `field`.
void clear_field(Tree& tree, const Object& object, const ObjectField& field);

using LinkMapper = std::function<Uuid(const Uuid&)>;
/// Returns `field` with every link's target passed through `map_link`.
ObjectField remap_links(ObjectField field, const LinkMapper& map_link);

/// For messages: `property "weight"`, `room "Cellar" (@cellar)`.
std::string format_description(const ObjectField& field);
std::string format_description(const Node& node);
std::string format_description(const Prototype& prototype);

/// `subtree_root` and its descendants, parents first.
std::vector<Node> collect_subtree(const Node& subtree_root);

}  // namespace worldtree::yaml
