#include "core/access/query.hpp"

#include <algorithm>

#include "core/access/evaluation.hpp"

namespace worldtree::detail {
namespace {

bool is_tested_by(const QueryRequest& request, Slot object) {
    const Graph& graph = request.viewer.context.graph;
    const NodeHeader& header = graph.get_header(object);
    if (header.is_prototype) {
        return request.includes_prototypes;
    }
    return (header.is_parked && request.includes_parked) ||
           (object != request.subtree_root && graph.is_in_subtree(object, request.subtree_root) &&
            request.viewer.is_listed(object));
}

}  // namespace

void QueryRunner::start_query(const QueryRequest& request) {
    nodes_.clear();
    prototypes_.clear();
    rule_.bind_rule(request.rule, request.viewer, request.viewer.get_slot(), request.subtree_root);
    rule_.find_unresolved_reference().throw_if_set();
}

void QueryRunner::find_matches(const QueryRequest& request) {
    const Viewer& viewer = request.viewer;
    const Graph& graph = viewer.context.graph;
    start_query(request);
    RuleEvaluator evaluator(viewer, rule_);
    bool has_used_index = false;
    if (!viewer.is_engine()) {
        // The values that a viewer reads may differ from the indexed ones, and its scope is small.
        viewer.context.scope.append_listed_subtree(viewer.view, request.subtree_root, nodes_);
        std::erase(nodes_, request.subtree_root);
        remove_mismatches(evaluator);
    } else if (planner_.find_candidates(graph, rule_, request.subtree_root, nodes_)) {
        has_used_index = true;
        remove_mismatches(evaluator);
    } else if (request.subtree_root == root_slot &&
               is_game_object(find_deepest_kind(rule_.get_root()))) {
        scan_node_table(graph, request.needs_order, evaluator);
    } else {
        scan_subtree(graph, request.subtree_root, false, evaluator);
    }
    if (request.includes_parked) {
        scan_parked_nodes(graph, evaluator);
    }
    if (request.includes_prototypes) {
        scan_prototypes(graph, evaluator);
    }
    if (has_used_index && find_suspected_error().is_set()) {
        // The test may have an answer for a node that the index excluded.
        scan_subtree(graph, request.subtree_root, false, evaluator);
    }
    find_suspected_error().throw_if_set();
}

void QueryRunner::find_matches_in_scope(const QueryRequest& request) {
    start_query(request);
    RuleEvaluator evaluator(request.viewer, rule_);
    nodes_ = request.viewer.context.scope.collect_listed_nodes(request.viewer.view);
    remove_mismatches(evaluator);
    find_suspected_error().throw_if_set();
}

bool QueryRunner::is_match(const QueryRequest& request, Ref object) {
    start_query(request);
    return request.viewer.context.graph.is_alive(object) && is_tested_by(request, object.slot) &&
           RuleEvaluator(request.viewer, rule_).is_satisfied_by(object.slot);
}

void QueryRunner::remove_mismatches(RuleEvaluator& evaluator) {
    std::erase_if(nodes_, [&](Slot node) { return !evaluator.is_satisfied_by(node); });
}

void QueryRunner::scan_subtree(const Graph& graph, Slot subtree_root, bool includes_root,
                               RuleEvaluator& evaluator) {
    const Kind deepest_kind = find_deepest_kind(rule_.get_root());
    const bool has_depth_limit = !is_game_object(deepest_kind);
    graph.walk_subtree(subtree_root, [&](Slot slot) {
        if ((slot != subtree_root || includes_root) && evaluator.is_satisfied_by(slot)) {
            nodes_.push_back(slot);
        }
        return !has_depth_limit || graph.get_header(slot).kind < deepest_kind;
    });
}

void QueryRunner::scan_node_table(const Graph& graph, bool needs_order, RuleEvaluator& evaluator) {
    for (Slot slot = prototype_root_slot + 1; slot < graph.get_table().get_slot_count(); ++slot) {
        const NodeHeader& header = graph.get_header(slot);
        if (header.is_alive() && !header.is_prototype && !header.is_parked &&
            evaluator.is_satisfied_by(slot)) {
            nodes_.push_back(slot);
        }
    }
    if (!needs_order || nodes_.size() < 2) {
        return;
    }
    // The traversal reads only the headers of the matches' ancestors.
    matches_.clear();
    ancestors_.clear();
    for (const Slot node : nodes_) {
        matches_.insert(node);
        for (Slot slot = graph.get_parent(node); slot != no_slot && !ancestors_.contains(slot);
             slot = graph.get_parent(slot)) {
            ancestors_.insert(slot);
        }
    }
    nodes_.clear();
    graph.walk_subtree(root_slot, [&](Slot slot) {
        if (matches_.contains(slot)) {
            nodes_.push_back(slot);
        }
        return ancestors_.contains(slot);
    });
}

void QueryRunner::scan_parked_nodes(const Graph& graph, RuleEvaluator& evaluator) {
    parked_roots_.clear();
    graph.for_each_child(parking_slot, [&](Slot slot) { parked_roots_.push_back(slot); });
    std::ranges::sort(parked_roots_, {}, [&](Slot slot) { return graph.get_uuid(slot); });
    for (const Slot parked_root : parked_roots_) {
        scan_subtree(graph, parked_root, true, evaluator);
    }
}

void QueryRunner::scan_prototypes(const Graph& graph, RuleEvaluator& evaluator) {
    graph.for_each_child(prototype_root_slot, [&](Slot prototype) {
        if (evaluator.is_satisfied_by(prototype)) {
            prototypes_.push_back(prototype);
        }
    });
    std::ranges::sort(prototypes_, {}, [&](Slot slot) { return graph.get_label(slot); });
}

RuleFailure QueryRunner::find_suspected_error() const {
    return nodes_.empty() && prototypes_.empty() ? rule_.find_suspected_error() : RuleFailure();
}

std::vector<Slot> run_query(const Viewer& viewer, Slot subtree_root, std::string_view rule) {
    QueryRunner runner;
    runner.find_matches({viewer, Rule::parse(rule), subtree_root});
    return {runner.get_nodes().begin(), runner.get_nodes().end()};
}

std::vector<Slot> run_scope_query(const Viewer& viewer, std::string_view rule) {
    QueryRunner runner;
    runner.find_matches_in_scope({viewer, Rule::parse(rule), viewer.get_slot()});
    return {runner.get_nodes().begin(), runner.get_nodes().end()};
}

}  // namespace worldtree::detail
