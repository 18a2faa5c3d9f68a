#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/support.hpp"
#include "worldtree/game/scripts.hpp"

namespace worldtree::test {

/// A game with scripts, built from the file `world.yaml`. Its player is `@hero`, who is added to
/// the first room unless the file has one.
class ScriptFixture {
public:
    explicit ScriptFixture(std::string_view yaml = "rooms: {hall: }",
                           const ScriptOptions& options = make_long_timeout_options());

    /// Limits that only a non-terminating script reaches, even in a slow build.
    static ScriptOptions make_long_timeout_options() { return {.time = std::chrono::seconds(60)}; }

    [[nodiscard]] Node get_node(std::string_view label) const { return tree.at(label); }

    /// Runs `line` as `hero`. Returns the errors if there are any, or else the messages to `hero`.
    std::string run_command(std::string_view line);
    /// Advances the clock by `seconds`, and returns the errors.
    Lines advance_clock(int seconds);
    /// Runs `code`, trusted and as the root. Returns the printed lines, or else the error message.
    std::string run_script(std::string_view code);
    /// The same, untrusted, as the node at the address `self`.
    std::string run_script_as(std::string_view self, std::string_view code);
    std::string run_script(const Script& script, const Node& self);
    /// The lines printed since the last call.
    std::string take_printed_output();

    TemporaryDirectory directory;
    Tree tree;
    Game game{tree};
    Scripts scripts;
    Lines load_errors;  ///< The result of `Scripts::load`.
    Node hero;

private:
    std::string printed_output_;
};

/// Compares equal to any string that contains `substring`.
struct SubstringMatcher {
    std::string substring;

    friend bool operator==(const std::string& text, const SubstringMatcher& expected) {
        return text.find(expected.substring) != std::string::npos;
    }
    friend std::ostream& operator<<(std::ostream& stream, const SubstringMatcher& expected) {
        return stream << "a string containing \"" << expected.substring << '"';
    }
};

}  // namespace worldtree::test
