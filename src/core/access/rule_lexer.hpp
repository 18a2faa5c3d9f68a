#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace worldtree::detail {

/// Splits a rule into tokens on demand.
class RuleLexer {
public:
    enum class Type : std::uint8_t { end, word, text, comparison_operator, open, close, comma };
    struct Token {
        Type type = Type::end;
        std::string spelling;  ///< For `text`, without its quotes and escapes.
        std::size_t offset = 0;
    };

    explicit RuleLexer(std::string_view rule) : rule_(rule) { scan_token(); }

    [[nodiscard]] const Token& peek_token() const { return next_; }
    Token consume_token();
    /// Consumes the next token if it equals `keyword`, ignoring case.
    bool consume_keyword(std::string_view keyword);
    /// Consumes a `->` that follows `previous`, the latest token. An unquoted word is scanned with
    /// the arrow's `-` at its end, which this removes.
    bool consume_arrow(Token& previous);
    /// Whether the tokens after the next one are in a list, where a comma ends a word.
    void set_list_mode(bool is_in_list) { is_in_list_ = is_in_list; }

    /// Throws a syntax error at `token`.
    [[noreturn]] void throw_syntax_error(const Token& token, std::string_view reason) const;
    /// Throws a syntax error at the next token. `expected` describes the valid alternatives.
    [[noreturn]] void throw_unexpected_token(std::string_view expected) const;

private:
    void scan_token();
    void scan_quoted_text(char quote);

    std::string_view rule_;
    std::size_t position_ = 0;
    Token next_;
    bool is_in_list_ = false;
};

bool is_keyword(std::string_view word, std::string_view keyword);

}  // namespace worldtree::detail
