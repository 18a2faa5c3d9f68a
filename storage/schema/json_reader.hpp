#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "worldtree/value.hpp"

namespace worldtree::storage {

/// Deduplicates most repeated strings. Without it, `tbamud_memory` is 9% higher.
class ValueInterner {
public:
    Value intern_text(std::string_view text);

private:
    /// A string is cached on its second occurrence, so unique strings cost only a hash comparison.
    struct InternedText {
        std::uint32_t hash = 0;
        Value value;
    };
    std::array<InternedText, 512> cache_;
};

/// Parsed documents as one flat list.
struct JsonTape {
    enum class Type : std::uint8_t {
        null,
        boolean,
        integer,
        real,
        out_of_range_number,
        text,
        array,
        object
    };
    struct JsonToken {
        Type type : 8;
        std::uint64_t size : 56;  ///< The string length, or the number of nested tokens.
        std::uint64_t bits;       ///< A bool, a number, a string's address, or an element count.
    };

    std::vector<JsonToken> tokens;      ///< Each object member is a key token and then a value.
    std::string unescaped;              ///< Strings without escapes point into their documents.
    ValueInterner* interner = nullptr;  ///< Optional; used by `JsonView::to_value`.
};

/// One value of a parsed document. Each accessor throws if the value has another type.
class JsonView {
public:
    JsonView(const JsonTape& tape, std::size_t index) : tape_(&tape), index_(index) {}

    [[nodiscard]] bool is_null() const { return get_token().type == Type::null; }
    [[nodiscard]] std::string_view get_text() const {
        require_type(Type::text, "text");
        return get_token_text();
    }
    /// Throws for `null`, an object that is not a link or a map, and a number out of range.
    [[nodiscard]] Value to_value() const;

    template <class Visitor>
    void for_each_element(Visitor&& visitor) const {
        require_type(Type::array, "a list");
        for (JsonView element(*tape_, index_ + 1); element.index_ < get_end_index();
             element.index_ = element.get_end_index()) {
            visitor(element);
        }
    }
    [[nodiscard]] std::size_t get_element_count() const {
        require_type(Type::array, "a list");
        return get_token().bits;
    }
    [[nodiscard]] std::size_t get_member_count() const {
        require_type(Type::object, "an object");
        return get_token().bits;
    }
    /// Calls `visitor(name, value)` for each member.
    template <class Visitor>
    void for_each_member(Visitor&& visitor) const {
        require_type(Type::object, "an object");
        for (std::size_t name_index = index_ + 1; name_index < get_end_index();) {
            const JsonView member(*tape_, name_index + 1);
            visitor(JsonView(*tape_, name_index).get_text(), member);
            name_index = member.get_end_index();
        }
    }

private:
    using Type = JsonTape::Type;

    [[nodiscard]] const JsonTape::JsonToken& get_token() const { return tape_->tokens[index_]; }
    [[nodiscard]] std::size_t get_end_index() const {
        return index_ + 1 + (get_token().type >= Type::array ? get_token().size : 0);
    }
    [[nodiscard]] std::string_view get_token_text() const {
        return {std::bit_cast<const char*>(static_cast<std::uintptr_t>(get_token().bits)),
                get_token().size};
    }
    [[nodiscard]] Link to_link() const;
    [[nodiscard]] Value::List to_list() const;
    [[nodiscard]] Value::Map to_map() const;
    void require_type(Type type, std::string_view expected) const {
        if (get_token().type != type) {
            throw_type_mismatch(expected);
        }
    }
    [[noreturn]] static void throw_type_mismatch(std::string_view expected);

    const JsonTape* tape_;
    std::size_t index_;
};

/// Parses with Boost.JSON, but rounds reals correctly, which Boost 1.81 does not.
/// Results refer to the document's text, and are valid until the tape is reset.
class JsonReader {
public:
    JsonReader();
    ~JsonReader();

    /// Resets the tape and parses `text`. `nullopt` if it is not JSON; throws past a limit.
    std::optional<JsonView> try_parse(std::string_view text);
    /// Like `try_parse`, but throws if `text` is not JSON.
    JsonView parse(std::string_view text);

    /// Clears the tape, for documents with a total size of at most `max_bytes`.
    void reset_tape(std::size_t max_bytes, ValueInterner* interner = nullptr);
    /// Parses `text` onto the end of the tape. Returns false where `parse` would throw.
    bool append_document(std::string_view text);
    [[nodiscard]] const JsonTape& get_tape() const { return *tape_; }

private:
    struct BoostJsonParser;
    std::unique_ptr<BoostJsonParser> parser_;
    JsonTape* tape_;  // Owned by `parser_`.
};

}  // namespace worldtree::storage
