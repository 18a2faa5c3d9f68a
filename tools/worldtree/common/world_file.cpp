#include "tools/worldtree/common/world_file.hpp"

#include <cerrno>
#include <fstream>
#include <span>

#include "tools/worldtree/common/node_resolver.hpp"
#include "tools/worldtree/output/json_output.hpp"
#include "worldtree/game/scripts.hpp"

namespace worldtree::cli {
namespace {

constexpr auto kinds_below_root = std::span(all_kinds).subspan<1>();

void write_info(JsonWriter& json, const Tree& tree) {
    json.add_value("nodes", tree.size()).add_value("prototypes", tree.prototype_count());
    json.add_object("kinds", [&](JsonWriter& kinds) {
        for (const Kind kind : kinds_below_root) {
            kinds.add_value(to_string(kind), tree.count(kind));
        }
    });
}

}  // namespace

Tree read_world(const CommandArguments& arguments) {
    return run_with_progress("Loading", [&] { return Store::read(arguments.get_text("FILE")); });
}

Tree load_world(Store& store) {
    return run_with_progress("Loading", [&] { return store.load(); });
}

void save_world(Store& store, const Tree& tree) {
    run_with_progress("Saving", [&] { store.save(tree); });
}

BuiltWorld build_validated_world(const std::filesystem::path& source, std::string_view consequence,
                                 bool report_declarations) try {
    std::optional<ProgressIndicator> progress(std::in_place, "Building");
    BuiltWorld world = build_world(source);
    const auto [broken_scripts, declaration_errors] = diagnose_scripts(world.tree);
    progress.reset();
    // These are only warnings, because a C++ program may add the verbs that they refer to.
    if (report_declarations) {
        for (const Warning& error : declaration_errors) {
            report_warning(error.message);
        }
    }
    if (!broken_scripts.empty()) {
        std::string diagnostics;
        for (const Warning& script : broken_scripts) {
            diagnostics += script.message + '\n';
        }
        throw_source_errors(diagnostics, broken_scripts.size(), consequence);
    }
    return world;
} catch (const SourceError& error) {
    throw_source_errors(error.what(), error.diagnostics().size(), consequence);
}

void throw_source_errors(std::string_view diagnostics, std::size_t count,
                         std::string_view consequence) {
    report_info(diagnostics);
    throw_error(ErrorCode::syntax, "{} in the source; {}", format_count(count, "error"),
                consequence);
}

void report_source_warnings(const std::vector<SourceMessage>& warnings) {
    for (const SourceMessage& warning : warnings) {
        report_warning(to_string(warning));
    }
}

void write_file(const std::filesystem::path& file, std::string_view text) {
    std::ofstream output(file, std::ios::binary);
    output << text;
    output.close();
    if (!output) {
        throw_error(ErrorCode::io, "cannot write {}: {}", file.string(),
                    std::generic_category().message(errno));
    }
}

Node resolve_node_argument(const Tree& tree, const CommandArguments& arguments,
                           std::string_view name) {
    return NodeResolver(tree, arguments).resolve_node(arguments.get_text(name));
}

void print_info(const Tree& tree, const CommandArguments& arguments) {
    if (arguments.has_value("--json")) {
        return print_json(write_info, tree);
    }
    print_line("{}, {}", apply_style(OutputStyle::bold, format_count(tree.size(), "node")),
               format_count(tree.prototype_count(), "prototype"));
    const std::size_t width = format_integer(tree.size()).size();
    for (const Kind kind : kinds_below_root) {
        if (const std::size_t count = tree.count(kind); count > 0) {
            print_line("  {:<9}  {:>{}}", to_string(kind), format_integer(count), width);
        }
    }
}

}  // namespace worldtree::cli
