// Compiled queries and property indexes.

#include "worldtree/query.hpp"

#include "core/access/query.hpp"
#include "core/api/checked_handle.hpp"

namespace worldtree {

using detail::CheckedHandle;
using detail::HandleAccess;
using detail::Slot;
using detail::throw_error;

/// The shared state of a `Query` and its copies.
class detail::QueryState {
public:
    /// The buffers of one run. Nested runs have one each.
    struct Workspace {
        QueryRunner runner;
        NodeList nodes;
    };

    QueryState(std::string_view rule, const Node& subtree_root, const QueryOptions& options)
        : rule_(Rule::parse(rule)),
          subtree_root_(subtree_root),
          includes_parked_(options.include_parked),
          includes_prototypes_(options.include_prototypes) {}

    /// Throws if the subtree's root is destroyed or is out of the viewer's scope.
    [[nodiscard]] CheckedHandle check_subtree_root() const { return CheckedHandle(subtree_root_); }
    [[nodiscard]] QueryRequest make_request(const CheckedHandle& checked) const {
        return {checked.get_viewer(), rule_, checked.slot, includes_parked_, includes_prototypes_};
    }

    /// A workspace that is reserved for the caller until it releases the pointer.
    [[nodiscard]] std::shared_ptr<Workspace> acquire_workspace(TreeState& state) {
        for (const std::shared_ptr<Workspace>& workspace : workspaces_) {
            if (workspace.use_count() == 1) {
                return workspace;
            }
        }
        return workspaces_.emplace_back(std::make_shared<Workspace>(
            Workspace{{}, HandleAccess::make_list(state, std::span<const Slot>())}));
    }

    /// Runs the query. The results are in the workspace's runner.
    [[nodiscard]] std::shared_ptr<Workspace> find_matches(const CheckedHandle& checked,
                                                          bool needs_order = true) {
        std::shared_ptr<Workspace> workspace = acquire_workspace(checked.state);
        QueryRequest request = make_request(checked);
        request.needs_order = needs_order;
        workspace->runner.find_matches(request);
        return workspace;
    }

private:
    Rule rule_;
    Node subtree_root_;
    bool includes_parked_;
    bool includes_prototypes_;
    std::vector<std::shared_ptr<Workspace>> workspaces_;
};

Query Tree::compile_query(std::string_view rule, const QueryOptions& options) const {
    const Node subtree_root = options.subtree.value_or(root());
    const CheckedHandle checked(subtree_root);
    if (&checked.state != state_.get()) {
        throw_error(ErrorCode::invalid_argument, "QueryOptions::subtree belongs to another tree");
    }
    if (options.include_parked || options.include_prototypes) {
        const std::string_view option =
            options.include_parked ? "include_parked" : "include_prototypes";
        if (!checked.is_engine()) {
            throw_error(ErrorCode::denied, "a restricted handle cannot use QueryOptions::{}",
                        option);
        }
        if (checked.slot != detail::root_slot) {
            throw_error(ErrorCode::invalid_argument,
                        "QueryOptions::{} requires the subtree to be the root, got {}", option,
                        checked.describe_object());
        }
    }
    return Query(std::make_shared<detail::QueryState>(rule, subtree_root, options));
}

void Tree::define_index(const Key& path) {
    const CheckedHandle checked(root_);
    checked.graph.define_property_index(checked.graph.symbols.intern_symbol(path));
}

Query::Iterator Query::begin() const {
    const CheckedHandle checked = state_->check_subtree_root();
    const auto workspace = state_->find_matches(checked);
    HandleAccess::assign_list(workspace->nodes, checked.state, workspace->runner.get_nodes(),
                              checked.view);
    return Iterator({workspace, &workspace->nodes});
}

std::size_t Query::get_count() const {
    const auto workspace =
        state_->find_matches(state_->check_subtree_root(), /*needs_order=*/false);
    return workspace->runner.get_nodes().size() + workspace->runner.get_prototypes().size();
}

NodeList Query::list_nodes() const {
    const CheckedHandle checked = state_->check_subtree_root();
    const auto workspace = state_->find_matches(checked);
    return HandleAccess::make_list(checked.state, workspace->runner.get_nodes(), checked.view);
}

std::vector<Prototype> Query::list_prototypes() const {
    const CheckedHandle checked = state_->check_subtree_root();
    const auto workspace = state_->find_matches(checked);
    std::vector<Prototype> prototypes;
    for (const Slot slot : workspace->runner.get_prototypes()) {
        prototypes.push_back(
            HandleAccess::make_prototype(checked.state.root.with_ref(checked.graph.get_ref(slot))));
    }
    return prototypes;
}

bool Query::matches(const Object& object) const {
    const CheckedHandle checked = state_->check_subtree_root();
    const detail::Handle& handle = HandleAccess::get_handle(object);
    if (handle.state != &checked.state) {
        throw_error(ErrorCode::invalid_argument, "Query::matches: object belongs to another tree");
    }
    const auto workspace = state_->acquire_workspace(checked.state);
    return workspace->runner.is_match(state_->make_request(checked), handle.get_ref());
}

}  // namespace worldtree
