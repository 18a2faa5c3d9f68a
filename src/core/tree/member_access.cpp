#include "core/tree/member_access.hpp"

#include <limits>

namespace worldtree::detail {

FieldDomain get_domain(MemberType type) {
    return visit_member_type(type, []<class Member>() -> FieldDomain {
        using Range = std::numeric_limits<Member>;
        if constexpr (!std::is_arithmetic_v<Member> || std::is_same_v<Member, bool> ||
                      (sizeof(Member) == sizeof(Scalar) && std::is_signed_v<Member>)) {
            return {Value(Member()).type()};
        } else if constexpr (sizeof(Member) == sizeof(Scalar)) {
            return {Value::Type::integer, 0};
        } else {
            return {Value(Member()).type(), Range::lowest(), Range::max()};
        }
    });
}

Value read_member(const void* item, MemberLayout layout) {
    return visit_member_type(layout.type, [&]<class Member>() {
        return Value(load_member<Member>(item, layout.offset));
    });
}

void write_member(void* item, MemberLayout layout, const Value& value) {
    visit_member_type(layout.type, [&]<class Member>() {
        if constexpr (std::is_same_v<Member, std::string>) {
            store_member(item, layout.offset, value.as_text());
        } else if constexpr (std::is_same_v<Member, Link>) {
            store_member(item, layout.offset, value.as_link());
        } else if constexpr (std::is_same_v<Member, bool>) {
            store_member(item, layout.offset, value.as_bool());
        } else if constexpr (std::is_integral_v<Member>) {
            store_member(item, layout.offset, static_cast<Member>(value.as_integer()));
        } else {
            store_member(item, layout.offset, static_cast<Member>(value.as_number()));
        }
    });
}

void copy_member(void* destination, const void* source, MemberLayout layout) {
    visit_member_type(layout.type, [&]<class Member>() {
        store_member<Member>(destination, layout.offset,
                             load_member<Member>(source, layout.offset));
    });
}

}  // namespace worldtree::detail
