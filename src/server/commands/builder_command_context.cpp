#include "server/commands/builder_command_context.hpp"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <span>
#include <utility>

#include "worldtree/direction.hpp"
#include "worldtree/game/builder_rights.hpp"
#include "worldtree/script.hpp"
#include "worldtree/text.hpp"
#include "worldtree/world/instancing.hpp"

namespace worldtree::net {
namespace {

bool runs_trusted_script(const Node& node) {
    for (std::optional<Object> object = node; object; object = object->prototype()) {
        if (const std::optional<Script> script = script_of(*object); script && script->trusted) {
            return true;
        }
    }
    return false;
}

/// Parses all of `name` as a noun with the player parser. Throws if it is ambiguous.
std::optional<Noun> parse_noun(const Tree& tree, const Node& viewer, std::string_view name) {
    Grammar grammar;
    grammar.add("name", "name [thing]");
    Parser parser(viewer, tree);
    parser.feed(fmt::format("name {}", name));
    const auto parse_result = parser.next(grammar).value();
    if (const auto* const reply = std::get_if<ParserReply>(&parse_result)) {
        if (reply->is_question) {
            throw AmbiguousNameError(fmt::format(
                "{} could mean several things here. FIND gives their addresses", in_quotes(name)));
        }
        return std::nullopt;
    }
    if (parser.next(grammar)) {
        return std::nullopt;  // Part of `name` was parsed as another command.
    }
    return std::get<Command>(parse_result).nouns.at(0);
}

}  // namespace

BuilderCommandContext::BuilderCommandContext(const Action& action, ServerContext& server,
                                             std::string_view usage)
    : action_(action),
      server_(server),
      builder_(action.game().unrestricted(action.actor()).value()),
      usage_(usage),
      remaining_input_(action.text()) {}

Room BuilderCommandContext::get_current_room() const {
    return builder_.enclosing(Kind::room).value().to<Room>();
}

// Argument parsing

std::string_view BuilderCommandContext::read_word() {
    const std::string_view word = consume_word(remaining_input_);
    if (word.empty()) {
        throw_usage_error();
    }
    return word;
}

bool BuilderCommandContext::skip_word(std::string_view expected_word) {
    std::string_view remainder = remaining_input_;
    const bool is_next = boost::iequals(consume_word(remainder), expected_word);
    remaining_input_ = is_next ? remainder : remaining_input_;
    return is_next;
}

std::string_view BuilderCommandContext::read_remainder() {
    if (!has_remaining_input()) {
        throw_usage_error();
    }
    return std::exchange(remaining_input_, {});
}

void BuilderCommandContext::expect_end() const {
    if (has_remaining_input()) {
        throw_usage_error();
    }
}

void BuilderCommandContext::throw_usage_error() const {
    throw_command_error("type {}. A NODE of several words goes in double quotes", usage_);
}

std::optional<Node> BuilderCommandContext::find_node(std::string_view name,
                                                     AmbiguityPolicy policy) const {
    if (boost::iequals(name, "me") || boost::iequals(name, "here")) {
        return boost::iequals(name, "me") ? builder_ : Node(get_current_room());
    }
    std::optional<Node> node = find_by_reference(name);
    // In a property value, `@Ann` and `@lamp` also refer to nodes without a label.
    const std::string_view bare_name = name.substr(name.starts_with('@') ? 1 : 0);
    if (!node && bare_name != name && !bare_name.starts_with('@')) {
        return find_node(bare_name, policy);
    }
    node = node ? node : find_in_room(bare_name, policy);
    if (!node) {
        const std::vector<OnlinePlayer> players = server_.list_online_players();
        const OnlinePlayer* const player = find_player(players, bare_name);
        node = player != nullptr ? std::optional(player->character) : std::nullopt;
    }
    return node;
}

Node BuilderCommandContext::resolve_node(std::string_view name, AmbiguityPolicy policy) const {
    const std::optional<Node> node = find_node(name, policy);
    if (!node) {
        throw_command_error("nothing here is called {}, and nothing has that label or address",
                            in_quotes(name));
    }
    if (node->is_parked()) {
        throw_command_error("{} is parked outside the world", in_quotes(name));
    }
    return *node;
}

std::optional<Node> BuilderCommandContext::find_by_reference(std::string_view reference) const try {
    return builder_.find(reference);
} catch (const Error&) {
    return std::nullopt;  // Not a valid reference, so treat it as a name.
}

/// Matches `name` with the player parser, with the room's hidden nodes made visible.
std::optional<Node> BuilderCommandContext::find_in_room(std::string_view name,
                                                        AmbiguityPolicy policy) const {
    const std::string lowercase_name = boost::to_lower_copy(std::string(name));
    const std::optional<Direction> direction = parse_direction(lowercase_name);
    if (const std::optional<Exit> exit =
            get_current_room().exit(direction ? to_string(*direction) : name)) {
        return exit;
    }

    std::vector<Node> invisible_nodes = get_current_room().descendants().to_vector();
    std::erase_if(invisible_nodes, [&](const Node& node) { return node.as(builder_).exists(); });
    std::vector<Loan> access_grants;
    for (const Node& node :
         std::span(invisible_nodes).first(std::min(invisible_nodes.size(), max_nodes))) {
        access_grants.push_back(get_game().tree().lend(node.as(builder_), Access::sight));
    }

    const std::optional<Noun> noun = parse_noun(get_game().tree(), builder_, name);
    if (!noun) {
        return std::nullopt;
    }
    if (!noun->compartment.empty()) {
        throw_command_error("{} is only a compartment of the node at {}", in_quotes(name),
                            noun->node.address().text());
    }
    if (policy == AmbiguityPolicy::reject &&
        parse_noun(get_game().tree(), builder_, fmt::format("2.{}", name))) {
        throw_command_error(
            "{0} could mean several things here. Type 1.{1} or 2.{1}, or an address from FIND",
            in_quotes(name), name);
    }
    return noun->node;
}

// Permissions

// The builder's ordinary viewpoint needs light, so these grants reveal nothing in messages.
Node BuilderCommandContext::acquire_handle(const Node& node) {
    const Node handle = node.as(builder_, Light::not_needed);
    access_grants_.push_back(get_game().tree().lend(handle, Access::control));
    return handle;
}

Node BuilderCommandContext::acquire_mutable_handle(const Node& node) {
    require_permanent(node);
    if (node.is<Root>()) {
        require_admin("change the root");
    }
    if (runs_trusted_script(node)) {
        require_admin("build with something that has a trusted script");
    }
    check_builder_can_change(get_game(), builder_, node);
    return acquire_handle(node);
}

std::vector<Node> BuilderCommandContext::acquire_subtree(const Node& subtree_root) {
    if (!subtree_root.is<Room>() && !subtree_root.is<GameObject>()) {
        throw_command_error("only a room, or something in one, can be copied or destroyed");
    }
    std::vector<Node> members = subtree_root.descendants().to_vector();
    members.insert(members.begin(), subtree_root);
    if (members.size() > max_nodes) {
        throw_command_error("that is {} nodes, and the most at once is {}", members.size(),
                            max_nodes);
    }
    for (const Node& member : members) {
        if (server_.is_character(member)) {
            throw_command_error("a character cannot be copied or destroyed, nor can what it is in");
        }
        acquire_mutable_handle(member);
    }
    return members;
}

void BuilderCommandContext::require_permanent(const Node& node) const {
    const std::optional<Node> instance = find_instance_area(node);
    if (!instance) {
        return;
    }
    for (Node ancestor = node; ancestor != *instance; ancestor = ancestor.parent().value()) {
        if (server_.is_character(ancestor)) {
            return;
        }
    }
    throw_command_error(
        "the {} {} is part of a temporary copy of an instanced area, so the change would be lost. "
        "Edit the area's template in the source, and have an admin RELOAD it",
        to_string(node.kind()), node.address().text());
}

void BuilderCommandContext::require_admin(std::string_view operation) const {
    if (server_.get_role(builder_) != Role::admin) {
        throw_command_error("only an admin can {}", operation);
    }
}

// Replies

std::string BuilderCommandContext::format_node_title(const Node& node) {
    const std::string name = node.is<Root>()   ? "the root"
                             : node.is<Exit>() ? "the exit " + acquire_handle(node).name()
                                               : name_of(acquire_handle(node), Article::definite);
    return fmt::format("{} ({})", name, node.address().text());
}

void BuilderCommandContext::send_text(std::string text, Message::Type type) const {
    get_game().tell(builder_, "[reply]", {{"reply", std::move(text)}}, type);
}

}  // namespace worldtree::net
