#pragma once

#include <string_view>
#include <vector>

#include "tools/worldtree/common/command.hpp"
#include "worldtree/store.hpp"
#include "worldtree/world_files.hpp"

// Helpers for the commands that take a FILE.
namespace worldtree::cli {

/// Loads FILE read-only.
Tree read_world(const CommandArguments& arguments);

/// `Store::load` and `Store::save`, with a progress indicator.
Tree load_world(Store& store);
void save_world(Store& store, const Tree& tree);

/// Builds `source`, and calls `throw_source_errors` if it has errors or a script fails to load.
/// `report_declarations` prints the declarations that have no effect, which a game reports itself
/// when it loads its scripts.
BuiltWorld build_validated_world(const std::filesystem::path& source, std::string_view consequence,
                                 bool report_declarations = false);
/// Prints `diagnostics`, and throws an error whose message ends with `consequence`.
[[noreturn]] void throw_source_errors(std::string_view diagnostics, std::size_t count,
                                      std::string_view consequence);
void report_source_warnings(const std::vector<SourceMessage>& warnings);

/// Creates or overwrites `file`. Throws `ErrorCode::io` if that fails.
void write_file(const std::filesystem::path& file, std::string_view text);

/// Resolves the value of the parameter `name` with `NodeResolver::resolve_node`.
Node resolve_node_argument(const Tree& tree, const CommandArguments& arguments,
                           std::string_view name = "NODE");

/// Prints the output of `info`: as text, or as JSON with `--json`.
void print_info(const Tree& tree, const CommandArguments& arguments);

}  // namespace worldtree::cli
