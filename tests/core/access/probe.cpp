#include "core/access/probe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

namespace worldtree::test {
namespace {

bool is_state_path(std::string_view path) {
    constexpr std::array names{"closed",   "locked",     "key",         "transparent", "hidden",
                               "capacity", "max_weight", "destination", "twin"};
    return path.starts_with("compartments/") || std::ranges::count(names, path) > 0;
}

Listener make_appending_listener(std::vector<Change>& output) {
    return [&output](const std::vector<Change>& changes) {
        output.insert(output.end(), changes.begin(), changes.end());
    };
}

}  // namespace

AccessProbe::AccessProbe(const ScopeModel& model, Tree& tree, const std::vector<Node>& nodes,
                         CallSuccessMap& successes)
    : model_(model),
      tree_(tree),
      nodes_(nodes),
      successes_(successes),
      engine_listener_(tree.listen(make_appending_listener(committed_changes_))) {
    for (ModelIndex index = 0; index < nodes_.size(); ++index) {
        uuids_.push_back(nodes_[index].uuid());
        access_.push_back(model.get_access(index));
    }
}

std::vector<std::string> AccessProbe::call_all_methods() {
    const std::vector<Subscription> listeners = start_listening();
    std::vector<bool> is_visited(nodes_.size());
    const auto visit_node = [&](const Node node) {
        subject_ = other_ = find_index(node).value();
        if (is_visited[subject_]) {
            return;
        }
        is_visited[subject_] = true;
        const bool is_invisible = involves_invisible_node_ = access_[subject_] == Access::none;
        call_read_methods(node);
        call_write_methods(node);
        call_door_methods(node);
        call_engine_only_methods(node);
        for (other_ = 0; other_ < nodes_.size(); ++other_) {
            // All invisible nodes give the same results, so a sample of their pairs suffices.
            if (!is_invisible || other_ == model_.viewer) {
                involves_invisible_node_ = is_invisible;
                call_lookup_methods(node);
                involves_invisible_node_ = is_invisible || access_[other_] == Access::none;
                call_binary_methods(node, nodes_[other_]);
            }
        }
    };
    visit_node(make_restricted(model_.viewer));
    while (!returned_handles_.empty()) {
        std::ranges::for_each(std::exchange(returned_handles_, {}), visit_node);
    }
    for (ModelIndex index = 0; index < nodes_.size(); ++index) {
        visit_node(make_restricted(index));
    }
    return std::move(transcript_);
}

std::string AccessProbe::run_call(AllowedEffect allowed_effect, const char* expression,
                                  const std::function<std::string()>& call) {
    expression_ = expression;
    std::string result;
    std::string error;
    try {
        result = call();
    } catch (const Error& exception) {
        error = fmt::format("error {}: {}", static_cast<int>(exception.code()), exception.what());
    }
    if (allowed_effect != AllowedEffect::none) {
        successes_[expression] |= error.empty();
    }
    check_invariant(!error.empty() || allowed_effect != AllowedEffect::none, "it is denied");
    check_invariant(!error.empty() || !involves_invisible_node_,
                    "it is denied for invisible nodes");
    check_invariant(
        committed_changes_.empty() || (error.empty() && allowed_effect != AllowedEffect::read),
        "it changes nothing");
    for (const Change& change : committed_changes_) {
        verify_change(change, allowed_effect);
    }
    result += format_result(received_changes_);
    if (!may_leak_one_bit_) {
        transcript_.push_back(fmt::format("node {}, other {}: {} returns {}{}", subject_, other_,
                                          expression, result, error));
    }
    undo_changes();
    return error;
}

void AccessProbe::verify_change(const Change& change, AllowedEffect allowed_effect) {
    const std::optional<ModelIndex> index = find_index(change.node);
    const bool is_insertion =
        change.type == Change::Type::created || change.type == Change::Type::moved;
    const bool is_structural = change.type != Change::Type::destroyed
                                   ? !is_game_object(change.node.kind()) || change.node.is<Exit>()
                                   : !is_game_object(model_.entries[*index].kind) ||
                                         model_.entries[*index].kind == Kind::exit;
    const Access required_access = is_structural ? Access::control : Access::reach;

    if (allowed_effect == AllowedEffect::door) {
        check_invariant(access_[subject_] >= Access::reach, "it operates only a door within reach");
        check_invariant(index == subject_ || index == model_.entries[subject_].twin,
                        "it operates no other door");
        check_invariant(change.name.ends_with("closed") || change.name.ends_with("locked"),
                        "it writes only door state");
    } else if (allowed_effect == AllowedEffect::go) {
        check_invariant(index == subject_ && access_[subject_] == Access::control,
                        "it moves only a controlled subject");
        check_invariant(
            access_[other_] >= Access::reach && !model_.entries[other_].inside_state.is_closed,
            "it uses only an open exit within reach");
    } else if (is_insertion) {
        const std::optional<ModelIndex> parent_index = find_index(change.node.parent().value());
        check_invariant(!index || access_[*index] >= required_access,
                        "it moves only nodes within reach");
        const bool is_unmoved = index && change.from == change.node.parent() &&
                                change.name == change.node.compartment();
        check_invariant(!parent_index || is_unmoved ||
                            model_.get_compartment_access(
                                *parent_index, change.node.compartment()) >= required_access,
                        "its destination is within reach");
    } else if (change.type == Change::Type::destroyed) {
        check_invariant(access_[*index] >= required_access,
                        "it destroys structural nodes only with control");
        for (const ModelIndex member : model_.collect_subtree(*index)) {
            check_invariant(access_[member] >= Access::reach || !is_alive_[member],
                            "it destroys only nodes within reach");
        }
    } else if (index) {
        const bool is_write = change.type != Change::Type::event;
        const bool needs_control =
            is_write && (is_state_path(change.name) || change.node.is<Exit>());
        check_invariant(access_[*index] >= (needs_control ? Access::control : Access::reach),
                        "it changes only nodes within reach, and state only with control");
    }
}

void AccessProbe::undo_changes() {
    while (tree_.undo()) {
    }
    committed_changes_.clear();
    received_changes_.clear();
}

void AccessProbe::compare_with_model() {
    const std::vector<Subscription> listeners = start_listening();
    for (subject_ = 0; subject_ < nodes_.size(); ++subject_) {
        expression_ = "scope";
        const Node node = make_restricted(subject_);
        check_invariant(node.access() == access_[subject_],
                        fmt::format("the access is {}", to_string(access_[subject_])));
        check_invariant(node.exists() == model_.can_see(subject_), "it exists if it is visible");
        if (node.exists()) {
            compare_lists(subject_);
        }
        compare_events(subject_);
    }
}

void AccessProbe::compare_lists(ModelIndex index) {
    const auto collect_listed = [&](ModelIndex subtree_root,
                                    const std::function<bool(ModelIndex)>& is_selected) {
        std::vector<Node> listed_nodes;
        for (const ModelIndex member : model_.collect_subtree(subtree_root)) {
            if (model_.is_listed(member) && is_selected(member)) {
                listed_nodes.push_back(nodes_[member]);
            }
        }
        return listed_nodes;
    };
    const Node node = make_restricted(index);
    const auto descendants =
        collect_listed(index, [&](ModelIndex member) { return member != index; });
    const auto children = collect_listed(index, [&](ModelIndex member) {
        return member != index && model_.entries[member].parent == index;
    });
    check_invariant(node.descendants().to_vector() == descendants, "descendants match the model");
    check_invariant(node.query("true").to_vector() == descendants, "a query finds the descendants");
    check_invariant(node.children().to_vector() == children, "children match the model");
    if (model_.entries[index].drawer) {
        check_invariant(node.has("compartments/drawer/closed") != model_.is_drawer_hidden(index),
                        "the drawer is visible unless it is hidden");
    }
    if (index == model_.viewer) {
        check_invariant(
            node.scope().to_vector() == collect_listed(0, [](ModelIndex) { return true; }),
            "the scope matches the model");
        check_invariant(node.is_in_darkness() == model_.is_in_darkness(),
                        "darkness matches the model");
    }
}

void AccessProbe::compare_events(ModelIndex index) {
    const auto is_notified = [&](const char* expression, const std::function<void()>& change) {
        expression_ = expression;
        change();
        const bool has_received = !received_changes_.empty();
        undo_changes();
        return has_received;
    };
    const Node node = nodes_[index];
    const ScopeModelNode& entry = model_.entries[index];
    const bool is_listed = model_.is_listed(index);
    constexpr std::string_view invariant = "the viewer is notified only of listed nodes";

    check_invariant(is_notified("set", [&] { node.set("size", -1); }) == is_listed, invariant);
    check_invariant(is_notified("add_tag", [&] { node.add_tag("odd"); }) == is_listed, invariant);
    check_invariant(is_notified("rename", [&] { node.rename("odd"); }) == is_listed, invariant);
    check_invariant(is_notified("emit", [&] { node.emit("cry"); }) == is_listed, invariant);
    check_invariant(!is_notified("set_data", [&] { node.set_data("note", 1); }), invariant);
    check_invariant(is_notified("drawer", [&] { node.set("compartments/drawer/capacity", 9); }) ==
                        (is_listed && !model_.is_drawer_hidden(index)),
                    invariant);
    if (index == 0 || entry.is_parked) {
        return;
    }
    check_invariant(
        is_notified("move_to", [&] { node.move_to(nodes_[entry.parent], entry.compartment); }) ==
            is_listed,
        invariant);
    // Destruction may also remove the light source, the listener's node or the viewer.
    const bool has_listed_member = std::ranges::any_of(
        model_.collect_subtree(index), [&](ModelIndex member) { return model_.is_listed(member); });
    check_invariant(!is_notified("destroy", [&] { node.destroy(); }) || has_listed_member,
                    invariant);
}

/// Clears the undo history, so that earlier changes are not undone, and subscribes the viewer to
/// every visible subtree.
std::vector<Subscription> AccessProbe::start_listening() {
    tree_.set_undo_limit(0);
    tree_.set_undo_limit(8);
    committed_changes_.clear();
    is_alive_.clear();
    std::vector<Subscription> listeners;
    for (ModelIndex index = 0; index < nodes_.size(); ++index) {
        is_alive_.push_back(nodes_[index].exists());
        if (model_.can_see(index) &&
            (index == 0 || !model_.can_see(model_.entries[index].parent))) {
            listeners.push_back(
                make_restricted(index).listen(make_appending_listener(received_changes_)));
        }
    }
    return listeners;
}

void AccessProbe::check_invariant(bool condition, std::string_view invariant) {
    if (!condition) {
        violations.push_back(fmt::format("node {}, other {}: {} violates the invariant: {}",
                                         subject_, other_, expression_, invariant));
    }
}

Node AccessProbe::make_restricted(ModelIndex index) const {
    return nodes_[index].as(nodes_[model_.viewer], model_.light);
}

std::optional<ModelIndex> AccessProbe::find_index(const Node& node) const {
    const auto iterator = std::ranges::find(nodes_, node);
    return iterator == nodes_.end() ? std::nullopt
                                    : std::optional<ModelIndex>(iterator - nodes_.begin());
}

std::string AccessProbe::format_result(const Node& node) {
    check_invariant(node.is_restricted(), "returned handles are restricted");
    const std::optional<ModelIndex> index = find_index(node);
    if (!index) {
        return "a new node";
    }
    check_invariant(access_[*index] != Access::none, "it returns only visible nodes");
    check_invariant(node.access() == access_[*index], "returned handles keep the viewpoint");
    returned_handles_.push_back(node);
    return std::to_string(*index);
}

std::string AccessProbe::format_result(const NodeList& nodes) {
    return format_result(nodes.to_vector());
}

std::string AccessProbe::format_result(const Prototype& prototype) {
    check_invariant(prototype.is_restricted(), "returned prototypes are restricted");
    return prototype.name();
}

std::string AccessProbe::format_result(const StatReport& report) {
    std::string text = format_result(report.base) + format_result(report.value);
    for (const StatStep& step : report.steps) {
        text +=
            format_result(step.value) + step.source + format_result(step.carrier) + step.skipped;
    }
    return text;
}

std::string AccessProbe::format_result(const Change& change) {
    check_invariant(change.node.is_restricted() && (!change.from || change.from->is_restricted()),
                    "the handles in its events are restricted");
    const auto get_node_number = [&](const std::optional<Node>& node) {
        return node ? find_index(*node).value_or(nodes_.size()) + 1 : 0;
    };
    return fmt::format("event {} of {} from {}: {} {}", static_cast<int>(change.type),
                       get_node_number(change.node), get_node_number(change.from), change.name,
                       format_result(change.value));
}

}  // namespace worldtree::test
