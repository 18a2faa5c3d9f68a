#pragma once

#include <vector>

#include "yaml/merge/merge_base.hpp"

// The steps of an update that concern players' characters.
namespace worldtree::yaml {

/// Before the merge: pins the inherited properties of each character that is not in `merge_base`,
/// so that a change to a prototype alters only characters that are created later.
void pin_character_properties(const Tree& world, const std::vector<MergeBaseEntry>& merge_base);

/// After the merge: if the default player of `world` has been played, makes the character template
/// a copy of the default player of `source`. `to_world` maps a UUID of `source` to one of `world`.
void update_character_template(Tree& world, const Tree& source, const LinkMapper& to_world);

}  // namespace worldtree::yaml
