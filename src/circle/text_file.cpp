#include "circle/text_file.hpp"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstdint>
#include <fstream>
#include <memory>
#include <system_error>
#include <type_traits>
#include <utility>

#include "worldtree/text.hpp"

namespace worldtree::circle {
namespace {

std::string read_bytes(const FileLocation& start) {
    std::ifstream stream(*start.file, std::ios::binary | std::ios::ate);
    const std::streamoff size = stream.tellg();
    if (size > static_cast<std::streamoff>(max_file_bytes)) {
        throw_located_error(
            start, fmt::format("the file is larger than {} MiB; split it", max_file_bytes >> 20U),
            ErrorCode::limit);
    }
    std::string bytes(static_cast<std::size_t>(std::max<std::streamoff>(size, 0)), '\0');
    if (!stream.seekg(0).read(bytes.data(), size)) {
        const std::string reason = std::generic_category().message(errno);
        throw_located_error(start, "cannot read the file: " + reason, ErrorCode::io);
    }
    return bytes;
}

/// The location of the end of `text`, which is a prefix of the file at `start`.
FileLocation get_end_origin(std::string_view text, const FileLocation& start) {
    return {start.file, 1 + static_cast<std::size_t>(std::ranges::count(text, '\n'))};
}

using IconvHandle = std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)>;

IconvHandle open_converter(const std::string& encoding) {
    // To iconv an empty name means the locale's encoding, which differs between machines.
    if (!encoding.empty()) {
        iconv_t converter = iconv_open("UTF-8", encoding.c_str());
        if (std::bit_cast<std::intptr_t>(converter) != -1) {
            return {converter, &iconv_close};
        }
    }
    throw Error(ErrorCode::invalid_argument,
                fmt::format("{} is not an encoding; `iconv -l` lists them, such as windows-1252",
                            in_quotes(encoding)));
}

/// Replaces each invalid byte with `?`, and reports the first one of each line.
std::string decode_text(std::string bytes, const std::string& encoding, const FileLocation& start,
                        EncodingErrors& errors) {
    const IconvHandle converter = open_converter(encoding);
    std::string text;
    text.reserve(bytes.size());
    std::array<char, 16384> chunk{};
    FileLocation position = start;
    std::size_t reported_line = 0;
    char* input = bytes.data();
    for (std::size_t input_remaining = bytes.size(); input_remaining > 0;) {
        char* output = chunk.data();
        std::size_t output_remaining = chunk.size();
        const auto result =
            iconv(converter.get(), &input, &input_remaining, &output, &output_remaining);
        const bool is_invalid = result == SIZE_MAX && errno != E2BIG;
        text.append(chunk.data(), output);
        position.line += static_cast<std::size_t>(std::count(chunk.data(), output, '\n'));
        if (is_invalid && input_remaining > 0) {
            if (std::exchange(reported_line, position.line) != position.line) {
                errors.add_line(position, static_cast<unsigned char>(*input));
            }
            text += '?';
            ++input;
            --input_remaining;
        }
    }
    return text;
}

/// The length of the control character or terminal sequence that `text` starts with, or 0.
std::size_t get_control_length(std::string_view text) {
    const auto first_byte = static_cast<unsigned char>(text.front());
    if (first_byte == 0xc2) {  // U+0080 to U+009F are controls too.
        return text.size() > 1 && static_cast<unsigned char>(text[1]) < 0xa0 ? 2 : 0;
    }
    if ((first_byte >= ' ' && first_byte != 0x7f) || first_byte == '\n' || first_byte == '\t') {
        return 0;
    }
    if (text.starts_with("\x1b[")) {
        const std::size_t final_index = text.find_first_not_of("0123456789;?", 2);
        if (final_index != std::string_view::npos && text[final_index] >= 'A' &&
            text[final_index] <= 'z') {
            return final_index + 1;
        }
    }
    return 1;
}

std::string remove_controls(std::string text, const FileLocation& start, ImportReport& report) {
    std::size_t output_size = 0;
    std::size_t dropped_count = 0;
    for (std::string_view remaining = text; !remaining.empty();) {
        const std::size_t length = get_control_length(remaining);
        if (length == 0) {
            text[output_size++] = remaining.front();
        } else if (dropped_count++ == 0) {
            // Windows-1252 has quotes and dashes where Latin-1 has the C1 controls.
            const std::string_view advice =
                remaining.front() == '\xc2' ? "; if they are quotes, use --encoding windows-1252"
                                            : "";
            report.add_warning(get_end_origin({text.data(), output_size}, start),
                               "control characters such as {} are dropped from this file{}",
                               in_quotes(remaining.substr(0, length)), advice);
        }
        remaining.remove_prefix(std::max<std::size_t>(length, 1));
    }
    report.count_omitted("control characters", dropped_count);
    text.resize(output_size);
    return text;
}

}  // namespace

void EncodingErrors::add_line(const FileLocation& origin, unsigned char byte) {
    if (++line_count_ <= max_listed_lines) {
        lines_.emplace_back(origin, byte);
    }
}

void EncodingErrors::throw_if_any(const std::string& encoding) const {
    if (lines_.empty()) {
        return;
    }
    std::string message;
    for (const auto& [origin, byte] : lines_) {
        message += fmt::format("{}{}: byte {:#04x} is not {}", message.empty() ? "" : "\n",
                               to_string(origin), byte, printable(encoding));
    }
    if (line_count_ > lines_.size()) {
        message += fmt::format("\nand {} more lines", line_count_ - lines_.size());
    }
    message += "; specify the encoding with --encoding";
    if (encoding.find("1252") == std::string::npos) {
        message += ", such as --encoding windows-1252";
    }
    throw Error(ErrorCode::syntax, message);
}

std::string read_text(const FileLocation& start, const std::string& encoding, ImportReport& report,
                      EncodingErrors& errors) {
    const std::string bytes = read_bytes(start);
    std::string text = decode_text(bytes, encoding, start, errors);
    if (text != bytes && is_utf8(bytes)) {
        const auto first_difference = std::ranges::mismatch(bytes, text).in1;
        report.add_warning(get_end_origin({bytes.begin(), first_difference}, start),
                           "this file is valid UTF-8 but is read as {}, which may corrupt it; "
                           "if so, convert the world's files to one encoding",
                           printable(encoding));
    }
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    if (text.starts_with(byte_order_mark)) {
        text.erase(0, byte_order_mark.size());
    }
    // MUDs end lines with CRLF or LFCR. Only in a file with no LF is CR the line end itself.
    if (text.find('\n') == std::string::npos) {
        std::ranges::replace(text, '\r', '\n');
    }
    std::erase(text, '\r');
    return remove_controls(std::move(text), start, report);
}

}  // namespace worldtree::circle
