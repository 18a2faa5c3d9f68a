#include "yaml/read/fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "utilities/link_traversal.hpp"
#include "worldtree/text.hpp"
#include "yaml/read/records.hpp"
#include "yaml/read/scripts.hpp"

namespace worldtree::yaml {
namespace {

void add_overrides(const Object& object, ObjectFields& fields) {
    Overrides overrides = object.overrides();
    if (const auto prototype = object.prototype()) {
        fields.push_back({FieldSection::prototype, {}, prototype->link()});
    }
    if (!overrides.name.empty()) {
        fields.push_back({FieldSection::name, {}, std::move(overrides.name)});
    }
    for (auto& [path, value] : overrides.properties) {
        fields.push_back({FieldSection::property, std::move(path), std::move(value)});
    }
    for (std::string& path : overrides.masked_properties) {
        fields.push_back({FieldSection::property, std::move(path)});
    }
    for (std::string& tag : overrides.tags) {
        fields.push_back({FieldSection::tag, std::move(tag), true});
    }
    for (std::string& tag : overrides.masked_tags) {
        fields.push_back({FieldSection::tag, std::move(tag)});
    }
}

/// Adds what nodes and prototypes have in common, and sorts.
ObjectFields add_common_fields(ObjectFields fields, const Object& object) {
    add_overrides(object, fields);
    for (const auto& [source, modifiers] : object.modifiers()) {
        fields.push_back({FieldSection::modifiers, source, pack_value(modifiers)});
    }
    for (const Collectible& collectible : object.collectibles()) {
        fields.push_back({FieldSection::collectible, collectible.id, pack_value(collectible)});
    }
    for (const NamedGuard& guard : object.guards()) {
        fields.push_back({FieldSection::guard, guard.name, pack_value(guard)});
    }
    const std::optional<Script> script = find_valid_script(object);
    if (script) {
        fields.push_back({FieldSection::script, {}, pack_value(*script)});
    }
    const bool has_rules = find_field(fields, FieldSection::respawn) != nullptr;
    for (auto& [name, value] : object.all_data()) {
        if (!(has_rules && name == respawn_data) && !(script && is_script_data(name)) &&
            !(object.kind() == Kind::root &&
              (name == merge_base_data || name == merge_base_files_data))) {
            fields.push_back({FieldSection::data, std::move(name), std::move(value)});
        }
    }
    std::ranges::sort(fields, {},
                      [](const ObjectField& field) { return std::tie(field.section, field.name); });
    return fields;
}

/// Also nullopt if `respawn_data` is not valid respawn rules: it is then treated as plain data.
std::optional<Value> try_pack_respawn_rules(const Node& node) {
    if (!node.is<Area>() || !node.data(respawn_data)) {
        return std::nullopt;
    }
    try {
        return pack_value(respawn_rules(node.to<Area>()));
    } catch (const Error&) {
        return std::nullopt;
    }
}

/// Calls `function` while the prototype of `object` is temporarily set to `prototype`.
void with_prototype(Tree& tree, const Object& object, const std::optional<Prototype>& prototype,
                    const std::function<void()>& function) {
    tree.transact([&] {
        const auto original_prototype = object.prototype();
        object.set_prototype(prototype);
        function();
        object.set_prototype(original_prototype);
    });
}

/// Only an inherited value can be masked, but a mask persists after that value is removed. If
/// `object` does not inherit `field`, a temporary prototype supplies it.
void mask_inherited_field(Tree& tree, const Object& object, const ObjectField& field) {
    const bool is_tag = field.section == FieldSection::tag;
    const auto apply_mask = [&] {
        is_tag ? object.remove_tag(field.name) : object.erase(field.name);
    };
    const auto prototype = object.prototype();
    if (prototype && (is_tag ? prototype->has_tag(field.name) : prototype->has(field.name))) {
        apply_mask();
        return;
    }
    tree.transact([&] {
        const Prototype temporary_prototype =
            tree.define_prototype(object.uuid().text(), object.kind());
        is_tag ? temporary_prototype.add_tag(field.name)
               : temporary_prototype.set(field.name, true);
        with_prototype(tree, object, temporary_prototype, apply_mask);
        temporary_prototype.destroy();
    });
}

/// Stores the tag on the object itself, even if its prototype has it too.
void add_local_tag(Tree& tree, const Object& object, std::string_view tag) {
    const auto prototype = object.prototype();
    if (prototype && prototype->has_tag(tag)) {
        with_prototype(tree, object, std::nullopt, [&] { object.add_tag(tag); });
    } else {
        object.add_tag(tag);
    }
}

void rename_object(const Tree& tree, const Object& object, std::string_view name) {
    if (const auto node = tree.find(object.uuid())) {
        node->rename(name);
    } else {
        tree.find_prototype(object.uuid()).value().set_instance_name(name);
    }
}

void move_node(const Tree& tree, const Node& node, const Value::List& placement) {
    if (placement.empty()) {
        node.park();
    } else if (const auto parent = tree.find(placement.front().as_link().target)) {
        node.move_to(*parent, placement.back().as_text());
    } else {
        throw Error(ErrorCode::gone, fmt::format("cannot move {}: target parent {} does not exist",
                                                 format_description(node),
                                                 placement.front().as_link().target.text()));
    }
}

void restart_boost(Tree& tree, const Node& node, const ActiveBoost& active) {
    tree.transact([&] {
        node.cancel_boost(active.boost.id);
        for (std::int64_t stack = 0; stack < active.stacks; ++stack) {
            node.grant_boost(active.boost);
        }
    });
}

std::optional<Node> find_exposed_node(const Tree& tree, const ObjectField& field) {
    return tree.find(Uuid::parse(field.name).value());
}

}  // namespace

ObjectFields get_fields(const Tree& tree, const Node& node) {
    ObjectFields fields;
    if (auto label = node.label()) {
        fields.push_back({FieldSection::label, {}, std::move(*label)});
    }
    for (const ActiveBoost& active : node.boosts()) {
        fields.push_back({FieldSection::boost, active.boost.id, pack_value(active)});
    }
    for (const Timer& timer : node.timers()) {
        fields.push_back({FieldSection::timer, timer.name, pack_value(timer)});
    }
    for (const auto& [target, access] : node.exposures()) {
        if (tree.find(target)) {
            fields.push_back({FieldSection::exposure, target.text(), to_string(access)});
        }
    }
    for (const auto& [label, target] : node.aliases()) {
        if (tree.find(target)) {
            fields.push_back({FieldSection::alias, label, Link{target}});
        }
    }
    if (auto rules = try_pack_respawn_rules(node)) {
        fields.push_back({FieldSection::respawn, {}, std::move(*rules)});
    }
    return add_common_fields(std::move(fields), node);
}

ObjectFields get_fields(const Prototype& prototype) {
    ObjectFields fields;
    if (const auto contents = prototype.contents(); !contents.empty()) {
        fields.push_back({FieldSection::contents, {}, pack_value(contents)});
    }
    return add_common_fields(std::move(fields), prototype);
}

ObjectField get_placement_field(const Node& node) {
    const auto parent = node.parent();
    return {FieldSection::placement,
            {},
            parent ? Value::List{parent->link(), node.compartment()} : Value::List{}};
}

void set_field(Tree& tree, const Object& object, const ObjectField& field) {
    const auto& [section, name, value] = field;
    const auto get_node = [&] { return tree.find(object.uuid()).value(); };
    switch (section) {
        case FieldSection::prototype:
            return object.set_prototype(get_linked_prototype(tree, value));
        case FieldSection::contents:
            return tree.find_prototype(object.uuid())
                .value()
                .set_contents(unpack_contents(tree, value));
        case FieldSection::placement:
            return move_node(tree, get_node(), value.as_list());
        case FieldSection::name:
            return rename_object(tree, object, value.as_text());
        case FieldSection::label:
            return get_node().set_label(value.as_text());
        case FieldSection::property:
            return value.is_none() ? mask_inherited_field(tree, object, field)
                                   : object.set(name, value);
        case FieldSection::tag:
            return value.is_none() ? mask_inherited_field(tree, object, field)
                                   : add_local_tag(tree, object, name);
        case FieldSection::modifiers:
            return object.set_modifiers(name, unpack_modifiers(value));
        case FieldSection::collectible:
            return object.set_collectible(unpack_collectible(name, value));
        case FieldSection::boost:
            return restart_boost(tree, get_node(), unpack_boost(name, value));
        case FieldSection::timer:
            return get_node().start_timer(unpack_timer(name, value));
        case FieldSection::exposure:
            if (const auto target = find_exposed_node(tree, field)) {
                get_node().expose(*target, parse_access(value.as_text()).value());
            }
            return;
        case FieldSection::alias:
            return get_node().set_alias(name, tree.find(value.as_link().target));
        case FieldSection::data:
            return object.set_data(name, value);
        case FieldSection::respawn:
            return set_respawn_rules(get_node().to<Area>(), unpack_respawn_rules(value));
        case FieldSection::guard:
            return object.set_guard(name, unpack_guard(name, value));
        case FieldSection::script:
            return set_script(tree, object, unpack_script(value));
    }
}

void clear_field(Tree& tree, const Object& object, const ObjectField& field) {
    const std::string& name = field.name;
    const auto get_node = [&] { return tree.find(object.uuid()).value(); };
    switch (field.section) {
        case FieldSection::prototype:
            return object.set_prototype(std::nullopt);
        case FieldSection::contents:
        case FieldSection::placement:
        case FieldSection::respawn:
            return set_field(tree, object, {field.section, {}, Value::List{}});
        case FieldSection::name:
        case FieldSection::label:
            return set_field(tree, object, {field.section, {}, ""});
        case FieldSection::property:
            return object.reset(name);
        case FieldSection::tag:
            return with_prototype(tree, object, std::nullopt, [&] {
                object.add_tag(name);
                object.remove_tag(name);
            });
        case FieldSection::modifiers:
            return object.reset_modifiers(name);
        case FieldSection::collectible:
            return object.reset_modifiers("collectible:" + name);
        case FieldSection::boost:
            return get_node().cancel_boost(name);
        case FieldSection::timer:
            return get_node().cancel_timer(name);
        case FieldSection::exposure:
            return get_node().reset_exposure(find_exposed_node(tree, field).value());
        case FieldSection::alias:
            return get_node().set_alias(name, std::nullopt);
        case FieldSection::data:
            return object.set_data(name, {});
        case FieldSection::guard:
            return object.remove_guard(name);
        case FieldSection::script:
            return set_script(tree, object, {});
    }
}

ObjectField remap_links(ObjectField field, const LinkMapper& map_link) {
    if (field.section == FieldSection::exposure) {
        field.name = map_link(Uuid::parse(field.name).value()).text();
    }
    field.value = detail::transform_links(field.value, map_link);
    return field;
}

std::string format_description(const ObjectField& field) {
    constexpr std::array<std::string_view, 17> sections{
        "prototype", "contents",  "placement",     "name",  "label", "property",
        "tag",       "modifiers", "collectible",   "boost", "timer", "exposure",
        "alias",     "data",      "respawn rules", "guard", "script"};
    const std::string_view section = sections.at(static_cast<std::size_t>(field.section));
    return field.name.empty() || field.section == FieldSection::exposure
               ? std::string(section)
               : fmt::format("{} {}", section, in_quotes(field.name));
}

std::string format_description(const Node& node) {
    if (node.is<Root>()) {
        return "the root";
    }
    const std::string text = fmt::format("{} {}", to_string(node.kind()), in_quotes(node.name()));
    if (const auto label = node.label()) {
        return fmt::format("{} (@{})", text, printable(*label));
    }
    const auto parent = node.parent();
    return parent && node.kind() >= Kind::room
               ? fmt::format("{} in {}", text, in_quotes(parent->name()))
               : text;
}

std::string format_description(const Prototype& prototype) {
    return "prototype " + in_quotes(prototype.name());
}

std::vector<Node> collect_subtree(const Node& subtree_root) {
    const NodeList descendants = subtree_root.descendants();
    std::vector<Node> nodes{subtree_root};
    nodes.insert(nodes.end(), descendants.begin(), descendants.end());
    return nodes;
}

}  // namespace worldtree::yaml
