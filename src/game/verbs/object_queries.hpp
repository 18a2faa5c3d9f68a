#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "game/messages/compartments.hpp"
#include "worldtree/game/parser.hpp"
#include "worldtree/game/wording.hpp"
#include "worldtree/modifier.hpp"
#include "worldtree/nodes.hpp"

// Object queries that several verbs share.
namespace worldtree::verbs {

using detail::is_equipment;
using detail::is_held;
using detail::is_worn;
using detail::surface_compartment;

/// A compartment of a node, or the door of an exit.
struct CompartmentRef {
    Node node;
    std::string compartment{inside};

    /// The compartment that `noun` refers to.
    [[nodiscard]] static CompartmentRef from_noun(const Noun& noun);
    /// The compartment that contains `object`, which must have a parent.
    [[nodiscard]] static CompartmentRef from_child(const Node& object);

    /// The property path of `state`, such as `closed` or `locked`.
    [[nodiscard]] std::string make_state_path(std::string_view state) const;
    [[nodiscard]] bool has_state(std::string_view state) const;
    [[nodiscard]] bool is_door() const;
    [[nodiscard]] bool is_opaque() const {
        return has_state("closed") && !has_state("transparent");
    }
    /// Whether a player can refer to the compartment by name, such as "drawer".
    [[nodiscard]] bool is_named() const { return detail::is_nameable(compartment); }
    /// The argument for `[the part]`: the node, or a text such as "the drawer".
    [[nodiscard]] TemplateArgument to_template_argument() const;
    /// `to_template_argument`, as the argument `part`.
    [[nodiscard]] TemplateArguments to_arguments() const {
        return {{"part", to_template_argument()}};
    }
    [[nodiscard]] Noun to_noun() const;

    friend bool operator==(const CompartmentRef&, const CompartmentRef&) = default;
};

/// The property `key` of `node`. Empty unless it is text that the handle may read.
[[nodiscard]] std::string read_text(const Node& node, const Key& key);

[[nodiscard]] bool is_fixed(const Node& object);
/// Whether `object` has the trait `supporter`, or has children in its `on` compartment.
[[nodiscard]] bool is_supporter(const Node& object);
/// Whether objects can be put in `object`. False for a supporter, unless it has a door.
[[nodiscard]] bool can_contain_objects(const Node& object);

/// The outermost visible ancestor of `viewer`: its room, unless an opaque object encloses it.
[[nodiscard]] std::optional<Node> find_visibility_boundary(const Node& viewer);

/// The exits of `location` that have a destination and are not scenery, in compass order.
[[nodiscard]] std::vector<Node> get_listed_exits(const Node& location);
/// The arguments `exit` and `bearing`: " to the north", " above", or empty if it is not spatial.
[[nodiscard]] TemplateArguments make_exit_arguments(const Node& exit);

/// The modifier sources of `node`, including inherited ones. `node` must be an engine handle.
[[nodiscard]] std::vector<ModifierSource> collect_modifier_sources(const Node& node);

}  // namespace worldtree::verbs
