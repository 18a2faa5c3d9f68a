#include "core/access/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

namespace worldtree::test {
namespace {

/// Decodes a sequence of choices from `seed`, as mixed-radix digits.
class ChoiceDecoder {
public:
    explicit ChoiceDecoder(std::uint64_t seed) : remaining_bits_(seed) {}

    std::size_t decode_index(std::size_t count) {
        return std::exchange(remaining_bits_, remaining_bits_ / count) % count;
    }
    bool decode_one_in(std::size_t count) { return decode_index(count) == count - 1; }
    template <class T, std::size_t count>
    T pick_element(const std::array<T, count>& candidates) {
        return candidates.at(decode_index(count));
    }
    std::optional<Access> pick_exposure(std::size_t exposure_denominator) {
        constexpr std::array candidates{Access::none, Access::none, Access::sight, Access::reach,
                                        Access::control};
        return decode_one_in(exposure_denominator) ? std::optional(pick_element(candidates))
                                                   : std::nullopt;
    }
    ModelCompartment pick_state(std::size_t hidden_denominator) {
        const bool is_closed = decode_one_in(3);
        return {is_closed, is_closed && decode_one_in(3), decode_one_in(2),
                decode_one_in(hidden_denominator)};
    }

private:
    std::uint64_t remaining_bits_;
};

ScopeModelNode make_game_object(ChoiceDecoder decoder, ModelIndex index) {
    ScopeModelNode entry;
    entry.kind =
        decoder.pick_element(std::array{Kind::item, Kind::container, Kind::actor, Kind::exit});
    const bool is_nested = index > ScopeModel::structural_node_count && decoder.decode_index(3) > 0;
    entry.parent = is_nested ? ScopeModel::structural_node_count +
                                   decoder.decode_index(index - ScopeModel::structural_node_count)
                             : ScopeModel::first_room +
                                   decoder.pick_element(std::array<ModelIndex, 5>{0, 0, 0, 1, 2});
    if (is_nested || decoder.decode_one_in(8)) {
        entry.compartment = decoder.pick_element(std::array{
            "inside", "inside", "inside", "on", "drawer", "drawer", "worn.head", "held"});
    }
    entry.inside_state = decoder.pick_state(7);
    entry.drawer = decoder.decode_one_in(2) ? std::optional(decoder.pick_state(3)) : std::nullopt;
    entry.emits_light = decoder.decode_one_in(10);
    entry.is_parked = decoder.decode_one_in(25);
    entry.exposure = decoder.pick_exposure(7);
    entry.link =
        ScopeModel::first_room + decoder.decode_index(entry.kind == Kind::exit ? 3 : index - 4);
    return entry;
}

std::vector<std::pair<std::string, bool>> list_flags(const ModelCompartment& state) {
    return {{"closed", state.is_closed},
            {"locked", state.is_locked},
            {"transparent", state.is_transparent},
            {"hidden", state.is_hidden}};
}

/// Returns the properties that store the state of `entry`. The list may be empty.
std::vector<std::pair<std::string, bool>> list_properties(const ScopeModelNode& entry) {
    auto properties = list_flags(entry.inside_state);
    properties.insert(properties.end(), {{"dark", entry.is_dark}, {"light", entry.emits_light}});
    std::erase_if(properties, [&](const auto& flag) {
        return !flag.second && !(flag.first == "closed" && entry.inside_state.is_transparent);
    });
    if (entry.drawer) {
        for (const auto& [name, is_set] : list_flags(*entry.drawer)) {
            properties.emplace_back("compartments/drawer/" + name, is_set);
        }
    }
    return properties;
}

}  // namespace

ScopeModel::ScopeModel(std::uint64_t world_seed, const std::vector<std::uint64_t>& node_seeds)
    : entries{{Kind::root, 0}, {Kind::realm, 0}, {Kind::world, 1}, {Kind::area, 2},
              {Kind::area, 2}, {Kind::room, 3},  {Kind::room, 3},  {Kind::room, 4}} {
    ChoiceDecoder decoder(world_seed);
    for (ScopeModelNode& entry : entries) {
        entry.is_dark = entry.kind == Kind::room && decoder.decode_one_in(2);
        entry.exposure = decoder.pick_exposure(16);
    }
    entries.back().is_parked = decoder.decode_one_in(4);
    std::optional<ModelIndex> unpaired_exit;
    for (const std::uint64_t seed : node_seeds) {
        const ModelIndex index = entries.size();
        entries.push_back(make_game_object(ChoiceDecoder(seed), index));
        if (entries[index].kind == Kind::exit && unpaired_exit) {
            entries[*unpaired_exit].twin = index;
            entries[index].twin = std::exchange(unpaired_exit, std::nullopt);
        } else if (entries[index].kind == Kind::exit) {
            unpaired_exit = index;
        }
    }
    light = decoder.decode_one_in(6) ? Light::not_needed : Light::needed;
    viewer = node_seeds.empty() || decoder.decode_one_in(8)
                 ? decoder.decode_index(structural_node_count)
                 : structural_node_count + decoder.decode_index(node_seeds.size());
}

std::vector<Node> ScopeModel::build_tree(Tree& tree) const {
    std::vector<Node> nodes{tree.root()};
    for (ModelIndex index = 1; index < entries.size(); ++index) {
        const ScopeModelNode& entry = entries[index];
        const std::string name = fmt::format("thing{}", index);
        const Node node = nodes.emplace_back(nodes[entry.parent].spawn(
            tree.define_prototype("sort-of-" + name, entry.kind), entry.compartment));
        node.rename(name);
        node.set_label(name);
        node.add_tag("plain");
        node.set("size", index);
        if (entry.kind == Kind::exit) {
            node.set("destination", nodes[entry.link].link());
        }
        const Object state_owner = index % 3 == 0 ? Object(*node.prototype()) : Object(node);
        for (const auto& [path, is_set] : list_properties(entry)) {
            state_owner.set(path, is_set);
        }
    }
    for (ModelIndex index = 0; index < entries.size(); ++index) {
        const ScopeModelNode& entry = entries[index];
        // Half of the locks use the last node in the viewer's subtree as their key.
        nodes[index].set(
            "key", nodes[index % 2 == 0 ? collect_subtree(viewer).back() : entry.link].link());
        if (entry.twin) {
            nodes[index].set("twin", nodes[*entry.twin].link());
        }
        if (entry.exposure) {
            nodes[viewer].expose(nodes[index], *entry.exposure);
        }
        if (entry.is_parked) {
            nodes[index].park();
        }
    }
    return nodes;
}

std::string ScopeModel::format_description() const {
    std::string text = fmt::format("viewer: thing{}{}\n", viewer,
                                   light == Light::needed ? "" : ", needing no light");
    for (ModelIndex index = 0; index < entries.size(); ++index) {
        const ScopeModelNode& entry = entries[index];
        text += fmt::format("thing{}: {}, {} of thing{}{}", index, to_string(entry.kind),
                            entry.compartment, entry.parent, entry.is_parked ? ", parked" : "");
        for (const auto& [path, is_set] : list_properties(entry)) {
            text += is_set ? ", " + path : "";
        }
        text += entry.exposure ? fmt::format(", exposure {}\n", to_string(*entry.exposure)) : "\n";
    }
    return text;
}

std::vector<ModelIndex> ScopeModel::collect_ancestors(ModelIndex index) const {
    std::vector<ModelIndex> ancestors{index};
    while (ancestors.back() != 0 && !entries[ancestors.back()].is_parked) {
        ancestors.push_back(entries[ancestors.back()].parent);
    }
    return ancestors;
}

bool ScopeModel::is_at_or_below(ModelIndex index, ModelIndex subtree_root) const {
    return std::ranges::count(collect_ancestors(index), subtree_root) > 0;
}

std::vector<ModelIndex> ScopeModel::collect_subtree(ModelIndex subtree_root) const {
    std::vector<ModelIndex> subtree_indexes{subtree_root};
    for (ModelIndex child = subtree_root + 1; child < entries.size(); ++child) {
        if (entries[child].parent == subtree_root && !entries[child].is_parked) {
            std::ranges::copy(collect_subtree(child), std::back_inserter(subtree_indexes));
        }
    }
    return subtree_indexes;
}

ModelCompartment ScopeModel::get_enclosing_state(ModelIndex child) const {
    const ScopeModelNode& parent_index = entries[entries[child].parent];
    if (entries[child].compartment == "inside") {
        return {.is_closed = parent_index.inside_state.is_closed,
                .is_transparent = parent_index.inside_state.is_transparent};
    }
    return entries[child].compartment == "drawer" ? parent_index.drawer.value_or(ModelCompartment())
                                                  : ModelCompartment();
}

/// The access through the door of the compartment that contains `child`, in either direction.
Access ScopeModel::get_door_access(ModelIndex child) const {
    const ModelCompartment state = get_enclosing_state(child);
    if (!state.is_closed) {
        return Access::control;
    }
    return state.is_transparent ? Access::sight : Access::none;
}

/// The access from the parent of `child` into the compartment that contains `child`.
Access ScopeModel::get_entry_access(ModelIndex child) const {
    const ScopeModelNode& entry = entries[child];
    const bool is_held_by_other_actor =
        entries[entry.parent].kind == Kind::actor && entry.parent != viewer;
    const bool is_equipped = entry.compartment == "worn.head" || entry.compartment == "held";
    if (get_enclosing_state(child).is_hidden || (is_held_by_other_actor && !is_equipped)) {
        return Access::none;
    }
    return std::min(get_door_access(child),
                    is_held_by_other_actor ? Access::sight : Access::control);
}

/// Propagates access from the viewer up to the nearest common ancestor, then down to `target`.
Access ScopeModel::propagate_access(ModelIndex target, PropagationType propagation) const {
    std::vector<ModelIndex> viewer_ancestors = collect_ancestors(viewer);
    std::vector<ModelIndex> target_ancestors = collect_ancestors(target);
    ModelIndex common_ancestor = 0;
    while (!viewer_ancestors.empty() && !target_ancestors.empty() &&
           viewer_ancestors.back() == target_ancestors.back()) {
        common_ancestor = viewer_ancestors.back();
        viewer_ancestors.pop_back();
        target_ancestors.pop_back();
    }
    if (entries[common_ancestor].kind < Kind::room) {
        return Access::none;
    }
    // From inside a compartment, its owner and its other contents are reachable.
    const bool is_same_compartment =
        !viewer_ancestors.empty() &&
        (target_ancestors.empty() || entries[viewer_ancestors.back()].compartment ==
                                         entries[target_ancestors.back()].compartment);
    Access access = Access::reach;
    for (const ModelIndex path_node : viewer_ancestors) {
        access = is_same_compartment && path_node == viewer_ancestors.back()
                     ? access
                     : std::min(access, get_door_access(path_node));
    }
    for (const ModelIndex path_node : target_ancestors) {
        const ScopeModelNode& entry = entries[path_node];
        if (!is_same_compartment || path_node != target_ancestors.back()) {
            access = std::min(access, propagation == PropagationType::light
                                          ? get_door_access(path_node)
                                          : get_entry_access(path_node));
        }
        const bool is_usable =
            path_node == target && entry.kind == Kind::exit && !entry.inside_state.is_closed;
        access = propagation == PropagationType::sight && entry.inside_state.is_hidden && !is_usable
                     ? Access::none
                     : access;
    }
    return access;
}

bool ScopeModel::is_in_darkness() const {
    const std::vector<ModelIndex> ancestors = collect_ancestors(viewer);
    if (!is_game_object(entries[viewer].kind) || ancestors.back() != 0 ||
        std::ranges::none_of(ancestors,
                             [&](ModelIndex ancestor) { return entries[ancestor].is_dark; })) {
        return false;
    }
    return std::ranges::none_of(collect_subtree(0), [&](ModelIndex light_source) {
        return entries[light_source].emits_light &&
               propagate_access(light_source, PropagationType::light) != Access::none;
    });
}

Access ScopeModel::get_direct_access(ModelIndex target) const {
    for (const ModelIndex ancestor : collect_ancestors(target)) {
        if (entries[ancestor].exposure == Access::none) {
            return Access::none;
        }
        if (ancestor == viewer) {
            break;
        }
    }
    if (!is_game_object(entries[viewer].kind)) {
        return is_at_or_below(target, viewer) ? Access::control : Access::none;
    }
    const bool needs_no_light =
        light == Light::not_needed || is_at_or_below(target, viewer) ||
        is_at_or_below(viewer, target) ||
        (entries[target].kind == Kind::exit && is_at_or_below(viewer, entries[target].parent));
    return needs_no_light || !is_in_darkness() ? propagate_access(target, PropagationType::sight)
                                               : Access::none;
}

Access ScopeModel::get_exposed_access(ModelIndex target) const {
    Access max_access = Access::none;
    Access path_access = Access::control;
    for (const ModelIndex ancestor : collect_ancestors(target)) {
        const ScopeModelNode& entry = entries[ancestor];
        if (entry.exposure == Access::none) {
            break;
        }
        max_access =
            std::max(max_access, std::min(path_access, entry.exposure.value_or(Access::none)));
        path_access = entry.inside_state.is_hidden
                          ? Access::none
                          : std::min(path_access, get_entry_access(ancestor));
    }
    return max_access;
}

Access ScopeModel::get_access(ModelIndex target) const {
    if (!is_at_or_below(viewer, 0) || !is_at_or_below(target, 0)) {
        return Access::none;
    }
    return target == viewer ? Access::control
                            : std::max(get_direct_access(target), get_exposed_access(target));
}

bool ScopeModel::is_listed(ModelIndex target) const {
    const ScopeModelNode& entry = entries[target];
    const bool is_usable_but_unlisted =
        entry.inside_state.is_hidden && !entry.exposure && !is_at_or_below(viewer, target) &&
        (is_game_object(entries[viewer].kind) || !is_at_or_below(target, viewer));
    return can_see(target) && !is_usable_but_unlisted;
}

Access ScopeModel::get_compartment_access(ModelIndex parent_index,
                                          std::string_view compartment) const {
    ScopeModel extended_model = *this;
    extended_model.light = Light::not_needed;
    extended_model.entries.push_back({Kind::item, parent_index, std::string(compartment)});
    return extended_model.get_access(entries.size());
}

bool ScopeModel::is_drawer_hidden(ModelIndex parent_index) const {
    const bool contains_viewer =
        std::ranges::any_of(collect_ancestors(viewer), [&](ModelIndex ancestor) {
            return entries[ancestor].parent == parent_index &&
                   entries[ancestor].compartment == "drawer";
        });
    return entries[parent_index].drawer.value_or(ModelCompartment()).is_hidden &&
           !contains_viewer && get_access(parent_index) != Access::control;
}

}  // namespace worldtree::test
