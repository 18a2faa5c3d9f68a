#pragma once

#include <array>
#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>
#include <boost/describe/enumerators.hpp>
#include <boost/describe/members.hpp>
#include <boost/mp11/algorithm.hpp>
#include <optional>
#include <string_view>
#include <type_traits>
#include <vector>

#include "worldtree/guard.hpp"
#include "worldtree/modifier.hpp"

// The one list of each struct's fields. Storage saves them under these names and in this order, so
// both are part of the file format. `source_fields.hpp` derives the keys of YAML and Lua from them.
namespace worldtree {

BOOST_DESCRIBE_ENUM(Access, none, sight, reach, control)
BOOST_DESCRIBE_ENUM(Compare, eq, ne, lt, gt, le, ge)
BOOST_DESCRIBE_ENUM(Op, inc, dec, mul, div, inc_p, dec_p, set, method)
BOOST_DESCRIBE_ENUM(Reach, self, holder, wearer, contents)
BOOST_DESCRIBE_ENUM(Stacking, refresh, extend, stack)

BOOST_DESCRIBE_STRUCT(Boost, (),
                      (id, duration, modifiers, stacking, max_duration, max_stacks, periodic,
                       period))
BOOST_DESCRIBE_STRUCT(Collectible, (), (id, level_property, modifiers, active_while))
BOOST_DESCRIBE_STRUCT(Condition, (), (path, compare, value))
BOOST_DESCRIBE_STRUCT(Effect, (),
                      (property, op, value, base_property, read_base, write_base, conditions,
                       limits))
BOOST_DESCRIBE_STRUCT(Guard, (), (action, path, rule, message, subtree, interceptor))
BOOST_DESCRIBE_STRUCT(Limits, (), (min, max, min_property, max_property))
BOOST_DESCRIBE_STRUCT(Modifier, (),
                      (stat, op, value, reach, compartments, target, conditions, limits))
BOOST_DESCRIBE_STRUCT(Target, (), (id, tags))
BOOST_DESCRIBE_STRUCT(Timer, (), (handler, delay, period, data, name))

namespace schema {

template <class T>
concept DescribedStruct = boost::describe::has_describe_members<T>::value;

template <class T>
inline constexpr bool is_vector = false;
template <class T>
inline constexpr bool is_vector<std::vector<T>> = true;
template <class T>
inline constexpr bool is_optional = false;
template <class T>
inline constexpr bool is_optional<std::optional<T>> = true;

/// Calls `visit(descriptor)` for each field. A descriptor has a `name` and a member `pointer`.
template <DescribedStruct Struct, class Visitor>
void for_each_descriptor(Visitor&& visit) {
    boost::mp11::mp_for_each<
        boost::describe::describe_members<Struct, boost::describe::mod_public>>(visit);
}

/// Calls `visit(name, member)` for each field of `record`, which may be const.
template <class Struct, class Visitor>
void for_each_field(Struct& record, Visitor&& visit) {
    for_each_descriptor<std::remove_const_t<Struct>>(
        [&](auto descriptor) { visit(descriptor.name, record.*descriptor.pointer); });
}

/// The enumerators' names, indexed by value.
template <class Enum>
inline constexpr auto enumerator_names =
    []<template <class...> class List, class... Descriptors>(List<Descriptors...> /*list*/) {
        return std::array<std::string_view, sizeof...(Descriptors)>{Descriptors::name...};
    }(boost::describe::describe_enumerators<Enum>());

template <class Enum>
constexpr std::optional<Enum> parse_enumerator(std::string_view name) {
    for (std::size_t index = 0; index < enumerator_names<Enum>.size(); ++index) {
        if (enumerator_names<Enum>[index] == name) {
            return static_cast<Enum>(index);
        }
    }
    return std::nullopt;
}

}  // namespace schema
}  // namespace worldtree
