// Restricted handles in random worlds, verified against the naive model in `model.hpp`.

#include "support/property.hpp"

#include <algorithm>

#include "core/access/probe.hpp"

namespace worldtree::test {
namespace {

ScopeModel generate_model() {
    const auto seed_generator =
        rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>());
    const std::uint64_t world_seed = *seed_generator;
    ScopeModel model(
        world_seed,
        *rc::gen::resize(20, rc::gen::container<std::vector<std::uint64_t>>(seed_generator)));
    RC_LOG() << model.format_description();
    return model;
}

/// Whether destroying the subtree at `subtree_root` must be unobservable to the viewer.
bool is_removal_unobservable(const ScopeModel& model, ModelIndex subtree_root) {
    return std::ranges::none_of(model.collect_subtree(subtree_root), [&](ModelIndex index) {
        const ScopeModelNode& entry = model.entries[index];
        return !is_game_object(entry.kind) || model.can_see(index) || index == model.viewer ||
               entry.emits_light || entry.twin;
    });
}

/// Mutates every invisible node, and destroys the subtrees whose removal is unobservable.
void mutate_invisible_nodes(const ScopeModel& model, const std::vector<Node>& nodes) {
    for (ModelIndex index = nodes.size(); index-- > 0;) {
        const Node& node = nodes[index];
        if (is_removal_unobservable(model, index)) {
            node.destroy();
        } else if (!model.can_see(index)) {
            node.rename("secret");
            node.set_label("");
            node.set("secret", 1);
            node.set("size", 99);
            node.add_tag("secret");
        } else if (model.is_drawer_hidden(index) &&
                   node.children({.compartment = "drawer"}).empty()) {
            for (const std::string state : {"closed", "locked", "transparent", "hidden"}) {
                node.erase("compartments/drawer/" + state);
            }
        }
    }
}

std::string get_first_violation(const std::vector<std::string>& violations) {
    return violations.empty() ? "" : violations.front();
}

}  // namespace

TEST_CASE("visibility and reachability match the naive model") {
    check_property(400, [] {
        const ScopeModel model = generate_model();
        Tree tree;
        CallSuccessMap unused_successes;
        AccessProbe probe(model, tree, model.build_tree(tree), unused_successes);

        probe.compare_with_model();
        RC_ASSERT(get_first_violation(probe.violations) == "");
    });
}

TEST_CASE("no restricted call reads an invisible node or changes an unreachable one") {
    CallSuccessMap successes;
    check_property(40, [&] {
        const ScopeModel model = generate_model();
        Tree tree;
        const std::vector<Node> nodes = model.build_tree(tree);
        AccessProbe probe(model, tree, nodes, successes);

        const std::vector<std::string> transcript = probe.call_all_methods();
        RC_ASSERT(get_first_violation(probe.violations) == "");

        mutate_invisible_nodes(model, nodes);
        const std::vector<std::string> mutated_transcript = probe.call_all_methods();
        RC_ASSERT(get_first_violation(probe.violations) == "");
        RC_ASSERT(transcript.size() == mutated_transcript.size());
        for (std::size_t line_index = 0; line_index < transcript.size(); ++line_index) {
            RC_ASSERT(transcript[line_index] == mutated_transcript[line_index]);
        }
    });

    for (const auto& [call, has_succeeded] : successes) {
        INFO(call << " was denied in every world, so its success path is untested");
        CHECK(has_succeeded);
    }
}

}  // namespace worldtree::test
