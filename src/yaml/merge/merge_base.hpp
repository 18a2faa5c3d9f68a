#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "yaml/read/fields.hpp"

// The merge base: the state of the source at the last build or update. A merge only tests values
// for equality, so each is stored as a 64-bit fingerprint.
namespace worldtree::yaml {

using Fingerprint = std::uint64_t;
using UuidSet = boost::unordered_flat_set<Uuid, std::hash<Uuid>>;
template <class Mapped>
using UuidMap = boost::unordered_flat_map<Uuid, Mapped, std::hash<Uuid>>;

/// Hashes the section and name of `field`, which identify it within its object.
Fingerprint get_field_id(const ObjectField& field);
/// Distinguishes integers from reals, unlike the comparison of `Value`.
Fingerprint compute_fingerprint(const Value& value);

/// The hashes by which an object is matched.
struct MatchKeys {
    Fingerprint label_hash = 0;    ///< Kind and label, or a prototype's name. 0 if none.
    Fingerprint parent_hash = 0;   ///< Kind and parent.
    Fingerprint name_hash = 0;     ///< Its own name, or else its prototype's.
    Fingerprint content_hash = 0;  ///< Fields, ignoring link targets, and children's names.
};

/// An object and all its fields, including a node's placement.
struct ObjectSnapshot {
    Object object;
    std::optional<Node> node;  ///< Nullopt for a prototype.
    ObjectFields fields;
    std::string prototype_name{};  ///< If it is a prototype.

    static ObjectSnapshot capture(const Tree& tree, const Node& node);
    static ObjectSnapshot capture(const Prototype& prototype);
    /// Nullopt if `tree` has no object with `uuid`.
    static std::optional<ObjectSnapshot> capture(const Tree& tree, const Uuid& uuid);

    /// `parent` is the UUID of the object's parent in the tree that is searched for a match.
    [[nodiscard]] MatchKeys compute_match_keys(const Uuid& parent) const;
    [[nodiscard]] MatchKeys compute_match_keys() const;
    [[nodiscard]] std::string format_description() const;
};

/// The id and the fingerprint of each field, sorted by id.
using FieldFingerprints = std::vector<std::pair<Fingerprint, Fingerprint>>;
FieldFingerprints compute_fingerprints(const ObjectFields& fields);
std::optional<Fingerprint> find_fingerprint(const FieldFingerprints& fingerprints,
                                            Fingerprint field_id);

/// One object as the source defined it at the last build or update.
struct MergeBaseEntry {
    Uuid uuid;  ///< In the world.
    MatchKeys match_keys{};
    FieldFingerprints fields{};
    bool is_adopted = false;  ///< It was in the world before it was in the source.
    /// An earlier update dropped it from the source, but a conflict kept it in the world.
    bool is_removal_pending = false;
};

/// Nullopt if `tree` was not built from a source.
std::optional<std::vector<MergeBaseEntry>> load_merge_base(const Tree& tree);
void store_merge_base(const Tree& tree, const std::vector<MergeBaseEntry>& entries);

/// The root and all below it, then the parked nodes. Parents come first.
std::vector<Node> collect_all_nodes(const Tree& tree);
/// The prototypes, then the nodes in the order of `collect_all_nodes`.
std::vector<Uuid> collect_object_uuids(const Tree& tree);
UuidSet collect_uuids(const std::vector<MergeBaseEntry>& entries);

}  // namespace worldtree::yaml
