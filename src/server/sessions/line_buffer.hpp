#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace worldtree::net {

inline constexpr char erase_character_key = '\b';
inline constexpr char erase_line_key = '\x15';  ///< Ctrl-U.
inline constexpr char erase_word_key = '\x17';  ///< Ctrl-W.
inline constexpr char interrupt_key = '\x03';   ///< Ctrl-C, which discards the line too.

inline bool is_editing_key(char byte) {
    return byte == erase_character_key || byte == '\x7f' || byte == erase_line_key ||
           byte == erase_word_key || byte == interrupt_key;
}

/// Edits the end of `text` as a terminal does. `key` must satisfy `is_editing_key`.
inline void apply_editing_key(std::string& text, char key) {
    if (key == erase_line_key || key == interrupt_key) {
        text.clear();
    } else if (key == erase_word_key) {
        text.resize(text.find_last_not_of(" \t") + 1);
        text.resize(text.find_last_of(" \t") + 1);
    } else {
        std::size_t size = text.size();
        while (size > 0 && (static_cast<unsigned char>(text[--size]) & 0xc0U) == 0x80U) {
        }
        text.resize(size);  // Erases one UTF-8 character.
    }
}

/// Accumulates a line from chunks, and stores at most `max_bytes` of it.
class LineBuffer {
public:
    explicit LineBuffer(std::size_t max_bytes) : max_bytes_(max_bytes) {}

    /// Returns false only for the `chunk` that first exceeds the limit.
    [[nodiscard]] bool append(std::string_view chunk) {
        if (is_too_long_) {
            return true;
        }
        const std::size_t available_bytes = max_bytes_ - text_.size();
        text_ += chunk.substr(0, available_bytes);
        is_too_long_ = chunk.size() > available_bytes;
        return !is_too_long_;
    }

    /// A line that exceeded the limit stays too long, unless `key` erases all of it.
    void apply_key(char key) {
        if (key == erase_line_key || key == interrupt_key) {
            clear();
        } else {
            apply_editing_key(text_, key);
        }
    }

    void clear() {
        text_.clear();
        is_too_long_ = false;
    }

    [[nodiscard]] std::string_view get_text() const { return text_; }
    [[nodiscard]] bool is_too_long() const { return is_too_long_; }

private:
    std::size_t max_bytes_;
    std::string text_;
    bool is_too_long_ = false;
};

}  // namespace worldtree::net
