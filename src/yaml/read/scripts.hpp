#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "worldtree/script.hpp"
#include "yaml/read/field_reader.hpp"

// Scripts in world files.
namespace worldtree::yaml {

/// Reads the keys of `get_script_schema`.
class ScriptReader {
public:
    /// A script's file path is stored relative to `directory`.
    ScriptReader(FieldReader& field_reader, DiagnosticCollector& diagnostics,
                 std::filesystem::path directory)
        : field_reader_(field_reader),
          diagnostics_(diagnostics),
          directory_(std::move(directory)) {}

    /// Adds the script that `body` defines, if any, to `entity`.
    void read_script_fields(const Element& body, Entity& entity);

private:
    std::optional<Script> read_text(const Element& element);
    std::vector<ScriptExposure> read_exposures(const Element& element);

    FieldReader& field_reader_;
    DiagnosticCollector& diagnostics_;
    std::filesystem::path directory_;
};

/// Whether `text`, the value of `script:`, is a file path rather than Lua source.
bool is_script_path(std::string_view text);

/// Also nullopt if the script data of `object` is invalid: it is then treated as plain data.
std::optional<Script> find_valid_script(const Object& object);
bool is_script_data(std::string_view name);

/// Sets the `file` and `line` of the script of `object`, if it has one.
void set_script_location(Tree& tree, const Object& object, const std::string& file,
                         std::size_t line);

}  // namespace worldtree::yaml
