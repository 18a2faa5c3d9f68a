// The run command: a Lua script on a saved world.

#include <algorithm>

#include "tools/worldtree/commands/commands.hpp"
#include "tools/worldtree/common/world_file.hpp"
#include "tools/worldtree/output/json_output.hpp"
#include "worldtree/game/scripts.hpp"
#include "worldtree/text.hpp"

namespace worldtree::cli {
namespace {

constexpr std::uint64_t max_script_limit = 1'000'000;

/// Preserves tabs and line breaks, which scripts use to format their output.
void print_printable(std::string_view line) {
    for (std::size_t end = 0; (end = line.find_first_of("\t\n")) != std::string_view::npos;) {
        print(printable(line.substr(0, end)) + line[end]);
        line.remove_prefix(end + 1);
    }
    print(printable(line) + '\n');
}

}  // namespace

void run_lua_script(const CommandArguments& arguments) {
    const auto print_as_json = [](std::string_view line) {
        print_json([&](JsonWriter& json) {
            json.add_text("print", is_utf8(line) ? line : printable(line));
        });
    };
    const auto seconds = arguments.find_integer("--seconds", 1, max_script_limit).value_or(60);
    const ScriptOptions options{
        .time = std::chrono::seconds(seconds),
        .memory = arguments.find_integer("--megabytes", 1, max_script_limit).value_or(1024) << 20U,
        .print = arguments.has_value("--json") ? +print_as_json : print_printable};
    Script script = read_script(arguments.get_text("SCRIPT"));
    script.trusted = !arguments.has_value("--as");

    Store store = Store::open(arguments.get_text("FILE"));
    Tree tree = load_world(store);
    const Node self = script.trusted ? Node(tree.root()) : tree.at(arguments.get_text("--as"));
    Game game(tree);
    Scripts scripts(game, options);
    std::ranges::for_each(scripts.load(), report_warning);
    scripts.run(script, self);
    std::ranges::for_each(game.take_output().faults, report_warning);
    flush_output();
    save_world(store, tree);
}

}  // namespace worldtree::cli
