// The navigation commands: route and map.

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "tools/worldtree/commands/commands.hpp"
#include "tools/worldtree/common/replacement.hpp"
#include "tools/worldtree/common/world_file.hpp"
#include "tools/worldtree/output/json_output.hpp"
#include "worldtree/checker.hpp"
#include "worldtree/map.hpp"
#include "worldtree/route.hpp"
#include "worldtree/text.hpp"
#include "worldtree/world/exits.hpp"

namespace worldtree::cli {
namespace {

[[noreturn]] void throw_no_route(const Node& from, const Node& to) {
    const std::string prefix = fmt::format("no route from {} to {}", describe(from), describe(to));
    const std::vector<RouteObstacle> obstacles = find_route_obstacles(from, to);
    if (obstacles.empty()) {
        throw Error(ErrorCode::not_found, prefix + ": no exits connect them");
    }
    const auto is_lock = [](const RouteObstacle& obstacle) {
        return obstacle.code == ErrorCode::locked;
    };
    const RouteObstacle& first_obstacle = obstacles.front();
    std::string cause =
        is_lock(first_obstacle) ? "is locked" : "cannot be passed: " + first_obstacle.reason;
    if (obstacles.size() > 1) {
        const bool has_only_locks = std::ranges::all_of(obstacles, is_lock);
        const char* const noun = has_only_locks ? "more lock" : "more obstacle";
        cause += ", with " + format_count(obstacles.size() - 1, noun) + " beyond it";
    }
    throw_error(first_obstacle.code, "{}: {} {} (--ignore-doors ignores it)", prefix,
                describe(first_obstacle.node), cause);
}

void print_route(const Route& route) {
    Table rows;
    for (const Exit& exit : route) {
        std::string destination_name = printable(find_destination(exit).value().name());
        if (exit.flag("closed")) {
            destination_name +=
                apply_style(OutputStyle::warning, exit.flag("locked") ? " (locked)" : " (closed)");
        }
        rows.push_back({printable(exit.name()), destination_name});
    }
    print_line("{}", apply_style(OutputStyle::bold, format_count(route.size(), "step")));
    print_table(rows);
}

void write_exit(JsonWriter& json, const MapExit& exit) {
    const std::string_view door = exit.door == Door::locked ? "locked" : "unlocked";
    json.add_text("name", exit.exit.name())
        .add_text_or_null("destination", exit.destination ? exit.destination->uuid().text() : "")
        .add_text_or_null("door", exit.door == Door::none ? "" : door)
        .add_value("straight", exit.straight)
        .add_value("one_way", exit.one_way);
}

void write_room(JsonWriter& json, const MapRoom& room) {
    json.add_text("uuid", room.room.uuid().text())
        .add_text("name", room.room.name())
        .add_text_or_null("label", room.room.label().value_or(""))
        .add_value("level", room.level)
        .add_value("x", room.x)
        .add_value("y", room.y)
        .add_object_array("exits", room.exits, write_exit);
}

/// Throws if `file` is non-empty and not an SVG, so that a typo cannot overwrite a world.
void check_svg_replaceable(const std::string& file) {
    std::error_code error;
    if (!std::filesystem::is_regular_file(file, error)) {
        return;
    }
    std::string signature(4, ' ');
    std::ifstream input(file, std::ios::binary);
    input.read(signature.data(), std::ssize(signature));
    if (input.gcount() > 0 && signature != "<svg") {
        throw Error(ErrorCode::file_exists, file + " already exists, and is not a map");
    }
}

}  // namespace

void run_route(const CommandArguments& arguments) {
    const Tree tree = read_world(arguments);
    const Node from = resolve_node_argument(tree, arguments, "FROM");
    const Node to = resolve_node_argument(tree, arguments, "TO");
    const std::optional<Route> route = find_route(
        from, to, arguments.has_value("--ignore-doors") ? Locks::ignore : Locks::respect);
    if (!route) {
        throw_no_route(from, to);
    }
    if (arguments.has_value("--json")) {
        print_json([&](JsonWriter& json) { json.add_text_array("steps", *route, &Exit::name); });
    } else {
        print_route(*route);
    }
}

void run_map(const CommandArguments& arguments) {
    const std::optional<std::string> svg_file = arguments.find_text("--output");
    if (svg_file && authorize_replacement(*svg_file, arguments) == IfExists::reject) {
        check_svg_replaceable(*svg_file);
    }
    const Tree tree = read_world(arguments);
    const Map map = make_map(resolve_node_argument(tree, arguments));
    if (svg_file) {
        write_file(*svg_file, draw_svg(map));
        report_info(
            fmt::format("Drew {} in {}", format_count(map.rooms.size(), "room"), *svg_file));
    }
    if (arguments.has_value("--json")) {
        print_json([&](JsonWriter& json) {
            json.add_text("area", map.area.uuid().text())
                .add_object_array("rooms", map.rooms, write_room);
        });
    } else if (!svg_file) {
        print(draw_text(map));
    }
}

}  // namespace worldtree::cli
