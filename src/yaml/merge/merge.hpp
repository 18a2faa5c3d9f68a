#pragma once

#include <string>
#include <vector>

#include "worldtree/world_files.hpp"
#include "yaml/merge/merge_base.hpp"

namespace worldtree::yaml {

/// The state shared by the stages of one update.
struct MergeState {
    Tree& world;
    Prefer prefer;
    std::vector<UpdateStep> steps{};
    /// The merge base to store after this update.
    std::vector<MergeBaseEntry> next_merge_base{};
    /// The merge-base entries that are no longer in the source, parents first.
    std::vector<MergeBaseEntry> dropped{};

    /// Appends a conflict to `steps`, unless `prefer` is `Prefer::world`.
    void add_conflict(std::string subject, std::string detail) {
        if (prefer != Prefer::world) {
            steps.push_back({UpdateStep::Type::conflict, std::move(subject), std::move(detail)});
        }
    }

    /// Appends a conflict for a dropped object that is retained because of `reason`.
    void add_removal_conflict(std::string subject, const std::string& reason) {
        add_conflict(std::move(subject), "removed from the source, but " + reason);
    }
};

/// Destroys `merge.dropped`. Objects in use or changed in play are kept, also in the merge base.
void remove_dropped_objects(MergeState& merge);

}  // namespace worldtree::yaml
