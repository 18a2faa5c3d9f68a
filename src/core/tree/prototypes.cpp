#include <algorithm>

#include "core/tree/editor.hpp"
#include "core/tree/prototype_rules.hpp"
#include "utilities/errors.hpp"

namespace worldtree::detail {
namespace {

/// The length of the longest chain of prototypes that derive from `prototype`.
std::size_t compute_inheritance_height(const Graph& graph, Slot prototype) {
    std::size_t height = 0;
    for (const Slot dependent : graph.get_dependents(prototype)) {
        if (graph.get_header(dependent).is_prototype) {
            height = std::max(height, 1 + compute_inheritance_height(graph, dependent));
        }
    }
    return height;
}

using ContentEntries = std::span<const ContentsRecord::ContentEntry>;

/// The contents of `prototype`: its own, or else its nearest ancestor's.
ContentEntries get_content_entries(const Graph& graph, Slot prototype) {
    for (; prototype != no_slot; prototype = graph.get_header(prototype).prototype) {
        if (const auto* contents = graph.find_record<ContentsRecord>(prototype, {})) {
            return contents->entries;
        }
    }
    return {};
}

}  // namespace

void check_parent_prototype(const Graph& graph, Slot slot, Slot prototype) {
    if (prototype == no_slot || !graph.get_header(slot).is_prototype) {
        return;
    }
    if (prototype == slot || graph.has_ancestor_prototype(prototype, slot)) {
        throw_error(ErrorCode::cycle, "{} cannot inherit from itself through {}",
                    graph.describe_object(slot), graph.describe_object(prototype));
    }
    std::size_t depth = compute_inheritance_height(graph, slot);
    for (Slot ancestor = prototype; ancestor != no_slot;
         ancestor = graph.get_header(ancestor).prototype) {
        ++depth;
    }
    if (depth > limits::prototype_depth) {
        throw_error(ErrorCode::limit, "{} would make a prototype inherit from more than {} others",
                    graph.describe_object(slot), limits::prototype_depth);
    }
}

std::size_t compute_spawn_size(const Graph& graph, Slot prototype) {
    if (get_content_entries(graph, prototype).empty()) {
        return 1;
    }
    struct SpawnSizeFrame {
        Slot prototype;
        ContentEntries remaining_entries;
        std::size_t size = 1;
    };
    constexpr std::size_t in_progress = 0;
    boost::unordered_flat_map<Slot, std::size_t> sizes{{prototype, in_progress}};
    std::vector<SpawnSizeFrame> stack{{prototype, get_content_entries(graph, prototype)}};
    while (!stack.empty()) {
        SpawnSizeFrame& frame = stack.back();
        if (frame.remaining_entries.empty()) {
            sizes[frame.prototype] = frame.size;
            stack.pop_back();
            continue;
        }
        const ContentsRecord::ContentEntry& entry = frame.remaining_entries.front();
        const auto [size_entry, is_new] = sizes.try_emplace(entry.prototype, in_progress);
        if (is_new) {
            stack.push_back({entry.prototype, get_content_entries(graph, entry.prototype)});
            continue;
        }
        if (size_entry->second == in_progress) {
            throw_error(ErrorCode::cycle, "{} would contain itself",
                        graph.describe_object(entry.prototype));
        }
        const Kind parent_kind = graph.get_header(frame.prototype).kind;
        const Kind child_kind = graph.get_header(entry.prototype).kind;
        if (!can_contain(parent_kind, child_kind)) {
            throw_error(ErrorCode::wrong_nesting, "the {} of {} cannot be nested in the {} of {}",
                        to_string(child_kind), graph.describe_object(entry.prototype),
                        to_string(parent_kind), graph.describe_object(frame.prototype));
        }
        frame.size += size_entry->second * entry.count;
        frame.remaining_entries = frame.remaining_entries.subspan(1);
        if (frame.size > limits::spawned_nodes) {
            throw_error(ErrorCode::limit, "{} would spawn more than {} nodes",
                        graph.describe_object(prototype), limits::spawned_nodes);
        }
    }
    return sizes[prototype];
}

Ref Editor::define_prototype(std::string_view name, Kind kind, Slot parent) {
    journal_.check_writable();
    if (kind == Kind::root || kind > all_kinds.back()) {
        throw_error(ErrorCode::invalid_argument, "a prototype cannot spawn the kind {}",
                    to_string(kind));
    }
    Ref created{};
    journal_.run_transaction([&] {
        created = graph_.get_ref(insert_new_object(
            {.kind = kind, .name = {}, .is_prototype = true},
            {prototype_root_slot, find_free_id(prototype_root_slot), symbol::inside}, no_slot));
        journal_.append_entry(ObjectCreated{created.slot});
        set_label(created.slot, name);
        if (parent != no_slot) {
            set_prototype(created.slot, parent);
        }
    });
    return created;
}

void Editor::set_prototype(Slot slot, Slot prototype) {
    journal_.check_writable();
    check_parent_prototype(graph_, slot, prototype);
    graph_.classes.check_new_parent(graph_, slot, prototype);
    if (prototype != no_slot) {
        graph_.inherit_features(slot, prototype);  // This may throw, so it precedes the change.
    }
    graph_.exchange_prototype(slot, prototype);
    journal_.append_entry(PrototypeChanged{slot, prototype});
}

void Editor::set_contents(Slot prototype, std::vector<ContentsRecord::ContentEntry> entries) {
    if (std::ranges::any_of(entries, [](const auto& entry) { return entry.count == 0; })) {
        throw_error(ErrorCode::invalid_argument, "the contents of {} have a count of 0",
                    graph_.describe_object(prototype));
    }
    std::shared_ptr<ContentsRecord> contents;
    if (!entries.empty()) {
        contents = std::make_shared<ContentsRecord>();
        contents->entries = std::move(entries);
    }
    journal_.run_transaction([&] {
        set_record(prototype, RecordType::contents, {}, contents);
        compute_spawn_size(graph_, prototype);
    });
}

void Editor::destroy_prototype(Slot prototype) {
    graph_.classes.check_unbound(graph_, prototype, "destroyed");
    const auto throw_in_use = [&](Slot dependent) {
        throw_error(ErrorCode::in_use, "{} cannot be destroyed while {} uses it",
                    graph_.describe_object(prototype), graph_.describe_object(dependent));
    };
    if (!graph_.get_dependents(prototype).empty()) {
        throw_in_use(*graph_.get_dependents(prototype).begin());
    }
    graph_.for_each_child(prototype_root_slot, [&](Slot other_prototype) {
        if (graph_.get_header(other_prototype).may_have_feature(feature::has_contents) &&
            std::ranges::count(get_content_entries(graph_, other_prototype), prototype,
                               &ContentsRecord::ContentEntry::prototype) > 0) {
            throw_in_use(other_prototype);
        }
    });
    destroy_node(prototype);
}

Ref Editor::spawn_instance(Slot prototype, Slot parent, Symbol compartment, std::string_view name) {
    // Only the first node gets `name`.
    const auto create_instance = [&](Slot source_prototype, Slot target_parent,
                                     Symbol target_compartment) {
        return create_node(graph_.get_header(source_prototype).kind, std::exchange(name, {}),
                           target_parent, target_compartment, source_prototype);
    };
    // Checked on each spawn: a change to one prototype can make another too large or cyclic.
    if (compute_spawn_size(graph_, prototype) == 1) {
        return create_instance(prototype, parent, compartment);
    }
    Ref subtree_root{};
    journal_.run_transaction([&] {
        subtree_root = create_instance(prototype, parent, compartment);
        std::vector<Slot> pending_parents{subtree_root.slot};
        while (!pending_parents.empty()) {
            const Slot current_parent = pending_parents.back();
            pending_parents.pop_back();
            for (const ContentsRecord::ContentEntry& entry :
                 get_content_entries(graph_, graph_.get_header(current_parent).prototype)) {
                for (std::uint32_t index = 0; index < entry.count; ++index) {
                    pending_parents.push_back(
                        create_instance(entry.prototype, current_parent, entry.compartment).slot);
                }
            }
        }
    });
    return subtree_root;
}

}  // namespace worldtree::detail
