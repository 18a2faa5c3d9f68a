#include "yaml/merge/source_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "worldtree/text.hpp"
#include "yaml/read/source_files.hpp"

namespace worldtree::yaml {
namespace {

/// Removing fewer distinct objects than this is an ordinary edit, however small the world is.
constexpr std::size_t min_suspicious_object_count = 10;

struct RemovalCount {
    std::size_t removed = 0;
    std::size_t total = 0;

    void count_object(bool is_removed) {
        removed += is_removed ? 1 : 0;
        ++total;
    }
    [[nodiscard]] bool is_majority() const { return 2 * removed > total; }
};

struct RemovalSummary {
    RemovalCount rooms;
    RemovalCount objects;  ///< Nodes and prototypes.
    /// Without exits, which follow their rooms. Siblings with one name count once.
    RemovalCount distinct_objects;
};

/// Counts only what the world still has, and what no earlier update has dropped.
RemovalSummary summarize_removals(const Tree& world, const std::vector<MergeBaseEntry>& merge_base,
                                  const std::vector<MergeBaseEntry>& dropped) {
    const UuidSet dropped_uuids = collect_uuids(dropped);
    RemovalSummary summary;
    boost::unordered_flat_map<Fingerprint, bool> is_group_removed;
    for (const MergeBaseEntry& entry : merge_base) {
        const std::optional<Node> node = world.find(entry.uuid);
        if (entry.is_removal_pending ||
            (node ? node->kind() < Kind::area : !world.find_prototype(entry.uuid))) {
            continue;
        }
        const bool is_removed = dropped_uuids.contains(entry.uuid);
        summary.objects.count_object(is_removed);
        if (node && node->is<Room>()) {
            summary.rooms.count_object(is_removed);
        }
        if (node && node->is<Exit>()) {
            continue;
        }
        const Fingerprint group =
            entry.match_keys.label_hash + entry.match_keys.parent_hash + entry.match_keys.name_hash;
        is_group_removed.try_emplace(group, true).first->second &= is_removed;
    }
    for (const auto& [group, is_removed] : is_group_removed) {
        summary.distinct_objects.count_object(is_removed);
    }
    return summary;
}

/// The files of the last build that `names` lacks. Empty if as many were added, as by renaming.
std::vector<std::string> find_missing_names(const Tree& world,
                                            const std::vector<std::string>& names) {
    std::vector<std::string> previous;
    if (const auto stored = world.root().data(merge_base_files_data); stored && stored->is_list()) {
        for (const Value& name : stored->as_list()) {
            previous.push_back(name.is_text() ? name.as_text() : "");
        }
    }
    std::vector<std::string> missing;
    if (previous.size() > names.size()) {
        std::ranges::sort(previous);
        std::ranges::set_difference(previous, names, std::back_inserter(missing));
    }
    return missing;
}

}  // namespace

std::vector<std::string> list_source_names(const std::filesystem::path& source) {
    std::vector<std::string> names;
    for (const std::filesystem::path& file : list_source_files(source)) {
        names.push_back(printable(file.filename().string()));
    }
    std::ranges::sort(names);
    return names;
}

void store_source_names(const Tree& tree, const std::vector<std::string>& names) {
    const std::optional<Value> stored = tree.root().data(merge_base_files_data);
    const Value value = Value::List(names.begin(), names.end());
    if (stored ? *stored != value : names.size() > 1) {
        tree.root().set_data(merge_base_files_data, value);
    }
}

std::optional<std::string> find_source_mismatch(const Tree& world,
                                                const std::vector<MergeBaseEntry>& merge_base,
                                                const std::vector<MergeBaseEntry>& dropped,
                                                const std::vector<std::string>& source_names) {
    if (dropped.empty()) {
        return std::nullopt;
    }
    const auto [rooms, objects, distinct] = summarize_removals(world, merge_base, dropped);
    const std::vector<std::string> missing = find_missing_names(world, source_names);
    if (!rooms.is_majority() && (missing.empty() || objects.removed == 0) &&
        (!distinct.is_majority() || distinct.removed < min_suspicious_object_count)) {
        return std::nullopt;
    }
    std::string reason = fmt::format(
        "this looks like a different or partial source: it lacks {} of the {} nodes and prototypes "
        "that the world was built with, including {} of {} rooms",
        objects.removed, objects.total, rooms.removed, rooms.total);
    if (!missing.empty()) {
        reason += fmt::format(", and the file {}", in_quotes(missing.front()));
    }
    if (missing.size() > 1) {
        reason += fmt::format(" and {} more", missing.size() - 1);
    }
    return reason;
}

}  // namespace worldtree::yaml
