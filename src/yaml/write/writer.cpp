#include "yaml/write/writer.hpp"

#include <algorithm>
#include <deque>
#include <span>

#include "worldtree/direction.hpp"
#include "worldtree/world_files.hpp"
#include "yaml/write/field_writer.hpp"

namespace worldtree::yaml {
namespace {

/// A node, and which placement keys must be written for it.
struct ChildEntry {
    Node node;
    ExportEntry entry;
    ChildId id = 0;
    bool has_explicit_id = false;
    bool has_explicit_parent = false;
    bool has_explicit_compartment = true;
};
using ChildEntries = std::span<const ChildEntry>;

/// How an entry is keyed, which determines the keys that its body needs.
enum class EntryStyle : std::uint8_t { list, label, direction };

bool spawns_contents(std::optional<Prototype> prototype) {
    while (prototype && prototype->contents().empty()) {
        prototype = prototype->prototype();
    }
    return prototype.has_value();
}

/// Writes the files of one export sequentially.
class SourceWriter {
public:
    SourceWriter(const ExportSelection& selection, std::vector<std::string>& warnings)
        : selection_(selection), warnings_(warnings) {}

    std::vector<SourceFile> write_world_files() {
        const Node root = selection_.get_tree().root();
        std::vector<SourceFile> files{write_file("world.yaml", [&] {
            if (const Duration now = selection_.get_tree().now(); now != Duration{}) {
                make_field_writer().write_pair({"clock", FieldType::duration}, now.count());
            }
            write_body({root, selection_.make_entry(root)}, EntryStyle::list);
        })};
        if (!selection_.get_prototypes().empty()) {
            files.push_back(write_file("prototypes.yaml", [&] { write_prototypes(); }));
        }
        if (!selection_.get_parked_roots().empty()) {
            files.push_back(write_file("parked.yaml", [&] { write_parked(); }));
        }
        // `areas_` is in the same order as the selection's areas.
        for (std::size_t i = 0; i < areas_.size(); ++i) {
            files.push_back(write_file("areas/" + selection_.get_areas()[i].stem + ".yaml",
                                       [&] { write_collection(Kind::area, {&areas_[i], 1}); }));
        }
        return files;
    }

    SourceFile write_subtree_file(const Node& subtree_root) {
        is_full_export_ = false;
        return write_file(make_slug(subtree_root) + ".yaml", [&] {
            write_prototypes();
            const ChildEntry child{.node = subtree_root,
                                   .entry = selection_.make_entry(subtree_root),
                                   .has_explicit_compartment = false};
            if (subtree_root.is<GameObject>()) {
                top_level_entries_.push_back(child);
            } else {
                write_collection(subtree_root.kind(), {&child, 1});
            }
        });
    }

private:
    FieldWriter make_field_writer() { return {*emitter_, selection_}; }

    SourceFile write_file(std::string name, const auto& write_content) {
        emitter_.emplace();
        emitter_->begin_mapping();
        make_field_writer().write_pair({"format", FieldType::count}, format_version);
        write_content();
        if (!top_level_entries_.empty()) {
            emitter_->write_text("contents");
            emitter_->begin_list();
            for (; !top_level_entries_.empty(); top_level_entries_.pop_front()) {
                write_entry(top_level_entries_.front(), EntryStyle::list);
            }
            emitter_->end_list();
        }
        emitter_->end_mapping();
        return {std::move(name), emitter_->finish_document()};
    }

    void write_prototypes() {
        if (selection_.get_prototypes().empty()) {
            return;
        }
        emitter_->write_text("prototypes");
        emitter_->begin_mapping();
        for (const Prototype& prototype : selection_.get_prototypes()) {
            const ObjectFields fields = get_fields(prototype);
            const auto parent = prototype.prototype();
            emitter_->write_text(prototype.name());
            emitter_->begin_mapping();
            write_field(fields, FieldSection::prototype, {"prototype", FieldType::prototype});
            if (prototype.kind() != (parent ? parent->kind() : Kind::item)) {
                emitter_->write_pair("kind", to_string(prototype.kind()));
            }
            write_field(fields, FieldSection::name, {"name", FieldType::text});
            make_field_writer().write_fields(fields, prototype_owner);
            write_field(fields, FieldSection::contents, get_contents_schema());
            emitter_->end_mapping();
        }
        emitter_->end_mapping();
    }

    void write_parked() {
        emitter_->write_text("parked");
        emitter_->begin_list();
        for (const Node& subtree_root : selection_.get_parked_roots()) {
            write_entry({subtree_root, selection_.make_entry(subtree_root)}, EntryStyle::list);
        }
        emitter_->end_list();
    }

    void write_field(const ObjectFields& fields, FieldSection section,
                     const FieldSchema& field_schema) {
        if (const ObjectField* field = find_field(fields, section)) {
            make_field_writer().write_pair(field_schema, field->value);
        }
    }

    void write_collection(Kind kind, ChildEntries children) {
        emitter_->write_text(get_collection_key(kind));
        is_game_object(kind) ? emitter_->begin_list() : emitter_->begin_mapping();
        for (const ChildEntry& child : children) {
            if (!is_game_object(kind)) {
                emitter_->write_text(selection_.get_label(child.node.uuid()));
            }
            write_entry(child, is_game_object(kind) ? EntryStyle::list : EntryStyle::label);
        }
        is_game_object(kind) ? emitter_->end_list() : emitter_->end_mapping();
    }

    void write_entry(const ChildEntry& child, EntryStyle style) {
        emitter_->begin_mapping();
        write_body(child, style);
        emitter_->end_mapping();
    }

    void write_body(const ChildEntry& child, EntryStyle style) {
        write_identity(child, style);
        write_placement(child);
        if (const auto& shorthand = child.entry.shorthand) {
            emitter_->write_pair("to", selection_.format_reference(shorthand->destination));
            if (shorthand->is_one_way) {
                make_field_writer().write_pair({"one_way", FieldType::flag}, true);
            } else if (shorthand->reverse_name) {
                emitter_->write_pair("back", *shorthand->reverse_name);
            }
        }
        make_field_writer().write_fields(child.entry.fields, make_owner_mask(child.node.kind()));
        write_children(child.node);
    }

    void write_identity(const ChildEntry& child, EntryStyle style) {
        const Node& node = child.node;
        const ObjectField* name = find_field(child.entry.fields, FieldSection::name);
        const auto prototype = node.prototype();
        const bool has_explicit_kind = style == EntryStyle::list && !node.is<Root>();
        if (style != EntryStyle::direction &&
            (name != nullptr || !(prototype || node.is<Root>()))) {
            emitter_->write_pair(has_explicit_kind ? to_string(node.kind()) : "name", node.name());
        }
        write_field(child.entry.fields, FieldSection::prototype,
                    {"prototype", FieldType::prototype});
        if (has_explicit_kind && name == nullptr && prototype &&
            (prototype->kind() != node.kind() || node.is<Exit>() || node.is<WorldObject>())) {
            emitter_->write_pair("kind", to_string(node.kind()));
        }
        if (const std::string label = selection_.get_label(node.uuid());
            style != EntryStyle::label && !label.empty()) {
            emitter_->write_pair("label", label);
        }
    }

    void write_placement(const ChildEntry& child) {
        const auto parent = child.node.parent();
        if (child.has_explicit_parent) {
            emitter_->write_pair("parent", selection_.format_reference(parent.value().uuid()));
        }
        if (child.has_explicit_id) {
            make_field_writer().write_pair({"child_id", FieldType::count}, child.id);
        }
        if (parent && child.has_explicit_compartment && child.node.compartment() != inside) {
            emitter_->write_pair(child.node.is<GameObject>() ? "in" : "compartment",
                                 child.node.compartment());
        }
    }

    std::vector<ChildEntry> collect_children(const Node& parent) {
        std::vector<ChildEntry> children;
        ChildId id = 0;
        ChildId written_id = 0;
        for (const Node node : parent.children()) {
            ChildId gap = 0;
            for (; parent.child(id) != node; ++id) {
                ++gap;
            }
            if (gap_count_ + gap > limits::unlisted_nodes) {
                warnings_.push_back(
                    format_description(node) +
                    ": the preceding child id gap exceeds the limit, so later addresses change");
                gap = 0;
            }
            gap_count_ += gap;
            children.push_back({node, selection_.make_entry(node), written_id + gap, gap != 0});
            written_id += gap + 1;
            ++id;
        }
        return children;
    }

    void write_children(const Node& parent) {
        std::vector<ChildEntry> children = collect_children(parent);
        const bool has_area_files = is_full_export_ && parent.is<World>() && !parent.is_parked();
        if (has_area_files || selection_.is_flattened(parent)) {
            for (ChildEntry& child : children) {
                child.has_explicit_parent = true;
                child.has_explicit_id = child.has_explicit_id || has_area_files;
                (has_area_files ? areas_ : top_level_entries_).push_back(std::move(child));
            }
            children.clear();
        }
        ChildEntries remaining = children;
        std::vector<std::string> directions;
        const auto try_reserve_key = [&](const ChildEntry& child) {
            return parent.is<Room>() && try_reserve_direction(child, directions);
        };
        const ChildEntries leading_exits(remaining.begin(),
                                         std::ranges::find_if_not(remaining, try_reserve_key));
        remaining = remaining.subspan(leading_exits.size());
        const ChildEntries trailing_exits(
            std::find_if_not(remaining.rbegin(), remaining.rend(), try_reserve_key).base(),
            remaining.end());
        remaining = remaining.first(remaining.size() - trailing_exits.size());

        write_directions(leading_exits);
        if (!remaining.empty() || spawns_contents(parent.prototype())) {
            const auto kind = std::ranges::find_if(
                all_kinds, [&](Kind child_kind) { return can_contain(parent.kind(), child_kind); });
            write_collection(*kind, remaining);
        }
        write_directions(trailing_exits);
    }

    /// Whether `child` can be written as `north: ...`. If so, adds its name to `used_directions`.
    static bool try_reserve_direction(const ChildEntry& child,
                                      std::vector<std::string>& used_directions) {
        const ObjectField* name = find_field(child.entry.fields, FieldSection::name);
        if (!child.entry.shorthand || name == nullptr) {
            return false;
        }
        const std::string& text = name->value.as_text();
        if (std::ranges::count(directions, text, &DirectionInfo::name) == 0 ||
            std::ranges::count(used_directions, text) != 0) {
            return false;
        }
        used_directions.push_back(text);
        return true;
    }

    void write_directions(ChildEntries exits) {
        for (const ChildEntry& exit : exits) {
            const ExitShorthand& shorthand = exit.entry.shorthand.value();
            emitter_->write_text(exit.node.name());
            if (exit.entry.fields.size() == 1 && !shorthand.is_one_way && !shorthand.reverse_name &&
                !exit.has_explicit_id && exit.node.child_count() == 0 &&
                exit.node.compartment() == inside &&
                selection_.get_label(exit.node.uuid()).empty()) {
                emitter_->write_text(selection_.format_reference(shorthand.destination));
            } else {
                write_entry(exit, EntryStyle::direction);
            }
        }
    }

    const ExportSelection& selection_;
    std::vector<std::string>& warnings_;
    bool is_full_export_ = true;
    std::optional<Emitter> emitter_;
    std::deque<ChildEntry> areas_;              ///< Queued for separate files.
    std::deque<ChildEntry> top_level_entries_;  ///< Queued for the top level of the current file.
    std::size_t gap_count_ = 0;
};

}  // namespace

std::vector<SourceFile> write_source_files(const ExportSelection& selection,
                                           const std::optional<Node>& subtree_root,
                                           std::vector<std::string>& warnings) {
    SourceWriter writer(selection, warnings);
    return subtree_root ? std::vector{writer.write_subtree_file(*subtree_root)}
                        : writer.write_world_files();
}

}  // namespace worldtree::yaml
