#pragma once

#include <string>
#include <string_view>

#include "worldtree/detail/handle.hpp"
#include "worldtree/detail/property_map.hpp"

namespace worldtree {

namespace detail {
class SymbolTable;
}

/// A property path such as `stats/combat/attack`, as a parameter. Like `std::string_view`, it does
/// not own its text. Any string converts to one; `Tree::key` creates an interned one that skips the
/// string lookup, and is valid for the lifetime of that tree.
class Key {
public:
    // NOLINTBEGIN(google-explicit-constructor)
    Key(std::string_view path) : path_(path) {}
    Key(const std::string& path) : path_(path) {}
    Key(const char* path) : path_(path) {}
    // NOLINTEND(google-explicit-constructor)

    [[nodiscard]] std::string_view path() const noexcept { return path_; }

private:
    friend class detail::SymbolTable;
    friend class Object;
    friend class Tree;

    /// The inline value of a live node, without access checks. Null in every other case, including
    /// a key that was not interned by the node's tree.
    [[nodiscard]] const Value* find_inline(const detail::Handle& node) const {
        if (tree_ != node.state || *may_be_outdated_) {
            return nullptr;
        }
        const detail::PropertyMap& properties = (*property_column_)[node.get_ref().slot];
        return properties.generation == node.get_ref().generation ? properties.find_inline(symbol_)
                                                                  : nullptr;
    }

    std::string_view path_;
    const detail::SymbolTable* table_ = nullptr;
    const detail::TreeState* tree_ = nullptr;
    const detail::PropertyMap* const* property_column_ = nullptr;
    const bool* may_be_outdated_ = nullptr;  // Whether a component column may have newer values.
    detail::Symbol symbol_ = 0;
};

}  // namespace worldtree
