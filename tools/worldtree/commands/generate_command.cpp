#include <random>

#include "tools/worldtree/commands/commands.hpp"
#include "tools/worldtree/common/replacement.hpp"
#include "tools/worldtree/common/world_file.hpp"
#include "tools/worldtree/output/console.hpp"
#include "worldtree/generator.hpp"

namespace worldtree::cli {
namespace {

RandomWorldOptions read_generator_options(const CommandArguments& arguments) {
    const auto object_count = arguments.find_integer("--objects");
    const auto min = arguments.find_integer("--min");
    const auto max = arguments.find_integer("--max");
    if ((object_count && (min || max)) ||
        ((object_count || min || max) && arguments.has_value("--structured"))) {
        throw UsageError("--objects, --min with --max, and --structured are mutually exclusive");
    }
    if (min.has_value() != max.has_value()) {
        throw UsageError("--min and --max must be specified together");
    }
    if (min > max) {
        throw UsageError(fmt::format("--min exceeds --max: {} > {}", *min, *max));
    }
    RandomWorldOptions options;
    options.min_nodes = min.value_or(object_count.value_or(options.min_nodes));
    options.max_nodes = max.value_or(options.min_nodes);
    options.seed = arguments.find_integer("--seed").value_or(std::random_device()());
    return options;
}

Tree generate_with_progress(RandomWorldOptions options) {
    ProgressIndicator progress("Generating");
    options.progress = [&](std::size_t completed_count, std::size_t total_count) {
        progress.update(completed_count, total_count);
    };
    return generate_random_world(options);
}

}  // namespace

void run_generate(const CommandArguments& arguments) {
    const RandomWorldOptions options = read_generator_options(arguments);
    const bool is_structured = arguments.has_value("--structured");
    Store store = create_store(arguments);
    Tree tree = is_structured ? generate_showcase() : generate_with_progress(options);
    if (is_structured) {
        tree.seed_random(options.seed);
    }
    save_world(store, tree);
    print_info(tree, arguments);
    if (!is_structured && !arguments.has_value("--seed")) {
        report_info(fmt::format("To reproduce this world, add --seed {}", options.seed));
    }
}

}  // namespace worldtree::cli
