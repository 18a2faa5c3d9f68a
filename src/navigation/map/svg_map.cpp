#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numbers>
#include <set>
#include <unordered_map>

#include "navigation/map/drawing.hpp"
#include "worldtree/markup.hpp"
#include "worldtree/text.hpp"

namespace worldtree::navigation {
namespace {

// Sizes are in pixels.
constexpr Point half_box_size{58, 31};
constexpr Point cell_size{188, 122};  // A box, plus half the gap to each neighbour.
constexpr int margin = 20;
constexpr int heading_height = 52;
constexpr int level_title_height = 18;
constexpr int line_height = 20;

/// A font size for room names, and how much text fits in a box at that size.
struct FontMetrics {
    std::string_view css_class;
    std::size_t max_columns;
    std::size_t max_lines;
    int line_height;
};
constexpr FontMetrics normal_font{"name", 16, 3, 13};
constexpr FontMetrics small_font{"name small", 19, 4, 11};
constexpr FontMetrics uppercase_font{"name small", 15, 4, 11};

constexpr std::string_view style_sheet = R"(<style>
text{font-family:Helvetica,Arial,sans-serif;font-size:12px;fill:#24292f}
.page{fill:#fbf9f4;stroke:#d5cfc0}
.level{fill:#f1ede2}
.heading{font-size:20px;font-weight:bold}
.caption{font-weight:bold;fill:#6b6455}
.room{fill:#fff;stroke:#57534a;stroke-width:1.5}
.marked{fill:#fff0b3;stroke:#9a6700;stroke-width:3}
.name{text-anchor:middle}
.small{font-size:10px}
.number{font-size:10px;font-weight:bold;fill:#3367a8}
.way{fill:none;stroke:#57534a;stroke-width:2}
.bridge{fill:none;stroke:#f1ede2;stroke-width:12}
.arrow{fill:#57534a}
.door{fill:#fff;stroke:#8a5a1e;stroke-width:2}
.locked{fill:#c62828;stroke:#7f1515;stroke-width:1.5}
.tag{font-size:10px;font-weight:bold;text-anchor:middle;fill:#fff}
.near{fill:#3367a8}
.far{fill:#2c7a4b}
.lost{fill:#8c8575}
</style>
)";

/// Escapes `text` for use as XML element content.
std::string escape_xml(std::string_view text) {
    std::string output;
    for (const char c : text) {
        output += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : std::string(1, c);
        if (output.ends_with("\uFFFE") || output.ends_with("\uFFFF")) {  // UTF-8, but not XML.
            output.replace(output.size() - 3, 3, "\uFFFD");
        }
    }
    return output;
}

/// Splits `text` into lines, at spaces where possible. The last line may exceed `max_columns`.
std::vector<std::string_view> wrap_room_name(std::string_view text, const FontMetrics& font) {
    std::vector<std::string_view> lines;
    while (lines.size() + 1 < font.max_lines) {
        const std::size_t byte_count = truncate_to_width(text, font.max_columns).size();
        if (byte_count == text.size()) {
            break;
        }
        const std::size_t space_index = text.rfind(' ', byte_count);
        lines.push_back(text.substr(0, std::min(space_index, byte_count)));
        text.remove_prefix(space_index <= byte_count ? space_index + 1 : byte_count);
    }
    lines.push_back(text);
    return lines;
}

FontMetrics select_font(std::string_view name) {
    const auto uppercase_count =
        std::ranges::count_if(name, [](char c) { return c >= 'A' && c <= 'Z'; });
    if (2 * uppercase_count > std::ssize(name) && name.size() > 12) {
        return uppercase_font;
    }
    const std::size_t last_line_width = get_display_width(wrap_room_name(name, normal_font).back());
    return last_line_width <= normal_font.max_columns ? normal_font : small_font;
}

/// A, B, ... Z, AA, AB, ...
std::string format_alphabetic_index(std::size_t index) {
    std::string text;
    for (++index; index > 0; index = (index - 1) / 26) {
        text.insert(text.begin(), static_cast<char>('A' + (index - 1) % 26));
    }
    return text;
}

Point transpose_point(Point point) { return {point.y, point.x}; }

int get_text_width(std::string_view text) { return 7 * static_cast<int>(get_display_width(text)); }
int get_tag_width(std::string_view text) { return std::max(16, get_text_width(text) + 5); }

/// Accumulates the SVG elements of a map.
class SvgCanvas {
public:
    [[nodiscard]] const std::string& get_svg() const { return svg_; }

    void draw_rectangle(std::string_view css_class, Point corner, Point size, int radius,
                        std::string_view tooltip = {}) {
        append_formatted(R"(<rect class="{}" x="{}" y="{}" width="{}" height="{}" rx="{}")",
                         css_class, corner.x, corner.y, size.x, size.y, radius);
        svg_ += tooltip.empty() ? "/>\n" : "><title>" + escape_xml(tooltip) + "</title></rect>\n";
    }

    void draw_string(std::string_view css_class, Point position, std::string_view content) {
        append_formatted("<text class=\"{}\" x=\"{}\" y=\"{}\">{}</text>\n", css_class, position.x,
                         position.y, escape_xml(content));
    }

    void draw_line(Point from, Point to, std::string_view css_class = "way") {
        append_formatted("<path class=\"{}\" d=\"M{} {}L{} {}\"/>\n", css_class, from.x, from.y,
                         to.x, to.y);
    }

    /// An arrowhead with its tip at `to`.
    void draw_arrow(Point from, Point to) {
        append_formatted("<path class=\"arrow\" d=\"M1 0l-13 6v-12z\" transform=\"{}\"/>\n",
                         format_transform(to, to - from));
    }

    /// A door across a line that runs along `heading`.
    void draw_door(Door door, Point position, Point heading) {
        if (door != Door::none) {
            append_formatted(
                "<rect class=\"{}\" x=\"-3\" y=\"-9\" width=\"6\" height=\"18\" "
                "transform=\"{}\"/>\n",
                door == Door::locked ? "locked" : "door", format_transform(position, heading));
        }
    }

    void draw_tag(std::string_view css_class, Point centre, std::string_view content,
                  std::string_view tooltip = {}) {
        const int width = get_tag_width(content);
        draw_rectangle(css_class, centre - Point{width / 2, 8}, {width, 16}, 8, tooltip);
        draw_string("tag", centre + Point{0, 4}, content);
    }

private:
    static std::string format_transform(Point position, Point heading) {
        const double degrees = std::atan2(heading.y, heading.x) * 180 / std::numbers::pi;
        const long angle = std::lround(degrees);
        return fmt::format("translate({} {})rotate({})", position.x, position.y, angle);
    }

    template <class... Values>
    void append_formatted(fmt::format_string<Values...> format, Values&&... values) {
        svg_ += fmt::format(format, std::forward<Values>(values)...);
    }

    std::string svg_;
};

/// The entries of the legend at the bottom of the page.
enum class LegendSymbol : std::uint8_t { door, locked, one_way, same_area, other_area, dangling };

class SvgRenderer {
public:
    explicit SvgRenderer(const Map& map) : map_(map) {}

    std::string render() && {
        const std::string heading = printable(map_.name);
        canvas_.draw_string("heading", {margin, margin + 16}, heading);
        extent_ = {margin + 2 * get_text_width(heading), heading_height};
        draw_levels();
        draw_legend();
        draw_footnotes();

        const Point size = extent_ + Point{margin, margin};
        SvgCanvas page;
        page.draw_rectangle("page", {1, 1}, size - Point{2, 2}, 10);
        return fmt::format(
            R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}">)"
            "\n<title>{2}</title>\n{3}{4}{5}</svg>\n",
            size.x, size.y, escape_xml(heading), style_sheet, page.get_svg(), canvas_.get_svg());
    }

private:
    /// Stacks the levels vertically, in enough columns for a landscape aspect ratio.
    void draw_levels() {
        const std::vector<MapLevel> levels = collect_levels(map_);
        int height = 4 * cell_size.y;
        double area = 0;
        for (const MapLevel& level : levels) {
            height = std::max(height, level.size.y * cell_size.y + level_title_height);
            area += 1.0 * level.size.x * cell_size.x * level.size.y * cell_size.y;
        }
        ShelfPacker packer(std::max(height, static_cast<int>(std::sqrt(area / 1.3))), 10);
        for (const MapLevel& level : levels) {
            const Point title{0, level.title.empty() ? 0 : level_title_height};
            const Point size = level.size * cell_size + title;
            const Point corner = transpose_point(packer.add_rectangle(transpose_point(size))) +
                                 Point{margin, heading_height};
            canvas_.draw_rectangle("level", corner, size, 8);
            if (!level.title.empty()) {
                canvas_.draw_string("caption", corner + Point{10, 17}, level.title);
            }
            extent_ = get_componentwise_max(extent_, corner + size);
            origin_ = corner + title + Point{cell_size.x / 2, cell_size.y / 2};
            for (std::size_t i = level.begin; i < level.end; ++i) {
                draw_edges(map_.rooms[i]);
            }
            for (std::size_t i = level.begin; i < level.end; ++i) {
                draw_room(i);
            }
        }
    }

    [[nodiscard]] Point get_room_centre(const MapRoom& room) const {
        return origin_ + get_grid_position(room) * cell_size;
    }

    /// Where a line meets the box of `room`. The point is inset at a rounded corner.
    [[nodiscard]] Point get_border_point(const MapRoom& room, Point side) const {
        const int inset = side.x != 0 && side.y != 0 ? 2 : 0;
        return get_room_centre(room) + side * (half_box_size - Point{inset, inset});
    }

    void draw_edges(const MapRoom& room) {
        const auto sides = assign_exit_sides(room);
        for (std::size_t i = 0; i < sides.size(); ++i) {
            if (room.exits[i].straight) {
                draw_edge(room, room.exits[i], *sides[i]);
            }
        }
    }

    void draw_edge(const MapRoom& room, const MapExit& exit, Point side) {
        const MapRoom& other_room = map_.rooms[*exit.to];
        if (!exit.one_way && &other_room < &room) {
            return;
        }
        const Point start = get_border_point(room, side);
        const Point end = get_border_point(other_room, -side);
        if (get_chebyshev_distance(get_grid_position(room), get_grid_position(other_room)) > 1) {
            // Prevents a crossing from looking like a junction.
            canvas_.draw_line(start, end, "bridge");
        }
        canvas_.draw_line(start, end);
        if (exit.one_way) {
            canvas_.draw_arrow(start, end);
            used_symbols_.insert(LegendSymbol::one_way);
        }
        // Draw one door at the midpoint, or one per side if their states differ.
        const Door opposite_door = exit.one_way ? exit.door : get_door_on_side(other_room, -side);
        const auto draw_door_at = [&](Door door, int quarters) {
            const Point span = (end - start) * Point{quarters, quarters};
            draw_exit_door(door, start + Point{span.x / 4, span.y / 4}, end - start);
        };
        draw_door_at(exit.door, opposite_door == exit.door ? 2 : 1);
        if (opposite_door != exit.door) {
            draw_door_at(opposite_door, 3);
        }
    }

    static Door get_door_on_side(const MapRoom& room, Point side) {
        const auto sides = assign_exit_sides(room);
        return room.exits[static_cast<std::size_t>(std::ranges::find(sides, side) - sides.begin())]
            .door;
    }

    void draw_exit_door(Door door, Point position, Point heading) {
        canvas_.draw_door(door, position, heading);
        if (door != Door::none) {
            used_symbols_.insert(door == Door::locked ? LegendSymbol::locked : LegendSymbol::door);
        }
    }

    void draw_room(std::size_t index) {
        const MapRoom& room = map_.rooms[index];
        const Point centre = get_room_centre(room);
        const Point corner = centre - half_box_size;
        canvas_.draw_rectangle(index == map_.marked ? "marked" : "room", corner,
                               half_box_size + half_box_size, 7, format_name_and_label(room));
        canvas_.draw_string("number", corner + Point{5, 11}, std::to_string(index + 1));
        draw_room_name(printable(room.name), centre);
        draw_exit_tags(index);
    }

    void draw_room_name(std::string_view name, Point centre) {
        const FontMetrics font = select_font(name);
        const std::vector<std::string_view> lines = wrap_room_name(name, font);
        Point position =
            centre + Point{0, 12 - font.line_height * static_cast<int>(lines.size()) / 2};
        for (const std::string_view line : lines) {
            canvas_.draw_string(font.css_class, position,
                                truncate_with_ellipsis(line, font.max_columns));
            position.y += font.line_height;
        }
    }

    /// Draws a tag for each exit that has no line: on the exit's side, or else on the top or
    /// bottom border of the room. If those slots are used, the exit becomes a footnote.
    void draw_exit_tags(std::size_t index) {
        const MapRoom& room = map_.rooms[index];
        std::vector<Point> free_slots{{1, -1}, {1, 1}, {-1, 1}};
        const auto sides = assign_exit_sides(room);
        for (std::size_t i = 0; i < sides.size(); ++i) {
            const MapExit& exit = room.exits[i];
            if (exit.straight) {
                continue;
            }
            if (sides[i]) {
                draw_stub(exit, get_border_point(room, *sides[i]), *sides[i]);
            } else if (free_slots.empty()) {
                footnotes_.push_back({"near", std::to_string(index + 1), format_exit(exit)});
            } else {
                const bool is_down = find_exit_direction(exit) == Direction::down;
                const auto slot = free_slots.begin() + (is_down && free_slots.size() == 3 ? 1 : 0);
                draw_border_tag(exit,
                                get_room_centre(room) + *slot * Point{31, half_box_size.y + 2});
                free_slots.erase(slot);
            }
        }
    }

    void draw_stub(const MapExit& exit, Point start, Point side) {
        const auto [css_class, content] = make_exit_tag(exit);
        const Point centre = start + side * Point{9 + get_tag_width(content) / 2, 19};
        canvas_.draw_line(start, centre);
        draw_exit_door(exit.door, start + side * Point{4, 5}, side);
        canvas_.draw_tag(css_class, centre, content, format_exit(exit));
    }

    void draw_border_tag(const MapExit& exit, Point centre) {
        const auto direction = find_exit_direction(exit);
        const auto [css_class, target] = make_exit_tag(exit);
        const std::string prefix = direction == Direction::up ? "▲"
                                   : direction == Direction::down
                                       ? "▼"
                                       : truncate_with_ellipsis(printable(exit.name), 5);
        const std::string content = prefix + " " + target;
        draw_exit_door(exit.door, centre - Point{get_tag_width(content) / 2 + 3, 0}, {1, 0});
        canvas_.draw_tag(css_class, centre, content, format_exit(exit));
    }

    /// Returns the CSS class of the tag for `exit`, and the identifier of its destination.
    std::pair<std::string_view, std::string> make_exit_tag(const MapExit& exit) {
        if (exit.to) {
            used_symbols_.insert(LegendSymbol::same_area);
            return {"near", format_destination(exit)};
        }
        if (!exit.destination) {
            used_symbols_.insert(LegendSymbol::dangling);
            return {"lost", "?"};
        }
        used_symbols_.insert(LegendSymbol::other_area);
        const auto [entry, is_new] = external_room_tags_.emplace(
            *exit.destination, format_alphabetic_index(external_room_tags_.size()));
        if (is_new) {
            footnotes_.push_back({"far", entry->second, format_destination(exit)});
        }
        return {"far", entry->second};
    }

    void draw_legend() {
        Point position{margin, extent_.y + line_height + 2};
        for (const LegendSymbol symbol : used_symbols_) {
            const std::string_view caption = draw_legend_symbol(symbol, position);
            canvas_.draw_string("note", position + Point{34, 4}, caption);
            position.x += 44 + get_text_width(caption);
            extent_ = get_componentwise_max(extent_, position + Point{-10, 4});
        }
    }

    std::string_view draw_legend_symbol(LegendSymbol symbol, Point start) {
        const Point middle = start + Point{14, 0};
        const Point end = start + Point{28, 0};
        if (symbol <= LegendSymbol::one_way) {
            canvas_.draw_line(start, end);
        }
        switch (symbol) {
            case LegendSymbol::door:
                canvas_.draw_door(Door::unlocked, middle, {1, 0});
                return "door";
            case LegendSymbol::locked:
                canvas_.draw_door(Door::locked, middle, {1, 0});
                return "locked";
            case LegendSymbol::one_way:
                canvas_.draw_arrow(start, end);
                return "one way";
            case LegendSymbol::same_area:
                canvas_.draw_tag("near", middle, "1");
                return "to room 1";
            case LegendSymbol::other_area:
                canvas_.draw_tag("far", middle, "A");
                return "to another area";
            case LegendSymbol::dangling:
                break;
        }
        canvas_.draw_tag("lost", middle, "?");
        return "leads nowhere";
    }

    void draw_footnotes() {
        ShelfPacker packer(extent_.x - margin, 0);
        const Point corner{margin, extent_.y + line_height};
        for (const MapFootnote& footnote : footnotes_) {
            const std::string content = truncate_with_ellipsis(footnote.content, 100);
            const int width = get_text_width(content);
            const Point position =
                corner + packer.add_rectangle({(1 + width / 540) * 540, line_height});
            canvas_.draw_tag(footnote.css_class, position + Point{14, 4}, footnote.tag);
            canvas_.draw_string("note", position + Point{34, 8}, content);
            extent_ = get_componentwise_max(extent_, position + Point{34 + width, 10});
        }
    }

    struct MapFootnote {
        std::string_view css_class;
        std::string tag;
        std::string content;
    };

    const Map& map_;
    SvgCanvas canvas_;
    Point extent_;  // Of everything drawn so far.
    Point origin_;  // The centre of the current level's first cell.
    std::set<LegendSymbol> used_symbols_;
    std::unordered_map<Node, std::string> external_room_tags_;  // For rooms in other areas.
    std::vector<MapFootnote> footnotes_;
};

}  // namespace
}  // namespace worldtree::navigation

std::string worldtree::draw_svg(const Map& map) { return navigation::SvgRenderer(map).render(); }
