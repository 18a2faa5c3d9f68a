#include "core/access/guards.hpp"

#include <algorithm>
#include <exception>
#include <vector>

#include "core/access/evaluation.hpp"
#include "core/values/identifier_validation.hpp"

namespace worldtree::detail {
namespace {

struct ApplicableGuard {
    std::string_view name;
    const GuardRecord* record;
    Slot owner;  ///< The node that has the guard, directly or by inheritance.
};

bool matches_guard_path(const Guard& guard, std::string_view path) {
    // A read guard without a path does not cover the name, because the node is still visible.
    return guard.path.empty() ? guard.action != "read" || path != "name"
                              : has_path_prefix(path, guard.path, '/');
}

/// If `path` is unset, collects the guards for every path.
std::vector<ApplicableGuard> collect_applicable_guards(const Graph& graph, Slot node,
                                                       std::string_view action,
                                                       std::optional<std::string_view> path) {
    std::vector<ApplicableGuard> guards;
    for (Slot owner = node; owner != no_slot; owner = graph.get_parent(owner)) {
        if (!graph.get_header(owner).may_have_feature(
                owner == node ? feature::has_guards : feature::has_subtree_guards)) {
            continue;
        }
        for (Slot source = owner; source != no_slot; source = graph.get_header(source).prototype) {
            const auto add_if_applicable = [&](const std::string& name, const GuardRecord& record) {
                if (record.guard.action == action && (owner == node || record.guard.subtree) &&
                    (!path || matches_guard_path(record.guard, *path))) {
                    guards.push_back({name, &record, owner});
                }
            };
            graph.for_each_record<GuardRecord>(source, add_if_applicable);
        }
    }
    return guards;
}

/// `reason` is the evaluation error, if the guard denies because it could not be evaluated.
Verdict make_guard_denial(const Viewer& viewer, const ApplicableGuard& applicable, Slot node,
                          std::string_view path, std::string_view reason) {
    const Guard& guard = applicable.record->guard;
    const std::string message = printable(guard.message);
    if (viewer.reveals_cause()) {
        return make_denial(ErrorCode::denied, "the guard {} on {} denies access{}{}{}",
                           in_quotes(applicable.name),
                           viewer.format_definite_name(applicable.owner),
                           reason.empty() ? "" : fmt::format(" because {}", reason),
                           message.empty() ? "" : ": ", message);
    }
    if (!message.empty()) {
        return Verdict::deny(ErrorCode::denied, message);
    }
    std::string subject = "what lies beyond";
    if (path == "name") {
        subject = "the name";  // Naming the node would read it again.
    } else if (viewer.can_see(node)) {
        subject = path.empty()
                      ? viewer.format_definite_name(node)
                      : fmt::format("{} of {}", in_quotes(path), viewer.format_definite_name(node));
    }
    return make_denial(ErrorCode::denied, "{} is guarded against {}", subject,
                       in_quotes(guard.action));
}

/// The principal, which must also pass the guards: `no_slot` if that actor is destroyed.
std::optional<Slot> find_principal(const Viewer& viewer) {
    const std::optional<Link>& principal = viewer.context.principal;
    if (!principal || viewer.is_engine()) {
        return std::nullopt;
    }
    return viewer.context.graph.find_node(principal->target);
}

Verdict check_rule(const Viewer& viewer, Slot actor, const ApplicableGuard& applicable, Slot node,
                   std::string_view path) {
    // The rule is trusted, so it is evaluated with the engine's viewpoint.
    const Viewer engine = viewer.make_engine_viewer();
    BoundRule rule;
    rule.bind_rule(applicable.record->rule, engine, actor, applicable.owner);
    RuleEvaluator evaluator(engine, rule);
    const std::optional<bool> is_allowed = evaluator.evaluate_rule(node);
    return is_allowed.value_or(false)
               ? Verdict::allow()
               : make_guard_denial(viewer, applicable, node, path,
                                   is_allowed ? "" : evaluator.format_failure());
}

/// Returns the result for the principal, if any, unless the result for `viewer` is `nullopt`.
std::optional<Value> call_interceptor(const Viewer& viewer, const SlotInterceptor& intercept,
                                      Slot node, std::string_view path, const Value& value) {
    std::optional<Value> viewer_result = intercept(node, viewer.get_slot(), path, value);
    const std::optional<Slot> principal = find_principal(viewer);
    if (!principal || !viewer_result) {
        return viewer_result;
    }
    return *principal != no_slot ? intercept(node, *principal, path, value) : std::nullopt;
}

std::optional<Value> run_interceptors(const Viewer& viewer, Slot node, std::string_view action,
                                      std::string_view path, Value value) {
    const AccessContext& context = viewer.context;
    std::optional<Value> current_value = std::move(value);
    for (const ApplicableGuard& applicable :
         collect_applicable_guards(context.graph, node, action, path)) {
        const std::string& name = applicable.record->guard.interceptor;
        if (name.empty()) {
            continue;
        }
        try {
            const Journal::ReadOnlyGuard read_only_guard(context.journal);
            current_value = call_interceptor(viewer, *context.interceptors.get_function(name), node,
                                             path, *current_value);
        } catch (const std::exception& error) {
            make_guard_denial(viewer, applicable, node, path, error.what()).throw_if_error();
        }
        if (!current_value && action == "write") {
            make_guard_denial(viewer, applicable, node, path, {}).throw_if_error();
        }
        if (!current_value || (current_value->is_none() && action == "read")) {
            return std::nullopt;
        }
    }
    return current_value;
}

}  // namespace

Verdict check_guards(const Viewer& viewer, Slot node, std::string_view action,
                     std::string_view path) {
    if (viewer.is_engine() || !viewer.is_guarded(node)) {
        return Verdict::allow();
    }
    for (const ApplicableGuard& applicable :
         collect_applicable_guards(viewer.context.graph, node, action, path)) {
        Verdict verdict = check_rule(viewer, viewer.get_slot(), applicable, node, path);
        if (const std::optional<Slot> principal = find_principal(viewer); principal && verdict) {
            verdict = check_rule(viewer, *principal, applicable, node, path);
        }
        if (!verdict) {
            return verdict;
        }
        const std::string& interceptor = applicable.record->guard.interceptor;
        if (!interceptor.empty() && !viewer.context.interceptors.contains(interceptor)) {
            return make_guard_denial(
                viewer, applicable, node, path,
                fmt::format("the interceptor {} is not defined", in_quotes(interceptor)));
        }
    }
    return Verdict::allow();
}

bool has_read_guard(const Graph& graph, Slot node) {
    return graph.any_may_have_feature(feature::has_guards) &&
           !collect_applicable_guards(graph, node, "read", std::nullopt).empty();
}

bool has_read_interceptor(const Graph& graph, Slot node, std::string_view path) {
    const auto has_interceptor = [](const ApplicableGuard& applicable) {
        return !applicable.record->guard.interceptor.empty();
    };
    return std::ranges::any_of(collect_applicable_guards(graph, node, "read", path),
                               has_interceptor);
}

std::optional<Value> intercept_read(const Viewer& viewer, Slot node, std::string_view path,
                                    Value value) {
    return run_interceptors(viewer, node, "read", path, std::move(value));
}

Value intercept_write(const Viewer& viewer, Slot node, std::string_view path, Value value) {
    return run_interceptors(viewer, node, "write", path, std::move(value)).value_or(Value());
}

}  // namespace worldtree::detail
