#pragma once

#include <vector>

#include "yaml/merge/merge_base.hpp"

namespace worldtree::yaml {

/// Maps the UUID of each matched source object to its merge-base entry. An object that is in the
/// world but not in the merge base gets an entry with `is_adopted` and no fields.
using ObjectMatches = UuidMap<MergeBaseEntry>;

/// Objects match by label, or else by parent and name. Of several with one name, those with equal
/// content match first, and the others in order.
ObjectMatches match_objects(const Tree& source, const Tree& world,
                            const std::vector<MergeBaseEntry>& merge_base);

}  // namespace worldtree::yaml
