#pragma once

#include <string>
#include <vector>

#include "yaml/write/selection.hpp"

namespace worldtree::yaml {

struct SourceFile {
    std::string name;  ///< Relative to the source directory, with `/` as the separator.
    std::string text;
};

/// One self-contained file for `subtree_root`. Without it, `world.yaml`, `prototypes.yaml`,
/// `parked.yaml` and a file for each area.
std::vector<SourceFile> write_source_files(const ExportSelection& selection,
                                           const std::optional<Node>& subtree_root,
                                           std::vector<std::string>& warnings);

}  // namespace worldtree::yaml
