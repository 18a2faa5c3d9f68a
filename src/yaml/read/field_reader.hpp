#pragma once

#include <optional>
#include <string>
#include <vector>

#include "yaml/read/document.hpp"
#include "yaml/read/world_definition.hpp"

namespace worldtree::yaml {

/// Converts elements to values according to their schemas. A method that returns nullopt has
/// reported an error.
class FieldReader {
public:
    FieldReader(WorldDefinition& definition, DiagnosticCollector& diagnostics)
        : definition_(definition), diagnostics_(diagnostics) {}

    /// Appends to `fields` the fields that one key of an object defines.
    void add_fields(const FieldSchema& schema, const Element& element,
                    std::vector<SourceField>& fields);

    std::optional<Value> read_field_value(const FieldSchema& schema, const Element& element);
    std::optional<Value> read_field_value(const ElementPair& pair, FieldType type) {
        return read_field_value({pair.key->text, type}, *pair.value);
    }

    /// True for a mapping or null. Otherwise reports an error that starts with `description`.
    bool expect_mapping(const Element& element, std::string_view description);

private:
    std::nullopt_t report_type_mismatch(const FieldSchema& schema, const Element& element,
                                        std::string_view expected);
    std::optional<Value> read_value(const Element& element);
    std::optional<Value> read_scalar(FieldType type, const Element& element);
    std::optional<Value> read_list(const FieldSchema& schema, FieldType item_type,
                                   const Element& element);
    Value read_details(const Element& element);
    std::optional<Value> read_record(const RecordSchema& record_schema, const Element& element);
    void check_brackets(const FieldSchema& schema, const Element& element);
    bool check_keys(const RecordSchema& record_schema, const Element& element);
    const FieldSchema* find_field_schema(const RecordSchema& record_schema, const Element& key);
    void add_paths(const std::string& prefix, const Element& element,
                   std::vector<SourceField>& fields);
    void add_compartments(const Element& element, std::vector<SourceField>& fields);
    void add_named_fields(const FieldSchema& schema, const Element& element,
                          std::vector<SourceField>& fields);
    Link add_reference(const Element& element, FieldType type);

    WorldDefinition& definition_;
    DiagnosticCollector& diagnostics_;
};

/// The items of `element` if it is a list, none if it is null, otherwise `element` itself.
std::vector<const Element*> get_items(const Element& element);

/// Adds `closed: true` to `fields` if `mapping` has `locked: true` and no `closed`.
void close_if_locked(const Element& mapping, const std::string& prefix,
                     std::vector<SourceField>& fields);

}  // namespace worldtree::yaml
