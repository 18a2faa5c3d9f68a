#pragma once

#include <typeinfo>

#include "worldtree/detail/handle.hpp"
#include "worldtree/kind.hpp"

namespace worldtree::detail {

/// Identifies a node class at run time.
struct ClassId {
    Kind first_kind = all_kinds.front();
    Kind last_kind = all_kinds.back();
    const std::type_info* user_type = nullptr;  ///< Null for a built-in class.
};

/// A class that derives from `NodeClass`.
template <class T>
concept UserClass = requires { typename T::BaseClass; };

template <class T>
ClassId get_class_id() {
    if constexpr (UserClass<T>) {
        return {T::first_kind, T::last_kind, &typeid(T)};
    } else if constexpr (requires { T::first_kind; }) {
        return {T::first_kind, T::last_kind};
    } else {
        return {};
    }
}

/// Constructs the node class `T` without a check.
template <class T>
T make_handle(const Handle& handle) {
    return T(handle);
}

}  // namespace worldtree::detail
