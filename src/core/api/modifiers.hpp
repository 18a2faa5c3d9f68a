#pragma once

#include <string_view>

#include "core/api/checked_handle.hpp"
#include "core/stats/source.hpp"

namespace worldtree::detail {

/// Throws unless the viewer may replace the object's source under `key` with `source`, which is
/// null for a removal. Changing a stat's modifiers requires write permission on that stat.
void check_source_replacement(const CheckedHandle& checked, std::string_view key,
                              const SourceRecord* source);

}  // namespace worldtree::detail
