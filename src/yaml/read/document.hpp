#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "yaml/read/diagnostics.hpp"

// YAML text as a tree of elements, with aliases and merge keys resolved.
namespace worldtree::yaml {

inline constexpr std::string_view map_tag = "!map";

struct Element;

struct ElementPair {
    const Element* key;  ///< A scalar, unique in its mapping.
    const Element* value;
};

struct Element {
    enum class Type : std::uint8_t { scalar, list, mapping };

    Type type = Type::scalar;
    bool is_plain = false;      ///< An unquoted scalar, which may be a number, a bool or null.
    bool is_block = false;      ///< A scalar after `|` or `>`, which starts on the next line.
    bool is_truncated = false;  ///< Parsing stopped inside it, so it may be incomplete.
    bool is_map_value =
        false;  ///< A mapping tagged `!map`, which is a value, not a group of paths.
    SourcePosition position{};
    std::string text{};
    std::vector<const Element*> items{};
    std::vector<ElementPair> pairs{};

    [[nodiscard]] bool is_scalar() const { return type == Type::scalar; }
    [[nodiscard]] bool is_list() const { return type == Type::list; }
    [[nodiscard]] bool is_mapping() const { return type == Type::mapping; }
    [[nodiscard]] bool is_null() const;
    [[nodiscard]] const Element* find_value(std::string_view key) const;
    [[nodiscard]] bool has_key(std::string_view key) const { return find_value(key) != nullptr; }
};

/// The documents of one file.
struct YamlDocuments {
    std::deque<Element> elements;
    std::vector<const Element*> roots;
    bool is_complete = true;  ///< False if an error stopped parsing. Earlier elements are kept.
};

/// `aliased_count` accumulates the number of values that aliases repeat, across all files.
YamlDocuments parse_documents(std::string text, std::uint32_t file, std::size_t& aliased_count,
                              DiagnosticCollector& diagnostics);

}  // namespace worldtree::yaml
