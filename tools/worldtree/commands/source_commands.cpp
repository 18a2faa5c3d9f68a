// The commands that convert between a world file and its YAML source: build and export.

#include <algorithm>
#include <filesystem>

#include "tools/worldtree/commands/commands.hpp"
#include "tools/worldtree/common/replacement.hpp"
#include "tools/worldtree/common/world_file.hpp"
#include "tools/worldtree/output/json_output.hpp"
#include "worldtree/game/scripts.hpp"
#include "worldtree/text.hpp"
#include "worldtree/world_files.hpp"

namespace worldtree::cli {
namespace {

using StepType = UpdateStep::Type;

std::string format_not_written(const CommandArguments& arguments) {
    return arguments.get_text("FILE") + " was not written";
}

Store create_build_store(const CommandArguments& arguments) {
    constexpr std::string_view hint = "use --update to merge the source and keep what players did";
    try {
        return create_store(arguments, hint);
    } catch (const Error& error) {
        if (error.code() != ErrorCode::file_exists ||
            !std::filesystem::is_regular_file(arguments.get_text("FILE"))) {
            throw;
        }
        throw_error(error.code(), "{}; {}", error.what(), hint);
    }
}

void build_new_world(const CommandArguments& arguments) {
    if (arguments.has_value("--dry-run") || arguments.has_value("--prefer") ||
        arguments.has_value("--allow-removals")) {
        throw UsageError("--dry-run, --prefer and --allow-removals require --update");
    }
    const std::string& source = arguments.get_text("SOURCE");
    std::error_code ignored_error;
    if (std::filesystem::equivalent(source, arguments.get_text("FILE"), ignored_error)) {
        throw UsageError("SOURCE and FILE are the same file: " + source);
    }
    Store store = create_build_store(arguments);
    const BuiltWorld world =
        build_validated_world(source, format_not_written(arguments), /*report_declarations=*/true);
    save_world(store, world.tree);
    report_source_warnings(world.warnings);
    print_info(world.tree, arguments);
}

UpdateOptions read_update_options(const CommandArguments& arguments) {
    if (arguments.has_value("--force") || arguments.has_value("--discard-accounts")) {
        throw UsageError("--update cannot be combined with --force or --discard-accounts");
    }
    UpdateOptions options{.dry_run = arguments.has_value("--dry-run"),
                          .allow_removals = arguments.has_value("--allow-removals")};
    if (const auto preference = arguments.find_text("--prefer")) {
        if (preference != "source" && preference != "world") {
            throw UsageError(
                fmt::format("--prefer must be source or world, got {}", in_quotes(*preference)));
        }
        options.prefer = preference == "source" ? Prefer::source : Prefer::world;
    }
    return options;
}

void write_plan(JsonWriter& json, const UpdateReport& report, bool dry_run) {
    const auto write_update_step = [](JsonWriter& step_json, const UpdateStep& step) {
        step_json.add_text("type", to_string(step.type))
            .add_text("subject", step.subject)
            .add_text_or_null("detail", step.detail);
    };
    json.add_value("dry_run", dry_run)
        .add_value("added", report.count(StepType::add))
        .add_value("changed", report.count(StepType::change))
        .add_value("removed", report.count(StepType::remove))
        .add_value("conflicts", report.count(StepType::conflict))
        .add_object_array("steps", report.steps, write_update_step);
}

void print_plan(const UpdateReport& report, bool dry_run) {
    using enum UpdateStep::Type;
    for (const StepType type : {add, change, remove, conflict}) {
        const OutputStyle style = type == conflict ? OutputStyle::warning : OutputStyle::faint;
        const std::string heading = apply_style(style, fmt::format("{:8}", to_string(type)));
        for (const UpdateStep& step : report.steps) {
            if (step.type == type) {
                print_line("{}  {}{}{}", heading, printable(step.subject),
                           step.detail.empty() ? "" : ": ", printable(step.detail));
            }
        }
    }
    print_line("{}{}, {}, {}, {}", dry_run ? "Dry run, nothing saved: " : "",
               format_count(report.count(add), "addition"),
               format_count(report.count(change), "change"),
               format_count(report.count(remove), "removal"),
               format_count(report.count(conflict), "conflict"));
}

void update_world_file(const CommandArguments& arguments) {
    const UpdateOptions options = read_update_options(arguments);
    // A dry run only reads, so it can run concurrently with a game.
    std::optional<Store> store;
    if (!options.dry_run) {
        store = Store::open(arguments.get_text("FILE"));
    }
    Tree tree = store ? store->load() : read_world(arguments);
    const std::string& source = arguments.get_text("SOURCE");
    const UpdateReport report =
        run_with_progress("Updating", [&] { return update_world(tree, source, options); });
    // Only the source's own broken scripts stop an update, and a dry run has merged none.
    if (!store || !check_scripts(tree).empty()) {
        build_validated_world(source, format_not_written(arguments),
                              /*report_declarations=*/true);
    }
    if (store) {
        save_world(*store, tree);
    }
    report_source_warnings(report.warnings);
    if (report.source_mismatch) {
        report_warning(*report.source_mismatch + "; the update requires --allow-removals");
    }
    if (!report.had_source) {
        report_warning(
            "this world was not built from a source, so every difference is a conflict and nothing "
            "is removed");
    }
    arguments.has_value("--json") ? print_json(write_plan, report, options.dry_run)
                                  : print_plan(report, options.dry_run);
    if (report.count(StepType::conflict) != 0 && options.prefer == Prefer::neither) {
        report_info("Conflicting values are unchanged. Use --prefer source or --prefer world.");
    }
}

}  // namespace

void run_build(const CommandArguments& arguments) {
    try {
        arguments.has_value("--update") ? update_world_file(arguments) : build_new_world(arguments);
    } catch (const SourceError& error) {
        throw_source_errors(error.what(), error.diagnostics().size(),
                            format_not_written(arguments));
    } catch (const SourceMismatchError& error) {
        throw_error(error.code(),
                    "{}; {}. Specify the whole source, or review the plan with --dry-run and "
                    "confirm it with --allow-removals",
                    error.what(), format_not_written(arguments));
    }
}

void run_export(const CommandArguments& arguments) {
    const Tree tree = read_world(arguments);
    ExportOptions options{.force = arguments.has_value("--force")};
    if (arguments.has_value("--node")) {
        options.node = resolve_node_argument(tree, arguments, "--node");
    }
    const std::optional<std::string> omission =
        describe_omitted_accounts(arguments.get_text("FILE"));
    const std::string& directory = arguments.get_text("DIR");
    ExportReport report =
        run_with_progress("Exporting", [&] { return export_world(tree, directory, options); });
    if (omission) {
        report.warnings.push_back(printable(*omission));
    }
    std::ranges::for_each(report.warnings, report_warning);
    if (arguments.has_value("--json")) {
        const auto format_path = [](const auto& file) { return printable(file.string()); };
        print_json([&](JsonWriter& json) {
            json.add_value("nodes", report.nodes)
                .add_value("prototypes", report.prototypes)
                .add_text_array("files", report.files, format_path)
                .add_text_array("warnings", report.warnings);
        });
    } else {
        print_line("Wrote {} and {} to {} in {}", format_count(report.nodes, "node"),
                   format_count(report.prototypes, "prototype"),
                   format_count(report.files.size(), "file"), printable(directory));
    }
}

}  // namespace worldtree::cli
