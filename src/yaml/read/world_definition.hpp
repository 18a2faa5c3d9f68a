#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "yaml/read/diagnostics.hpp"
#include "yaml/read/format.hpp"

// The intermediate representation of a source: `read_source` creates it, `link_definition` resolves
// it, and `TreeBuilder` converts it to a tree.
namespace worldtree::yaml {

/// An index into `WorldDefinition::entities`.
using EntityId = std::size_t;
inline constexpr EntityId root_entity = 0;
inline constexpr EntityId no_entity = std::numeric_limits<EntityId>::max();

/// A field and its position in the source.
struct SourceField : ObjectField {
    SourcePosition position{};
};

/// A reference to a node or a prototype. A field stores it as a link with a placeholder UUID.
struct SourceReference {
    std::string text;  ///< As written.
    FieldType type;    ///< The required type of the target.
    SourcePosition position;
    EntityId target = no_entity;
};

/// The root, a node or a prototype.
struct Entity {
    SourcePosition position{};
    std::optional<Kind> kind{};  ///< Until linking, nullopt if inherited from the prototype.
    bool is_prototype = false;
    std::string id{};  ///< A prototype's name, or a node's label as written.
    std::vector<SourceField> fields{};
    std::string script_file{};  ///< Relative to the source directory.
    std::size_t script_line = 1;

    EntityId parent = no_entity;
    std::optional<Link> explicit_parent{};
    bool is_parked = false;
    bool is_implicit = false;
    bool is_name_only = false;  ///< The entry is a scalar.
    std::string compartment{inside};
    std::optional<std::size_t> child_id{};
    std::size_t count = 1;
    bool has_explicit_contents = false;  ///< If false, the prototype's contents are spawned.

    [[nodiscard]] const SourceField* find_field(FieldSection section,
                                                std::string_view name = {}) const {
        return yaml::find_field(fields, section, name);
    }
    [[nodiscard]] std::string get_name() const;
};

/// An exit with a `to` that needs a reverse exit.
struct ReverseExitRequest {
    EntityId exit;
    std::optional<std::string> reverse_name;
};

struct WorldDefinition {
    std::deque<Entity> entities{{.kind = Kind::root}};
    std::vector<SourceReference> references;
    std::vector<ReverseExitRequest> reverse_exit_requests;
    Duration clock{};
    /// False after a parse error, when an undefined label may be defined in the unread part.
    bool is_complete = true;

    Link add_reference(SourceReference reference) {
        references.push_back(std::move(reference));
        return {std::bit_cast<Uuid>(std::array<std::uint64_t, 2>{references.size(), 0})};
    }
    /// Resolves a UUID from `add_reference`. `no_entity` if it is undefined or dangling.
    [[nodiscard]] EntityId get_target(const Uuid& placeholder) const {
        const std::uint64_t number = placeholder.shortened().bits;
        return number == 0 ? no_entity : references.at(number - 1).target;
    }
    [[nodiscard]] EntityId get_target(const ObjectField* field) const {
        return field != nullptr && field->value.is_link()
                   ? get_target(field->value.as_link().target)
                   : no_entity;
    }
};

/// Throws if a file cannot be read at all.
WorldDefinition read_source(const std::filesystem::path& source, DiagnosticCollector& diagnostics);

/// Resolves references, kinds and parents, sorts the fields, and adds the reverse exits.
void link_definition(WorldDefinition& definition, DiagnosticCollector& diagnostics);

}  // namespace worldtree::yaml
