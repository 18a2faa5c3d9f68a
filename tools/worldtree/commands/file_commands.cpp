// The file-level commands: info, backup and recover.

#include "tools/worldtree/commands/commands.hpp"
#include "tools/worldtree/common/replacement.hpp"
#include "tools/worldtree/common/world_file.hpp"
#include "tools/worldtree/output/json_output.hpp"
#include "worldtree/recovery.hpp"
#include "worldtree/text.hpp"

namespace worldtree::cli {

void run_info(const CommandArguments& arguments) { print_info(read_world(arguments), arguments); }

void run_backup(const CommandArguments& arguments) {
    const std::string& file = arguments.get_text("FILE");
    const std::string& copy = arguments.get_text("COPY");
    const IfExists if_exists = authorize_restore(file, copy, arguments);
    run_with_progress("Copying", [&] { Store::backup(file, copy, if_exists); });
    if (arguments.has_value("--json")) {
        print_json([&](JsonWriter& json) { json.add_text("copy", printable(copy)); });
    } else {
        print_line("Copied {} to {}", printable(file), printable(copy));
    }
}

void run_recover(const CommandArguments& arguments) {
    const std::string& output = arguments.get_text("OUTPUT");
    const RecoveryReport report = run_with_progress(
        "Recovering", [&] { return recover_world(arguments.get_text("FILE"), output); });
    if (arguments.has_value("--json")) {
        return print_json([&](JsonWriter& json) {
            json.add_value("nodes", report.node_count).add_text_array("lost", report.losses);
        });
    }
    print_line("Wrote {} to {}. {}", format_count(report.node_count, "node"), printable(output),
               report.losses.empty() ? "Nothing was lost." : "Lost or moved:");
    for (const std::string& loss : report.losses) {
        print_line("  {}", printable(loss));
    }
}

}  // namespace worldtree::cli
