// The check command: file corruption is an error, and authoring errors are warnings.

#include <algorithm>
#include <span>
#include <utility>

#include "tools/worldtree/commands/commands.hpp"
#include "tools/worldtree/common/world_file.hpp"
#include "tools/worldtree/output/json_output.hpp"
#include "worldtree/checker.hpp"
#include "worldtree/game/scripts.hpp"
#include "worldtree/text.hpp"

namespace worldtree::cli {
namespace {

/// The line limit for each `WarningType` without `--all`.
constexpr std::size_t max_lines_per_type = 20;

std::string format_warning_heading(WarningType type, std::size_t count) {
    switch (type) {
        case WarningType::broken_script:
            return format_count(count, "broken script");
        case WarningType::dangling_exit:
            return format_count(count, "dangling exit");
        case WarningType::dangling_link:
            return format_count(count, "dangling link");
        case WarningType::key_behind_door:
            return format_count(count, "key") + " locked behind " +
                   (count == 1 ? "its own door" : "their own doors");
        case WarningType::missing_key:
            return format_count(count, "lock") + " with a missing key";
        case WarningType::unknown_stat:
            return format_count(count, "modifier") + " on an unknown stat";
        case WarningType::unreachable_room:
            break;
    }
    return format_count(count, "unreachable room");
}

/// One line for each area that has several unreachable rooms, and one for each other room.
std::vector<std::string> summarize_by_area(const Tree& tree, std::span<const Warning> warnings) {
    const auto get_room = [&](const Warning& warning) { return *tree.find(warning.subject); };
    std::vector<std::string> lines;
    for (auto begin = warnings.begin(); begin != warnings.end();) {
        const Node area = *get_room(*begin).parent();
        const auto end = std::find_if(begin, warnings.end(), [&](const Warning& warning) {
            return *get_room(warning).parent() != area;
        });
        const auto count = static_cast<std::size_t>(end - begin);
        lines.push_back(count == 1
                            ? begin->message
                            : fmt::format("{} of {} in {}, such as {}", format_integer(count),
                                          format_count(area.child_count(), "room"), describe(area),
                                          describe(get_room(*begin))));
        begin = end;
    }
    return lines;
}

/// Prints `warnings`, which all have the same type.
void print_group(const Tree& tree, std::span<const Warning> warnings, std::size_t max_lines) {
    const WarningType type = warnings.front().type;
    std::vector<std::string> lines;
    if (type == WarningType::unreachable_room && warnings.size() > max_lines) {
        lines = summarize_by_area(tree, warnings);
    } else {
        std::ranges::transform(warnings, std::back_inserter(lines), &Warning::message);
    }
    print_line("{} {}", apply_style(OutputStyle::warning, "warning:"),
               format_warning_heading(type, warnings.size()));
    for (const std::string& line : std::span(lines).first(std::min(lines.size(), max_lines))) {
        print_line("  {}", line);
    }
    if (lines.size() > max_lines) {
        print_line("  ... and {} (--all lists everything)",
                   format_count(lines.size() - max_lines, "more line"));
    }
}

void print_report(const Tree& tree, const std::vector<Warning>& warnings,
                  const CommandArguments& arguments) {
    const std::size_t max_lines =
        arguments.has_value("--all") ? warnings.size() : max_lines_per_type;
    for (auto begin = warnings.begin(); begin != warnings.end();) {
        const auto end = std::ranges::upper_bound(warnings, begin->type, {}, &Warning::type);
        print_group(tree, {std::exchange(begin, end), end}, max_lines);
    }
    print_line("{}: {}, {}{}", printable(arguments.get_text("FILE")),
               apply_style(OutputStyle::success, "ok"), format_count(tree.size(), "node"),
               warnings.empty() ? "" : ", " + format_count(warnings.size(), "warning"));
}

void write_warning(JsonWriter& json, const Warning& warning) {
    json.add_text("kind", to_string(warning.type))
        .add_text("subject", warning.subject.text())
        .add_text("message", warning.message);
}

}  // namespace

void run_check(const CommandArguments& arguments) {
    run_with_progress("Checking", [&] { Store::verify(arguments.get_text("FILE")); });
    Tree tree = read_world(arguments);
    std::vector<Warning> warnings = check_scripts(tree);
    std::ranges::copy(check_world(tree), std::back_inserter(warnings));
    if (arguments.has_value("--json")) {
        print_json([&](JsonWriter& json) {
            json.add_value("ok", true).add_value("nodes", tree.size());
            json.add_object_array("warnings", warnings, write_warning);
        });
    } else {
        print_report(tree, warnings, arguments);
    }
}

}  // namespace worldtree::cli
