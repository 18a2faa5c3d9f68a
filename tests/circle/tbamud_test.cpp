// Compares the imported stock tbaMUD world with the state of its own engine after boot, which is
// stored in `rooms.json.gz` next to the world's directory.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <boost/json.hpp>
#include <cstdio>
#include <memory>

#include "support/support.hpp"
#include "worldtree/circle.hpp"
#include "worldtree/direction.hpp"

namespace worldtree::test {
namespace {

namespace json = boost::json;

constexpr auto wear_positions = std::to_array<std::string_view>(
    {"held.light", "worn.right-finger", "worn.left-finger", "worn.neck-1", "worn.neck-2",
     "worn.body", "worn.head", "worn.legs", "worn.feet", "worn.hands", "worn.arms", "worn.shield",
     "worn.about", "worn.waist", "worn.right-wrist", "worn.left-wrist", "held.weapon", "held"});

enum DoorBit : std::uint8_t { door = 1, closed = 2, locked = 4, pickproof = 8, hidden = 16 };

json::value read_engine_state() {
    // NOLINTNEXTLINE(cert-env33-c): a fixed command, in which the shell quotes the path.
    FILE* gzip = popen(R"(gzip -dc < "$WORLDTREE_CIRCLE_WORLD/../rooms.json.gz")", "r");
    const std::unique_ptr<FILE, int (*)(FILE*)> pipe(gzip, &pclose);
    REQUIRE(pipe != nullptr);
    std::string text;
    std::array<char, 65536> chunk{};
    while (std::feof(gzip) == 0 && std::ferror(gzip) == 0) {
        text.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), gzip));
    }
    return json::parse(text);
}

std::int64_t get_integer(const json::value& record, std::string_view name) {
    return record.at(name).as_int64();
}

/// The engine's lists have no significant order.
std::string join_sorted(Lines fields) {
    std::ranges::sort(fields);
    return fmt::format("({})", fmt::join(fields, " "));
}

// NOLINTBEGIN(misc-no-recursion): containers in that world are shallow.

std::string format_engine_object(const json::value& object, std::string_view compartment = inside) {
    Lines contents;
    for (const json::value& element : object.at("contains").as_array()) {
        contents.push_back(format_engine_object(element));
    }
    return fmt::format("object-{}@{}{}", get_integer(object, "vnum"), compartment,
                       join_sorted(contents));
}

std::string format_engine_mobile(const json::value& mobile) {
    Lines fields;
    for (const json::value& element : mobile.at("inventory").as_array()) {
        fields.push_back(format_engine_object(element));
    }
    for (const auto& element : mobile.at("equipment").as_object()) {
        fields.push_back(
            format_engine_object(element.value(), wear_positions.at(std::stoul(element.key()))));
    }
    for (const char* stat : {"ac", "hitroll", "damroll", "str"}) {
        fields.push_back(fmt::format("{}={}", stat, get_integer(mobile, stat)));
    }
    return fmt::format("mobile-{}@inside{}", get_integer(mobile, "vnum"), join_sorted(fields));
}

std::string format_imported_object(const Node& node) {
    Lines fields;
    for (const Node& child : node.children()) {
        fields.push_back(format_imported_object(child));
    }
    if (node.is<Actor>()) {
        for (const std::string stat : {"ac", "hitroll", "damroll", "str"}) {
            fields.push_back(
                fmt::format("{}={}", stat, node.stat("stats/" + stat, Value()).as_number()));
        }
    }
    return fmt::format("{}@{}{}", node.prototype().value().name(), node.compartment(),
                       join_sorted(fields));
}

// NOLINTEND(misc-no-recursion)

std::string format_engine_exit(const json::value& exit, const Tree& tree) {
    const std::int64_t door_flags = get_integer(exit, "info");
    const std::int64_t destination = get_integer(exit, "to");
    const std::string key = fmt::format("object-{}", get_integer(exit, "key"));
    // The engine can close an exit that is not a door. In the import every closable exit is a door.
    return fmt::format("{} to {} door {} key {}",
                       directions.at(static_cast<std::size_t>(get_integer(exit, "dir"))).name,
                       destination < 0 ? "nowhere" : fmt::format("room-{}", destination),
                       door_flags | ((door_flags & closed) != 0 ? door : 0),
                       tree.find_prototype(key) ? key : "none");
}

std::string format_imported_exit(const Exit& exit, const Tree& tree) {
    const int door_flags = (exit.has("closed") ? door : 0) + (exit.flag("closed") ? closed : 0) +
                           (exit.flag("locked") ? locked : 0) +
                           (exit.has_tag("pickproof") ? pickproof : 0) +
                           (exit.flag("hidden") ? hidden : 0);
    const std::optional<Room> destination = exit.destination();
    const std::optional<Value> key = exit.get("key");
    return fmt::format("{} to {} door {} key {}", exit.name(),
                       destination ? destination->label().value() : "nowhere", door_flags,
                       key ? tree.find_prototype(key->as_link().target).value().name() : "none");
}

Lines format_engine_room(const json::value& room, const Tree& tree) {
    Lines lines{fmt::format("zone-{}", get_integer(room, "zone"))};
    for (const json::value& exit : room.at("exits").as_array()) {
        lines.push_back(format_engine_exit(exit, tree));
    }
    for (const json::value& object : room.at("objects").as_array()) {
        lines.push_back(format_engine_object(object));
    }
    for (const json::value& mobile : room.at("mobiles").as_array()) {
        lines.push_back(format_engine_mobile(mobile));
    }
    return lines;
}

Lines format_imported_room(const Node& room, const Tree& tree) {
    Lines lines{room.parent().value().label().value()};
    for (const Node& child : room.children()) {
        lines.push_back(child.is<Exit>() ? format_imported_exit(child.to<Exit>(), tree)
                                         : format_imported_object(child));
    }
    return lines;
}

void add_differences(Lines& differences, const json::value& room, const Tree& tree) {
    const std::string label = fmt::format("@room-{}", get_integer(room, "vnum"));
    Lines imported_lines = format_imported_room(tree.at(label), tree);
    for (const std::string& line : format_engine_room(room, tree)) {
        if (const auto match = std::ranges::find(imported_lines, line);
            match != imported_lines.end()) {
            imported_lines.erase(match);
        } else {
            differences.push_back(fmt::format("{} there: {}", label, line));
        }
    }
    for (const std::string& line : imported_lines) {
        differences.push_back(fmt::format("{} here: {}", label, line));
    }
}

}  // namespace

TEST_CASE("the tbaMUD world matches its own engine room by room") {
    const auto directory = get_environment_directory("WORLDTREE_CIRCLE_WORLD");
    if (!directory || !std::filesystem::exists(*directory / ".." / "rooms.json.gz")) {
        skip_test("WORLDTREE_CIRCLE_WORLD names no world with rooms.json.gz beside it");
        return;
    }
    Tree tree;
    const CircleSummary summary = import_circle(tree, *directory);

    CHECK(tree.count(Kind::area) == 189);
    CHECK(tree.count(Kind::room) == 12'700);
    CHECK(tree.count(Kind::exit) == 29'327);
    CHECK(tree.prototype_count() == 4'765 + 3'705);
    CHECK(summary.creatures == 7'282);
    CHECK(summary.objects == 7'904);
    CHECK(summary.shops == 330);
    CHECK(summary.triggers == 1'461);
    CHECK(summary.quests == 1);
    CHECK(tree.root().follow("start").value().name() == "The Temple Of Midgaard");

    const json::value engine_state = read_engine_state();
    Lines differences;
    REQUIRE(engine_state.at("rooms").as_array().size() == summary.rooms);
    for (const json::value& room : engine_state.at("rooms").as_array()) {
        add_differences(differences, room, tree);
    }
    // Two rooms are out of order in their file, so the engine's binary search misses them.
    CHECK(differences == Lines{"@room-30131 there: east to nowhere door 0 key none",
                               "@room-30131 here: east to room-30172 door 0 key none",
                               "@room-30167 there: down to nowhere door 3 key none",
                               "@room-30167 here: down to room-30171 door 3 key none"});
}

}  // namespace worldtree::test
