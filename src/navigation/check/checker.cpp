#include "worldtree/checker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/unordered/unordered_flat_set.hpp>
#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "navigation/check/key_warnings.hpp"
#include "navigation/route/exits.hpp"
#include "text/spelling_suggester.hpp"
#include "utilities/link_traversal.hpp"
#include "worldtree/modifier.hpp"
#include "worldtree/respawn.hpp"
#include "worldtree/text.hpp"
#include "worldtree/world/exits.hpp"
#include "worldtree/world/instancing.hpp"

namespace worldtree {
namespace {

using namespace navigation;

/// `room "Cellar" (@cellar)`. An address costs O(depth), so nested objects show their UUID.
std::string format_node_identity(const Node& node) {
    if (node.is<Root>()) {
        return "the root";
    }
    std::string reference;
    if (const auto label = node.label()) {
        reference = "@" + printable(*label);
    } else if (node.is_parked() || node.parent()->is<GameObject>()) {
        reference = node.uuid().short_text();
    } else {
        reference = node.address().text();
    }
    return fmt::format("{} {} ({})", to_string(node.kind()), in_quotes(node.name()), reference);
}

/// The stats that an object's own modifiers, collectibles and boosts change.
std::set<std::string> collect_modified_stats(const NodeOrPrototype& subject) {
    std::set<std::string> stats;
    const auto add_stats = [&](const std::vector<Modifier>& modifiers) {
        for (const Modifier& modifier : modifiers) {
            stats.insert(modifier.stat);
        }
    };
    for (const ModifierSource& source : as_object(subject).modifiers()) {
        add_stats(source.modifiers);
    }
    for (const Collectible& collectible : as_object(subject).collectibles()) {
        add_stats(collectible.modifiers);
    }
    if (const auto* node = std::get_if<Node>(&subject)) {
        for (const ActiveBoost& active_boost : node->boosts()) {
            add_stats(active_boost.boost.modifiers);
        }
    }
    return stats;
}

/// Suggests a stat path: one with the same last segment, or else one with a similar spelling.
class StatSuggester {
public:
    explicit StatSuggester(const std::unordered_set<std::string>& paths)
        : paths_(paths.begin(), paths.end()) {
        std::ranges::sort(paths_);
        for (const std::string_view path : paths_) {
            paths_by_last_segment_.emplace(get_last_segment(path), path);
        }
    }

    /// Returns ` (did you mean "stats/attack"?)`, or an empty string.
    std::string format_suggestion(std::string_view stat) {
        const auto match = paths_by_last_segment_.find(get_last_segment(stat));
        return match == paths_by_last_segment_.end()
                   ? spelling_suggester_.format_suggestion(stat, paths_)
                   : " (did you mean " + in_quotes(match->second) + "?)";
    }

private:
    static std::string_view get_last_segment(std::string_view path) {
        return path.substr(path.rfind('/') + 1);
    }

    std::vector<std::string_view> paths_;
    std::unordered_map<std::string_view, std::string_view> paths_by_last_segment_;
    content::SpellingSuggester spelling_suggester_;
};

class WorldChecker {
public:
    explicit WorldChecker(const Tree& tree) : tree_(tree) {}

    std::vector<Warning> collect_warnings() && {
        for (const Prototype& prototype : tree_.prototypes()) {
            scan_object(prototype);
        }
        scan_subtree(tree_.root());
        for (const Node subtree_root : tree_.parked()) {
            scan_subtree(subtree_root);
        }
        check_stats();
        if (const auto start = starting_room(tree_)) {
            check_rooms(*start);
            for (Warning& warning : collect_key_warnings(tree_, *start, areas_)) {
                warnings_[warning.type].push_back(std::move(warning));
            }
        }
        std::vector<Warning> all_warnings;
        for (auto& [type, warnings] : warnings_) {
            std::ranges::move(warnings, std::back_inserter(all_warnings));
        }
        return all_warnings;
    }

private:
    void scan_subtree(const Node& subtree_root) {
        scan_node(subtree_root);
        for (const Node node : subtree_root.descendants()) {
            scan_node(node);
        }
    }

    void scan_node(const Node& node) {
        scan_object(node);
        if (is_dangling_exit(node)) {
            add_warning(WarningType::dangling_exit, node, describe_dangling_exit(node));
        } else if (node.is<Area>()) {
            check_respawn_rules(node.to<Area>());
            if (!find_instance_area(node)) {
                areas_.push_back(node.to<Area>());
            }
        }
    }

    // Inherited properties are reported once, on the prototype.
    void scan_object(const NodeOrPrototype& subject) {
        for (const Property& property : as_object(subject).overrides().properties) {
            paths_.insert(property.path);
            if (has_dangling_link(property.value) &&
                !is_part_of_dangling_exit(subject, property.path)) {
                add_warning(WarningType::dangling_link, subject,
                            fmt::format("has a link in {} to something that no longer exists",
                                        in_quotes(property.path)));
            }
        }
        for (const std::string& stat : collect_modified_stats(subject)) {
            modified_stats_.emplace_back(subject, stat);
        }
    }

    [[nodiscard]] bool has_dangling_link(const Value& value) const {
        bool is_dangling = false;
        detail::for_each_link(value, [&](const Value& link) {
            is_dangling = is_dangling || !find_node_or_prototype(tree_, link.as_link().target);
        });
        return is_dangling;
    }

    static bool is_dangling_exit(const Node& node) {
        return node.is<Exit>() && !find_destination(node) && !is_scenery(node);
    }

    static bool is_part_of_dangling_exit(const NodeOrPrototype& subject, std::string_view path) {
        const auto* node = std::get_if<Node>(&subject);
        return node != nullptr && (path == "destination" || path == "twin") &&
               is_dangling_exit(*node);
    }

    [[nodiscard]] std::string describe_dangling_exit(const Node& exit) const {
        const std::optional<Value> value = exit.get("destination");
        if (!value) {
            return "leads nowhere: set a destination, or a description if it is scenery";
        }
        if (!value->is_link()) {
            return fmt::format("has the destination {}, which is not a link", to_string(*value));
        }
        const auto target = find_node_or_prototype(tree_, value->as_link().target);
        if (!target) {
            return "leads to a room that no longer exists";
        }
        const auto* node = std::get_if<Node>(&*target);
        return fmt::format("leads to {}, which is {}", describe_object(*target),
                           node != nullptr && node->is<Room>() ? "parked" : "not a room");
    }

    void check_respawn_rules(const Area& area) {
        const std::optional<Value> rules = area.data(respawn_data);
        if (rules && has_dangling_link(*rules)) {
            add_warning(WarningType::dangling_link, area,
                        "has a respawn rule for a node or prototype that no longer exists");
        }
    }

    void check_stats() {
        StatSuggester suggester(paths_);
        for (const auto& [owner, stat] : modified_stats_) {
            // The scope rule reads `light` and `dark`, even if no object stores them.
            if (!paths_.contains(stat) && stat != "light" && stat != "dark") {
                add_warning(WarningType::unknown_stat, owner,
                            fmt::format("modifies {}, a stat that nothing has{}", in_quotes(stat),
                                        suggester.format_suggestion(stat)));
            }
        }
    }

    void check_rooms(const Room& start) {
        boost::unordered_flat_set<Node, std::hash<Node>> reached_rooms{start};
        for (std::vector<Node> stack{start}; !stack.empty();) {
            const std::vector<Exit> exits = collect_exits(stack.back());
            stack.pop_back();
            for (const Exit& exit : exits) {
                const auto room = find_destination(exit);
                if (room && reached_rooms.insert(*room).second) {
                    stack.push_back(*room);
                }
            }
        }
        const auto description = "is unreachable from the start, " + format_node_identity(start);
        for (const Area& area : areas_) {
            for (const Node room : area.children()) {
                if (!room.is_parked() && !reached_rooms.contains(room)) {
                    add_warning(WarningType::unreachable_room, room, description);
                }
            }
        }
    }

    void add_warning(WarningType type, const NodeOrPrototype& subject,
                     std::string_view description) {
        warnings_[type].push_back({type, as_object(subject).uuid(),
                                   fmt::format("{} {}", describe_object(subject), description)});
    }

    const Tree& tree_;
    std::map<WarningType, std::vector<Warning>> warnings_;
    std::vector<Area> areas_;                // Includes templates, excludes instances.
    std::unordered_set<std::string> paths_;  // Of all stored properties.
    std::vector<std::pair<NodeOrPrototype, std::string>> modified_stats_;
};

}  // namespace

std::string_view to_string(WarningType type) {
    constexpr std::array<std::string_view, 7> names{
        "broken_script", "dangling_exit", "dangling_link",   "key_behind_door",
        "missing_key",   "unknown_stat",  "unreachable_room"};
    return names.at(static_cast<std::size_t>(type));
}

std::vector<Warning> check_world(const Tree& tree) { return WorldChecker(tree).collect_warnings(); }

std::string describe(const Node& node) {
    const auto parent = node.is<GameObject>() ? node.parent() : std::nullopt;
    return parent ? format_node_identity(node) + " in " + format_node_identity(*parent)
                  : format_node_identity(node);
}

}  // namespace worldtree
