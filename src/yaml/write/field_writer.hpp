#pragma once

#include "yaml/read/format.hpp"
#include "yaml/write/emitter.hpp"
#include "yaml/write/selection.hpp"

namespace worldtree::yaml {

/// Writes fields according to their schemas: the inverse of `FieldReader`.
class FieldWriter {
public:
    FieldWriter(Emitter& emitter, const ExportSelection& selection)
        : emitter_(emitter), selection_(selection) {}

    /// Writes the keys that are not `FieldType::structure` into the open mapping.
    void write_fields(const ObjectFields& fields, OwnerMask owner_mask);
    /// Writes the key of `schema`, then `value`.
    void write_pair(const FieldSchema& schema, const Value& value);

private:
    using FieldGroup = std::vector<const ObjectField*>;

    void write_field_value(const FieldSchema& schema, const Value& value);
    void write_value(const Value& value);
    void write_link(FieldType type, const Uuid& target);
    void write_record(const RecordSchema& record_schema, const Value::List& items);
    void write_script(Value::List items);
    void write_group(const FieldSchema& schema, const FieldGroup& group);

    Emitter& emitter_;
    const ExportSelection& selection_;
};

}  // namespace worldtree::yaml
