#include <exception>
#include <optional>

#include "core/access/rule.hpp"
#include "core/access/rule_lexer.hpp"
#include "core/tree/addressing.hpp"
#include "core/values/identifier_validation.hpp"
#include "utilities/errors.hpp"
#include "worldtree/kind.hpp"
#include "worldtree/limits.hpp"
#include "worldtree/text.hpp"

namespace worldtree::detail {
namespace {

using Token = RuleLexer::Token;
using TokenType = RuleLexer::Type;
using RuleType = Rule::RuleType;
using OperandType = RuleOperand::OperandType;

/// How a bare or quoted word is interpreted on one side of a comparison.
enum class WordMode : std::uint8_t {
    property,              ///< For the left operand.
    property_if_unquoted,  ///< `hp < max_hp`, `5 = level`.
    text,                  ///< `colour = red`.
};

/// Whether `word` is a UUID, a short UUID, or a valid address that has a colon.
bool is_uuid_or_address(std::string_view word) {
    if (!is_address(word) || word.find(':') == std::string_view::npos) {
        return Uuid::parse(word) || ShortUuid::parse(word);
    }
    try {
        static_cast<void>(Address::parse(word));
        return true;
    } catch (const Error&) {
        return false;
    }
}

RuleSubject make_reference_subject(std::string_view reference) {
    return {RuleSubject::SubjectType::reference, std::string(reference)};
}

/// An unquoted `path` may name a built-in field.
RuleOperand make_path_operand(RuleSubject subject, const Token& path) {
    RuleOperand operand{
        .type = OperandType::property, .subject = std::move(subject), .path = path.spelling};
    for (const auto& [name, field] : {std::pair{"kind", OperandType::kind_field},
                                      {"name", OperandType::name_field},
                                      {"label", OperandType::label_field},
                                      {"prototype", OperandType::prototype_field},
                                      {"compartment", OperandType::compartment_field}}) {
        if (path.type == TokenType::word && path.spelling == name) {
            operand.type = field;
        }
    }
    return operand;
}

/// A test of two values. A full UUID is a link even if its target is destroyed or not visible.
Rule make_value_test(RuleType type, RuleOperand left, Compare comparison, RuleOperand right) {
    for (RuleOperand* operand : {&left, &right}) {
        if (operand->type == OperandType::node) {
            operand->may_be_prototype = true;
            if (const auto uuid = Uuid::parse(operand->subject.reference)) {
                *operand = {.literal = Link{*uuid}};
            }
        }
    }
    return {
        .type = type, .left = std::move(left), .compare = comparison, .right = std::move(right)};
}

/// The node that `operand` names, if it is text in the form of a UUID or an address.
std::optional<RuleOperand> parse_text_as_node(const RuleOperand& operand) {
    if (!operand.literal.is_text() || !is_uuid_or_address(operand.literal.as_text())) {
        return std::nullopt;
    }
    return RuleOperand{.type = OperandType::node,
                       .subject = make_reference_subject(operand.literal.as_text())};
}

bool is_connective(const Token& token) {
    return token.type == TokenType::word &&
           (is_keyword(token.spelling, "and") || is_keyword(token.spelling, "or") ||
            is_keyword(token.spelling, "not"));
}

/// Recursive descent, at most `limits::rule_depth` deep.
class RuleParser {
public:
    explicit RuleParser(std::string_view text) : tokens_(text) {}

    Rule parse() {
        Rule rule = parse_disjunction();
        if (tokens_.peek_token().type != TokenType::end) {
            tokens_.throw_unexpected_token(R"("and", "or" or the end)");
        }
        return rule;
    }

private:
    Rule parse_disjunction() {
        return parse_sequence(RuleType::any, "or", &RuleParser::parse_conjunction);
    }
    Rule parse_conjunction() {
        return parse_sequence(RuleType::all, "and", &RuleParser::parse_factor);
    }

    Rule parse_sequence(RuleType rule_type, std::string_view connective,
                        Rule (RuleParser::*parse_child)()) {
        Rule rule{rule_type};
        do {
            rule.children.push_back((this->*parse_child)());
        } while (tokens_.consume_keyword(connective));
        return rule.children.size() == 1 ? std::move(rule.children.front()) : std::move(rule);
    }

    Rule parse_nested(Rule (RuleParser::*parse_child)()) {
        if (++depth_ > limits::rule_depth) {
            throw_error(ErrorCode::limit,
                        R"(a rule can nest parentheses and "not" at most {} deep, got depth {})",
                        limits::rule_depth, depth_);
        }
        Rule rule = (this->*parse_child)();
        --depth_;
        return rule;
    }

    Rule parse_factor() {
        if (tokens_.consume_keyword("not")) {
            return {RuleType::negation, {parse_nested(&RuleParser::parse_factor)}};
        }
        if (tokens_.peek_token().type == TokenType::open) {
            tokens_.consume_token();
            Rule rule = parse_nested(&RuleParser::parse_disjunction);
            if (tokens_.peek_token().type != TokenType::close) {
                tokens_.throw_unexpected_token("\")\"");
            }
            tokens_.consume_token();
            return rule;
        }
        if (tokens_.consume_keyword("true")) {
            return {RuleType::all};
        }
        if (tokens_.consume_keyword("false")) {
            return {RuleType::any};
        }
        return parse_test();
    }

    /// Paths and prototype names may look like a UUID or an address, or end in `-`, so `a->b` is
    /// also `a- > b`. Where a test is valid in that plain reading, the plain reading has priority.
    Rule parse_test() {
        const RuleLexer start = tokens_;
        has_extended_syntax_ = false;
        std::optional<Rule> extended_test;
        std::exception_ptr extended_error;
        try {
            extended_test = parse_test_reading();
        } catch (const Error&) {
            extended_error = std::current_exception();
        }
        if (has_extended_syntax_) {
            const RuleLexer extended_end = std::exchange(tokens_, start);
            if (std::optional<Rule> plain_test = try_parse_plain_test()) {
                if (extended_test &&
                    extended_end.peek_token().offset == tokens_.peek_token().offset) {
                    return {RuleType::first_answer, {*plain_test, *extended_test}};
                }
                return std::move(*plain_test);
            }
            tokens_ = extended_end;
        }
        if (!extended_test) {
            std::rethrow_exception(extended_error);
        }
        return std::move(*extended_test);
    }

    std::optional<Rule> try_parse_plain_test() {
        std::optional<Rule> test;
        is_plain_reading_ = true;
        try {
            test = parse_test_reading();
        } catch (const Error&) {
            test.reset();
        }
        is_plain_reading_ = false;
        const Token& next_token = tokens_.peek_token();
        const bool is_complete = next_token.type == TokenType::end ||
                                 next_token.type == TokenType::close || is_connective(next_token);
        return is_complete ? std::move(test) : std::nullopt;
    }

    Rule parse_test_reading() {
        if (std::optional<Rule> self_predicate = parse_predicate({})) {
            return std::move(*self_predicate);
        }
        RuleOperand left = parse_operand("a test", WordMode::property);
        if (tokens_.peek_token().type == TokenType::comparison_operator) {
            const Compare comparison = parse_operator();
            return parse_comparison(left, comparison);
        }
        if (left.type == OperandType::literal) {
            tokens_.throw_unexpected_token("a comparison");
        }
        if (left.type == OperandType::node) {
            std::optional<Rule> subject_predicate = parse_predicate(left.subject);
            if (!subject_predicate) {
                tokens_.throw_unexpected_token(
                    R"("has", "holds", "wears", "in", "is" or a comparison)");
            }
            return std::move(*subject_predicate);
        }
        return parse_property_test(std::move(left));
    }

    /// Parses what follows the property or field `left`, other than a comparison.
    Rule parse_property_test(RuleOperand left) {
        if (left.type == OperandType::property && tokens_.consume_keyword("contains")) {
            const bool is_quoted = tokens_.peek_token().type == TokenType::text;
            const RuleOperand element = parse_operand("a value", WordMode::text);
            return make_value_test(
                RuleType::contains, std::move(left), Compare::eq,
                is_quoted ? element : parse_text_as_node(element).value_or(element));
        }
        if (RuleLexer lookahead = tokens_;
            lookahead.consume_keyword("in") && lookahead.peek_token().type == TokenType::open) {
            tokens_ = lookahead;
            return parse_alternatives(left);
        }
        // A single word is not a subject, so that a label without its `@` is a syntax error.
        if (left.type == OperandType::property &&
            (!left.subject.reference.empty() || !left.subject.links.empty())) {
            RuleSubject link_target = left.subject;
            link_target.links.push_back(left.path);
            if (std::optional<Rule> predicate = parse_predicate(link_target)) {
                return std::move(*predicate);
            }
        }
        return {.type = RuleType::is_on, .left = std::move(left)};
    }

    /// Parses `(a, b)` as `left = a or left = b`.
    Rule parse_alternatives(const RuleOperand& left) {
        Rule rule{RuleType::any};
        tokens_.set_list_mode(true);
        do {
            tokens_.consume_token();
            rule.children.push_back(parse_comparison(left, Compare::eq));
        } while (tokens_.peek_token().type == TokenType::comma);
        if (tokens_.peek_token().type != TokenType::close) {
            tokens_.throw_unexpected_token(R"x("," or ")")x");
        }
        tokens_.set_list_mode(false);
        tokens_.consume_token();
        return rule;
    }

    std::optional<Rule> parse_predicate(const RuleSubject& subject) {
        const RuleOperand left{.type = OperandType::node, .subject = subject};
        const bool has_keyword = tokens_.consume_keyword("has");
        if (tokens_.consume_keyword("tag")) {
            if (const Token& next_token = tokens_.peek_token();
                next_token.type == TokenType::comparison_operator &&
                parse_compare(next_token.spelling) == Compare::eq) {
                tokens_.consume_token();
            }
            return Rule{
                .type = RuleType::has_tag, .left = left, .tag = parse_name("a tag").spelling};
        }
        if (has_keyword) {
            Token path = parse_name("a property");
            const bool has_arrow = consume_arrow(path);
            RuleOperand property = parse_links(subject, std::move(path), has_arrow);
            property.type = OperandType::property;
            return Rule{.type = RuleType::has_stat, .left = std::move(property)};
        }
        for (const auto& [keyword, rule_type] : {std::pair{"holds", RuleType::holds},
                                                 {"wears", RuleType::wears},
                                                 {"in", RuleType::within},
                                                 {"is", RuleType::is}}) {
            if (tokens_.consume_keyword(keyword)) {
                return Rule{.type = rule_type, .left = left, .right = parse_object()};
            }
        }
        return std::nullopt;
    }

    Compare parse_operator() {
        const Token token = tokens_.consume_token();
        const std::optional<Compare> comparison = parse_compare(token.spelling);
        if (!comparison) {
            tokens_.throw_syntax_error(
                token, fmt::format("{} is not one of = != < > <= >=", in_quotes(token.spelling)));
        }
        return *comparison;
    }

    /// Parses the right operand of a comparison.
    Rule parse_comparison(const RuleOperand& left, Compare comparison) {
        const auto make_comparison = [&](const RuleOperand& right) {
            return make_value_test(RuleType::comparison, left, comparison, right);
        };
        if (left.is_field()) {
            return make_comparison(parse_text_operand(left.type));
        }
        const bool is_equality = comparison == Compare::eq || comparison == Compare::ne;
        const RuleOperand right =
            parse_operand("a value", is_equality && left.type == OperandType::property
                                         ? WordMode::text
                                         : WordMode::property_if_unquoted);
        // A UUID or an address is text opposite text, and a node opposite a link.
        if (const auto node = is_equality ? parse_text_as_node(right) : std::nullopt) {
            return {RuleType::first_answer, {make_comparison(right), make_comparison(*node)}};
        }
        return make_comparison(right);
    }

    /// Parses the right operand for the built-in `field`. `actor` and `101` are literal text here.
    RuleOperand parse_text_operand(OperandType field) {
        const Token token = tokens_.peek_token();
        RuleOperand right = parse_operand("a value", WordMode::text);
        if (right.type == OperandType::property || right.is_field()) {
            return right;
        }
        if (field == OperandType::kind_field && !parse_kind(token.spelling)) {
            tokens_.throw_syntax_error(
                token, fmt::format("{} is not a kind: use realm, world, area, room, "
                                   "item, container, actor or exit",
                                   in_quotes(token.spelling)));
        }
        const bool is_label =
            field == OperandType::label_field && right.subject.reference.starts_with('@');
        return {.literal = token.spelling.substr(is_label ? 1 : 0)};
    }

    Token parse_name(std::string_view expected) {
        const Token& next_token = tokens_.peek_token();
        if ((next_token.type != TokenType::word && next_token.type != TokenType::text) ||
            is_connective(next_token)) {
            tokens_.throw_unexpected_token(expected);
        }
        return tokens_.consume_token();
    }

    std::optional<RuleSubject> parse_subject(std::string_view word, bool allows_uuid_or_address) {
        if (word.size() > 1 && word.front() == '@') {
            return make_reference_subject(word);
        }
        for (const auto& [name, subject_type] : {std::pair{"self", RuleSubject::SubjectType::self},
                                                 {"actor", RuleSubject::SubjectType::actor},
                                                 {"owner", RuleSubject::SubjectType::owner}}) {
            if (is_keyword(word, name)) {
                return RuleSubject{subject_type, name};
            }
        }
        if (allows_uuid_or_address && !is_plain_reading_ && is_uuid_or_address(word)) {
            has_extended_syntax_ = true;
            return make_reference_subject(word);
        }
        return std::nullopt;
    }

    /// Parses a node reference or a prototype name.
    RuleOperand parse_object() {
        const Token token =
            parse_name("a @label, a UUID, an address, actor, self, owner or a prototype's name");
        const auto subject =
            token.type == TokenType::word ? parse_subject(token.spelling, true) : std::nullopt;
        return subject ? RuleOperand{.type = OperandType::node,
                                     .subject = *subject,
                                     .may_be_prototype = true}
                       : RuleOperand{.type = OperandType::prototype, .path = token.spelling};
    }

    RuleOperand parse_operand(std::string_view expected, WordMode mode) {
        Token token = parse_name(expected);
        const bool has_arrow = consume_arrow(token);
        const std::string_view word = token.spelling;
        if (token.type == TokenType::text) {
            return mode == WordMode::property || has_arrow ? parse_links({}, token, has_arrow)
                                                           : RuleOperand{.literal = word};
        }
        if (const auto number = parse_number(word); number && !has_arrow) {
            return {.literal = *number};
        }
        if ((is_keyword(word, "true") || is_keyword(word, "false")) && !has_arrow) {
            return {.literal = is_keyword(word, "true")};
        }
        const std::size_t dot_index = word.find('.', 1);  // An address may start with a dot.
        const bool has_dot = dot_index != std::string_view::npos;
        const bool is_text = mode == WordMode::text && !has_arrow;
        const auto subject = parse_subject(word.substr(0, dot_index), has_dot || !is_text);
        if (!subject) {
            return is_text ? RuleOperand{.literal = word} : parse_links({}, token, has_arrow);
        }
        if (!has_dot && !has_arrow) {
            return {.type = OperandType::node, .subject = *subject};
        }
        if (has_dot && dot_index + 1 < word.size()) {
            token.spelling.erase(0, dot_index + 1);
            return parse_links(*subject, token, has_arrow);
        }
        if (has_dot && (has_arrow || tokens_.peek_token().type != TokenType::text)) {
            tokens_.throw_unexpected_token("a property after the dot");
        }
        Token path = parse_name(R"(a property after "->")");
        const bool is_link = consume_arrow(path);
        return parse_links(*subject, std::move(path), is_link);
    }

    /// Parses the rest of `path->path->path`. `has_arrow` is whether the first arrow was consumed.
    RuleOperand parse_links(RuleSubject subject, Token path, bool has_arrow) {
        for (; has_arrow; has_arrow = consume_arrow(path)) {
            if (make_path_operand({}, path).is_field()) {
                tokens_.throw_syntax_error(
                    path, fmt::format("the field {} is text, not a link; quote it to name a "
                                      "property",
                                      in_quotes(path.spelling)));
            }
            if (subject.links.size() >= limits::rule_depth) {
                throw_error(ErrorCode::limit, "a path in a rule can follow at most {} links",
                            limits::rule_depth);
            }
            subject.links.push_back(path.spelling);
            path = parse_name(R"(a property after "->")");
        }
        return make_path_operand(std::move(subject), path);
    }

    bool consume_arrow(Token& previous) {
        const bool has_arrow = !is_plain_reading_ && tokens_.consume_arrow(previous);
        has_extended_syntax_ = has_extended_syntax_ || has_arrow;
        return has_arrow;
    }

    RuleLexer tokens_;
    std::size_t depth_ = 0;
    /// Whether arrows, UUIDs and addresses are parsed as parts of ordinary words.
    bool is_plain_reading_ = false;
    /// Whether the current test has one of those where the plain reading differs.
    bool has_extended_syntax_ = false;
};

}  // namespace

Rule Rule::parse(std::string_view text) {
    validate_text("rule", text, limits::rule_bytes);
    return RuleParser(text).parse();
}

}  // namespace worldtree::detail
