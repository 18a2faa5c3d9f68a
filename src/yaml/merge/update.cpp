// Three-way merge. The source is built into a separate tree, which detects all its errors before
// the world is modified. Each field is then compared with the merge base and the world.

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "worldtree/migration.hpp"
#include "worldtree/text.hpp"
#include "yaml/merge/character_update.hpp"
#include "yaml/merge/matching.hpp"
#include "yaml/merge/merge.hpp"
#include "yaml/merge/source_check.hpp"
#include "yaml/read/builder.hpp"
#include "yaml/read/scripts.hpp"

namespace worldtree {
namespace yaml {
namespace {

/// One field as the source and the world have it now.
struct FieldVersions {
    const ObjectField* source = nullptr;
    const ObjectField* world = nullptr;

    [[nodiscard]] const ObjectField& get_present_field() const {
        return source != nullptr ? *source : *world;
    }
};

std::optional<Fingerprint> get_optional_fingerprint(const ObjectField* field) {
    return field != nullptr ? std::optional(compute_fingerprint(field->value)) : std::nullopt;
}

void erase_fingerprint(FieldFingerprints& fingerprints, const ObjectField& field) {
    std::erase_if(fingerprints,
                  [&](const auto& entry) { return entry.first == get_field_id(field); });
}

/// A change that threw, possibly only because it depends on a later change.
struct RejectedChange {
    Object object;
    std::string subject;
    ObjectField field;
    bool is_removal = false;
    std::size_t entry_index = 0;  ///< In `MergeState::next_merge_base`.
    std::string reason{};
};

class WorldMerger {
public:
    WorldMerger(MergeState& merge, const Tree& source,
                const std::vector<MergeBaseEntry>& merge_base)
        : merge_(merge),
          world_(merge.world),
          source_(source),
          matches_(match_objects(source, merge.world, merge_base)) {
        UuidSet matched_uuids;
        for (const auto& [uuid, entry] : matches_) {
            matched_uuids.insert(entry.uuid);
        }
        for (const MergeBaseEntry& entry : merge_base) {
            if (!matched_uuids.contains(entry.uuid)) {
                dropped_.emplace(entry.uuid, merge.dropped.size());
                merge.dropped.push_back(entry);
            }
        }
    }

    void merge_all() {
        if (get_data_version(source_) > get_data_version(world_)) {
            throw Error(
                ErrorCode::conflict,
                fmt::format(
                    "the source's {} is {}, but the world's is {}: run the game's migrations first",
                    data_version_name, get_data_version(source_), get_data_version(world_)));
        }
        const std::vector<Uuid> objects = collect_object_uuids(source_);
        // Everything exists before any field is set, since links may point forward.
        std::ranges::for_each(objects, [&](const Uuid& uuid) { create_if_new(uuid); });
        std::ranges::for_each(objects, [&](const Uuid& uuid) { merge_object(uuid); });
        retry_rejected_changes();
        for (const auto& [object, guard] : new_guards_) {
            set_field(world_, object, guard);
        }
        update_character_template(world_, source_, to_world_);
    }

private:
    /// Maps the `uuid` of a source object to its UUID in the world, where it may no longer exist.
    [[nodiscard]] Uuid get_world_uuid(const Uuid& uuid) const {
        const auto iterator = matches_.find(uuid);
        return iterator != matches_.end() ? iterator->second.uuid : Uuid{};
    }

    [[nodiscard]] Uuid get_world_parent(const ObjectSnapshot& source_object) const {
        const auto parent = source_object.node ? source_object.node->parent() : std::nullopt;
        return parent ? get_world_uuid(parent->uuid()) : Uuid{};
    }

    [[nodiscard]] bool exists_in_world(const Uuid& uuid) const {
        return world_.find(uuid) || world_.find_prototype(uuid);
    }

    void create_if_new(const Uuid& uuid) {
        const auto match = matches_.find(uuid);
        const bool is_known = match != matches_.end();
        if (is_known && (merge_.prefer != Prefer::source || exists_in_world(match->second.uuid))) {
            return;
        }
        const ObjectSnapshot snapshot = ObjectSnapshot::capture(source_, uuid).value();
        // An object destroyed in play is recreated, with its contents, only if its source changed.
        if (is_known && !created_.contains(get_world_parent(snapshot)) &&
            snapshot.compute_match_keys().content_hash == match->second.match_keys.content_hash) {
            return;
        }
        const std::string subject = snapshot.format_description();
        const auto new_uuid =
            snapshot.node ? create_node(*snapshot.node) : define_prototype(snapshot);
        if (new_uuid) {
            matches_.insert_or_assign(uuid, MergeBaseEntry{*new_uuid});
            created_.emplace(*new_uuid, subject);
            merge_.steps.push_back({UpdateStep::Type::add, subject});
        } else if (!is_known && merge_.prefer == Prefer::world) {
            // Later updates treat it as destroyed in play.
            matches_.emplace(uuid, MergeBaseEntry{uuid});
        } else if (!is_known) {
            merge_.add_conflict(subject, "added in the source, but its parent is missing");
        }
    }

    std::optional<Uuid> create_node(const Node& source_node) {
        const auto add_child = [&](const Node& parent) {
            return parent.add(source_node.kind(), {}, source_node.compartment());
        };
        if (!source_node.parent()) {
            return create_parked(world_, source_node.kind(), add_child).uuid();
        }
        const auto parent = world_.find(get_world_uuid(source_node.parent()->uuid()));
        return parent ? std::optional(add_child(*parent).uuid()) : std::nullopt;
    }

    /// A prototype cannot change its kind, so an existing one with the same name is renamed.
    std::optional<Uuid> define_prototype(const ObjectSnapshot& snapshot) {
        if (const auto existing = world_.find_prototype(snapshot.prototype_name)) {
            existing->rename("replaced-" + existing->uuid().short_text());
        }
        return world_.define_prototype(snapshot.prototype_name, snapshot.object.kind()).uuid();
    }

    void merge_object(const Uuid& uuid) {
        const auto iterator = matches_.find(uuid);
        if (iterator == matches_.end()) {
            return;
        }
        const MergeBaseEntry& base_entry = iterator->second;
        ObjectSnapshot source_object = ObjectSnapshot::capture(source_, uuid).value();
        MergeBaseEntry next_entry{.uuid = base_entry.uuid, .is_adopted = base_entry.is_adopted};
        next_entry.match_keys = source_object.compute_match_keys(get_world_parent(source_object));
        for (ObjectField& field : source_object.fields) {
            field = remap_links(std::move(field), to_world_);
        }
        next_entry.fields = compute_fingerprints(source_object.fields);
        const bool is_changed = next_entry.fields != base_entry.fields;
        if (!exists_in_world(base_entry.uuid) && merge_.prefer != Prefer::world) {
            if (is_changed) {
                merge_.add_conflict(source_object.format_description(),
                                    "changed in the source, but destroyed in play");
            }
            next_entry.fields = base_entry.fields;
            next_entry.match_keys.content_hash = base_entry.match_keys.content_hash;
        } else if (is_changed) {
            if (const auto world_object = ObjectSnapshot::capture(world_, base_entry.uuid)) {
                next_entry.fields = merge_fields(source_object, *world_object, base_entry.fields);
            }
        }
        update_script_location(source_object.object, base_entry.uuid);
        merge_.next_merge_base.push_back(std::move(next_entry));
    }

    /// A script that only moved within its file is unchanged, but its errors need the new line.
    void update_script_location(const Object& source_object, const Uuid& uuid) {
        const std::optional<Script> script = find_valid_script(source_object);
        const auto world_object = script ? ObjectSnapshot::capture(world_, uuid) : std::nullopt;
        if (world_object && world_object->object.data(script_data::text) == Value(script->text)) {
            set_script_location(world_, world_object->object, script->file, script->first_line);
        }
    }

    /// Returns the next merge base's fields: the source's, or the old ones for open conflicts.
    FieldFingerprints merge_fields(const ObjectSnapshot& source_object,
                                   const ObjectSnapshot& world_object,
                                   const FieldFingerprints& base_fingerprints) {
        std::map<std::pair<FieldSection, std::string_view>, FieldVersions> fields;
        for (const ObjectField& field : source_object.fields) {
            fields[{field.section, field.name}].source = &field;
        }
        for (const ObjectField& field : world_object.fields) {
            fields[{field.section, field.name}].world = &field;
        }
        const std::string subject = source_object.format_description();
        FieldFingerprints next_fingerprints;
        for (const auto& [key, versions] : fields) {
            const ObjectField& field = versions.get_present_field();
            const auto base_fingerprint = find_fingerprint(base_fingerprints, get_field_id(field));
            const auto source_fingerprint = get_optional_fingerprint(versions.source);
            const bool is_data_version = field.section == FieldSection::data &&
                                         field.name == data_version_name &&
                                         world_object.object == world_.root();
            const bool is_resolved =
                is_data_version ||  // Only a migration changes it.
                source_fingerprint == base_fingerprint || are_versions_equal(versions) ||
                merge_field(subject, world_object.object, versions, base_fingerprint) ||
                merge_.prefer == Prefer::world;
            if (const auto next_fingerprint = is_resolved ? source_fingerprint : base_fingerprint) {
                next_fingerprints.emplace_back(get_field_id(field), *next_fingerprint);
            }
        }
        std::ranges::sort(next_fingerprints);
        return next_fingerprints;
    }

    /// All dangling links compare equal.
    [[nodiscard]] bool are_versions_equal(const FieldVersions& versions) const {
        const auto get_fingerprint = [&](const ObjectField& field) {
            const LinkMapper clear_dangling_link = [&](const Uuid& link) {
                return exists_in_world(link) ? link : Uuid{};
            };
            return compute_fingerprint(remap_links(field, clear_dangling_link).value);
        };
        return versions.source != nullptr && versions.world != nullptr
                   ? get_fingerprint(*versions.source) == get_fingerprint(*versions.world)
                   : versions.source == versions.world;
    }

    /// Applies the source's change to one field. Returns false for a conflict, or if the change
    /// threw and was queued for a retry.
    bool merge_field(const std::string& subject, const Object& object,
                     const FieldVersions& versions, std::optional<Fingerprint> base_fingerprint) {
        const ObjectField& field = versions.get_present_field();
        if (!created_.contains(object.uuid()) && merge_.prefer != Prefer::source &&
            get_optional_fingerprint(versions.world) != base_fingerprint) {
            merge_.add_conflict(
                subject,
                fmt::format("{}: {} in the source, but {} in the world", format_description(field),
                            format_value(versions.source), format_value(versions.world)));
            return false;
        }
        try {
            apply_change(object, versions);
        } catch (const Error& error) {
            rejected_changes_.push_back({object, subject, field, versions.source == nullptr,
                                         merge_.next_merge_base.size(), error.what()});
            return false;
        }
        add_change_step(object, subject, versions);
        return true;
    }

    void add_change_step(const Object& object, const std::string& subject,
                         const FieldVersions& versions) {
        if (!created_.contains(object.uuid())) {
            const std::string field = format_description(versions.get_present_field());
            merge_.steps.push_back(
                {UpdateStep::Type::change, subject, field + ": " + format_value(versions.source)});
        }
    }

    /// A change may depend on a later one that releases a label or reparents a prototype.
    void retry_rejected_changes() {
        const auto try_apply = [&](const RejectedChange& change) { return retry_change(change); };
        while (std::erase_if(rejected_changes_, try_apply) != 0) {
            std::ranges::reverse(rejected_changes_);
        }
        std::ranges::sort(rejected_changes_, {}, [](const RejectedChange& change) {
            return std::tie(change.entry_index, change.field.section, change.field.name);
        });
        for (const RejectedChange& change : rejected_changes_) {
            merge_.add_conflict(change.subject,
                                format_description(change.field) + ": " + change.reason);
        }
    }

    bool retry_change(const RejectedChange& change) {
        const ObjectField& field = change.field;
        const FieldVersions versions =
            change.is_removal ? FieldVersions{.world = &field} : FieldVersions{.source = &field};
        try {
            apply_change(change.object, versions);
        } catch (const Error&) {
            return false;
        }
        add_change_step(change.object, change.subject, versions);
        FieldFingerprints& next_fingerprints = merge_.next_merge_base[change.entry_index].fields;
        erase_fingerprint(next_fingerprints, field);
        if (!change.is_removal) {
            next_fingerprints.emplace_back(get_field_id(field), compute_fingerprint(field.value));
            std::ranges::sort(next_fingerprints);
        }
        return true;
    }

    void apply_change(const Object& object, const FieldVersions& versions) {
        if (versions.source == nullptr) {
            clear_field(world_, object, *versions.world);
        } else if (versions.source->section == FieldSection::guard) {
            new_guards_.emplace_back(object, *versions.source);
        } else {
            if (versions.source->section == FieldSection::label) {
                release_label(*versions.source);
            }
            set_field(world_, object, *versions.source);
        }
    }

    /// A node cannot change its kind, so `label` is removed from the dropped node being replaced.
    void release_label(const ObjectField& label) {
        const auto labelled_node = world_.find("@" + label.value.as_text());
        const auto iterator = labelled_node ? dropped_.find(labelled_node->uuid()) : dropped_.end();
        if (iterator != dropped_.end()) {
            labelled_node->set_label("");
            MergeBaseEntry& entry = merge_.dropped[iterator->second];
            entry.match_keys.label_hash = 0;
            erase_fingerprint(entry.fields, label);
        }
    }

    [[nodiscard]] std::string format_value(const Value& value) const {
        if (!value.is_link()) {
            return value.is_text()   ? in_quotes(value.as_text())
                   : value.is_list() ? "a list"
                   : value.is_map()  ? "a map"
                                     : to_string(value);
        }
        const Uuid uuid = value.as_link().target;
        if (const auto iterator = created_.find(uuid); iterator != created_.end()) {
            return iterator->second;
        }
        const auto target = ObjectSnapshot::capture(world_, uuid);
        return target ? target->format_description() : "a destroyed object";
    }

    [[nodiscard]] std::string format_value(const ObjectField* field) const {
        if (field == nullptr || field->value.is_none()) {
            return "none";
        }
        if (field->section == FieldSection::placement) {
            const Value::List& placement = field->value.as_list();
            return placement.empty() ? "parked"
                                     : fmt::format("{} of {}", format_value(placement.back()),
                                                   format_value(placement.front()));
        }
        return field->value.is_list() ? "edited" : format_value(field->value);
    }

    MergeState& merge_;
    Tree& world_;
    const Tree& source_;
    ObjectMatches matches_;
    LinkMapper to_world_ = [this](const Uuid& uuid) { return get_world_uuid(uuid); };
    UuidMap<std::size_t> dropped_;  ///< Indexes into `MergeState::dropped`.
    /// With each object's description for the plan, since it has no name until its fields are set.
    UuidMap<std::string> created_;
    std::vector<std::pair<Object, ObjectField>> new_guards_;
    std::vector<RejectedChange> rejected_changes_;
};

/// Thrown to roll a dry run back.
struct DryRun : std::exception {};

}  // namespace
}  // namespace yaml

std::string_view to_string(UpdateStep::Type type) {
    constexpr std::array<std::string_view, 4> names{"add", "change", "remove", "conflict"};
    return names.at(static_cast<std::size_t>(type));
}

std::size_t UpdateReport::count(UpdateStep::Type type) const {
    return static_cast<std::size_t>(std::ranges::count(steps, type, &UpdateStep::type));
}

UpdateReport update_world(Tree& tree, const std::filesystem::path& source,
                          const UpdateOptions& options) {
    BuiltWorld source_world = yaml::build_source(source);
    const std::vector<std::string> source_names = yaml::list_source_names(source);
    auto stored_merge_base = yaml::load_merge_base(tree);
    const bool had_source = stored_merge_base.has_value();
    const auto merge_base =
        std::move(stored_merge_base).value_or(std::vector<yaml::MergeBaseEntry>{});
    yaml::MergeState merge{tree, options.prefer};
    yaml::WorldMerger merger(merge, source_world.tree, merge_base);
    const std::optional<std::string> mismatch =
        options.allow_removals
            ? std::nullopt
            : yaml::find_source_mismatch(tree, merge_base, merge.dropped, source_names);
    if (mismatch && !options.dry_run) {
        throw SourceMismatchError(*mismatch);
    }
    try {
        tree.transact([&] {
            yaml::pin_character_properties(tree, merge_base);
            merger.merge_all();
            yaml::remove_dropped_objects(merge);
            if (options.dry_run) {
                throw yaml::DryRun();
            }
            yaml::store_merge_base(tree, merge.next_merge_base);
            yaml::store_source_names(tree, source_names);
        });
    } catch (const yaml::DryRun&) {  // NOLINT(bugprone-empty-catch): the rollback is the intent.
    }
    return {std::move(merge.steps), std::move(source_world.warnings), had_source, mismatch};
}

}  // namespace worldtree
