// The commands that edit one node, or read what they edit: add, mv, rm, get, set and unset.

#include <functional>

#include "tools/worldtree/commands/commands.hpp"
#include "tools/worldtree/common/node_resolver.hpp"
#include "tools/worldtree/common/world_file.hpp"
#include "tools/worldtree/output/node_record.hpp"
#include "worldtree/json.hpp"
#include "worldtree/script.hpp"
#include "worldtree/text.hpp"
#include "worldtree/world/properties.hpp"

namespace worldtree::cli {
namespace {

/// One change to FILE. Nothing is written or printed before `save_and_print`.
class WorldEdit {
public:
    explicit WorldEdit(const CommandArguments& arguments)
        : arguments_(arguments),
          store_(Store::open(arguments.get_text("FILE"))),
          tree_(load_world(store_)),
          resolver_(tree_, arguments) {}

    [[nodiscard]] Tree& get_tree() { return tree_; }
    [[nodiscard]] Node get_node(std::string_view parameter) const {
        return resolver_.resolve_node(arguments_.get_text(parameter));
    }
    [[nodiscard]] NodeRecord get_record(const Node& node) const {
        return make_node_record(node, resolver_.format_address(node));
    }

    /// Returns the record of `node` after `change`, or only its identity if it left the scope.
    NodeRecord apply_and_get_record(const Node& node, const std::function<void()>& change) const {
        NodeRecord identity = make_identity_record(node);
        change();
        return node.exists() ? get_record(node) : identity;
    }

    /// Saves, and prints `record`. Without `--json`, `prefix` precedes it.
    void save_and_print(std::string_view prefix, const NodeRecord& record) {
        save_world(store_, tree_);
        const bool is_json = arguments_.has_value("--json");
        print(is_json ? "" : fmt::format("{} ", prefix));
        print_record(record, is_json);
    }

private:
    const CommandArguments& arguments_;
    Store store_;
    Tree tree_;
    NodeResolver resolver_;
};

std::string get_compartment_option(const CommandArguments& arguments) {
    return arguments.find_text("--in").value_or(std::string(inside));
}

Prototype require_prototype(const Tree& tree, std::string_view name, Kind kind) {
    const std::optional<Prototype> prototype = tree.find_prototype(name);
    if (!prototype) {
        throw_error(ErrorCode::not_found, "prototype {} not found", in_quotes(name));
    }
    if (prototype->kind() != kind) {
        throw_error(ErrorCode::type_mismatch, "prototype {} has kind {}, expected {}",
                    in_quotes(name), to_string(prototype->kind()), to_string(kind));
    }
    return *prototype;
}

const std::string& get_property_path(const CommandArguments& arguments) {
    const std::string& path = arguments.get_text("PATH");
    if (path == script_data::text) {
        throw Error(ErrorCode::invalid_argument,
                    "PATH \"script\" is not a property: edit the source and run build --update");
    }
    return path;
}

/// Returns the value at PATH on `node`, which NODE names. Throws `not_found` if it has none.
Value require_property(const Node& node, const CommandArguments& arguments) {
    const std::string& path = get_property_path(arguments);
    std::optional<Value> value = get_property(node, path);
    if (!value) {
        throw_error(ErrorCode::not_found, "node {} has no value at PATH {}",
                    in_quotes(arguments.get_text("NODE")), in_quotes(path));
    }
    return std::move(*value);
}

}  // namespace

void run_add(const CommandArguments& arguments) {
    const std::optional<Kind> kind = parse_kind(arguments.get_text("KIND"));
    if (!kind) {
        throw UsageError(fmt::format("KIND must be {}, got {}", kind_names,
                                     in_quotes(arguments.get_text("KIND"))));
    }
    WorldEdit edit(arguments);
    const Node parent = edit.get_node("PARENT");
    const std::string& name = arguments.get_text("NAME");
    const std::string compartment = get_compartment_option(arguments);
    const std::optional<std::string> prototype = arguments.find_text("--prototype");
    const Node node =
        prototype ? parent.spawn(require_prototype(edit.get_tree(), *prototype, *kind), compartment)
                  : parent.add(*kind, name, compartment);
    if (prototype) {
        node.rename(name);
    }
    if (arguments.has_value("--label")) {
        node.set_label(arguments.get_text("--label"));
    }
    edit.save_and_print("Added", edit.get_record(node));
}

void run_mv(const CommandArguments& arguments) {
    WorldEdit edit(arguments);
    const Node node = edit.get_node("NODE");
    const Node parent = edit.get_node("PARENT");
    edit.save_and_print("Moved to", edit.apply_and_get_record(node, [&] {
        node.move_to(parent, get_compartment_option(arguments));
    }));
}

void run_rm(const CommandArguments& arguments) {
    WorldEdit edit(arguments);
    const Node node = edit.get_node("NODE");
    const NodeRecord record = edit.get_record(node);
    node.destroy();
    edit.save_and_print("Destroyed", record);
}

void run_get(const CommandArguments& arguments) {
    const Tree tree = read_world(arguments);
    const Value value = require_property(resolve_node_argument(tree, arguments), arguments);
    if (arguments.has_value("--json")) {
        return print_json([&](JsonWriter& json) { json.add_value("value", value); });
    }
    std::string text;
    if (value.is_text()) {
        text = value.as_text();
    } else {
        append_json(text, value);
    }
    print_line("{}", printable(text));
}

void run_set(const CommandArguments& arguments) {
    WorldEdit edit(arguments);
    const Node node = edit.get_node("NODE");
    const std::string& path = get_property_path(arguments);
    const Value value = parse_property_value(
        node, path, arguments.get_text("VALUE"),
        {.parse_json = parse_json_value,
         .resolve_link = [&](std::string_view) { return edit.get_node("VALUE").link(); }});
    const NodeRecord record =
        edit.apply_and_get_record(node, [&] { set_property(edit.get_tree(), node, path, value); });
    edit.save_and_print(fmt::format("Set {} to {} on", printable(path), to_string(value)), record);
}

void run_unset(const CommandArguments& arguments) {
    WorldEdit edit(arguments);
    const Node node = edit.get_node("NODE");
    require_property(node, arguments);
    const std::string& path = arguments.get_text("PATH");
    const NodeRecord record =
        edit.apply_and_get_record(node, [&] { set_property(edit.get_tree(), node, path, {}); });
    edit.save_and_print(fmt::format("Unset {} on", printable(path)), record);
}

}  // namespace worldtree::cli
