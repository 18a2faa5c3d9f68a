#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "navigation/map/drawing.hpp"
#include "worldtree/markup.hpp"
#include "worldtree/text.hpp"

namespace worldtree::navigation {
namespace {

constexpr int page_columns = 80;
constexpr int room_gap = 2;  // One character for the exit of each adjacent room.
constexpr int min_name_columns = 7;
constexpr int max_name_columns = 24;

constexpr std::string_view map_legend =
    "+ door   # locked   > one way   * see the list   ^ up   v down   % up and down";

char get_line_character(Point side) {
    if (side.x == 0 || side.y == 0) {
        return side.x == 0 ? '|' : '-';
    }
    return side.x == side.y ? '\\' : '/';
}

char get_arrow_character(Point side) {
    if (side.x != 0) {
        return side.x > 0 ? '>' : '<';
    }
    return side.y > 0 ? 'v' : '^';
}

char get_exit_character(const MapExit& exit, Point side) {
    if (!exit.straight) {
        return '*';
    }
    if (exit.door == Door::none) {
        return get_line_character(side);
    }
    return exit.door == Door::locked ? '#' : '+';
}

char get_stairs_character(const MapRoom& room) {
    const auto has_exit = [&](Direction direction) {
        return std::ranges::any_of(room.exits, [&](const MapExit& exit) {
            return find_exit_direction(exit) == direction;
        });
    };
    if (has_exit(Direction::up)) {
        return has_exit(Direction::down) ? '%' : '^';
    }
    if (has_exit(Direction::down)) {
        return 'v';
    }
    const auto sides = assign_exit_sides(room);
    return std::ranges::count(sides, std::optional<Point>()) > 0 ? '*' : ' ';
}

/// One level's rooms and edges. Room names are included if the page is wide enough.
class TextGrid {
public:
    TextGrid(const Map& map, const MapLevel& level)
        : map_(map),
          level_(level),
          digit_count_(static_cast<int>(std::to_string(level.end).size())),
          rows_(static_cast<std::size_t>(level.size.y) * (1 + room_gap)) {
        const int free_columns = page_columns / level.size.x - room_gap - (digit_count_ + 4);
        for (std::size_t i = level.begin; i < level.end && free_columns >= min_name_columns; ++i) {
            const auto name_width = get_display_width(printable(map.rooms[i].name));
            name_columns_ = std::max(name_columns_, static_cast<int>(name_width));
        }
        name_columns_ = std::clamp(std::min(free_columns, name_columns_), 0, max_name_columns);
        box_columns_ = digit_count_ + 3 + (name_columns_ > 0 ? 1 + name_columns_ : 0);
    }

    std::string draw() && {
        for (std::size_t i = level_.begin; i < level_.end; ++i) {
            draw_exits(map_.rooms[i]);
        }
        // From the right, since a name may have more bytes than columns.
        for (std::size_t i = level_.end; i-- > level_.begin;) {
            draw_box(i);
        }
        std::string text;
        for (const std::string& row : rows_) {
            if (!row.empty() || (&row != &rows_.front() && &row != &rows_.back())) {
                text += row + '\n';
            }
        }
        return text;
    }

private:
    [[nodiscard]] Point get_box_corner(const MapRoom& room) const {
        return get_grid_position(room) * Point{box_columns_ + room_gap, 1 + room_gap} + Point{1, 1};
    }

    /// The position just outside the box of `room`, on `side`.
    [[nodiscard]] Point get_border_position(const MapRoom& room, Point side) const {
        const int column = side.x == 0 ? (box_columns_ - 1) / 2 : side.x < 0 ? -1 : box_columns_;
        return get_box_corner(room) + Point{column, side.y};
    }

    void draw_exits(const MapRoom& room) {
        const auto sides = assign_exit_sides(room);
        for (std::size_t i = 0; i < sides.size(); ++i) {
            const MapExit& exit = room.exits[i];
            if (!sides[i]) {
                continue;
            }
            const Point start = get_border_position(room, *sides[i]);
            get_cell(start) = get_exit_character(exit, *sides[i]);
            if (!exit.straight) {
                continue;
            }
            const MapRoom& other_room = map_.rooms[*exit.to];
            const Point end = get_border_position(other_room, -*sides[i]);
            if (exit.one_way) {
                get_cell(end) = get_arrow_character(*sides[i]);
            }
            if (exit.one_way || &room < &other_room) {
                draw_line(start, end, get_line_character(*sides[i]));
            }
        }
    }

    /// Draws from top to bottom. A shallow diagonal has horizontal segments between its steps.
    void draw_line(Point start, Point end, char line) {
        if (end.y < start.y) {
            std::swap(start, end);
        }
        const Point span = end - start;
        const int step_count = span.y == 0 ? std::abs(span.x) : span.y;
        const int x_direction = span.x < 0 ? -1 : 1;
        Point previous_point = start;
        for (int step = 1; step <= step_count; ++step) {
            const Point next_point =
                start + Point{span.x * step / step_count, span.y * step / step_count};
            for (; std::abs(next_point.x - previous_point.x) > 1; previous_point.x += x_direction) {
                set_if_blank(previous_point + Point{x_direction, 0}, '_');
            }
            set_if_blank(next_point, line);
            previous_point = next_point;
        }
    }

    void set_if_blank(Point point, char line) {
        char& cell = get_cell(point);
        cell = cell == ' ' ? line : cell;
    }

    void draw_box(std::size_t index) {
        const MapRoom& room = map_.rooms[index];
        const auto columns = static_cast<std::size_t>(name_columns_);
        const std::string name =
            columns == 0 ? ""
                         : ' ' + pad_to_width(truncate_with_ellipsis(printable(room.name), columns),
                                              columns);
        const std::string_view brackets = index == map_.marked ? "()" : "[]";
        const Point corner = get_box_corner(room);
        get_cell(corner + Point{box_columns_ - 1, 0}) = ' ';
        rows_[static_cast<std::size_t>(corner.y)].replace(
            static_cast<std::size_t>(corner.x), static_cast<std::size_t>(box_columns_),
            fmt::format("{}{:>{}}{}{}{}", brackets[0], index + 1, digit_count_,
                        get_stairs_character(room), name, brackets[1]));
    }

    char& get_cell(Point point) {
        std::string& row = rows_[static_cast<std::size_t>(point.y)];
        const auto column = static_cast<std::size_t>(point.x);
        row.resize(std::max(row.size(), column + 1), ' ');
        return row[column];
    }

    const Map& map_;
    const MapLevel& level_;
    int digit_count_;
    int name_columns_ = 0;
    int box_columns_ = 0;
    std::vector<std::string> rows_;
};

/// Lists each room's full name, and its exits that are not drawn as lines.
std::string format_room_list(const Map& map, const MapLevel& level) {
    const std::size_t digit_count = std::to_string(level.end).size();
    std::string text;
    for (std::size_t i = level.begin; i < level.end; ++i) {
        text += fmt::format("  {:>{}} {}{}", i + 1, digit_count,
                            format_name_and_label(map.rooms[i]), i == map.marked ? " (here)" : "");
        std::string_view separator = ": ";
        for (const MapExit& exit : map.rooms[i].exits) {
            if (!exit.straight) {
                text += std::exchange(separator, ", ");
                text += format_exit(exit);
            }
        }
        text += '\n';
    }
    return text;
}

}  // namespace
}  // namespace worldtree::navigation

std::string worldtree::draw_text(const Map& map) {
    std::string text = navigation::format_name_and_label(map) + "\n\n";
    if (map.rooms.empty()) {
        return text + "There are no rooms.\n";
    }
    for (const navigation::MapLevel& level : navigation::collect_levels(map)) {
        text += level.title.empty() ? "" : level.title + "\n\n";
        text += navigation::TextGrid(map, level).draw() + '\n' +
                navigation::format_room_list(map, level) + '\n';
    }
    return fmt::format("{}{}\n", text, navigation::map_legend);
}
