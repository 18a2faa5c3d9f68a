#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "core/access/query_plan.hpp"
#include "core/tree/index_set.hpp"

namespace worldtree::detail {

class RuleEvaluator;

/// A rule, and the objects to test it on: the descendants of `subtree_root` that `viewer` can list.
struct QueryRequest {
    Viewer viewer;
    const Rule& rule;
    Slot subtree_root;
    // These require the engine's viewpoint.
    bool includes_parked = false;
    bool includes_prototypes = false;

    bool needs_order = true;  ///< False if the caller only counts the nodes.
};

/// Runs queries, and keeps its buffers between them. It is not reentrant.
///
/// Each call throws if the rule names a node or a prototype that the viewer cannot find.
class QueryRunner {
public:
    /// Also throws if nothing matches and a test has only failed in a way that suggests an error
    /// in the rule, such as comparing a list with `=`.
    void find_matches(const QueryRequest& request);
    /// As `find_matches`, over the entire scope of the viewer.
    void find_matches_in_scope(const QueryRequest& request);
    /// Whether `find_matches` would find `object`, which may be destroyed.
    [[nodiscard]] bool is_match(const QueryRequest& request, Ref object);

    /// In address order, followed by the parked subtrees in order of their roots' UUIDs.
    [[nodiscard]] std::span<const Slot> get_nodes() const { return nodes_; }
    /// In order of name.
    [[nodiscard]] std::span<const Slot> get_prototypes() const { return prototypes_; }

private:
    void start_query(const QueryRequest& request);
    void remove_mismatches(RuleEvaluator& evaluator);
    void scan_subtree(const Graph& graph, Slot subtree_root, bool includes_root,
                      RuleEvaluator& evaluator);
    /// As `scan_subtree` of the root, but tests the nodes in the order of their memory.
    void scan_node_table(const Graph& graph, bool needs_order, RuleEvaluator& evaluator);
    void scan_parked_nodes(const Graph& graph, RuleEvaluator& evaluator);
    void scan_prototypes(const Graph& graph, RuleEvaluator& evaluator);
    [[nodiscard]] RuleFailure find_suspected_error() const;

    BoundRule rule_;
    QueryPlanner planner_;
    std::vector<Slot> nodes_;
    std::vector<Slot> prototypes_;
    std::vector<Slot> parked_roots_;
    IndexSet matches_;
    IndexSet ancestors_;
};

/// Parses `rule`, and returns the nodes of `QueryRunner::find_matches`.
std::vector<Slot> run_query(const Viewer& viewer, Slot subtree_root, std::string_view rule);

/// As `run_query`, over the entire scope of `viewer`.
std::vector<Slot> run_scope_query(const Viewer& viewer, std::string_view rule);

}  // namespace worldtree::detail
