#include "yaml/write/field_writer.hpp"

#include <algorithm>
#include <map>

#include "yaml/read/scalars.hpp"
#include "yaml/read/scripts.hpp"

namespace worldtree::yaml {
namespace {

constexpr std::string_view stats_prefix = "stats/";
constexpr std::size_t max_short_text_bytes = 40;

bool is_short_scalar(const Value& value) {
    return value.is_text() ? value.as_text().size() <= max_short_text_bytes
                           : !value.is_list() && !value.is_map();
}

/// The dedicated key of the property `field`, or null if it has none or its type does not match.
const FieldSchema* find_dedicated_key(const ObjectField& field, const ObjectFields& fields,
                                      OwnerMask owner_mask) {
    const FieldSchema* schema = get_object_schema().find_field(field.name);
    if (schema == nullptr || schema->is_named || schema->section != FieldSection::property ||
        (schema->owners & owner_mask) == 0 || !matches_field_type(schema->type, field.value)) {
        return nullptr;
    }
    // The reader would add "closed" for a dedicated "locked" key.
    const bool implies_closed =
        field.name == "locked" && find_field(fields, FieldSection::property, "closed") == nullptr;
    return implies_closed ? nullptr : schema;
}

/// The key that `field` is written under. Null if it is written as part of the entry's structure.
const FieldSchema* select_field_schema(const ObjectField& field, const ObjectFields& fields,
                                       OwnerMask owner_mask) {
    const RecordSchema& record_schema = get_object_schema();
    if (field.section < FieldSection::property || field.section == FieldSection::script) {
        return nullptr;
    }
    if (field.section == FieldSection::tag) {
        return record_schema.find_field(field.value.is_none() ? "without_tags" : "tags");
    }
    if (field.section != FieldSection::property) {
        return &*std::ranges::find(record_schema.fields, field.section, &FieldSchema::section);
    }
    if (field.value.is_none()) {
        return record_schema.find_field("without");
    }
    const FieldSchema* dedicated_key = find_dedicated_key(field, fields, owner_mask);
    return dedicated_key != nullptr
               ? dedicated_key
               : record_schema.find_field(field.name.starts_with(stats_prefix) ? "stats"
                                                                               : "properties");
}

}  // namespace

void FieldWriter::write_fields(const ObjectFields& fields, OwnerMask owner_mask) {
    std::map<const FieldSchema*, FieldGroup> groups;  // In one array, so in schema order.
    for (const ObjectField& field : fields) {
        if (const FieldSchema* schema = select_field_schema(field, fields, owner_mask)) {
            groups[schema].push_back(&field);
        }
    }
    for (const auto& [schema, group] : groups) {
        emitter_.write_text(schema->key);
        write_group(*schema, group);
    }
    if (const ObjectField* script = find_field(fields, FieldSection::script)) {
        write_script(script->value.as_list());
    }
}

void FieldWriter::write_script(Value::List items) {
    if (is_script_path(items.at(1).as_text())) {
        items[1] = items[1].as_text() + '\n';
    }
    for (std::size_t i = 0; i < items.size(); i += 2) {
        write_pair(*get_script_schema().find_field(items[i].as_text()), items[i + 1]);
    }
}

void FieldWriter::write_group(const FieldSchema& schema, const FieldGroup& group) {
    if (schema.type == FieldType::masks || schema.section == FieldSection::tag) {
        emitter_.begin_list(/*is_flow_style=*/true);
        for (const ObjectField* field : group) {
            emitter_.write_text(field->name);
        }
        return emitter_.end_list();
    }
    if (!schema.is_named && schema.type != FieldType::paths) {
        return write_field_value(schema, group.front()->value);
    }
    std::map<std::string, const Value*> values_by_key;
    for (const ObjectField* field : group) {
        values_by_key.emplace(
            schema.section == FieldSection::exposure
                ? selection_.format_reference(Uuid::parse(field->name).value())
                : field->name.substr(schema.key == "stats" ? stats_prefix.size() : 0),
            &field->value);
    }
    emitter_.begin_mapping();
    for (const auto& [key, value] : values_by_key) {
        write_pair({key, schema.is_named ? schema.type : FieldType::value, schema.record_schema},
                   *value);
    }
    emitter_.end_mapping();
}

void FieldWriter::write_pair(const FieldSchema& schema, const Value& value) {
    emitter_.write_text(schema.key);
    write_field_value(schema, value);
}

void FieldWriter::write_field_value(const FieldSchema& schema, const Value& value) {
    switch (schema.type) {
        case FieldType::text:
        case FieldType::choice:
            return emitter_.write_text(value.as_text());
        case FieldType::duration:
            return emitter_.write_plain(format_duration(Duration(value.as_integer())));
        case FieldType::node:
        case FieldType::room:
        case FieldType::prototype:
            return write_link(schema.type, value.as_link().target);
        case FieldType::record:
            return write_record(*schema.record_schema, value.as_list());
        case FieldType::text_list:
        case FieldType::records: {
            const bool is_text = schema.type == FieldType::text_list;
            const FieldType item_type = is_text ? FieldType::text : FieldType::record;
            emitter_.begin_list(/*is_flow_style=*/is_text);
            for (const Value& item : value.as_list()) {
                write_field_value({{}, item_type, schema.record_schema}, item);
            }
            return emitter_.end_list();
        }
        case FieldType::paths:
            return write_record({}, value.as_list());
        default:
            return write_value(value);
    }
}

/// A key that is not in `record_schema` is a property path.
void FieldWriter::write_record(const RecordSchema& record_schema, const Value::List& items) {
    emitter_.begin_mapping(record_schema.is_flow_style);
    for (std::size_t i = 0; i < items.size(); i += 2) {
        const std::string& key = items[i].as_text();
        const FieldSchema* schema = record_schema.find_field(key);
        write_pair(schema != nullptr ? *schema : FieldSchema{key, FieldType::value}, items[i + 1]);
    }
    emitter_.end_mapping();
}

/// A link whose `target` does not match `type` has no effect, so it is written as dangling.
void FieldWriter::write_link(FieldType type, const Uuid& target) {
    const auto prototype = selection_.get_tree().find_prototype(target);
    if (prototype.has_value() != (type == FieldType::prototype)) {
        emitter_.write_text(dangling_link_text);
    } else if (prototype && prototype->name() != dangling_link_text) {
        emitter_.write_text(prototype->name());
    } else {
        emitter_.write_text(selection_.format_reference(target));
    }
}

void FieldWriter::write_value(const Value& value) {
    if (value.is_text()) {
        emitter_.write_text(value.as_text().starts_with('@') ? '@' + value.as_text()
                                                             : value.as_text());
    } else if (value.is_link()) {
        emitter_.write_text(selection_.format_reference(value.as_link().target));
    } else if (value.is_list()) {
        const Value::List& items = value.as_list();
        emitter_.begin_list(/*is_flow_style=*/std::ranges::all_of(items, is_short_scalar));
        std::ranges::for_each(items, [&](const Value& item) { write_value(item); });
        emitter_.end_list();
    } else if (value.is_map()) {
        emitter_.begin_map_value();
        for (const auto& [key, item] : value.as_map()) {
            emitter_.write_text(key);
            write_value(item);
        }
        emitter_.end_mapping();
    } else {
        emitter_.write_plain(format_plain_scalar(value));
    }
}

}  // namespace worldtree::yaml
