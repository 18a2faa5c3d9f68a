#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/tree/records.hpp"
#include "worldtree/error.hpp"
#include "worldtree/value.hpp"

// The saved definitions of components, which every program that opens the world enforces.
namespace worldtree::detail {

/// The values that a field accepts.
struct FieldDomain {
    Value::Type type = Value::Type::none;
    Value min{};  ///< None if the range is that of `type`.
    Value max{};

    /// An integer field accepts a real that equals an integer, and a real field any number.
    [[nodiscard]] bool accepts_value(const Value& value) const;
    /// Converts an accepted real for an integer field. A real field keeps an integer as written.
    [[nodiscard]] Value convert_value(Value value) const;

    friend bool operator==(const FieldDomain&, const FieldDomain&) = default;
};

/// For messages: "an integer from 0 to 255".
std::string to_string(const FieldDomain& domain);

/// The error for `value` at the field `path` of `object`, if `domain` rejects it.
Verdict make_field_denial(std::string_view object, std::string_view path, const FieldDomain& domain,
                          const Value& value);

struct SchemaField {
    Symbol key = 0;
    FieldDomain domain;

    friend bool operator==(const SchemaField&, const SchemaField&) = default;
};

struct ComponentSchema {
    std::string prefix;
    std::vector<SchemaField> fields;  ///< Sorted by path.

    [[nodiscard]] const SchemaField* find_field(Symbol key) const;

    friend bool operator==(const ComponentSchema&, const ComponentSchema&) = default;
};

/// On the root, with an empty name.
struct ComponentsRecord : AttachedRecord {
    static constexpr RecordType record_type = RecordType::components;
    std::vector<ComponentSchema> schemas;
};

}  // namespace worldtree::detail
