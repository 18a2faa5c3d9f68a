#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <string_view>

#include "core/values/hex.hpp"
#include "worldtree/address.hpp"

namespace worldtree::detail {

/// Single-pass address parser that does not allocate. Throws `ErrorCode::syntax` on invalid text.
class AddressReader {
public:
    explicit AddressReader(std::string_view text) : text_(text) {
        if (text.size() < 2 || text.front() != ':') {
            read_prefix();
        }
    }

    /// The depth of the ancestor that the ids descend from: 0 for the root, 1 for `R`, and so on.
    /// `nullopt` for `.`, the start node.
    [[nodiscard]] std::optional<std::size_t> get_level() const {
        return level_ == start_node_level ? std::nullopt : std::optional(level_);
    }

    [[nodiscard]] bool is_at_end() const { return position_ == text_.size(); }

    ChildId read_id() {
        // Without this path for one digit, `resolve_address` takes 8% longer.
        const std::size_t remaining = text_.size() - position_;
        const char* const colon = text_.data() + position_;
        if (remaining > 2) [[likely]] {
            const ChildId first = get_hex_value(colon[1]);
            if (colon[2] == ':' && first != invalid_hex_digit) {
                position_ += 2;
                return first;
            }
        }
        return read_digits();
    }

private:
    static constexpr std::size_t start_node_level = std::numeric_limits<std::size_t>::max();

    struct AddressPrefix {
        std::size_t level;
        std::size_t length;
    };

    ChildId read_digits() {
        const std::size_t start = position_ + 1;
        std::size_t end = start;
        std::uint64_t id = 0;
        for (; end < text_.size() && text_[end] != ':'; ++end) {
            const std::uint8_t digit = get_hex_value(text_[end]);
            id = id << 4U | digit;
            if (digit == invalid_hex_digit || id > std::numeric_limits<ChildId>::max()) {
                throw_invalid_id(text_, end);
            }
        }
        if (end == start) {
            throw_invalid_id(text_, end);
        }
        position_ = end;
        return static_cast<ChildId>(id);
    }
    void read_prefix() {
        const AddressPrefix prefix = parse_prefix(text_);
        level_ = prefix.level;
        position_ = prefix.length;
    }
    static AddressPrefix parse_prefix(std::string_view text);
    [[noreturn]] static void throw_invalid_id(std::string_view text, std::size_t position);

    std::string_view text_;
    std::size_t position_ = 0;
    std::size_t level_ = 0;
};

/// Formats addresses. Ids are written last to first, the order of a traversal towards the root.
struct AddressWriter {
    static constexpr std::size_t max_id_length = 9;  ///< Includes the colon.

    /// Writes `:id` so that it ends at `end`. Returns a pointer to its first character.
    static char* prepend_id(char* end, ChildId id) {
        if (id < 0x100) {  // Branchless, because the number of digits is unpredictable.
            end[-1] = hex_digits[id & 0xfU];
            end[-2] = hex_digits[id >> 4U];
            end -= id < 0x10 ? 2 : 3;
            *end = ':';
            return end;
        }
        do {
            *--end = hex_digits[id & 0xfU];
            id >>= 4U;
        } while (id != 0);
        *--end = ':';
        return end;
    }

    /// Concatenates the prefix for `level` (see `AddressReader`) and the formatted `ids`.
    static Address make_address(std::optional<std::size_t> level, std::string_view ids) {
        return level == 0 && !ids.empty() ? Address(ids) : make_prefixed_address(level, ids);
    }

private:
    static Address make_prefixed_address(std::optional<std::size_t> level, std::string_view ids);
};

}  // namespace worldtree::detail
