// The commands that print nodes: show, tree, dump and find.

#include <fmt/ranges.h>

#include <iostream>

#include "tools/worldtree/commands/commands.hpp"
#include "tools/worldtree/common/traversal.hpp"
#include "tools/worldtree/common/world_file.hpp"
#include "tools/worldtree/output/node_record.hpp"
#include "worldtree/json.hpp"
#include "worldtree/text.hpp"

namespace worldtree::cli {
namespace {

void print_attributes(const Node& node, const NodeRecord& record) {
    Table attributes;
    const auto add_attribute = [&](const char* attribute, const std::string& text) {
        if (!text.empty()) {
            attributes.push_back({attribute, printable(text)});
        }
    };
    add_attribute("address", node.is_parked() ? "none: it is parked" : record.address);
    add_attribute("uuid", record.uuid.text());
    add_attribute("prototype", record.prototype);
    if (const std::optional<Node> parent = node.parent()) {
        attributes.push_back({"parent", format_headline(make_identity_record(*parent))});
    }
    add_attribute("compartment", record.compartment == inside ? "" : record.compartment);
    add_attribute("tags", fmt::to_string(fmt::join(record.tags, ", ")));
    print_table(attributes);
}

void print_properties(const Node& node, const NodeRecord& record) {
    Table properties;
    for (const auto& [path, value] : record.properties) {
        const std::optional<Node> target = value.is_link() ? node.follow(path) : std::nullopt;
        properties.push_back(
            {printable(path), target ? "link to " + format_headline(make_identity_record(*target))
                                     : format_value(value)});
    }
    if (!properties.empty()) {
        print("\nProperties\n");
        print_table(properties);
    }
}

void print_node_as_text(const NodeResolver& resolver, const Node& node) {
    const NodeRecord record = make_node_record(node, resolver.format_address(node));
    print_line("{}", format_headline(record));
    print_attributes(node, record);
    print_properties(node, record);
    if (node.child_count() > 0) {
        print("\nChildren\n");
    }
    traverse_subtree(resolver, node, 1, [](const TraversalEntry& entry) {
        if (entry.depth == 1) {
            print_line("  {}", format_list_entry(entry.node, entry.address));
        }
    });
}

void print_node_as_json(const NodeResolver& resolver, const Node& node) {
    std::string buffer;
    JsonWriter json(buffer);
    traverse_subtree(resolver, node, 1, [&](const TraversalEntry& entry) {
        write_node_record(json.begin_object(), make_node_record(entry.node, entry.address));
        entry.depth == 0 ? json.begin_array("children") : json.end_object();
        print(buffer);
        buffer.clear();
    });
    json.end_array().end_object();
    print(buffer += '\n');
}

void print_tree_as_text(const NodeResolver& resolver, const Node& subtree_root,
                        std::size_t max_depth) {
    std::string indent;
    std::vector<std::size_t> indent_sizes{0};  // Before the children at each depth.
    traverse_subtree(resolver, subtree_root, max_depth, [&](const TraversalEntry& entry) {
        if (entry.depth > 0) {
            indent_sizes.resize(entry.depth);
            indent.resize(indent_sizes.back());
            print(apply_style(OutputStyle::faint, indent + (entry.is_last ? "└─ " : "├─ ")));
            indent += entry.is_last ? "   " : "│  ";
            indent_sizes.push_back(indent.size());
        }
        print(format_list_entry(entry.node, entry.address));
        if (entry.omitted_count > 0) {
            print(apply_style(OutputStyle::faint,
                              fmt::format("  (holds {})", format_integer(entry.omitted_count))));
        }
        print("\n");
    });
}

void print_tree_as_json(const NodeResolver& resolver, const Node& subtree_root,
                        std::size_t max_depth) {
    std::string buffer;
    JsonWriter json(buffer);
    std::size_t open_count = 0;
    const auto close_to_depth = [&](std::size_t depth) {
        for (; open_count > depth; --open_count) {
            json.end_array().end_object();
        }
    };
    traverse_subtree(resolver, subtree_root, max_depth, [&](const TraversalEntry& entry) {
        close_to_depth(entry.depth);
        write_node_record(json.begin_object(), make_node_record(entry.node, entry.address));
        if (entry.omitted_count > 0) {
            json.add_value("omitted", entry.omitted_count);
        }
        json.begin_array("children");
        print(buffer);
        buffer.clear();
        ++open_count;
    });
    close_to_depth(0);
    print(buffer += '\n');
}

void print_nodes(const NodeResolver& resolver, const NodeList& nodes,
                 const CommandArguments& arguments) {
    for (const Node node : nodes) {
        print_record(make_node_record(node, resolver.format_address(node)),
                     arguments.has_value("--json"));
    }
    if (nodes.empty()) {
        report_info("No node matches.");
    }
}

}  // namespace

void run_show(const CommandArguments& arguments) {
    const Tree tree = read_world(arguments);
    const NodeResolver resolver(tree, arguments);
    const Node node = resolver.resolve_node(arguments.get_text("NODE"));
    (arguments.has_value("--json") ? print_node_as_json : print_node_as_text)(resolver, node);
}

void run_tree(const CommandArguments& arguments) {
    const std::size_t max_depth = arguments.find_integer("--depth").value_or(unlimited_depth);
    const Tree tree = read_world(arguments);
    const NodeResolver resolver(tree, arguments);
    const Node subtree_root = arguments.has_value("NODE")
                                  ? resolver.resolve_node(arguments.get_text("NODE"))
                                  : resolver.get_outermost_node();
    const auto print_tree = arguments.has_value("--json") ? print_tree_as_json : print_tree_as_text;
    print_tree(resolver, subtree_root, max_depth);
}

void run_dump(const CommandArguments& arguments) {
    const Tree tree = read_world(arguments);
    const NodeResolver resolver(tree, arguments);
    const auto print_entry = [](const TraversalEntry& entry) {
        print_record(make_node_record(entry.node, entry.address), true);
    };
    traverse_subtree(resolver, tree.root(), unlimited_depth, print_entry);
    for (const Node parked : tree.parked()) {
        traverse_subtree(resolver, parked, unlimited_depth, print_entry);
    }
    if (arguments.has_value("--all")) {
        write_saved_state(std::cout, tree);
    }
}

void run_find(const CommandArguments& arguments) {
    const Tree tree = read_world(arguments);
    const NodeResolver resolver(tree, arguments);
    print_nodes(resolver, resolver.query_nodes(arguments.get_text("QUERY")), arguments);
}

void run_backlinks(const CommandArguments& arguments) {
    const Tree tree = read_world(arguments);
    const NodeResolver resolver(tree, arguments);
    const Node target = resolver.resolve_node(arguments.get_text("NODE"));
    print_nodes(resolver,
                arguments.has_value("PATH") ? target.find_backlinks(arguments.get_text("PATH"))
                                            : target.find_backlinks(),
                arguments);
}

}  // namespace worldtree::cli
