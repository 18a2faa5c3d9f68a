#include "lua/sandbox/pattern.hpp"

#include <algorithm>
#include <array>
#include <locale>

#include "lua/sandbox/sandbox.hpp"

namespace worldtree::lua {
namespace {

constexpr std::size_t max_pattern_bytes = 4096;
constexpr std::size_t max_capture_count = 32;
constexpr std::ptrdiff_t max_quantifier_count = 200;  ///< Each is a level of recursion.

/// Whether `byte` matches `%` followed by `class_character`.
bool is_in_class(unsigned char class_character, unsigned char byte) {
    using Ctype = std::ctype<char>;
    constexpr std::string_view class_names = "acdglpsuwx";
    static constexpr auto masks = std::to_array<Ctype::mask>(
        {Ctype::alpha, Ctype::cntrl, Ctype::digit, Ctype::graph, Ctype::lower, Ctype::punct,
         Ctype::space, Ctype::upper, Ctype::alnum, Ctype::xdigit});
    const auto name = static_cast<char>(class_character | ('a' - 'A'));
    const bool is_negated = class_character < 'a';
    if (const std::size_t index = class_names.find(name); index < masks.size()) {
        return ((Ctype::classic_table()[byte] & masks[index]) != 0) != is_negated;
    }
    // `%z` is deprecated, but Lua 5.4 still has it.
    return name == 'z' ? (byte == 0) != is_negated : class_character == byte;
}

/// Whether `byte` is in a class such as `a`, `.`, `%d` or `[^a-z%d]`.
bool is_in_set(std::string_view set, unsigned char byte) {
    const auto get_byte = [&](std::size_t index) { return static_cast<unsigned char>(set[index]); };
    if (set.front() != '[') {
        return set.front() == '%' ? is_in_class(get_byte(1), byte)
                                  : set == "." || get_byte(0) == byte;
    }
    const bool is_negated = set[1] == '^';
    const std::size_t end = set.size() - 1;
    bool is_listed = false;
    for (std::size_t index = is_negated ? 2 : 1; index < end && !is_listed; ++index) {
        if (set[index] == '%') {
            is_listed = is_in_class(get_byte(++index), byte);
        } else if (index + 2 < end && set[index + 1] == '-') {
            is_listed = get_byte(index) <= byte && byte <= get_byte(index + 2);
            index += 2;
        } else {
            is_listed = get_byte(index) == byte;
        }
    }
    return is_listed != is_negated;
}

std::string_view consume_bytes(std::string_view& text, std::size_t count) {
    if (count > text.size()) {
        throw_invalid_argument("malformed pattern (unexpected end: expected {} bytes, got {})",
                               count, text.size());
    }
    const std::string_view prefix = text.substr(0, count);
    text.remove_prefix(count);
    return prefix;
}

std::string_view consume_class(std::string_view& text) {
    if (!text.starts_with('[')) {
        return consume_bytes(text, text.starts_with('%') ? 2 : 1);
    }
    const std::size_t first_index = text.starts_with("[^") ? 2 : 1;
    std::size_t end = first_index;
    while (end < text.size() && (end == first_index || text[end] != ']')) {
        end += text[end] == '%' ? 2U : 1U;
    }
    return consume_bytes(text, end + 1);
}

}  // namespace

LuaPattern::LuaPattern(std::string_view text, ScriptBudget& budget) : budget_(&budget) {
    if (text.size() > max_pattern_bytes) {
        throw_invalid_argument("a pattern can have at most {} bytes, got {}", max_pattern_bytes,
                               text.size());
    }
    std::vector<std::size_t> open_captures;
    while (!text.empty()) {
        items_.push_back(read_item(text, open_captures));
    }
    if (!open_captures.empty()) {
        throw_invalid_argument("malformed pattern (unfinished capture)");
    }
    if (captures_.size() > max_capture_count ||
        std::ssize(items_) - std::ranges::count(items_, '\0', &PatternItem::quantifier) >
            max_quantifier_count) {
        throw_invalid_argument("a pattern can have at most {} captures and {} repetitions",
                               max_capture_count, max_quantifier_count);
    }
}

LuaPattern::PatternItem LuaPattern::read_item(std::string_view& text,
                                              std::vector<std::size_t>& open_captures) {
    using enum PatternItem::Type;
    if (text.starts_with('(')) {
        open_captures.push_back(captures_.size());
        captures_.push_back({.is_position = text.starts_with("()")});
        return {capture_start, consume_bytes(text, 1), 0, open_captures.back()};
    }
    if (text.starts_with(')')) {
        if (open_captures.empty()) {
            throw_invalid_argument("malformed pattern (no capture to close)");
        }
        const PatternItem item{capture_end, consume_bytes(text, 1), 0, open_captures.back()};
        open_captures.pop_back();
        return item;
    }
    if (text == "$") {
        return {end_anchor, consume_bytes(text, 1)};
    }
    if (text.size() > 1 && text[0] == '%' &&
        std::string_view("bf0123456789").find(text[1]) != std::string_view::npos) {
        return read_escape(text, open_captures);
    }
    PatternItem item{character_class, consume_class(text)};
    if (text.substr(0, 1).find_first_of("*+-?") == 0) {
        item.quantifier = consume_bytes(text, 1).front();
    }
    return item;
}

LuaPattern::PatternItem LuaPattern::read_escape(
    std::string_view& text, const std::vector<std::size_t>& open_captures) const {
    const char escape_character = consume_bytes(text, 2).back();
    if (escape_character == 'b') {
        return {PatternItem::Type::balanced, consume_bytes(text, 2)};
    }
    if (escape_character == 'f') {
        if (!text.starts_with('[')) {
            throw_invalid_argument("malformed pattern (missing '[' after '%f')");
        }
        return {PatternItem::Type::frontier, consume_class(text)};
    }
    const auto capture_index = static_cast<std::size_t>(escape_character - '1');
    if (capture_index >= captures_.size() || std::ranges::count(open_captures, capture_index) > 0) {
        throw_invalid_argument("malformed pattern (invalid capture index %{})", escape_character);
    }
    return {.type = PatternItem::Type::back_reference, .capture_index = capture_index};
}

std::optional<std::size_t> LuaPattern::match_at(std::string_view subject, std::size_t start) {
    subject_ = subject;
    return match_from(0, start);
}

std::optional<std::size_t> LuaPattern::match_from(std::size_t item_index, std::size_t offset) {
    std::optional<std::size_t> match_end = offset;
    for (; match_end && item_index < items_.size(); ++item_index) {
        budget_->count_step();
        if (items_[item_index].quantifier != 0) {
            return match_repeated(item_index, *match_end);
        }
        match_end = match_once(items_[item_index], *match_end);
    }
    return match_end;
}

std::optional<std::size_t> LuaPattern::match_repeated(std::size_t item_index, std::size_t offset) {
    const PatternItem& repeated_item = items_[item_index];
    if (repeated_item.quantifier == '-') {
        std::optional<std::size_t> end = match_from(item_index + 1, offset);
        while (!end && matches_byte(repeated_item, offset)) {
            end = match_from(item_index + 1, ++offset);
        }
        return end;
    }
    const std::size_t min_count = repeated_item.quantifier == '+' ? 1 : 0;
    std::size_t count = 0;
    while ((repeated_item.quantifier != '?' || count == 0) &&
           matches_byte(repeated_item, offset + count)) {
        ++count;
    }
    std::optional<std::size_t> end;
    for (++count; !end && count > min_count;) {
        end = match_from(item_index + 1, offset + --count);
    }
    return end;
}

std::optional<std::size_t> LuaPattern::match_once(const PatternItem& item, std::size_t offset) {
    const auto advance_if = [&](bool is_match, std::size_t length) {
        return is_match ? std::optional(offset + length) : std::nullopt;
    };
    const auto get_byte = [&](std::size_t index) {
        return static_cast<unsigned char>(index < subject_.size() ? subject_[index] : '\0');
    };
    switch (item.type) {
        case PatternItem::Type::character_class:
            return advance_if(matches_byte(item, offset), 1);
        case PatternItem::Type::capture_start:
            return captures_[item.capture_index].start = offset;
        case PatternItem::Type::capture_end:
            return captures_[item.capture_index].end = offset;
        case PatternItem::Type::back_reference: {
            const auto [start, end, is_position] = captures_[item.capture_index];
            const std::string_view captured_text = subject_.substr(start, end - start);
            return advance_if(!is_position && subject_.substr(offset).starts_with(captured_text),
                              captured_text.size());
        }
        case PatternItem::Type::balanced:
            return match_balanced(item.text, offset);
        case PatternItem::Type::frontier:
            return advance_if(!is_in_set(item.text, get_byte(offset - 1)) &&
                                  is_in_set(item.text, get_byte(offset)),
                              0);
        case PatternItem::Type::end_anchor:
            break;
    }
    return advance_if(offset == subject_.size(), 0);
}

std::optional<std::size_t> LuaPattern::match_balanced(std::string_view delimiters,
                                                      std::size_t offset) {
    if (!subject_.substr(offset).starts_with(delimiters.front())) {
        return std::nullopt;
    }
    for (std::size_t depth = 1; ++offset < subject_.size();) {
        budget_->count_step();
        if (subject_[offset] != delimiters.back()) {
            depth += subject_[offset] == delimiters.front() ? 1U : 0U;
        } else if (--depth == 0) {
            return offset + 1;
        }
    }
    return std::nullopt;
}

bool LuaPattern::matches_byte(const PatternItem& item, std::size_t offset) {
    budget_->count_step();
    return offset < subject_.size() &&
           is_in_set(item.text, static_cast<unsigned char>(subject_[offset]));
}

}  // namespace worldtree::lua
