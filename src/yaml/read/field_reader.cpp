#include "yaml/read/field_reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "worldtree/limits.hpp"
#include "worldtree/text.hpp"
#include "worldtree/world/property_paths.hpp"
#include "yaml/read/scalars.hpp"

namespace worldtree::yaml {
namespace {

std::string describe_element(const Element& element) {
    if (!element.is_scalar()) {
        return element.is_list() ? "a list" : "a mapping";
    }
    if (element.is_null()) {
        return "null";
    }
    return (element.is_plain ? "" : "the text ") + in_quotes(element.text);
}

std::string_view describe_expected_type(FieldType type) {
    switch (type) {
        case FieldType::flag:
        case FieldType::state:
            return "true or false";
        case FieldType::number:
            return "a number";
        case FieldType::count:
            return "a non-negative integer";
        case FieldType::duration:
            return "a time such as 500ms, 30s, 10m, 2h or 1d";
        case FieldType::link:
        case FieldType::node:
        case FieldType::room:
            return "a label such as \"@kitchen\"";
        case FieldType::prototype:
            return "a prototype's name";
        default:
            return "text";
    }
}

}  // namespace

std::vector<const Element*> get_items(const Element& element) {
    return element.is_list() || element.is_null() ? element.items : std::vector{&element};
}

void close_if_locked(const Element& mapping, const std::string& prefix,
                     std::vector<SourceField>& fields) {
    const Element* locked = mapping.find_value("locked");
    if (locked == nullptr) {
        return;
    }
    const ObjectField* lock = find_field(fields, FieldSection::property, prefix + "locked");
    if (lock != nullptr && lock->value.is_on() &&
        find_field(fields, FieldSection::property, prefix + "closed") == nullptr) {
        fields.push_back({{FieldSection::property, prefix + "closed", true}, locked->position});
    }
}

bool FieldReader::expect_mapping(const Element& element, std::string_view description) {
    if (element.is_map_value) {
        diagnostics_.add_error(element.position, "{} must be a mapping without the tag !map",
                               description);
        return false;
    }
    if (!element.is_mapping() && !element.is_null()) {
        diagnostics_.add_error(element.position, "{} must be a mapping, got {}", description,
                               describe_element(element));
        return false;
    }
    return true;
}

std::nullopt_t FieldReader::report_type_mismatch(const FieldSchema& schema, const Element& element,
                                                 std::string_view expected) {
    diagnostics_.add_error(element.position, "{} must be {}, got {}", in_quotes(schema.key),
                           expected, describe_element(element));
    return std::nullopt;
}

Link FieldReader::add_reference(const Element& element, FieldType type) {
    return element.text == dangling_link_text
               ? Link{}
               : definition_.add_reference({element.text, type, element.position});
}

std::optional<Value> FieldReader::read_field_value(const FieldSchema& schema,
                                                   const Element& element) {
    try {
        switch (schema.type) {
            case FieldType::value:
                return element.is_null() ? report_type_mismatch(schema, element, "a value")
                                         : read_value(element);
            case FieldType::details:
                return read_details(element);
            case FieldType::text_list:
                check_brackets(schema, element);
                return read_list(schema, FieldType::text, element);
            case FieldType::records:
                return read_list(schema, FieldType::record, element);
            case FieldType::record:
                return read_record(*schema.record_schema, element);
            case FieldType::paths: {
                std::vector<SourceField> fields;
                add_paths({}, element, fields);
                Value::List items;
                for (const ObjectField& field : fields) {
                    items.insert(items.end(), {field.name, field.value});
                }
                return items;
            }
            case FieldType::choice:
                if (std::ranges::count(schema.choices, element.text) == 0) {
                    return report_type_mismatch(
                        schema, element, fmt::format("one of {}", fmt::join(schema.choices, ", ")));
                }
                return element.text;
            default:
                if (auto value = read_scalar(schema.type, element)) {
                    return value;
                }
                return report_type_mismatch(schema, element, describe_expected_type(schema.type));
        }
    } catch (const Error& error) {
        diagnostics_.add_error(element.position, "{}", error.what());
        return std::nullopt;
    }
}

std::optional<Value> FieldReader::read_value(const Element& element) {
    if (element.is_mapping() && !element.is_map_value) {
        diagnostics_.add_error(
            element.position,
            R"(a value cannot be a mapping; quote text that contains ": ", or tag a map with !map)");
        return std::nullopt;
    }
    if (element.is_truncated) {
        return std::nullopt;
    }
    if (element.is_map_value) {
        Value::Map entries;
        for (const ElementPair& pair : element.pairs) {
            if (auto value = read_field_value(pair, FieldType::value)) {
                entries.emplace(pair.key->text, std::move(*value));
            }
        }
        if (entries.size() != element.pairs.size()) {
            return std::nullopt;
        }
        return Value(std::move(entries));
    }
    if (element.is_list()) {
        Value::List items;
        for (const Element* item : element.items) {
            if (auto value = read_value(*item)) {
                items.push_back(std::move(*value));
            }
        }
        return items.size() == element.items.size() ? std::optional<Value>(items) : std::nullopt;
    }
    if (element.text.starts_with("@@")) {
        return element.text.substr(1);
    }
    if (element.text.starts_with('@')) {
        return add_reference(element, FieldType::link);
    }
    return element.is_plain ? parse_plain_scalar(element.text) : Value(element.text);
}

/// Returns nullopt, without reporting it, if `element` does not match `type`.
std::optional<Value> FieldReader::read_scalar(FieldType type, const Element& element) {
    if (!element.is_scalar() || element.is_null()) {
        return std::nullopt;
    }
    switch (type) {
        case FieldType::text:
            return element.text;
        case FieldType::duration: {
            const auto duration = parse_duration(element.text);
            return duration ? std::optional<Value>(duration->count()) : std::nullopt;
        }
        case FieldType::link:
        case FieldType::node:
        case FieldType::room:
        case FieldType::prototype:
            return add_reference(element, type);
        default: {
            const Value value = element.is_plain ? parse_plain_scalar(element.text) : Value();
            return matches_field_type(type, value) ? std::optional(value) : std::nullopt;
        }
    }
}

std::optional<Value> FieldReader::read_list(const FieldSchema& schema, FieldType item_type,
                                            const Element& element) {
    Value::List items;
    for (const Element* item : get_items(element)) {
        if (auto value = read_field_value({schema.key, item_type, schema.record_schema}, *item)) {
            items.push_back(std::move(*value));
        }
    }
    return items;
}

/// YAML reads `tags: a, b` as one scalar.
void FieldReader::check_brackets(const FieldSchema& schema, const Element& element) {
    if (element.is_plain && element.text.find(',') != std::string::npos) {
        diagnostics_.add_error(element.position, "{} must be a list in brackets, as in [a, b]",
                               in_quotes(schema.key));
    }
}

Value FieldReader::read_details(const Element& element) {
    const bool is_single_detail = !element.items.empty() && element.items.back()->is_scalar();
    Value::List details;
    for (const Element* item : is_single_detail ? std::vector{&element} : get_items(element)) {
        const auto detail = item->is_mapping() ? std::optional(Value()) : read_value(*item);
        if (detail && matches_field_type(FieldType::details, Value::List(1, *detail))) {
            details.push_back(*detail);
        } else if (detail) {
            diagnostics_.add_error(
                item->position,
                "a detail must be [keywords, text]; put several keywords in brackets, "
                "and a number or a text with a comma in quotes");
        }
    }
    return details;
}

const FieldSchema* FieldReader::find_field_schema(const RecordSchema& record_schema,
                                                  const Element& key) {
    const FieldSchema* schema = record_schema.find_field(key.text);
    if (schema == nullptr) {
        std::vector<std::string_view> known_keys;
        std::ranges::transform(record_schema.fields, std::back_inserter(known_keys),
                               &FieldSchema::key);
        const std::string hint = diagnostics_.format_suggestion(key.text, known_keys);
        diagnostics_.add_error(
            key.position, "{} has no key {}{}", record_schema.description, in_quotes(key.text),
            hint.empty() ? fmt::format("; valid keys: {}", fmt::join(known_keys, ", ")) : hint);
    }
    return schema;
}

std::optional<Value> FieldReader::read_record(const RecordSchema& record_schema,
                                              const Element& element) {
    if (&record_schema == get_contents_schema().record_schema && element.is_scalar() &&
        !element.is_null()) {
        return Value::List{"prototype", add_reference(element, FieldType::prototype)};
    }
    if (!expect_mapping(element, record_schema.description)) {
        return std::nullopt;
    }
    Value::List items;
    bool are_keys_known = !element.is_truncated;
    for (const auto& [key, value] : element.pairs) {
        const FieldSchema* schema = find_field_schema(record_schema, *key);
        are_keys_known = are_keys_known && schema != nullptr;
        if (const auto item =
                schema != nullptr ? read_field_value(*schema, *value) : std::nullopt) {
            items.insert(items.end(), {key->text, *item});
        }
    }
    if (are_keys_known && check_keys(record_schema, element) &&
        items.size() == 2 * element.pairs.size()) {
        return items;
    }
    return std::nullopt;
}

bool FieldReader::check_keys(const RecordSchema& record_schema, const Element& element) {
    bool is_valid = true;
    std::array<std::vector<std::string_view>, 3> groups;
    std::array<int, 3> present_counts{};
    for (const FieldSchema& schema : record_schema.fields) {
        const Element* value = element.find_value(schema.key);
        groups.at(schema.group).push_back(schema.key);
        present_counts.at(schema.group) += value != nullptr ? 1 : 0;
        if (value != nullptr && !schema.required_key.empty() &&
            !element.has_key(schema.required_key)) {
            diagnostics_.add_error(value->position, R"("{}" requires "{}")", schema.key,
                                   schema.required_key);
            is_valid = false;
        }
    }
    for (std::size_t group = 1; group < groups.size(); ++group) {
        if (!groups.at(group).empty() && present_counts.at(group) != 1) {
            diagnostics_.add_error(element.position, "{} requires {}\"{}\"",
                                   record_schema.description,
                                   groups.at(group).size() > 1 ? "exactly one of " : "",
                                   fmt::join(groups.at(group), "\", \""));
            is_valid = false;
        }
    }
    return is_valid;
}

void FieldReader::add_paths(const std::string& prefix, const Element& element,
                            std::vector<SourceField>& fields) {
    expect_mapping(element, "a group of properties");
    for (const ElementPair& pair : element.pairs) {
        const std::string path = prefix + pair.key->text;
        if (path.size() > limits::word_bytes) {
            diagnostics_.add_error(pair.key->position, "the path {} is longer than {} bytes",
                                   in_quotes(path), limits::word_bytes);
        } else if (pair.value->is_mapping() && !pair.value->is_map_value) {
            add_paths(path + '/', *pair.value, fields);
        } else if (auto value = read_field_value(pair, FieldType::value)) {
            fields.push_back({{FieldSection::property, path, *value}, pair.key->position});
        }
    }
}

void FieldReader::add_compartments(const Element& element, std::vector<SourceField>& fields) {
    expect_mapping(element, "\"compartments\"");
    for (const auto& [name, state] : element.pairs) {
        const std::string prefix = make_compartment_path(name->text, "");
        expect_mapping(*state, get_compartment_schema().description);
        std::vector<SourceField> compartment_fields;
        for (const auto& [key, item] : state->pairs) {
            const FieldSchema* schema = find_field_schema(get_compartment_schema(), *key);
            if (auto value = schema != nullptr ? read_field_value(*schema, *item) : std::nullopt) {
                compartment_fields.push_back(
                    {{FieldSection::property, prefix + key->text, *value}, key->position});
            }
        }
        close_if_locked(*state, prefix, compartment_fields);
        fields.insert(fields.end(), compartment_fields.begin(), compartment_fields.end());
    }
}

void FieldReader::add_named_fields(const FieldSchema& schema, const Element& element,
                                   std::vector<SourceField>& fields) {
    expect_mapping(element, in_quotes(schema.key));
    for (const auto& [key, item] : element.pairs) {
        FieldSchema entry_schema = schema;
        entry_schema.key = key->text;
        const std::string name = schema.section == FieldSection::exposure
                                     ? add_reference(*key, FieldType::node).target.text()
                                     : key->text;
        if (auto value = read_field_value(entry_schema, *item)) {
            fields.push_back({{schema.section, name, std::move(*value)}, key->position});
        }
    }
}

void FieldReader::add_fields(const FieldSchema& schema, const Element& element,
                             std::vector<SourceField>& fields) {
    if (schema.is_named) {
        add_named_fields(schema, element, fields);
    } else if (schema.type == FieldType::paths) {
        add_paths(schema.key == "stats" ? "stats/" : "", element, fields);
    } else if (schema.type == FieldType::compartments) {
        add_compartments(element, fields);
    } else if (schema.type == FieldType::masks || schema.section == FieldSection::tag) {
        check_brackets(schema, element);
        const Value value = schema.type == FieldType::masks ? Value() : Value(true);
        for (const Element* item : get_items(element)) {
            if (const auto name = read_field_value({schema.key, FieldType::text}, *item)) {
                fields.push_back({{schema.section, name->as_text(), value}, item->position});
            }
        }
    } else if (auto value = read_field_value(schema, element)) {
        const std::string name(schema.section == FieldSection::property ? schema.key : "");
        fields.push_back({{schema.section, name, std::move(*value)}, element.position});
    }
}

}  // namespace worldtree::yaml
