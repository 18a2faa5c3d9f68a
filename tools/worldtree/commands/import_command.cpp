#include "tools/worldtree/commands/commands.hpp"
#include "tools/worldtree/common/replacement.hpp"
#include "tools/worldtree/common/world_file.hpp"
#include "tools/worldtree/output/json_output.hpp"
#include "worldtree/circle.hpp"
#include "worldtree/text.hpp"

namespace worldtree::cli {
namespace {

void write_import_warning(JsonWriter& json, const CircleWarning& warning) {
    json.add_text("file", printable(warning.file.native()))
        .add_value("line", warning.line)
        .add_text("message", warning.message);
}

void write_summary(JsonWriter& json, const CircleSummary& summary) {
    json.add_text("format", summary.format)
        .add_value("areas", summary.areas)
        .add_value("rooms", summary.rooms)
        .add_value("exits", summary.exits)
        .add_value("object_prototypes", summary.object_prototypes)
        .add_value("mobile_prototypes", summary.mobile_prototypes)
        .add_value("respawn_rules", summary.respawn_rules)
        .add_value("creatures", summary.creatures)
        .add_value("objects", summary.objects)
        .add_value("shops", summary.shops)
        .add_value("triggers", summary.triggers)
        .add_value("quests", summary.quests);
    json.add_object("left_out", [&](JsonWriter& features) {
        for (const auto& [feature, count] : summary.left_out) {
            features.add_value(feature, count);
        }
    });
    json.add_object_array("warnings", summary.warnings, write_import_warning);
}

void print_summary(const CircleSummary& summary, std::string_view file) {
    print_line("Imported a {} world into {}", summary.format,
               apply_style(OutputStyle::bold, printable(file)));
    print_line("  {}, {} and {}", format_count(summary.areas, "area"),
               format_count(summary.rooms, "room"), format_count(summary.exits, "exit"));
    print_line("  {} and {}", format_count(summary.object_prototypes, "object prototype"),
               format_count(summary.mobile_prototypes, "mobile prototype"));
    print_line("  {}, run once: {} and {}", format_count(summary.respawn_rules, "respawn rule"),
               format_count(summary.creatures, "creature"),
               format_count(summary.objects, "object"));
    print_line("  {}, {} and {}, kept as data: they do not run",
               format_count(summary.shops, "shop"), format_count(summary.triggers, "trigger"),
               format_count(summary.quests, "quest"));
    if (!summary.left_out.empty()) {
        print_line("Not imported:");
    }
    for (const auto& [feature, count] : summary.left_out) {
        print_line("  {:>6}  {}", format_integer(count), feature);
    }
}

}  // namespace

void run_import_circle(const CommandArguments& arguments) {
    Store store = create_store(arguments);
    Tree tree;
    CircleOptions options;
    options.encoding = arguments.find_text("--encoding").value_or(options.encoding);
    const CircleSummary summary = run_with_progress(
        "Importing", [&] { return import_circle(tree, arguments.get_text("DIR"), options); });
    for (const CircleWarning& warning : summary.warnings) {
        report_warning(to_string(warning));
    }
    save_world(store, tree);
    if (arguments.has_value("--json")) {
        print_json(write_summary, summary);
    } else {
        print_summary(summary, arguments.get_text("FILE"));
    }
}

}  // namespace worldtree::cli
