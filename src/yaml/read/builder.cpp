#include "yaml/read/builder.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "yaml/read/scripts.hpp"
#include "yaml/read/world_definition.hpp"

namespace worldtree::yaml {
namespace {

std::size_t estimate_bytes(const Value& value) {
    std::size_t bytes = sizeof(Value) + (value.is_text() ? value.as_text().size() : 0);
    if (value.is_list()) {
        for (const Value& item : value.as_list()) {
            bytes += estimate_bytes(item);
        }
    } else if (value.is_map()) {
        for (const auto& [key, item] : value.as_map()) {
            bytes += sizeof(Value::Map::value_type) + key.size() + estimate_bytes(item);
        }
    }
    return bytes;
}

/// The cost of one copy of `entity` in nodes. A copy sets every field and grants every boost stack.
std::size_t compute_node_cost(const Entity& entity) {
    constexpr std::size_t bytes_per_node = 256;
    std::size_t bytes = 0;
    for (const ObjectField& field : entity.fields) {
        bytes += field.name.size() + estimate_bytes(field.value) +
                 (field.section == FieldSection::boost ? max_stacks : 0);
    }
    return 1 + (bytes / bytes_per_node);
}

/// Builds a tree from a `WorldDefinition`. Continues after an error, so that all are reported.
class TreeBuilder {
public:
    TreeBuilder(const WorldDefinition& definition, DiagnosticCollector& diagnostics)
        : definition_(definition),
          diagnostics_(diagnostics),
          children_(entities_.size()),
          uuids_(entities_.size()) {}

    Tree build_tree() {
        tree_.advance(definition_.clock);
        tree_.reserve(entities_.size());
        define_prototypes();
        set_fields(FieldSection::prototype, FieldSection::prototype);
        set_fields(FieldSection::contents, FieldSection::contents);
        create_nodes();
        set_fields(FieldSection::name, FieldSection::boost);
        start_timers();
        set_fields(FieldSection::exposure, FieldSection::respawn);
        set_fields(FieldSection::guard, FieldSection::script);
        for (const auto& [id, object] : created_) {
            if (const Entity& entity = entities_[id]; !entity.script_file.empty()) {
                set_script_location(tree_, object, entity.script_file, entity.script_line);
            }
        }
        return std::move(tree_);
    }

private:
    void try_operation(SourcePosition position, const auto& function) {
        try {
            function();
        } catch (const Error& error) {
            diagnostics_.add_error(position, "{}", error.what());
        }
    }

    void register_object(EntityId id, const Object& object) {
        uuids_[id] = object.uuid();
        created_.emplace_back(id, object);
    }

    void define_prototypes() {
        for (EntityId id = 0; id < entities_.size(); ++id) {
            const Entity& entity = entities_[id];
            if (entity.is_prototype && entity.count != 0) {
                try_operation(entity.position, [&] {
                    register_object(id, tree_.define_prototype(entity.id, *entity.kind));
                });
            }
        }
    }

    void set_fields(FieldSection first_section, FieldSection last_section) {
        for (const auto& [id, object] : created_) {
            for (const SourceField& field : entities_[id].fields) {
                if (field.section >= first_section && field.section <= last_section) {
                    apply_field(object, field);
                }
            }
        }
    }

    /// Timers with equal deadlines fire in start order, so they are started in source order.
    void start_timers() {
        // By file, line, column and index in `created_`.
        std::multimap<std::array<std::size_t, 4>, const SourceField*> timers;
        for (std::size_t i = 0; i < created_.size(); ++i) {
            for (const SourceField& field : entities_[created_[i].first].fields) {
                if (field.section == FieldSection::timer) {
                    const auto [file, line, column] = field.position;
                    timers.insert({{file, line, column, i}, &field});
                }
            }
        }
        for (const auto& [key, field] : timers) {
            apply_field(created_[key.back()].second, *field);
        }
    }

    /// Skips `field` if a link's target is undefined or was not created, which is already reported.
    void apply_field(const Object& object, const SourceField& field) {
        bool is_resolved = true;
        const ObjectField mapped_field = remap_links(field, [&](const Uuid& placeholder) {
            const EntityId target = definition_.get_target(placeholder);
            const Uuid uuid = target != no_entity ? uuids_[target] : Uuid{};
            is_resolved = is_resolved && (uuid != Uuid{} || placeholder == Uuid{});
            return uuid;
        });
        if (is_resolved) {
            try_operation(field.position, [&] { set_field(tree_, object, mapped_field); });
        }
    }

    void create_nodes() {
        for (EntityId id = 0; id < entities_.size(); ++id) {
            if (entities_[id].parent != no_entity) {
                children_[entities_[id].parent].push_back(id);
            }
        }
        report_unreachable_nodes();
        register_object(root_entity, tree_.root());
        if (const SourceField* prototype =
                entities_[root_entity].find_field(FieldSection::prototype)) {
            apply_field(tree_.root(), *prototype);
        }
        pending_parents_.emplace_back(root_entity, tree_.root());
        for (EntityId id = 0; id < entities_.size(); ++id) {
            if (entities_[id].is_parked) {
                create_copies(id, std::nullopt);
            }
        }
        while (!pending_parents_.empty()) {
            const auto [id, node] = pending_parents_.back();
            pending_parents_.pop_back();
            create_children(id, node);
        }
    }

    /// Reports the nodes whose `parent` keys form a cycle, or are dangling links.
    void report_unreachable_nodes() {
        std::vector<EntityId> stack;
        for (EntityId id = 0; id < entities_.size(); ++id) {
            if (entities_[id].parent == no_entity) {
                stack.push_back(id);
            }
        }
        std::vector<bool> is_reached(entities_.size());
        while (!stack.empty()) {
            const EntityId id = stack.back();
            stack.pop_back();
            is_reached[id] = true;
            stack.insert(stack.end(), children_[id].begin(), children_[id].end());
        }
        for (EntityId id = 0; id < entities_.size(); ++id) {
            const auto& parent = entities_[id].explicit_parent;
            if (parent && (!is_reached[id] || *parent == Link{})) {
                diagnostics_.add_error(
                    entities_[id].position,
                    R"(the chain of "parent" keys is cyclic or does not reach the root)");
            }
        }
    }

    /// `child_id` defaults to the previous sibling's plus 1. A tree allocates the lowest free id,
    /// so placeholder nodes occupy the ids of a gap until the following children are created.
    void create_children(EntityId parent_id, const Node& parent) {
        // Implicit nodes are last, so that adding a file changes no explicit node's id.
        std::vector<std::pair<std::size_t, EntityId>> requested_ids;
        std::size_t next_id = 0;
        for (const bool is_implicit : {false, true}) {
            for (const EntityId id : children_[parent_id]) {
                if (entities_[id].is_implicit == is_implicit) {
                    next_id =
                        requested_ids.emplace_back(entities_[id].child_id.value_or(next_id), id)
                            .first +
                        1;
                }
            }
        }
        std::ranges::sort(requested_ids);
        std::vector<Node> placeholders;
        for (const auto& [requested_id, id] : requested_ids) {
            const Entity& entity = entities_[id];
            const std::size_t gap = requested_id - std::min(requested_id, parent.child_count());
            if (entity.child_id && can_contain(parent.kind(), *entity.kind) &&
                reserve_unlisted_nodes(gap, entity)) {
                for (std::size_t i = 0; i < gap; ++i) {
                    placeholders.push_back(parent.add(*entity.kind, "gap"));
                }
            }
            create_copies(id, parent);
        }
        std::ranges::for_each(placeholders, &Node::destroy);
    }

    bool reserve_unlisted_nodes(std::size_t node_count, const Entity& entity) {
        if (unlisted_count_ > limits::unlisted_nodes) {
            return false;
        }
        unlisted_count_ += std::min(node_count, limits::unlisted_nodes + 1);
        if (unlisted_count_ > limits::unlisted_nodes) {
            diagnostics_.add_error(
                entity.position,
                R"("count", "child_id" and prototype contents add more than {} nodes)",
                limits::unlisted_nodes);
        }
        return unlisted_count_ <= limits::unlisted_nodes;
    }

    /// Creates `count` nodes from entity `id`, which are parked if `parent` is nullopt.
    void create_copies(EntityId id, const std::optional<Node>& parent) {
        const Entity& entity = entities_[id];
        const std::size_t copy_count = std::min(entity.count, limits::unlisted_nodes + 2);
        if (copy_count > 1 &&
            !reserve_unlisted_nodes((copy_count - 1) * compute_node_cost(entity), entity)) {
            return;
        }
        const auto create_child = [&](const Node& target_parent) {
            return create_node(entity, target_parent);
        };
        try_operation(entity.position, [&] {
            for (std::size_t i = 0; i < copy_count; ++i) {
                const std::size_t initial_size = tree_.size();
                const Node node = parent ? create_child(*parent)
                                         : create_parked(tree_, *entity.kind, create_child);
                register_object(id, node);
                if (!children_[id].empty()) {
                    pending_parents_.emplace_back(id, node);
                }
                if (!reserve_unlisted_nodes(tree_.size() - initial_size - 1, entity)) {
                    return;
                }
            }
        });
    }

    Node create_node(const Entity& entity, const Node& parent) {
        const EntityId prototype_id =
            definition_.get_target(entity.find_field(FieldSection::prototype));
        const auto prototype =
            prototype_id != no_entity ? tree_.find_prototype(uuids_[prototype_id]) : std::nullopt;
        if (prototype && !entity.has_explicit_contents && prototype->kind() == entity.kind &&
            unlisted_count_ <= limits::unlisted_nodes) {
            return parent.spawn(*prototype, entity.compartment);
        }
        const Node node = parent.add(*entity.kind, entity.get_name(), entity.compartment);
        if (prototype) {
            node.set_prototype(prototype);
        }
        return node;
    }

    const WorldDefinition& definition_;
    const std::deque<Entity>& entities_ = definition_.entities;
    DiagnosticCollector& diagnostics_;
    Tree tree_;
    std::vector<std::vector<EntityId>> children_;
    std::vector<Uuid> uuids_;
    std::vector<std::pair<EntityId, Object>> created_;
    std::vector<std::pair<EntityId, Node>> pending_parents_;  ///< Children not yet created.
    std::size_t unlisted_count_ = 0;
};

}  // namespace

Node create_parked(Tree& tree, Kind kind, const std::function<Node(const Node&)>& create_node) {
    return tree.transact([&] {
        std::vector<Node> temporary_ancestors{tree.root()};
        while (!can_contain(temporary_ancestors.back().kind(), kind)) {
            temporary_ancestors.push_back(temporary_ancestors.back().add(
                all_kinds.at(temporary_ancestors.size()), "temporary"));
        }
        const Node node = create_node(temporary_ancestors.back());
        node.park();
        if (temporary_ancestors.size() > 1) {
            temporary_ancestors[1].destroy();
        }
        return node;
    });
}

BuiltWorld build_source(const std::filesystem::path& source) {
    DiagnosticCollector diagnostics;
    WorldDefinition definition = read_source(source, diagnostics);
    link_definition(definition, diagnostics);
    Tree tree = TreeBuilder(definition, diagnostics).build_tree();
    return {std::move(tree), diagnostics.throw_or_take_warnings()};
}

}  // namespace worldtree::yaml
