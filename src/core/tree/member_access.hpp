#pragma once

#include <cmath>
#include <cstring>
#include <string>
#include <type_traits>

#include "core/tree/component_schema.hpp"
#include "worldtree/detail/scalar.hpp"
#include "worldtree/field.hpp"

// Reads and writes the members of a component, given their layout.
namespace worldtree::detail {

/// Calls `visitor.operator()<Member>()` with the C++ type that `type` denotes.
template <class Visitor>
decltype(auto) visit_member_type(MemberType type, Visitor&& visitor) {
    switch (type) {
        case MemberType::int8:
            return visitor.template operator()<std::int8_t>();
        case MemberType::int16:
            return visitor.template operator()<std::int16_t>();
        case MemberType::int32:
            return visitor.template operator()<std::int32_t>();
        case MemberType::int64:
            return visitor.template operator()<std::int64_t>();
        case MemberType::uint8:
            return visitor.template operator()<std::uint8_t>();
        case MemberType::uint16:
            return visitor.template operator()<std::uint16_t>();
        case MemberType::uint32:
            return visitor.template operator()<std::uint32_t>();
        case MemberType::uint64:
            return visitor.template operator()<std::uint64_t>();
        case MemberType::boolean:
            return visitor.template operator()<bool>();
        case MemberType::float32:
            return visitor.template operator()<float>();
        case MemberType::float64:
            return visitor.template operator()<double>();
        case MemberType::text:
            return visitor.template operator()<std::string>();
        case MemberType::link:
            break;
    }
    return visitor.template operator()<Link>();
}

constexpr bool is_scalar(MemberType type) { return type < MemberType::text; }

/// A number is copied, since the member may be an enum, which `Member` must not alias.
template <class Member>
decltype(auto) load_member(const void* item, std::size_t offset) {
    const void* address = static_cast<const std::byte*>(item) + offset;
    if constexpr (std::is_arithmetic_v<Member>) {
        Member number{};
        std::memcpy(&number, address, sizeof(Member));
        return number;
    } else {
        return *static_cast<const Member*>(address);
    }
}

template <class Member>
void store_member(void* item, std::size_t offset, const Member& member) {
    void* address = static_cast<std::byte*>(item) + offset;
    if constexpr (std::is_arithmetic_v<Member>) {
        std::memcpy(address, &member, sizeof(Member));
    } else {
        *static_cast<Member*>(address) = member;
    }
}

/// Whether a `Value` can hold `number`.
template <class Number>
bool is_representable(Number number) {
    if constexpr (std::is_floating_point_v<Number>) {
        return std::isfinite(number);
    } else {
        return std::is_signed_v<Number> || static_cast<Scalar>(number) >= 0;
    }
}

template <class Number>
Scalar encode_number(Number number) {
    if constexpr (std::is_floating_point_v<Number>) {
        return std::bit_cast<Scalar>(static_cast<double>(number));
    } else {
        return static_cast<Scalar>(number);  // NOLINT(bugprone-signed-char-misuse): an int8_t.
    }
}

FieldDomain get_domain(MemberType type);

/// Throws if no `Value` can hold the member, such as NaN or invalid UTF-8.
Value read_member(const void* item, MemberLayout layout);

/// The member's domain must accept `value`. Only text allocates.
void write_member(void* item, MemberLayout layout, const Value& value);

/// Only text allocates.
void copy_member(void* destination, const void* source, MemberLayout layout);

}  // namespace worldtree::detail
