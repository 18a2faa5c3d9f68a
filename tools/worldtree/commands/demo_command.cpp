#include <chrono>
#include <filesystem>

#include "tools/worldtree/commands/commands.hpp"
#include "tools/worldtree/common/scoped_temp_directory.hpp"
#include "tools/worldtree/common/world_file.hpp"
#include "tools/worldtree/output/json_output.hpp"
#include "worldtree/generator.hpp"

namespace worldtree::cli {
namespace {

struct TimedPhase {
    std::string_view name;
    double milliseconds;
    std::string summary;
};

/// Checks that the absolute and relative address of each node in `original` resolve in `copy`.
void verify_addresses(const Tree& original, const Tree& copy) {
    const Node start = original.at("@start");
    const Node copied_start = copy.at("@start");
    for (const Node node : original.root().descendants()) {
        const std::optional<Node> resolved_node = copy.find(node.address());
        if (!resolved_node || resolved_node->uuid() != node.uuid() ||
            copied_start.find(node.address_from(start).text()) != resolved_node) {
            throw_error(ErrorCode::conflict,
                        "address {} resolves to a different node after loading",
                        node.address().text());
        }
    }
}

/// Generates, saves and reloads a world, and returns the loaded copy.
Tree run_round_trip(std::vector<TimedPhase>& phases) {
    const ProgressIndicator progress("Running the demo");
    const ScopedTempDirectory directory;
    const std::filesystem::path file = directory.get_path() / "demo.db";
    auto start_time = std::chrono::steady_clock::now();
    const auto end_phase = [&](std::string_view name, const std::string& summary) {
        const auto end_time = std::chrono::steady_clock::now();
        const std::chrono::duration<double, std::milli> elapsed = end_time - start_time;
        phases.push_back({name, elapsed.count(), summary});
        start_time = end_time;
    };

    const Tree original = generate_random_world();
    end_phase("generate", fmt::format("{}, with {} in {}", format_count(original.size(), "node"),
                                      format_count(original.count(Kind::room), "room"),
                                      format_count(original.count(Kind::area), "area")));

    Store::create(file).save(original);
    end_phase("save", "one SQLite file of " + format_integer(file_size(file) / 1000) + " kB");

    Tree copy = Store::read(file);
    end_phase("load", format_count(copy.size(), "node"));

    verify_addresses(original, copy);
    end_phase("resolve", format_integer(2 * original.size()) +
                             " addresses, absolute and relative, all verified");
    return copy;
}

/// Prints the absolute and relative address of one item under each ancestor of the first actor.
void print_addresses(const Tree& tree) {
    const Node start = tree.query("kind = actor")[0];
    print_line("\nAddresses, absolute and as seen from the {} at {}", start.name(),
               apply_style(OutputStyle::address, start.address().text()));
    Table rows;
    for (std::optional<Node> ancestor = start; ancestor && !ancestor->is<Root>();
         ancestor = ancestor->parent()) {
        const NodeList items = ancestor->query("kind = item");
        const Node node = items[items.size() - 1];
        rows.push_back({node.name(), node.address().text(),
                        apply_style(OutputStyle::address, node.address_from(start).text())});
    }
    print_table(rows);
}

}  // namespace

void run_demo(const CommandArguments& arguments) {
    std::vector<TimedPhase> phases;
    const Tree tree = run_round_trip(phases);
    if (arguments.has_value("--json")) {
        return print_json([&](JsonWriter& json) {
            json.add_value("nodes", tree.size()).add_object("milliseconds", [&](JsonWriter& times) {
                for (const TimedPhase& phase : phases) {
                    times.add_value(phase.name, phase.milliseconds);
                }
            });
        });
    }
    print_line("{}", apply_style(OutputStyle::bold, "A random world, saved and loaded again"));
    Table rows;
    for (const auto& [name, milliseconds, summary] : phases) {
        rows.push_back({std::string(name), fmt::format("{:6.1f} ms", milliseconds), summary});
    }
    print_table(rows);
    print_addresses(tree);
    print(
        "\nTry next (in a checkout, type tools/run for worldtree)\n"
        "  worldtree generate village.db --structured\n"
        "  worldtree tree village.db\n"
        "  worldtree --help\n");
}

}  // namespace worldtree::cli
