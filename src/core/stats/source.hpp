#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <variant>
#include <vector>

#include "core/tree/records.hpp"
#include "core/tree/symbols.hpp"
#include "worldtree/modifier.hpp"

namespace worldtree::detail {

inline constexpr std::string_view boost_prefix = "boost:";
inline constexpr std::string_view collectible_prefix = "collectible:";

/// The remaining time is stored in the boost's expiry timer.
struct RunningBoost {
    Boost boost;
    std::int64_t stacks = 1;
};

/// The saved part of a modifier source.
using ModifierSourceData = std::variant<std::vector<Modifier>, Collectible, RunningBoost>;

/// The modifiers that an object has under one source key.
struct SourceRecord : AttachedRecord {
    static constexpr RecordType record_type = RecordType::source;

    [[nodiscard]] const std::vector<Modifier>& get_modifiers() const;

    ModifierSourceData data;
    std::vector<Symbol> stats;  ///< The stat of each element of `get_modifiers()`.
};

/// Throws if `data` is invalid. Interns every path and tag that it reads, so that a cached stat can
/// depend on a property that no object has yet.
std::shared_ptr<const SourceRecord> make_source(SymbolTable& symbols, ModifierSourceData data);

}  // namespace worldtree::detail
