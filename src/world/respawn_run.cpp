#include <fmt/format.h>

#include <unordered_map>
#include <utility>

#include "worldtree/respawn.hpp"
#include "worldtree/text.hpp"
#include "worldtree/world/properties.hpp"

namespace worldtree {
namespace {

constexpr std::string_view respawned_data = "respawned";

/// One run over any number of areas. The tree does not record creation order, so the run records
/// the nodes that it spawns.
class RespawnRun {
public:
    explicit RespawnRun(const Tree& tree) : tree_(&tree) {}

    void run_area_rules(const Area& area) {
        last_actor_.reset();
        bool has_succeeded = false;
        std::size_t rule_number = 0;
        for (const RespawnRule& rule : respawn_rules(area).rules) {
            ++rule_number;
            try {
                has_succeeded = (has_succeeded || !rule.if_previous) && try_run_rule(rule, area);
            } catch (const Error& error) {
                throw Error(error.code(), fmt::format("respawn rule {} of {}: {}", rule_number,
                                                      in_quotes(area.name()), error.what()));
            }
        }
        if (rule_number > 0 && !has_respawned(area)) {
            area.set_data(respawned_data, true);
        }
    }

    [[nodiscard]] RespawnSummary get_summary() const { return summary_; }

private:
    struct SpawnHistory {
        std::vector<Node> spawned;  ///< Oldest first.
        std::size_t wasted_count = 0;
    };

    bool try_run_rule(const RespawnRule& rule, const Area& area) {
        const std::optional<Node> target = resolve_target(rule.target, area);
        return target && target->exists() && !target->is_parked() &&
               std::visit([&](const auto& action) { return apply_rule(action, *target); },
                          rule.action);
    }

    std::optional<Node> resolve_target(const RespawnTarget& target, const Area& area) {
        if (const auto* link = std::get_if<Link>(&target)) {
            return tree_->find(link->target);
        }
        if (const auto* newest = std::get_if<NewestOf>(&target)) {
            const auto prototype = tree_->find_prototype(newest->prototype.target);
            return prototype ? find_newest_instance(*prototype, area) : std::nullopt;
        }
        return last_actor_;
    }

    std::optional<Node> find_newest_instance(const Prototype& prototype, const Area& area) {
        std::vector<Node>& spawned = history_[prototype].spawned;
        while (!spawned.empty() && !spawned.back().exists()) {
            spawned.pop_back();
        }
        if (!spawned.empty()) {
            return spawned.back();
        }
        std::optional<Node> last_outside_area;
        std::optional<Node> last_in_area;
        if (prototype.instance_count() > 0) {
            for (const Node& instance : prototype.instances()) {
                (instance.is_within(area) ? last_in_area : last_outside_area) = instance;
            }
        }
        return last_in_area ? last_in_area : last_outside_area;
    }

    bool apply_rule(const SpawnRule& rule, const Node& target) {
        const auto prototype = tree_->find_prototype(rule.prototype.target);
        if (!prototype) {
            return false;
        }
        SpawnHistory& history = history_[*prototype];
        const auto is_below_max = [&] {
            return !rule.max || prototype->instance_count() + history.wasted_count < *rule.max;
        };
        std::uint32_t spawn_count = 0;
        for (; spawn_count < rule.count && is_below_max(); ++spawn_count) {
            if (rule.exclusive && !target.children({.compartment = rule.compartment}).empty()) {
                ++history.wasted_count;
                ++summary_.wasted;
            } else {
                record_spawn(target.spawn(*prototype, rule.compartment), history);
            }
        }
        return spawn_count > 0;
    }

    void record_spawn(const Node& spawned, SpawnHistory& history) {
        history.spawned.push_back(spawned);
        spawn_sequences_[spawned] = ++summary_.spawned;
        if (spawned.is<Actor>()) {
            last_actor_ = spawned;
        }
    }

    bool apply_rule(const RemoveRule& rule, const Node& target) {
        const auto prototype = tree_->find_prototype(rule.prototype.target);
        if (!prototype) {
            return false;
        }
        std::optional<Node> selected_child;
        for (const Node& child : target.children()) {
            if (child.prototype() == prototype &&
                (!selected_child || rule.newest == (get_spawn_sequence(child) >=
                                                    get_spawn_sequence(*selected_child)))) {
                selected_child = child;
            }
        }
        if (selected_child) {
            selected_child->destroy();
            ++summary_.removed;
        }
        return true;
    }

    static bool apply_rule(const SetRule& rule, const Node& target) {
        for (const auto& [path, value] : rule.properties) {
            // Writing an equal value would still mark the node dirty.
            if (get_property(target, path) != value) {
                store_property(target, path, value);
            }
        }
        return true;
    }

    /// Returns 0 if `node` existed before this run.
    [[nodiscard]] std::size_t get_spawn_sequence(const Node& node) const {
        const auto iterator = spawn_sequences_.find(node);
        return iterator == spawn_sequences_.end() ? 0 : iterator->second;
    }

    const Tree* tree_;
    RespawnSummary summary_;
    std::optional<Node> last_actor_;
    std::unordered_map<Prototype, SpawnHistory> history_;
    std::unordered_map<Node, std::size_t> spawn_sequences_;
};

/// In address order.
std::vector<Node> collect_areas(const Node& subtree_root) {
    if (subtree_root.kind() > Kind::area) {
        throw Error(ErrorCode::invalid_argument,
                    fmt::format("cannot respawn the {} {}: rules belong to areas",
                                to_string(subtree_root.kind()), in_quotes(subtree_root.name())));
    }
    std::vector<Node> level{subtree_root};
    while (!level.empty() && !level.front().is<Area>()) {
        for (const Node& parent : std::exchange(level, {})) {
            const NodeList children = parent.children();
            level.insert(level.end(), children.begin(), children.end());
        }
    }
    return level;
}

}  // namespace

bool has_respawned(const Area& area) { return area.data(respawned_data).has_value(); }

RespawnSummary respawn(Tree& tree, const Node& subtree_root) {
    if (tree.find(subtree_root.uuid()) != subtree_root) {
        throw Error(ErrorCode::invalid_argument,
                    fmt::format("cannot respawn {}: it is in another tree",
                                in_quotes(subtree_root.name())));
    }
    if (subtree_root.is_parked()) {
        return {};
    }
    return tree.transact([&] {
        RespawnRun run(tree);
        for (const Node& area : collect_areas(subtree_root)) {
            run.run_area_rules(area.to<Area>());
        }
        return run.get_summary();
    });
}

}  // namespace worldtree
