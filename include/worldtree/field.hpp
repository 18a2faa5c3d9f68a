#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include "worldtree/value.hpp"

namespace worldtree {
namespace detail {

/// The representation of a member. An enum has that of its underlying type.
enum class MemberType : std::uint8_t {
    int8,
    int16,
    int32,
    int64,
    uint8,
    uint16,
    uint32,
    uint64,
    boolean,
    float32,
    float64,
    text,
    link,
};

template <class Member>
constexpr MemberType get_member_type() {
    if constexpr (std::is_enum_v<Member>) {
        return get_member_type<std::underlying_type_t<Member>>();
    } else if constexpr (std::same_as<Member, bool>) {
        return MemberType::boolean;
    } else if constexpr (std::integral<Member>) {
        constexpr MemberType smallest =
            std::is_signed_v<Member> ? MemberType::int8 : MemberType::uint8;
        return static_cast<MemberType>(static_cast<int>(smallest) +
                                       std::countr_zero(sizeof(Member)));
    } else if constexpr (std::floating_point<Member>) {
        return std::same_as<Member, float> ? MemberType::float32 : MemberType::float64;
    } else {
        return std::same_as<Member, Link> ? MemberType::link : MemberType::text;
    }
}

/// Where a field is stored in its struct.
struct MemberLayout {
    std::size_t offset;
    MemberType type;
};

}  // namespace detail

/// The types that a component's field can have.
template <class Member>
concept FieldMember = std::same_as<Member, std::string> || std::same_as<Member, Link> ||
                      ((std::is_arithmetic_v<Member> || std::is_enum_v<Member>) &&
                       sizeof(Member) <= sizeof(std::int64_t) && !std::is_const_v<Member>);

/// A member of a struct and the last part of its property path. See `Tree::define_component`.
template <class Struct, FieldMember Member>
struct ComponentField {
    std::string name;
    Member Struct::* member;
};

template <class Struct, FieldMember Member>
ComponentField<Struct, Member> field(std::string_view name, Member Struct::* member) {
    return {std::string(name), member};
}

}  // namespace worldtree
