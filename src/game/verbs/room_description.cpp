#include "game/verbs/room_description.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <map>
#include <utility>

#include "game/engine/standard_verbs.hpp"
#include "worldtree/game/game.hpp"
#include "worldtree/game/traits.hpp"

namespace worldtree::verbs {
namespace {

bool is_listed(const Node& object, const Node& viewer) {
    return object != viewer && !object.is<Exit>() && !has_trait(object, "scenery");
}

void send_contents_list(const CompartmentRef& source, std::vector<Node> objects,
                        const MessageSink& send_message) {
    send_message(source.compartment == surface_compartment ? "contents.on" : "contents.in",
                 {{"part", source.to_template_argument()}, {"things", std::move(objects)}});
}

/// Joins `lines`, and merges each repeated line into its first occurrence, with a count.
std::string format_appearances(const std::vector<std::string>& lines) {
    boost::unordered_flat_map<std::string_view, std::size_t> counts;
    for (const std::string& line : lines) {
        ++counts[line];
    }
    std::string text;
    for (const std::string& line : lines) {
        if (const std::size_t count = std::exchange(counts[line], 0); count > 0) {
            text.append(text.empty() ? "" : "\n").append(line);
            text += count > 1 ? " (x" + std::to_string(count) + ")" : "";
        }
    }
    return text;
}

/// Describes the children of `location`, the visibility boundary of `viewer`.
void describe_objects(const Node& location, const Node& viewer, const MessageSink& send_message) {
    std::vector<std::string> appearances;
    std::vector<Node> objects;
    std::vector<Node> actors;
    std::vector<Node> containers;
    const std::optional<Node> enclosure = viewer.parent();
    for (const Node object : location.children()) {
        if (object.is<Exit>() || object == viewer) {
            continue;
        }
        const bool is_actor = object.is<Actor>();
        if (!is_actor && object.child_count() > 0) {
            containers.push_back(object);
        }
        if (object == enclosure) {
            continue;
        }
        std::string line = read_text(object, "first_appearance");
        line = line.empty() ? read_text(object, "appearance") : std::move(line);
        if (!line.empty()) {
            appearances.push_back(std::move(line));
        } else if (!has_trait(object, "scenery")) {
            (is_actor ? actors : objects).push_back(object);
        }
    }
    if (!appearances.empty()) {
        send_message("look.appearances", {{"lines", format_appearances(appearances)}});
    }
    if (!objects.empty()) {
        send_message("look.things", {{"things", std::move(objects)}});
    }
    describe_contents(containers, viewer, send_message);
    if (!actors.empty()) {
        send_message("look.actors", {{"actors", std::move(actors)}});
    }
}

void send_heading(Game& game, const Node& player, const Node& location) {
    const CompartmentRef enclosure = CompartmentRef::from_child(player);
    std::string_view key = "look.heading";
    if (!location.is<Room>()) {
        key = "look.heading_inside";
    } else if (enclosure.node != location) {
        key = enclosure.compartment == surface_compartment ? "look.heading_on" : "look.heading_in";
    }
    game.tell(player, key, {{"place", location}, {"holder", enclosure.node}},
              Message::Type::heading);
}

}  // namespace

std::vector<Node> get_listed_contents(const CompartmentRef& source, const Node& viewer) {
    auto objects = source.node.children({.compartment = source.compartment}).to_vector();
    std::erase_if(objects, [&](const Node& object) { return !is_listed(object, viewer); });
    return objects;
}

bool describe_contents(const std::vector<Node>& containers, const Node& viewer,
                       const MessageSink& send_message) {
    bool has_output = false;
    std::vector<Node> stack(containers.rbegin(), containers.rend());
    while (!stack.empty()) {
        const Node container = stack.back();
        stack.pop_back();
        if (container.is<Actor>()) {
            continue;
        }
        const std::vector<Node> children = container.children().to_vector();
        // In reverse order of name, so that `on` precedes `inside`.
        std::map<std::string, std::vector<Node>, std::greater<>> lists;
        for (const Node& child : children) {
            if (is_listed(child, viewer)) {
                lists[child.compartment()].push_back(child);
            }
        }
        for (auto& [compartment, objects] : lists) {
            send_contents_list({container, compartment}, std::move(objects), send_message);
            has_output = true;
        }
        stack.insert(stack.end(), children.rbegin(), children.rend());
    }
    return has_output;
}

bool describe_contents(const CompartmentRef& source, const Node& viewer,
                       const MessageSink& send_message) {
    const std::vector<Node> objects = get_listed_contents(source, viewer);
    if (!objects.empty()) {
        send_contents_list(source, objects, send_message);
        describe_contents(objects, viewer, send_message);
    }
    return !objects.empty();
}

std::string format_exit_names(const std::vector<Node>& exits) {
    std::string names;
    for (const Node& exit : exits) {
        names += names.empty() ? "" : ", ";
        names += exit.name();
    }
    return names;
}

std::vector<Node> get_visible_exits(const Node& viewer) {
    const std::optional<Node> room = viewer.enclosing(Kind::room);
    std::vector<Node> exits = room ? get_listed_exits(*room) : std::vector<Node>();
    if (const std::optional<Node> parent = viewer.parent(); parent && parent != room) {
        std::ranges::copy(get_listed_exits(*parent), std::back_inserter(exits));
    }
    return exits;
}

void describe_room(Game& game, const Node& player) {
    const Node viewer = player.as(player);
    const auto location = game.is_player(player) ? find_visibility_boundary(viewer) : std::nullopt;
    if (!location) {
        return;
    }
    const MessageSink send_message = [&](std::string_view key, const TemplateArguments& arguments) {
        game.tell(player, key, arguments);
    };
    const std::vector<Node> exits = get_visible_exits(viewer);
    if (player.is_in_darkness()) {
        game.tell(player, "look.heading_dark", {}, Message::Type::heading);
        send_message("look.dark", {});
    } else {
        send_heading(game, player, *location);
        if (std::string text = read_text(*location, "description");
            location->is<Room>() && !text.empty()) {
            send_message("look.description", {{"description", std::move(text)}});
        }
        describe_objects(*location, viewer, send_message);
        for (const Node& exit : exits) {
            if (CompartmentRef{exit}.has_state("closed")) {
                send_message("exits.closed", make_exit_arguments(exit));
            }
        }
    }
    send_message(exits.empty() ? "look.no_exits" : "look.exits",
                 {{"exits", format_exit_names(exits)}});
}

}  // namespace worldtree::verbs
