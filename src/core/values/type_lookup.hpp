#pragma once

#include <boost/core/demangle.hpp>
#include <functional>
#include <string>
#include <typeinfo>
#include <vector>

namespace worldtree::detail {

/// The element for which `get_type` returns a pointer to `type`, or null. Addresses are compared
/// first, since comparing unequal types compares their names.
template <class Element, class Projection>
const Element* find_by_type(const std::vector<Element>& elements, const std::type_info& type,
                            Projection get_type) {
    for (const Element& element : elements) {
        if (std::invoke(get_type, element) == &type) {
            return &element;
        }
    }
    for (const Element& element : elements) {  // Each shared library may have its own `type_info`.
        if (*std::invoke(get_type, element) == type) {
            return &element;
        }
    }
    return nullptr;
}

inline std::string format_type_name(const std::type_info& type) {
    return boost::core::demangle(type.name());
}

}  // namespace worldtree::detail
