#pragma once

#include <concepts>
#include <string_view>
#include <type_traits>

#include "core/schema/descriptors.hpp"

// The fields of a described struct as authors write them, in world files and in Lua tables.
namespace worldtree::schema {

/// The key of a field, where it differs from the field's name.
template <auto member>
inline constexpr const char* source_key = nullptr;
template <>
inline constexpr const char* source_key<&Collectible::active_while> = "when";
template <>
inline constexpr const char* source_key<&Condition::path> = "property";
template <>
inline constexpr const char* source_key<&Effect::conditions> = "when";
template <>
inline constexpr const char* source_key<&Modifier::compartments> = "while_in";
template <>
inline constexpr const char* source_key<&Modifier::conditions> = "when";
template <>
inline constexpr const char* source_key<&Target::id> = "only_label";
template <>
inline constexpr const char* source_key<&Target::tags> = "only_tags";

/// Whether the key's text is a label, which authors write with a leading `@`.
constexpr bool is_label_key(std::string_view key) { return key == source_key<&Target::id>; }

/// An enumerator of these is itself the key of its struct's `value`, as in `inc: 5` or `ge: 10`.
template <class T>
concept OperatorEnum =
    std::same_as<std::remove_const_t<T>, Op> || std::same_as<std::remove_const_t<T>, Compare>;

/// Calls `visit_field(key, member, default_member)` for each field of `record`, which may be const,
/// but `visit_operator(enumerator, value)` for an `OperatorEnum` and its value. The fields of a
/// nested struct, such as `Limits`, are visited as the outer struct's.
template <class Struct, class FieldVisitor, class OperatorVisitor>
void for_each_source_field(Struct& record, const std::remove_const_t<Struct>& defaults,
                           FieldVisitor&& visit_field, OperatorVisitor&& visit_operator) {
    for_each_descriptor<std::remove_const_t<Struct>>([&]<class Descriptor>(Descriptor /*tag*/) {
        auto& member = record.*Descriptor::pointer;
        using Member = std::remove_cvref_t<decltype(member)>;
        if constexpr (OperatorEnum<Member>) {
            // A generic lambda defers the look-up of `value`, which only these structs have.
            [&](auto& operation) { visit_operator(member, operation.value); }(record);
        } else if constexpr (DescribedStruct<Member>) {
            for_each_source_field(member, defaults.*Descriptor::pointer, visit_field,
                                  visit_operator);
        } else if constexpr (std::string_view(Descriptor::name) != "value") {
            const char* const key = source_key<Descriptor::pointer>;
            visit_field(std::string_view(key != nullptr ? key : Descriptor::name), member,
                        defaults.*Descriptor::pointer);
        }
    });
}

}  // namespace worldtree::schema
