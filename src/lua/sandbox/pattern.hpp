#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "lua/sandbox/budget.hpp"

namespace worldtree::lua {

/// A Lua pattern that matches within a budget. Lua's own matcher cannot be interrupted, and
/// backtracking can take exponential time.
class LuaPattern {
public:
    struct CaptureSpan {
        std::size_t start = 0;
        std::size_t end = 0;
        bool is_position = false;  ///< The capture `()`.
    };

    /// Throws for a malformed pattern. A leading `^` is not special here. `text` must outlive it.
    LuaPattern(std::string_view text, ScriptBudget& budget);

    /// Returns the end offset of a match in `subject` that begins at `start`.
    std::optional<std::size_t> match_at(std::string_view subject, std::size_t start);
    /// The captures of the last match.
    [[nodiscard]] const std::vector<CaptureSpan>& get_captures() const { return captures_; }

private:
    struct PatternItem {
        enum class Type : std::uint8_t {
            character_class,
            capture_start,
            capture_end,
            back_reference,
            balanced,
            frontier,
            end_anchor
        };

        Type type = Type::character_class;
        std::string_view text{};  ///< A character class, or the pair that `%b` balances.
        char quantifier = 0;      ///< `*`, `+`, `-`, `?` or none.
        std::size_t capture_index = 0;
    };

    PatternItem read_item(std::string_view& text, std::vector<std::size_t>& open_captures);
    PatternItem read_escape(std::string_view& text,
                            const std::vector<std::size_t>& open_captures) const;
    std::optional<std::size_t> match_from(std::size_t item_index, std::size_t offset);
    std::optional<std::size_t> match_repeated(std::size_t item_index, std::size_t offset);
    std::optional<std::size_t> match_once(const PatternItem& item, std::size_t offset);
    std::optional<std::size_t> match_balanced(std::string_view delimiters, std::size_t offset);
    bool matches_byte(const PatternItem& item, std::size_t offset);

    ScriptBudget* budget_;
    std::vector<PatternItem> items_;
    std::vector<CaptureSpan> captures_;
    std::string_view subject_;
};

}  // namespace worldtree::lua
