#pragma once

#include <map>
#include <optional>
#include <string>

#include "worldtree/callbacks.hpp"
#include "worldtree/node.hpp"

namespace worldtree::test {

/// Computes `stat` through the public API, without caching, by the rules in docs/stats.md. Shares
/// no code with the library's derivation, and supports only numbers representable as doubles.
std::optional<double> compute_naive_stat(const Node& node, const std::string& stat,
                                         const std::map<std::string, StatMethod>& methods);

}  // namespace worldtree::test
