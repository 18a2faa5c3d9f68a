#pragma once

#include "core/stats/source.hpp"
#include "core/tree/records.hpp"
#include "storage/schema/json_fields.hpp"
#include "worldtree/guard.hpp"
#include "worldtree/modifier.hpp"

// The JSON objects in the table `records`. These names are part of the file format.
namespace worldtree::storage {

struct SavedContentEntry {
    Link prototype;
    std::uint32_t count = 0;
    std::string compartment;
};

struct SavedField {
    std::string path;
    std::string type;
    Value min;
    Value max;
};

struct SavedComponent {
    std::string prefix;
    std::vector<SavedField> fields;
};

/// The saved form of a modifier source. Exactly one of the first three is set.
struct SavedModifierSource {
    std::optional<std::vector<Modifier>> modifiers;
    std::optional<Collectible> collectible;
    std::optional<Boost> boost;
    std::optional<std::int64_t> stacks;  ///< With `boost`.
};

template <>
inline constexpr auto enum_parser<Op> = parse_op;
template <>
inline constexpr auto enum_parser<Compare> = parse_compare;
template <>
inline constexpr auto enum_parser<Reach> = parse_reach;
template <>
inline constexpr auto enum_parser<Stacking> = parse_stacking;
template <>
inline constexpr auto enum_parser<Access> = parse_access;

BOOST_DESCRIBE_STRUCT(SavedContentEntry, (), (prototype, count, compartment))
BOOST_DESCRIBE_STRUCT(SavedField, (), (path, type, min, max))
BOOST_DESCRIBE_STRUCT(SavedComponent, (), (prefix, fields))
BOOST_DESCRIBE_STRUCT(SavedModifierSource, (), (modifiers, collectible, boost, stacks))

}  // namespace worldtree::storage

namespace worldtree::detail {

BOOST_DESCRIBE_STRUCT(TimerRecord, (), (handler, due, period, data, paused, is_expiry, sequence))

}  // namespace worldtree::detail
