#include <algorithm>
#include <utility>
#include <vector>

#include "text/colours.hpp"
#include "text/unicode.hpp"
#include "worldtree/markup.hpp"
#include "worldtree/text.hpp"

namespace worldtree {
namespace {

constexpr std::string_view ansi_reset_code = "\x1b[0m";

/// Wraps words into lines. A word that is wider than a line is split only if it is not ASCII, so
/// that a URL stays intact.
class LineWrapper {
public:
    explicit LineWrapper(std::size_t width) : width_(width) {}

    void add_text(std::string_view text) {
        while (!text.empty()) {
            const std::size_t end = std::min(text.find_first_of(" \t\r\n"), text.size());
            word_ += printable(text.substr(0, end));
            if (end < text.size() && text[end] != '\r') {
                add_whitespace(text[end]);
            }
            text.remove_prefix(std::min(end + 1, text.size()));
        }
    }

    void add_code(std::string_view code) {
        if (!code.empty()) {
            codes_.push_back({word_.size(), std::string(code)});
        }
    }

    std::string take_output() && {
        flush_word();
        return std::move(output_);
    }

private:
    /// An ANSI code that precedes the byte at `offset` in `word_`.
    struct PendingCode {
        std::size_t offset;
        std::string code;
    };

    void add_whitespace(char character) {
        constexpr std::size_t tab_stop = 8;
        flush_word();
        if (character == '\n') {
            start_line();
        } else {
            pending_spaces_ +=
                character == '\t' ? tab_stop - ((column_ + pending_spaces_) % tab_stop) : 1;
        }
    }

    void start_line() {
        output_ += '\n';
        column_ = pending_spaces_ = 0;
    }

    void flush_word() {
        if (must_split(word_)) {
            for (const std::string_view segment : markup::split_at_line_breaks(word_)) {
                if (!must_split(segment)) {
                    write_segment(segment);
                    continue;
                }
                for (const std::string_view grapheme : markup::split_graphemes(segment)) {
                    write_segment(grapheme);
                }
            }
        } else {
            write_segment(word_);
        }
        word_.clear();
        codes_.clear();
        written_bytes_ = written_codes_ = 0;
    }

    [[nodiscard]] bool must_split(std::string_view text) const {
        return width_ > 0 && !markup::is_ascii(text) && get_display_width(text) > width_;
    }

    /// Writes `segment`, the next part of `word_`, with the codes inside or directly after it.
    void write_segment(std::string_view segment) {
        if (const std::size_t columns = get_display_width(segment); columns > 0) {
            if (width_ > 0 && column_ > 0 && column_ + pending_spaces_ + columns > width_) {
                start_line();
            }
            output_.append(pending_spaces_, ' ');
            column_ += std::exchange(pending_spaces_, 0) + columns;
        }
        const std::size_t end = written_bytes_ + segment.size();
        while (written_codes_ < codes_.size() && codes_[written_codes_].offset <= end) {
            const auto& [offset, code] = codes_[written_codes_++];
            write_word_until(offset);
            output_ += code;
        }
        write_word_until(end);
    }

    void write_word_until(std::size_t offset) {
        output_.append(word_, written_bytes_, offset - written_bytes_);
        written_bytes_ = offset;
    }

    std::size_t width_;
    std::string output_;
    std::size_t column_ = 0;
    std::size_t pending_spaces_ = 0;  ///< Before `word_`; dropped at a line break.
    std::string word_;                ///< Without ANSI codes.
    std::vector<PendingCode> codes_;
    std::size_t written_bytes_ = 0;  ///< Of `word_`.
    std::size_t written_codes_ = 0;
};

}  // namespace

std::string for_terminal(std::string_view text, const TerminalFormat& format) {
    LineWrapper wrapper(format.width);
    for (const TextSpan& span : format.width > 0 ? spans_of(reflow_text(text)) : spans_of(text)) {
        const bool has_colours = format.colours != ColourDepth::none;
        const auto code = has_colours ? markup::format_ansi_code(span.style, format.colours) : "";
        wrapper.add_code(code);
        wrapper.add_text(span.text);
        wrapper.add_code(code.empty() ? "" : ansi_reset_code);
    }
    return std::move(wrapper).take_output();
}

}  // namespace worldtree
