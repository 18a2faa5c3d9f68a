#include "yaml/merge/character_update.hpp"

#include <unordered_map>

#include "worldtree/characters.hpp"
#include "worldtree/script.hpp"
#include "worldtree/world/start_room.hpp"
#include "yaml/read/builder.hpp"

namespace worldtree::yaml {
namespace {

/// Copies the subtree of `original` from `source` to `world`, and parks it. As in `Node::clone`,
/// links inside the subtree point at the copies, and labels become aliases.
Node copy_to_world(Tree& world, const Tree& source, const Node& original,
                   const LinkMapper& to_world) {
    const Node subtree_root = create_parked(world, original.kind(), [&](const Node& parent) {
        return parent.add(original.kind(), {});
    });
    std::unordered_map<Uuid, Node> copies{{original.uuid(), subtree_root}};
    for (const Node node : original.descendants()) {
        const Node parent = copies.at(node.parent().value().uuid());
        copies.emplace(node.uuid(), parent.add(node.kind(), {}, node.compartment()));
    }
    const LinkMapper to_copy = [&](const Uuid& uuid) {
        const auto iterator = copies.find(uuid);
        return iterator != copies.end() ? iterator->second.uuid() : to_world(uuid);
    };
    for (const Node& node : collect_subtree(original)) {
        const Node copy = copies.at(node.uuid());
        for (const ObjectField& field : get_fields(source, node)) {
            if (field.section == FieldSection::label) {
                subtree_root.set_alias(field.value.as_text(), copy);
            } else if (field.section == FieldSection::script) {
                set_script(world, copy, script_of(node).value());  // With its file and line.
            } else {
                set_field(world, copy, remap_links(field, to_copy));
            }
        }
    }
    return subtree_root;
}

/// Equal for two subtrees with the same structure and fields, whatever their own UUIDs.
Fingerprint compute_subtree_fingerprint(const Tree& tree, const Node& subtree_root) {
    const std::vector<Node> nodes = collect_subtree(subtree_root);
    std::unordered_map<Uuid, std::size_t> indexes;
    for (const Node& node : nodes) {
        indexes.emplace(node.uuid(), indexes.size());
    }
    Value::List values;
    const LinkMapper to_index = [&](const Uuid& uuid) {
        const auto iterator = indexes.find(uuid);
        values.emplace_back(iterator != indexes.end() ? Value(iterator->second) : Value());
        return iterator != indexes.end() ? Uuid{} : uuid;
    };
    for (const Node& node : nodes) {
        values.emplace_back(to_string(node.kind()));
        for (const ObjectField& field : ObjectSnapshot::capture(tree, node).fields) {
            const ObjectField normalized = remap_links(field, to_index);
            values.emplace_back(static_cast<std::int64_t>(get_field_id(normalized)));
            values.emplace_back(static_cast<std::int64_t>(compute_fingerprint(normalized.value)));
        }
    }
    return compute_fingerprint(values);
}

}  // namespace

void pin_character_properties(const Tree& world, const std::vector<MergeBaseEntry>& merge_base) {
    const std::optional<Node> default_player = find_player_actor(world);
    std::unordered_map<Uuid, Node> characters;
    for (const Node& node : collect_all_nodes(world)) {
        if (node.kind() == Kind::actor && (node.has_tag("player") || node == default_player)) {
            characters.emplace(node.uuid(), node);
        }
    }
    for (const MergeBaseEntry& entry : merge_base) {
        characters.erase(entry.uuid);
    }
    if (const std::optional<Node> template_node = find_character_template(world)) {
        characters.erase(template_node->uuid());
    }
    for (const auto& [uuid, character] : characters) {
        pin_inherited_properties(character);
    }
}

void update_character_template(Tree& world, const Tree& source, const LinkMapper& to_world) {
    const std::optional<Node> original = find_player_actor(source);
    const std::optional<Node> world_player = find_player_actor(world);
    const std::optional<Node> previous = find_character_template(world);
    if (!original || find_player_prototype(source) ||
        !(previous || (world_player && world_player->has("turns")))) {
        return;
    }
    const Node copy = copy_to_world(world, source, *original, to_world);
    if (previous &&
        compute_subtree_fingerprint(world, *previous) == compute_subtree_fingerprint(world, copy)) {
        copy.destroy();
    } else {
        set_character_template(world, copy);
    }
}

}  // namespace worldtree::yaml
