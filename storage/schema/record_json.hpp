#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/tree/graph.hpp"
#include "storage/schema/json_reader.hpp"

// JSON serialization and parsing of each record type.
namespace worldtree::storage {

std::string_view to_string(detail::RecordType record_type);
std::optional<detail::RecordType> parse_record_type(std::string_view text);

void append_record(std::string& out, const detail::Graph& graph, detail::RecordType record_type,
                   const detail::AttachedRecord& record);

/// Throws unless the record is valid for `owner`. All objects must already be loaded into `graph`.
detail::RecordPtr parse_record(detail::Graph& graph, detail::Slot owner,
                               const detail::RecordKey& key, JsonView json);

/// A data record that parses `json` on first access.
detail::RecordPtr make_deferred_data_record(const detail::RecordKey& key, std::string_view json);

}  // namespace worldtree::storage
