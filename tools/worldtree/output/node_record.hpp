#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/worldtree/output/json_output.hpp"  // IWYU pragma: export
#include "worldtree/nodes.hpp"

namespace worldtree::cli {

/// The printed fields of a node. A missing field is an empty string.
struct NodeRecord {
    Uuid uuid;
    std::string address{};
    std::optional<std::string> relative_address{};  ///< Printed only if it is set.
    Kind kind = Kind::root;
    std::string name{};
    std::string label{};
    std::string prototype{};
    std::string parent{};
    std::string compartment{};
    std::vector<std::string> tags{};
    std::vector<Property> properties{};
};

/// Fills only the identifying fields, which are all that `format_headline` needs.
NodeRecord make_identity_record(const Node& node);
NodeRecord make_node_record(const Node& node, std::string_view address);

/// Adds the fields of `record` to the open object of `json`.
void write_node_record(JsonWriter& json, const NodeRecord& record);

/// Formats the name, kind and label: `iron sword  item @sword`.
std::string format_headline(const NodeRecord& record);

/// Formats the headline of `node` with its compartment, exit destination and `address`.
std::string format_list_entry(const Node& node, std::string_view address);

/// Prints one line: the record as JSON, or its address, headline, short UUID and relative address.
void print_record(const NodeRecord& record, bool is_json);

/// Formats `value` without truncation, escaped for a terminal.
std::string format_value(const Value& value);

}  // namespace worldtree::cli
