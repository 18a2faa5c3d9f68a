// The read-only builder commands.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <span>
#include <unordered_set>
#include <utility>

#include "server/commands/builder_commands.hpp"
#include "worldtree/json.hpp"
#include "worldtree/principal.hpp"
#include "worldtree/script.hpp"

namespace worldtree::net::builder_commands {
namespace {

constexpr std::size_t max_listed_nodes = 50;

/// `handle` is the builder's handle to `node`.
std::string format_node_summary(const Node& node, const Node& handle) {
    const std::optional<std::string> label = handle.label();
    return as_plain_text(fmt::format("{:14}  {:9}  {}{}", node.address().text(),
                                     to_string(node.kind()), handle.name(),
                                     label ? "  @" + *label : ""));
}

std::string format_property_value(BuilderCommandContext& context, const Value& value) {
    const std::optional<Node> target =
        value.is_link() ? context.get_game().tree().find(value.as_link().target) : std::nullopt;
    if (target && !target->is_parked()) {
        return context.format_node_title(*target);
    }
    std::string json;
    append_json(json, value);
    return as_plain_text(json);
}

}  // namespace

void show_node(BuilderCommandContext& context, const Node& node) {
    const Node handle = context.acquire_handle(node);
    std::string listing = format_node_summary(node, handle);
    const auto append_row = [&](std::string_view path, std::string_view text) {
        listing += fmt::format("\n  {}: {}", as_plain_text(path), text);
    };
    if (const std::optional<Prototype> prototype = handle.prototype()) {
        append_row("prototype", as_plain_text(prototype->name()));
    }
    if (const std::vector<std::string> tags = handle.tags(); !tags.empty()) {
        append_row("tags", as_plain_text(fmt::format("{}", fmt::join(tags, ", "))));
    }
    for (const auto& [path, value] : handle.properties()) {
        append_row(path, format_property_value(context, value));
    }
    if (script_of(node)) {
        append_row(script_data::text, "yes");
    }
    context.send_text(std::move(listing));
}

void run_find(BuilderCommandContext& context) {
    const std::string_view query = context.read_remainder();
    const Tree& tree = context.get_game().tree();
    // The root's view includes closed and hidden nodes. Guards still apply to the builder.
    const Principal principal(tree, context.get_builder().link());
    const Node root_view = tree.root().as(tree.root());

    std::vector<Node> results = root_view.descendants().to_vector();
    const auto has_matching_name = [&](const Node& node) {
        return boost::icontains(node.name(), query, std::locale::classic());
    };
    std::unordered_set<Node> rule_matches;
    try {
        const NodeList matches = root_view.query(query);
        rule_matches.insert(matches.begin(), matches.end());
    } catch (const Error& error) {
        if (std::ranges::none_of(results, has_matching_name)) {
            throw_command_error("no name has those words, and as a rule: {}", error.what());
        }
    }
    std::erase_if(results, [&](const Node& node) {
        return !rule_matches.contains(node) && !has_matching_name(node);
    });

    std::string listing = fmt::format("Found: {}", results.size());
    if (results.size() > max_listed_nodes) {
        listing += fmt::format(", of which these are the first {}", max_listed_nodes);
    }
    for (const Node& handle :
         std::span(results).first(std::min(results.size(), max_listed_nodes))) {
        listing += "\n  " + format_node_summary(tree.find(handle.uuid()).value(), handle);
    }
    context.send_text(std::move(listing), Message::Type::preformatted);
}

void run_why(BuilderCommandContext& context) {
    const Node actor = context.read_node();
    const std::string_view action = context.read_word();
    const Node node = context.read_node();
    const std::string_view detail = context.has_remaining_input() ? context.read_word() : "";
    context.expect_end();
    // The reason in the verdict names both nodes.
    for (const Node& subject : {actor, node}) {
        context.require_permission(subject, "read", "name");
    }
    const Verdict verdict = actor.why(action, node, detail);
    context.send_text(verdict ? "Nothing is in the way." : "No: " + as_plain_text(verdict.reason));
}

}  // namespace worldtree::net::builder_commands
