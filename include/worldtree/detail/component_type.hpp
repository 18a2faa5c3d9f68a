#pragma once

#include <cstddef>
#include <string>
#include <typeinfo>
#include <utility>
#include <vector>

#include "worldtree/field.hpp"

namespace worldtree::detail {

/// What the tree needs to store a struct whose type it does not know.
struct ComponentType {
    const std::type_info* id;
    std::size_t size;
    void* (*create_array)(std::size_t count);
    void (*destroy_array)(void* array);
    void (*move_item)(void* destination, void* source);
    std::vector<std::pair<std::string, MemberLayout>> members;
};

template <class Component, class... Structs, class... Members>
ComponentType make_component_type(const ComponentField<Structs, Members>&... fields) {
    static_assert(std::is_default_constructible_v<Component> &&
                      std::is_copy_assignable_v<Component> &&
                      std::is_nothrow_move_assignable_v<Component>,
                  "a component must be default-constructible, copyable and nothrow movable");
    static_assert((std::is_base_of_v<Structs, Component> && ...),
                  "each field must be a member of the component");
    const Component sample{};
    const auto get_offset = [&](const void* member) {
        return static_cast<std::size_t>(
            static_cast<const char*>(member) -
            static_cast<const char*>(static_cast<const void*>(&sample)));
    };
    // NOLINTBEGIN(cppcoreguidelines-owning-memory): a column owns the arrays through these.
    return {&typeid(Component),
            sizeof(Component),
            [](std::size_t count) -> void* { return new Component[count](); },
            [](void* array) { delete[] static_cast<Component*>(array); },
            [](void* destination, void* source) {
                *static_cast<Component*>(destination) = std::move(*static_cast<Component*>(source));
            },
            {{fields.name,
              MemberLayout{get_offset(&(sample.*fields.member)), get_member_type<Members>()}}...}};
    // NOLINTEND(cppcoreguidelines-owning-memory)
}

}  // namespace worldtree::detail
