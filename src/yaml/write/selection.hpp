#pragma once

#include <optional>
#include <string>
#include <vector>

#include "yaml/merge/merge_base.hpp"

namespace worldtree::yaml {

/// An exit's `to`, `back` and `one_way` keys, which replace its `destination` and `twin`.
struct ExitShorthand {
    Uuid destination;
    bool is_one_way = false;
    std::optional<std::string> reverse_name{};
};

/// What is written for a node.
struct ExportEntry {
    ObjectFields fields;
    std::optional<ExitShorthand> shorthand{};
};

/// Selects the objects of an export, and assigns their labels.
class ExportSelection {
public:
    struct AreaFile {
        Node area;
        std::string stem;
    };

    /// Selects the entire tree, or `subtree_root` and the prototypes that it needs.
    ExportSelection(const Tree& tree, const std::optional<Node>& subtree_root);

    [[nodiscard]] ExportEntry make_entry(const Node& node) const;

    /// The node's label in the files. Empty if it needs none.
    [[nodiscard]] std::string get_label(const Uuid& node) const;
    /// Formats a link to `target`, a node or a prototype, in the syntax of the files.
    [[nodiscard]] std::string format_reference(const Uuid& target) const;
    /// Whether the children of `node` are listed at the top level of the file, to limit nesting.
    [[nodiscard]] bool is_flattened(const Node& node) const {
        return flattened_.contains(node.uuid());
    }

    [[nodiscard]] const Tree& get_tree() const { return tree_; }
    [[nodiscard]] const std::vector<Prototype>& get_prototypes() const { return prototypes_; }
    [[nodiscard]] const std::vector<Node>& get_parked_roots() const { return parked_; }
    [[nodiscard]] const std::vector<AreaFile>& get_areas() const { return areas_; }
    [[nodiscard]] std::size_t get_node_count() const { return node_count_; }
    /// Describes the state that the files cannot represent.
    [[nodiscard]] const std::vector<std::string>& get_warnings() const { return warnings_; }

private:
    [[nodiscard]] bool is_outside_selection(const Uuid& target) const;
    [[nodiscard]] std::optional<ExitShorthand> find_exit_shorthand(
        const Node& exit, const ObjectFields& fields) const;
    void scan_nodes(const std::vector<Node>& nodes);
    void report_external_links(const std::string& subject, const ObjectFields& fields);
    void scan_boosts(const Node& node);
    void add_link_targets(const ObjectFields& fields);
    void assign_labels(const std::vector<Node>& nodes);
    std::string make_unique_name(const std::string& base_name);

    const Tree& tree_;
    std::optional<UuidSet> subtree_;  ///< Nullopt for the entire tree.
    std::vector<Prototype> prototypes_;
    std::vector<Node> parked_;
    std::vector<AreaFile> areas_;
    std::size_t node_count_ = 0;
    std::vector<std::string> warnings_;
    UuidSet link_targets_;
    UuidSet flattened_;
    UuidMap<std::string> labels_;
    boost::unordered_flat_map<std::string, std::size_t> name_counts_;  ///< By generated name.
};

/// A short lower-case identifier for `node` that is a valid file name on any system.
std::string make_slug(const Node& node);

}  // namespace worldtree::yaml
