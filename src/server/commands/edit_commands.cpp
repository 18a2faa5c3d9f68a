// The verbs that change one node.

#include <fmt/format.h>

#include <sstream>
#include <utility>

#include "server/commands/builder_commands.hpp"
#include "utilities/link_traversal.hpp"
#include "worldtree/json.hpp"
#include "worldtree/script.hpp"
#include "worldtree/world/links.hpp"
#include "worldtree/world/properties.hpp"

namespace worldtree::net::builder_commands {
namespace {

constexpr std::size_t max_script_bytes = std::size_t{64} << 10U;

Value parse_input(const BuilderCommandContext& context, const Node& node, std::string_view path,
                  std::string_view input) {
    if (path == script_data::text) {
        return input;
    }
    return parse_property_value(
        node, path, input,
        {.parse_json = parse_json_value,
         .resolve_link = [&](std::string_view name) { return context.resolve_node(name).link(); }});
}

/// Rejects a link into an instance, which would dangle once the instance is destroyed.
void validate_link_targets(const BuilderCommandContext& context, const Value& value) {
    detail::for_each_link(value, [&](const Value& link) {
        if (const std::optional<Node> target = find_link_target(context.get_builder(), link)) {
            context.require_permanent(*target);
        }
    });
}

void install_node_script(BuilderCommandContext& context, const Node& node, std::string text) {
    if (context.get_server().is_character(node)) {
        throw_command_error("a character cannot be given a script");
    }
    if (text.size() > max_script_bytes) {
        throw_command_error("a script written here is at most {} bytes", max_script_bytes);
    }
    context.acquire_mutable_handle(node).can("write", script_data::text).throw_if_error();
    context.send_reply("You have {} the script of {}.", text.empty() ? "removed" : "written",
                       context.format_node_title(node));
    // Last, since a rollback would not unregister the verbs that the script declares.
    context.get_server().install_script(
        node, {.text = std::move(text), .author = context.get_builder().link()});
}

void show_script(BuilderCommandContext& context, const Node& node,
                 const std::optional<Script>& script) {
    if (!script) {
        return context.send_reply("There is no script on {}.", context.format_node_title(node));
    }
    std::string listing = fmt::format("The script of {}:", context.format_node_title(node));
    std::istringstream lines(script->text);
    std::size_t line_number = script->first_line;
    for (std::string line; std::getline(lines, line); ++line_number) {
        listing += fmt::format("\n{:4}  {}", line_number, as_plain_text(line));
    }
    context.send_text(std::move(listing), Message::Type::preformatted);
}

/// An empty `value` erases the property at `path`.
void write_property(BuilderCommandContext& context, const Node& node, std::string_view path,
                    const Value& value) {
    const Node handle = context.acquire_mutable_handle(node);
    if (path == script_data::text) {
        return install_node_script(context, node, value.is_text() ? value.as_text() : "");
    }
    validate_link_targets(context, value);
    if (path == "label") {
        context.require_admin("change a label, since guards and scripts rely on them");
        handle.can("write", path).throw_if_error();
    }
    // Only an engine handle can set a label.
    set_property(context.get_game().tree(), path == "label" ? node : handle, path, value);
    context.send_reply("You have {} {} on {}.", value.is_none() ? "unset" : "set",
                       as_plain_text(path), context.format_node_title(node));
}

}  // namespace

void run_set(BuilderCommandContext& context) {
    const Node node = context.read_node(ArgumentSuffix::path_and_value);
    if (!context.has_remaining_input()) {
        return show_node(context, node);
    }
    const std::string_view path = context.read_word();
    write_property(context, node, path, parse_input(context, node, path, context.read_remainder()));
}

void run_unset(BuilderCommandContext& context) {
    const Node node = context.read_node(ArgumentSuffix::path);
    const std::string_view path = context.read_word();
    context.expect_end();
    write_property(context, node, path, {});
}

void run_describe(BuilderCommandContext& context) {
    const Node node = context.read_node();
    write_property(context, node, "description",
                   parse_input(context, node, "description", context.read_remainder()));
}

void run_script(BuilderCommandContext& context) {
    const Node node = context.read_node();
    const bool is_append = context.skip_word("+");
    if (context.has_remaining_input() && !is_append) {
        return install_node_script(context, node, std::string(context.read_remainder()));
    }
    context.require_permission(node, "read", script_data::text);
    const std::optional<Script> old_script = script_of(node);
    if (!is_append) {
        return show_script(context, node, old_script);
    }
    // Otherwise code that the builder may not have read would run with the builder's permissions.
    if (old_script && old_script->author != context.get_builder().link()) {
        throw_command_error("that script is not yours, so you can replace it but not add to it");
    }
    const std::string prefix = old_script ? old_script->text + "\n" : "";
    install_node_script(context, node, prefix + std::string(context.read_remainder()));
}

}  // namespace worldtree::net::builder_commands
