#include "game/parser/grammar.hpp"

#include <fmt/format.h>

#include <array>
#include <set>
#include <utility>

#include "worldtree/error.hpp"
#include "worldtree/text.hpp"

namespace worldtree {
namespace parsing {
namespace {

using Type = PatternElement::Type;

constexpr std::size_t max_element_count = 16;

constexpr auto slot_types =
    std::to_array<std::pair<std::string_view, Type>>({{"thing", Type::object},
                                                      {"things", Type::objects},
                                                      {"second", Type::object},
                                                      {"anything", Type::anything},
                                                      {"direction", Type::direction},
                                                      {"text", Type::text},
                                                      {"word", Type::word},
                                                      {"number", Type::number}});

std::vector<std::string_view> split_text(std::string_view text, char separator) {
    std::vector<std::string_view> tokens;
    for (std::size_t begin = 0; begin <= text.size();) {
        const std::size_t end = std::min(text.find(separator, begin), text.size());
        tokens.push_back(text.substr(begin, end - begin));
        begin = end + 1;
    }
    return tokens;
}

class PatternCompiler {
public:
    explicit PatternCompiler(std::string_view source) : source_(source) {}

    std::vector<PatternElement> compile_elements() {
        check_syntax(is_utf8(source_), "is not UTF-8");
        const std::string text = strip_control_characters(source_);
        for (const std::string_view token : split_text(text, ' ')) {
            if (!token.empty()) {
                elements_.push_back(token.starts_with('[') ? parse_slot(token)
                                                           : parse_literal(token));
            }
        }
        validate_elements();
        assign_noun_roles();
        return std::move(elements_);
    }

private:
    void check_syntax(bool condition, std::string_view reason) const {
        if (!condition) {
            throw Error(ErrorCode::syntax,
                        fmt::format("the pattern {} {}", in_quotes(source_), reason));
        }
    }

    [[nodiscard]] PatternElement parse_slot(std::string_view token) const {
        check_syntax(token.ends_with(']'),
                     "has a slot with no \"]\"; a slot cannot contain spaces");
        const std::string_view slot_text = token.substr(1, token.size() - 2);
        const std::string_view name = slot_text.substr(0, slot_text.find(':'));
        const auto* const slot_type =
            std::ranges::find(slot_types, name, [](const auto& entry) { return entry.first; });
        check_syntax(slot_type != slot_types.end(),
                     fmt::format("has the unknown slot {}; use thing, things, second, anything, "
                                 "direction, text, word or number",
                                 in_quotes(name)));
        PatternElement element{.type = slot_type->second, .is_second = name == "second"};
        if (name != slot_text) {
            check_syntax(element.is_noun(), "specifies a kind for a non-noun slot");
            element.prefers_detail = slot_text == "anything:detail";
            element.kind = element.prefers_detail ? "" : slot_text.substr(name.size() + 1);
        }
        return element;
    }

    [[nodiscard]] PatternElement parse_literal(std::string_view token) const {
        PatternElement element{.is_optional = token.starts_with('(') && token.ends_with(')')};
        for (const std::string_view word :
             split_text(element.is_optional ? token.substr(1, token.size() - 2) : token, '|')) {
            const std::vector<Word> words = split_command(word);
            check_syntax(
                words.size() == 1 && get_source_text(words, word) == word && words[0].text != ".",
                fmt::format("has {} where a single word is expected", in_quotes(word)));
            element.words.push_back(words[0].text);
        }
        return element;
    }

    void validate_elements() const {
        check_syntax(!std::ranges::all_of(elements_, &PatternElement::is_optional),
                     "has no required word or slot");
        check_syntax(elements_.size() <= max_element_count,
                     fmt::format("has more than {} words and slots", max_element_count));
        check_syntax(std::ranges::find(elements_.begin(), elements_.end() - 1, Type::text,
                                       &PatternElement::type) == elements_.end() - 1,
                     "continues after [text], which consumes the rest of the line");
        check_syntax(std::ranges::count_if(elements_, &PatternElement::is_noun) <= 2,
                     "has more than two noun slots");
        check_syntax(std::ranges::count(elements_, Type::direction, &PatternElement::type) <= 1,
                     "has more than one [direction]");
        check_syntax(std::ranges::count_if(elements_, &PatternElement::is_second) <= 1,
                     "has more than one [second]");
    }

    void assign_noun_roles() {
        bool has_noun = false;
        bool has_second = false;
        for (std::size_t index = 0; index < elements_.size(); ++index) {
            PatternElement& element = elements_[index];
            if (!element.is_noun()) {
                continue;
            }
            element.is_second = element.is_second || (has_noun && !has_second);
            (element.is_second ? has_second : has_noun) = true;
            check_syntax(!element.is_second || element.type != Type::objects,
                         "has [things] as its second noun, which must be a single object");
            if (index > 0 && elements_[index - 1].is_noun()) {
                (element.is_second ? element : elements_[index - 1]).is_strict = true;
            }
        }
    }

    std::string_view source_;
    std::vector<PatternElement> elements_;
};

VerbPattern make_pattern(std::string_view verb, std::vector<PatternElement> elements) {
    VerbPattern pattern{std::string(verb), std::move(elements)};
    for (const PatternElement& element : pattern.elements) {
        for (const std::string& word : element.words) {
            pattern.first_words.push_back(word);
            pattern.initial_mask |= get_initial_bit(word);
        }
        if (!element.is_optional) {
            pattern.may_start_with_slot = !element.is_literal();
            break;
        }
    }
    return pattern;
}

}  // namespace
}  // namespace parsing

Grammar::Grammar() : patterns_(std::make_unique<Patterns>()) {}
Grammar::Grammar(Grammar&& other) noexcept = default;
Grammar& Grammar::operator=(Grammar&& other) noexcept = default;
Grammar::~Grammar() = default;

void Grammar::add(std::string_view verb, std::string_view pattern) {
    patterns_->entries.push_back(
        parsing::make_pattern(verb, parsing::PatternCompiler(pattern).compile_elements()));
}

void Grammar::remove(std::string_view verb) {
    std::erase_if(patterns_->entries, [&](const auto& pattern) { return pattern.verb == verb; });
}

std::vector<std::string> Grammar::first_words() const {
    std::set<std::string_view> words;
    for (const parsing::VerbPattern& pattern : patterns_->entries) {
        words.insert(pattern.first_words.begin(), pattern.first_words.end());
    }
    return {words.begin(), words.end()};
}

}  // namespace worldtree
