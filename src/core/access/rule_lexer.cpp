#include "core/access/rule_lexer.hpp"

#include <algorithm>
#include <utility>

#include "utilities/errors.hpp"
#include "worldtree/text.hpp"

namespace worldtree::detail {

constexpr std::string_view rule_whitespace = " \t\r\n";
constexpr std::string_view rule_operator_characters = "=!<>";
constexpr std::string_view rule_word_delimiters = " \t\r\n=!<>()\"";
constexpr std::string_view rule_list_word_delimiters = " \t\r\n=!<>()\",";

bool is_keyword(std::string_view word, std::string_view keyword) {
    return std::ranges::equal(word, keyword, {}, [](char character) {
        return character >= 'A' && character <= 'Z' ? static_cast<char>(character - 'A' + 'a')
                                                    : character;
    });
}

RuleLexer::Token RuleLexer::consume_token() {
    Token token = std::exchange(next_, {});
    scan_token();
    return token;
}

bool RuleLexer::consume_keyword(std::string_view keyword) {
    const bool is_match = next_.type == Type::word && is_keyword(next_.spelling, keyword);
    if (is_match) {
        consume_token();
    }
    return is_match;
}

bool RuleLexer::consume_arrow(Token& previous) {
    if (next_.type == Type::word && next_.spelling == "-" &&
        rule_.substr(next_.offset).starts_with("->")) {
        consume_token();
        if (next_.spelling != ">") {
            throw_unexpected_token(R"("->")");
        }
    } else if (previous.type == Type::word && previous.spelling.size() > 1 &&
               previous.spelling.back() == '-' && next_.type == Type::comparison_operator &&
               next_.spelling == ">" &&
               next_.offset == previous.offset + previous.spelling.size()) {
        previous.spelling.pop_back();
    } else {
        return false;
    }
    consume_token();
    return true;
}

void RuleLexer::scan_token() {
    const auto clamp_position = [&](std::size_t position) {
        return std::min(position, rule_.size());
    };
    const std::size_t start = position_ =
        clamp_position(rule_.find_first_not_of(rule_whitespace, position_));
    next_.offset = start;
    if (start == rule_.size()) {
        return;
    }
    const char first_character = rule_[start];
    if (first_character == '"' || first_character == '\'') {
        return scan_quoted_text(first_character);
    }
    if (first_character == '(' || first_character == ')') {
        next_.type = first_character == '(' ? Type::open : Type::close;
        ++position_;
    } else if (first_character == ',' && is_in_list_) {
        next_.type = Type::comma;
        ++position_;
    } else if (rule_operator_characters.find(first_character) != std::string_view::npos) {
        next_.type = Type::comparison_operator;
        position_ = clamp_position(rule_.find_first_not_of(rule_operator_characters, start));
    } else {
        next_.type = Type::word;
        position_ = clamp_position(rule_.find_first_of(
            is_in_list_ ? rule_list_word_delimiters : rule_word_delimiters, start));
    }
    next_.spelling = rule_.substr(start, position_ - start);
}

void RuleLexer::scan_quoted_text(char quote) {
    next_.type = Type::text;
    for (++position_; position_ < rule_.size(); ++position_) {
        if (rule_[position_] == quote) {
            ++position_;
            return;
        }
        if (rule_[position_] == '\\' && position_ + 1 < rule_.size()) {
            ++position_;
        }
        next_.spelling += rule_[position_];
    }
    throw_syntax_error(next_, "the quoted text has no closing quote");
}

void RuleLexer::throw_syntax_error(const Token& token, std::string_view reason) const {
    const auto is_leading_byte = [](char byte) {
        return (static_cast<unsigned char>(byte) & 0xc0U) != 0x80;
    };
    throw_error(ErrorCode::syntax, "in the rule {}, column {}: {}", in_quotes(rule_),
                std::ranges::count_if(rule_.substr(0, token.offset), is_leading_byte) + 1, reason);
}

void RuleLexer::throw_unexpected_token(std::string_view expected) const {
    throw_syntax_error(
        next_, fmt::format("expected {}, but found {}", expected,
                           next_.type == Type::end ? "the end" : in_quotes(next_.spelling)));
}

}  // namespace worldtree::detail
