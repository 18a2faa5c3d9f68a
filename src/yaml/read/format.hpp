#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "worldtree/kind.hpp"
#include "yaml/read/fields.hpp"

// The keys of a world file and their types. The reader and the writer use these schemas, and a
// test checks docs/world.schema.json against them.
namespace worldtree::yaml {

inline constexpr std::int64_t format_version = 1;
inline constexpr std::size_t max_stacks = 10'000;  ///< Of one boost.

/// Starts a file-local label, which is not stored in the world.
inline constexpr char local_label_prefix = '~';
/// Escapes a stored label that starts with `local_label_prefix` or `prototype_prefix`.
inline constexpr std::string_view label_escape = "~~";
inline constexpr std::string_view prototype_prefix = "prototype:";
/// A link whose target no longer exists.
inline constexpr std::string_view dangling_link_text = "@~";

using ChoiceNames = std::span<const std::string_view>;

/// The type of a key's value.
enum class FieldType : std::uint8_t {
    structure,  ///< Not a field: it defines the hierarchy, and is handled by name.
    value,      ///< Any property value. Text that starts with `@` is a link.
    text,
    text_list,  ///< A list of text. Like any list, it may be written as its only item.
    details,    ///< A list of pairs: one keyword or a list of them, and a text.
    choice,     ///< One of `FieldSchema::choices`.
    flag,       ///< A bool.
    state,      ///< A bool or a number.
    number,
    count,  ///< A non-negative integer.
    duration,
    link,  ///< To a node or a prototype.
    node,
    room,
    prototype,
    paths,         ///< A mapping of values, in which a nested mapping continues the path.
    compartments,  ///< A mapping from a compartment to its state.
    masks,         ///< The names of inherited properties or tags to mask.
    record,
    records,
};

/// Whether a key of `type` can store `value` as a property.
bool matches_field_type(FieldType type, const Value& value);

/// A bit mask of the object kinds that accept a key.
using OwnerMask = std::uint16_t;
constexpr OwnerMask make_owner_mask(Kind kind) {
    return static_cast<OwnerMask>(1U << static_cast<unsigned>(kind));
}
inline constexpr OwnerMask prototype_owner = 1U << all_kinds.size();

struct RecordSchema;

/// One key of a mapping.
struct FieldSchema {
    std::string_view key;
    FieldType type;
    const RecordSchema* record_schema = nullptr;  ///< Of its records.
    ChoiceNames choices{};
    /// If not 0, a record requires exactly one of the keys that have this number.
    std::uint8_t group = 0;
    std::string_view required_key{};  ///< A key that must be present with this one.

    // For the keys of objects
    FieldSection section = FieldSection::property;
    bool is_named = false;  ///< The value maps names to fields of `type`.
    OwnerMask owners = UINT16_MAX;
};

/// The keys of one kind of mapping.
struct RecordSchema {
    std::string_view description;
    std::vector<FieldSchema> fields;
    bool is_flow_style = false;  ///< Whether export writes it on one line.

    [[nodiscard]] const FieldSchema* find_field(std::string_view key) const;
};

/// Whether a record must have this key of a described struct.
constexpr bool is_required_key(std::string_view key) {
    return key == "stat" || key == "property" || key == "duration" || key == "delay";
}
/// Whether this field of a described struct is written as the name of its record instead.
constexpr bool is_name_key(std::string_view key) { return key == "id" || key == "name"; }

/// The keys of a file's top level, of nodes and of prototypes, in export order.
const RecordSchema& get_object_schema();
const RecordSchema& get_compartment_schema();
/// The keys of an object that define its script.
const RecordSchema& get_script_schema();
/// The `contents` of a prototype.
const FieldSchema& get_contents_schema();

/// The key that lists children of `kind`: `areas`, `rooms`, `contents`.
std::string_view get_collection_key(Kind kind);

/// `north` for `North` and `n`. Returns `exit` unchanged if it is not a direction.
std::string normalize_exit_name(std::string_view exit);

/// The name of the reverse of `exit` if the source has no `back`.
std::string get_default_reverse_name(std::string_view exit);

/// Whether `field` is copied to an exit's twin when only one of them has a door.
bool is_door_state(const ObjectField& field);

/// The labels that a guard's rule or a script's exposures mention, without the `@`.
std::vector<std::string> get_referenced_labels(const ObjectField& field);

}  // namespace worldtree::yaml
