#include "tools/worldtree/output/node_record.hpp"

#include "worldtree/json.hpp"
#include "worldtree/prototype.hpp"
#include "worldtree/text.hpp"

namespace worldtree::cli {

NodeRecord make_identity_record(const Node& node) {
    return {.uuid = node.uuid(),
            .kind = node.kind(),
            .name = node.name(),
            .label = node.label().value_or("")};
}

NodeRecord make_node_record(const Node& node, std::string_view address) {
    NodeRecord record = make_identity_record(node);
    record.address = address;
    if (const std::optional<Prototype> prototype = node.prototype()) {
        record.prototype = prototype->name();
    }
    if (const std::optional<Node> parent = node.parent()) {
        record.parent = parent->uuid().text();
    }
    record.compartment = node.compartment();
    record.tags = node.tags();
    record.properties = node.properties();
    return record;
}

void write_node_record(JsonWriter& json, const NodeRecord& record) {
    json.add_text("uuid", record.uuid.text())
        .add_text_or_null("address", record.address)
        .add_text("kind", to_string(record.kind))
        .add_text("name", record.name)
        .add_text_or_null("label", record.label)
        .add_text_or_null("prototype", record.prototype)
        .add_text_or_null("parent", record.parent)
        .add_text_or_null("compartment", record.compartment)
        .add_text_array("tags", record.tags);
    json.add_object("properties", [&](JsonWriter& properties) {
        for (const auto& [path, value] : record.properties) {
            properties.add_value(path, value);
        }
    });
    if (record.relative_address) {
        json.add_text_or_null("relative_address", *record.relative_address);
    }
}

std::string format_headline(const NodeRecord& record) {
    std::string line;
    if (!record.name.empty()) {
        line = apply_style(OutputStyle::bold, printable(record.name)) + "  ";
    }
    line += apply_style(OutputStyle::faint, to_string(record.kind));
    if (!record.label.empty()) {
        line += ' ' + apply_style(OutputStyle::label, '@' + printable(record.label));
    }
    return line;
}

std::string format_list_entry(const Node& node, std::string_view address) {
    std::string line = format_headline(make_identity_record(node));
    if (node.is<Exit>()) {
        if (const std::optional<Node> destination = node.to<Exit>().destination()) {
            line += " to " + printable(destination->name());
        }
    }
    if (const std::string compartment = node.compartment();
        !compartment.empty() && compartment != inside) {
        line += ' ' + apply_style(OutputStyle::warning, '(' + printable(compartment) + ')');
    }
    if (!address.empty()) {
        line += "  " + apply_style(OutputStyle::address, address);
    }
    return line;
}

void print_record(const NodeRecord& record, bool is_json) {
    if (is_json) {
        return print_json(write_node_record, record);
    }
    const auto format_column = [](std::string_view address) {
        return apply_style(OutputStyle::address, address.empty() ? "-" : address);
    };
    print_line("{}  {}  {}{}", format_column(record.address), format_headline(record),
               apply_style(OutputStyle::faint, record.uuid.short_text()),
               record.relative_address ? "  " + format_column(*record.relative_address) : "");
}

std::string format_value(const Value& value) {
    if (!value.is_text() && !value.is_list() && !value.is_map()) {
        return to_string(value);
    }
    std::string json;
    append_json(json, value);
    return printable(json);
}

}  // namespace worldtree::cli
