#include "storage/schema/json_reader.hpp"

#include <boost/json/basic_parser_impl.hpp>
#include <limits>

#include "core/values/text_map.hpp"
#include "utilities/errors.hpp"
#include "worldtree/limits.hpp"
#include "worldtree/text.hpp"

namespace worldtree::storage {
namespace {

namespace json = boost::json;
using detail::throw_error;

/// The maximum depth at two objects per map, plus a margin for the enclosing record.
constexpr std::size_t max_depth = (2 * limits::list_depth) + 16;

constexpr std::size_t hashed_bytes = 16;

/// The handler that Boost's parser calls.
class JsonTapeBuilder {
public:
    using ParseErrorCode = boost::system::error_code;
    using JsonStringView = json::string_view;
    using Type = JsonTape::Type;

    static constexpr std::size_t max_array_size = std::numeric_limits<std::size_t>::max();
    static constexpr std::size_t max_object_size = max_array_size;
    static constexpr std::size_t max_string_size = max_array_size;
    static constexpr std::size_t max_key_size = max_array_size;

    JsonTape tape;
    std::string_view document;

    bool on_document_begin(ParseErrorCode& /*code*/) {
        open_containers_.clear();
        text_start_ = tape.unescaped.size();
        return true;
    }
    static bool on_document_end(ParseErrorCode& /*code*/) { return true; }

    bool on_array_begin(ParseErrorCode& /*code*/) { return begin_container(Type::array); }
    bool on_array_end(std::size_t count, ParseErrorCode& /*code*/) { return end_container(count); }
    bool on_object_begin(ParseErrorCode& /*code*/) { return begin_container(Type::object); }
    bool on_object_end(std::size_t count, ParseErrorCode& /*code*/) { return end_container(count); }

    bool on_string_part(JsonStringView part, std::size_t /*size*/, ParseErrorCode& /*code*/) {
        return append_unescaped(part);
    }
    bool on_string(JsonStringView last_part, std::size_t /*size*/, ParseErrorCode& /*code*/) {
        return add_text(Type::text, last_part);
    }
    bool on_key_part(JsonStringView part, std::size_t /*size*/, ParseErrorCode& /*code*/) {
        return append_unescaped(part);
    }
    bool on_key(JsonStringView last_part, std::size_t /*size*/, ParseErrorCode& /*code*/) {
        return add_text(Type::text, last_part);
    }

    // Each document is passed in one buffer, so a number is never split into parts.
    static bool on_number_part(JsonStringView /*part*/, ParseErrorCode& /*code*/) { return true; }
    bool on_int64(std::int64_t number, JsonStringView /*text*/, ParseErrorCode& /*code*/) {
        return add_token(Type::integer, std::bit_cast<std::uint64_t>(number));
    }
    bool on_uint64(std::uint64_t /*number*/, JsonStringView text, ParseErrorCode& /*code*/) {
        return add_number(text);
    }
    bool on_double(double /*approximation*/, JsonStringView text, ParseErrorCode& /*code*/) {
        return add_number(text);
    }
    bool on_bool(bool value, ParseErrorCode& /*code*/) {
        return add_token(Type::boolean, value ? 1 : 0);
    }
    bool on_null(ParseErrorCode& /*code*/) { return add_token(Type::null, 0); }

    static bool on_comment_part(JsonStringView /*part*/, ParseErrorCode& /*code*/) { return true; }
    static bool on_comment(JsonStringView /*last*/, ParseErrorCode& /*code*/) { return true; }

private:
    static constexpr std::uint64_t size_mask = (std::uint64_t{1} << 56U) - 1;

    bool begin_container(Type type) {
        open_containers_.push_back(tape.tokens.size());
        return add_token(type, 0);
    }
    bool end_container(std::size_t count) {
        JsonTape::JsonToken& container = tape.tokens[open_containers_.back()];
        container.bits = count;
        container.size = (tape.tokens.size() - open_containers_.back() - 1) & size_mask;
        open_containers_.pop_back();
        return true;
    }
    /// `reset_tape` reserved the capacity, so views of earlier strings remain valid.
    bool append_unescaped(JsonStringView part) {
        tape.unescaped.append(part.data(), part.size());
        return true;
    }
    bool add_text(Type type, JsonStringView last_part) {
        std::string_view full_text(last_part.data(), last_part.size());
        if (text_start_ != tape.unescaped.size() || !is_in_document(last_part.data())) {
            append_unescaped(last_part);
            full_text = std::string_view(tape.unescaped).substr(text_start_);
            text_start_ = tape.unescaped.size();
        }
        return add_token(type, std::bit_cast<std::uintptr_t>(full_text.data()), full_text.size());
    }
    [[nodiscard]] bool is_in_document(const char* pointer) const {
        return !std::less()(pointer, document.data()) &&
               std::less()(pointer, document.data() + document.size());
    }
    bool add_token(Type type, std::uint64_t bits, std::size_t size = 0) {
        tape.tokens.emplace_back() = {type, size & size_mask, bits};
        return true;
    }
    bool add_number(JsonStringView text) {
        const std::optional<Value> number = parse_number({text.data(), text.size()});
        // Boost has called `on_int64` for every integer that fits.
        return number ? add_token(Type::real, std::bit_cast<std::uint64_t>(number->as_number()))
                      : add_text(Type::out_of_range_number, text);
    }

    std::vector<std::size_t> open_containers_;
    std::size_t text_start_ = 0;
};

json::parse_options make_parse_options() {
    json::parse_options options;
    options.max_depth = max_depth;
    return options;
}

[[noreturn]] void throw_number_out_of_range(std::string_view text) {
    throw_error(ErrorCode::arithmetic, "the number {} is out of range", in_quotes(text));
}

}  // namespace

Value ValueInterner::intern_text(std::string_view text) {
    const std::uint64_t hash =
        detail::mix_bits(detail::TextHash()(text.substr(0, hashed_bytes)) + text.size());
    InternedText& entry = cache_[hash % cache_.size()];
    if (const auto high_bits = static_cast<std::uint32_t>(hash >> 32U); entry.hash != high_bits) {
        entry.hash = high_bits;
        return Value(text);
    }
    if (!entry.value.is_text() || entry.value.as_text() != text) {
        entry.value = Value(text);
    }
    return entry.value;
}

void JsonView::throw_type_mismatch(std::string_view expected) {
    throw_error(ErrorCode::type_mismatch, "the JSON value has the wrong type: expected {}",
                expected);
}

Value JsonView::to_value() const {
    ValueInterner* const interner = tape_->interner;
    switch (get_token().type) {
        case Type::boolean:
            return get_token().bits != 0;
        case Type::integer:
            return std::bit_cast<std::int64_t>(get_token().bits);
        case Type::real:
            return std::bit_cast<double>(get_token().bits);
        case Type::text:
            return interner != nullptr ? interner->intern_text(get_token_text()) : get_token_text();
        case Type::object:
            if (get_member_count() == 1 && JsonView(*tape_, index_ + 1).get_text() == "map") {
                return JsonView(*tape_, index_ + 2).to_map();
            }
            return to_link();
        case Type::array:
            return to_list();
        case Type::out_of_range_number:
            throw_number_out_of_range(get_token_text());
        case Type::null:
            break;
    }
    throw_error(ErrorCode::invalid_argument, "null is not a value");
}

Value::List JsonView::to_list() const {
    Value::List list;
    list.reserve(get_element_count());
    for_each_element([&](JsonView element) { list.push_back(element.to_value()); });
    return list;
}

Value::Map JsonView::to_map() const {
    Value::Map map;
    for_each_member([&](std::string_view key, JsonView member) {
        if (!map.emplace(key, member.to_value()).second) {
            throw_error(ErrorCode::invalid_argument, "duplicate map key {}", in_quotes(key));
        }
    });
    return map;
}

Link JsonView::to_link() const {
    std::optional<Uuid> target;
    if (get_token().size == 2 && JsonView(*tape_, index_ + 1).get_text() == "link") {
        const JsonView member(*tape_, index_ + 2);
        target =
            member.get_token().type == Type::text ? Uuid::parse(member.get_text()) : std::nullopt;
    }
    if (!target) {
        throw_error(
            ErrorCode::invalid_argument,
            R"(a JSON object must be a link, written {{"link": "UUID"}}, or a map, written {{"map": {{...}}}})");
    }
    return {*target};
}

struct JsonReader::BoostJsonParser {
    json::basic_parser<JsonTapeBuilder> basic_parser{make_parse_options()};
    boost::system::error_code error;  ///< The error of the last document.
};

JsonReader::JsonReader()
    : parser_(std::make_unique<BoostJsonParser>()), tape_(&parser_->basic_parser.handler().tape) {}

JsonReader::~JsonReader() = default;

bool JsonReader::append_document(std::string_view text) {
    auto& [basic_parser, error] = *parser_;
    error.clear();
    basic_parser.reset();
    basic_parser.handler().document = text;
    return !text.empty() &&
           basic_parser.write_some(false, text.data(), text.size(), error) == text.size() && !error;
}

std::optional<JsonView> JsonReader::try_parse(std::string_view text) {
    reset_tape(text.size());
    if (append_document(text)) {
        return JsonView(*tape_, 0);
    }
    if (parser_->error == json::error::too_deep) {
        throw_error(ErrorCode::limit, "lists can be nested at most {} deep", limits::list_depth);
    }
    if (parser_->error == json::error::exponent_overflow) {
        throw_number_out_of_range(text);
    }
    return std::nullopt;
}

JsonView JsonReader::parse(std::string_view text) {
    const std::optional<JsonView> document = try_parse(text);
    if (!document) {
        throw_error(ErrorCode::syntax, "{} is not valid JSON", in_quotes(text));
    }
    return *document;
}

void JsonReader::reset_tape(std::size_t max_bytes, ValueInterner* interner) {
    tape_->tokens.clear();
    tape_->unescaped.clear();
    tape_->unescaped.reserve(max_bytes);
    tape_->interner = interner;
}

}  // namespace worldtree::storage
