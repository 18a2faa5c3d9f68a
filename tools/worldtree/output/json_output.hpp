#pragma once

#include <string>

#include "storage/json/json_writer.hpp"
#include "tools/worldtree/output/console.hpp"  // IWYU pragma: export

namespace worldtree::cli {

/// Prints one line: the JSON object whose members `write_members(json, arguments...)` adds.
void print_json(const auto& write_members, const auto&... arguments) {
    std::string line;
    JsonWriter(line).write_object(write_members, arguments...);
    print(line += '\n');
}

}  // namespace worldtree::cli
