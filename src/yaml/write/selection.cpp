#include "yaml/write/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "text/text_utils.hpp"
#include "worldtree/modifier.hpp"
#include "worldtree/text.hpp"
#include "yaml/read/format.hpp"

namespace worldtree::yaml {
namespace {

constexpr std::size_t max_inline_depth = 16;
constexpr std::size_t max_slug_length = 48;

bool is_exit_link(const ObjectField& field) {
    return field.section == FieldSection::property &&
           (field.name == "destination" || field.name == "twin");
}

/// Calls `visitor` with the target of each link in `field`.
void visit_links(const ObjectField& field, const auto& visitor) {
    remap_links(field, [&](const Uuid& target) {
        visitor(target);
        return target;
    });
}

std::optional<Node> find_linked_node(const Tree& tree, const ObjectFields& fields,
                                     std::string_view path) {
    const ObjectField* field = find_field(fields, FieldSection::property, path);
    return field != nullptr && field->value.is_link() ? tree.find(field->value.as_link().target)
                                                      : std::nullopt;
}

/// Whether `exit` is the only exit of `room` that a lookup by its name can return.
bool is_unique_by_name(const Node& exit, const ObjectFields& fields,
                       const std::optional<Node>& room) {
    if (!exit.is<Exit>() || !room || !room->is<Room>() || exit.parent() != room ||
        find_field(fields, FieldSection::name) == nullptr ||
        room->children({.kind = Kind::exit, .name = exit.name()}).size() != 1) {
        return false;
    }
    const auto direction = content::parse_direction_name(exit.name());
    return !direction ||
           std::ranges::count_if(room->children({.kind = Kind::exit}), [&](const Node& other) {
               return content::parse_direction_name(other.name()) == direction;
           }) == 1;
}

bool inherits_door(const Node& exit) {
    for (auto prototype = exit.prototype(); prototype; prototype = prototype->prototype()) {
        if (std::ranges::any_of(get_fields(*prototype), is_door_state)) {
            return true;
        }
    }
    return false;
}

bool is_windows_device(std::string_view name) {
    const bool is_port = name.size() == 4 && (name.starts_with("com") || name.starts_with("lpt")) &&
                         name.back() >= '0' && name.back() <= '9';
    return is_port || content::is_one_of(name, {"con", "prn", "aux", "nul"});
}

/// `Tree::parked` is in UUID order, which differs between two builds of one source.
std::vector<Node> sort_parked_roots(const Tree& tree) {
    std::set<std::tuple<std::string, std::string, Fingerprint, Uuid>> keys;
    for (const Node subtree_root : tree.parked()) {
        Fingerprint content_hash = 0;
        for (const Node& node : collect_subtree(subtree_root)) {
            content_hash = (content_hash * 31) +
                           ObjectSnapshot::capture(tree, node).compute_match_keys().content_hash;
        }
        keys.emplace(subtree_root.label().value_or(""), subtree_root.name(), content_hash,
                     subtree_root.uuid());
    }
    std::vector<Node> subtree_roots;
    subtree_roots.reserve(keys.size());
    for (const auto& key : keys) {
        subtree_roots.push_back(tree.find(std::get<Uuid>(key)).value());
    }
    return subtree_roots;
}

}  // namespace

std::string make_slug(const Node& node) {
    std::string slug;
    for (const char character : content::to_ascii_lowercase(
             node.label().value_or(node.name()).substr(0, max_slug_length))) {
        if ((character >= 'a' && character <= 'z') || (character >= '0' && character <= '9')) {
            slug += character;
        } else if (!slug.empty() && !slug.ends_with('-')) {
            slug += '-';
        }
    }
    if (slug.empty() || is_windows_device(slug.substr(0, slug.find_last_not_of('-') + 1))) {
        slug.insert(0, fmt::format("{}-", to_string(node.kind())));
    }
    return slug.substr(0, slug.find_last_not_of('-') + 1);
}

ExportSelection::ExportSelection(const Tree& tree, const std::optional<Node>& subtree_root)
    : tree_(tree) {
    std::vector<Node> nodes = collect_subtree(subtree_root.value_or(tree.root()));
    if (subtree_root) {
        subtree_.emplace();
        std::ranges::transform(nodes, std::inserter(*subtree_, subtree_->end()), &Node::uuid);
    } else {
        parked_ = sort_parked_roots(tree);
        for (const Node& parked : parked_) {
            std::ranges::copy(collect_subtree(parked), std::back_inserter(nodes));
        }
        for (const Prototype& prototype : tree.prototypes()) {
            add_link_targets({{FieldSection::prototype, {}, prototype.link()}});
        }
    }
    node_count_ = nodes.size() - (subtree_root ? 0 : 1);
    scan_nodes(nodes);
    // Following one prototype's links may add more.
    for (std::size_t index = 0; index < prototypes_.size();) {
        const Prototype prototype = prototypes_[index++];
        const ObjectFields fields = get_fields(prototype);
        report_external_links(format_description(prototype), fields);
        add_link_targets(fields);
    }
    std::ranges::sort(prototypes_, {}, &Prototype::name);
    assign_labels(nodes);
}

bool ExportSelection::is_outside_selection(const Uuid& target) const {
    return subtree_ && !subtree_->contains(target) && tree_.find(target);
}

void ExportSelection::scan_nodes(const std::vector<Node>& nodes) {
    std::vector<Node> ancestors;
    for (const Node& node : nodes) {
        while (!ancestors.empty() && node.parent() != ancestors.back()) {
            ancestors.pop_back();
        }
        ancestors.push_back(node);
        if (ancestors.size() % max_inline_depth == 0 && node.child_count() != 0) {
            flattened_.insert(node.uuid());
        }
        if (subtree_) {
            report_external_links(format_description(node), get_fields(tree_, node));
        }
        scan_boosts(node);
        add_link_targets(make_entry(node).fields);
    }
}

void ExportSelection::report_external_links(const std::string& subject,
                                            const ObjectFields& fields) {
    // A warning about the destination makes one about the twin redundant.
    const auto destination = find_linked_node(tree_, fields, "destination");
    const bool is_destination_outside = destination && is_outside_selection(destination->uuid());
    for (const ObjectField& field : fields) {
        const auto warn_if_external = [&](std::string_view relation, const Uuid& target) {
            if (is_outside_selection(target)) {
                warnings_.push_back(fmt::format("{}: its {} {} {}, which is not exported", subject,
                                                format_description(field), relation,
                                                format_description(*tree_.find(target))));
            }
        };
        if (!(is_destination_outside && is_exit_link(field) && field.name == "twin")) {
            visit_links(field, [&](const Uuid& target) { warn_if_external("links to", target); });
        }
        for (const std::string& label : get_referenced_labels(field)) {
            if (const auto mentioned_node = tree_.find("@" + label)) {
                warn_if_external("mentions", mentioned_node->uuid());
            }
        }
    }
}

void ExportSelection::scan_boosts(const Node& node) {
    for (const auto& [boost, stacks, remaining] : node.boosts()) {
        if (remaining != boost.duration) {
            warnings_.push_back(fmt::format(
                "{}: the running boost {} is written with its time left as its duration{}",
                format_description(node), in_quotes(boost.id),
                boost.periodic ? ", and its period starts again" : ""));
        }
        if (stacks > std::int64_t{max_stacks}) {
            warnings_.push_back(fmt::format("{}: the boost {} is clamped to {} stacks",
                                            format_description(node), in_quotes(boost.id),
                                            max_stacks));
        }
    }
}

void ExportSelection::add_link_targets(const ObjectFields& fields) {
    for (const ObjectField& field : fields) {
        visit_links(field, [&](const Uuid& target) {
            if (link_targets_.insert(target).second) {
                if (const auto prototype = tree_.find_prototype(target)) {
                    prototypes_.push_back(*prototype);
                }
            }
        });
    }
}

std::string ExportSelection::make_unique_name(const std::string& base_name) {
    std::string name = base_name;
    while (!name_counts_.emplace(name, 1).second) {
        name = fmt::format("{}-{}", base_name, ++name_counts_[base_name]);
    }
    return name;
}

/// Generated labels start with their area's file stem, so editing one area renumbers no other's.
void ExportSelection::assign_labels(const std::vector<Node>& nodes) {
    std::string label_prefix;
    for (const Node& node : nodes) {
        if (!subtree_ && (node.is_parked() || node.kind() < Kind::area)) {
            label_prefix = node.is_parked() ? "parked/" : "world/";
        } else if (!subtree_ && node.is<Area>()) {
            areas_.push_back({node, make_unique_name(make_slug(node))});
            label_prefix = areas_.back().stem + '/';
        }
        if (const auto label = node.label()) {
            const bool needs_escape =
                label->starts_with(local_label_prefix) || label->starts_with(prototype_prefix);
            labels_.emplace(node.uuid(),
                            fmt::format("{}{}", needs_escape ? label_escape : "", *label));
        } else if (node.is<WorldObject>() || is_flattened(node) ||
                   link_targets_.contains(node.uuid())) {
            labels_.emplace(node.uuid(),
                            make_unique_name(local_label_prefix + label_prefix + make_slug(node)));
        }
    }
}

std::optional<ExitShorthand> ExportSelection::find_exit_shorthand(
    const Node& exit, const ObjectFields& fields) const {
    const auto room = find_linked_node(tree_, fields, "destination");
    if (!room || !room->is<Room>()) {
        return std::nullopt;
    }
    if (find_field(fields, FieldSection::property, "twin") == nullptr) {
        return ExitShorthand{.destination = room->uuid(), .is_one_way = true};
    }
    const auto twin = find_linked_node(tree_, fields, "twin");
    if (!twin || *twin == exit) {
        return std::nullopt;
    }
    const ObjectFields twin_fields = get_fields(tree_, *twin);
    if (find_linked_node(tree_, twin_fields, "twin") != exit ||
        !is_unique_by_name(*twin, twin_fields, room) ||
        !is_unique_by_name(exit, fields, find_linked_node(tree_, twin_fields, "destination"))) {
        return std::nullopt;
    }
    // A build would copy one exit's door state to its twin.
    const bool has_door = std::ranges::any_of(fields, is_door_state);
    if (has_door != std::ranges::any_of(twin_fields, is_door_state) ||
        (!has_door && inherits_door(exit) != inherits_door(*twin))) {
        return std::nullopt;
    }
    const bool has_default_name = twin->name() == get_default_reverse_name(exit.name());
    return ExitShorthand{
        .destination = room->uuid(),
        .reverse_name = has_default_name ? std::nullopt : std::optional(twin->name())};
}

ExportEntry ExportSelection::make_entry(const Node& node) const {
    ExportEntry entry{get_fields(tree_, node)};
    // Other external links are written as dangling: omitting `key` would change a door's behaviour.
    std::erase_if(entry.fields, [&](const ObjectField& field) {
        bool is_omitted = false;
        if (is_exit_link(field) || field.section == FieldSection::exposure ||
            field.section == FieldSection::alias) {
            visit_links(field, [&](const Uuid& target) {
                is_omitted = is_omitted || is_outside_selection(target);
            });
        }
        return is_omitted;
    });
    if (node.is<Exit>()) {
        entry.shorthand = find_exit_shorthand(node, entry.fields);
    }
    if (entry.shorthand) {
        std::erase_if(entry.fields, is_exit_link);
    }
    return entry;
}

std::string ExportSelection::get_label(const Uuid& node) const {
    const auto iterator = labels_.find(node);
    return iterator != labels_.end() ? iterator->second : "";
}

std::string ExportSelection::format_reference(const Uuid& target) const {
    if (const auto prototype = tree_.find_prototype(target)) {
        return fmt::format("@{}{}", prototype_prefix, prototype->name());
    }
    const std::string name = get_label(target);
    return name.empty() ? std::string(dangling_link_text) : '@' + name;
}

}  // namespace worldtree::yaml
