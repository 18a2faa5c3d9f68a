#include "core/values/identifier_validation.hpp"

#include <algorithm>

#include "utilities/errors.hpp"
#include "worldtree/limits.hpp"
#include "worldtree/text.hpp"

namespace worldtree::detail {
namespace {

[[noreturn]] void throw_invalid_identifier(std::string_view description,
                                           std::string_view identifier, std::string_view reason) {
    throw_error(ErrorCode::invalid_argument, "the {} {} {}", description, in_quotes(identifier),
                reason);
}

bool is_printable(std::string_view text) {
    const auto is_printable_ascii = [](char character) {
        return character >= ' ' && character <= '~';
    };
    return std::ranges::all_of(text, is_printable_ascii) || printable(text) == text;
}

}  // namespace

void validate_text(std::string_view description, std::string_view text, std::size_t max_bytes) {
    if (text.size() > max_bytes) {
        throw_error(ErrorCode::limit, "the {} {} is {} bytes long, and the limit is {}",
                    description, in_quotes(text), text.size(), max_bytes);
    }
    if (!is_utf8(text)) {
        throw_invalid_identifier(description, text, "is not UTF-8");
    }
}

void validate_identifier(std::string_view description, std::string_view identifier) {
    validate_text(description, identifier, limits::word_bytes);
    if (identifier.empty()) {
        throw_error(ErrorCode::invalid_argument, "the {} is empty", description);
    }
    if (!is_printable(identifier)) {
        throw_invalid_identifier(description, identifier, "has a control character");
    }
    if (identifier.front() == ' ' || identifier.back() == ' ') {
        throw_invalid_identifier(description, identifier, "starts or ends with a space");
    }
}

void validate_path(std::string_view path) {
    validate_identifier("property path", path);
    if (path.front() == '/' || path.back() == '/' || path.find("//") != std::string_view::npos) {
        throw_invalid_identifier("property path", path,
                                 "has an empty segment; expected a path like stats/attack");
    }
}

void validate_label(std::string_view label) {
    validate_identifier("label", label);
    if (label.find_first_of(" @") != std::string_view::npos) {
        throw_invalid_identifier("label", label, "contains a space or an \"@\"");
    }
}

void validate_compartment_name(std::string_view name) {
    validate_identifier("compartment", name);
    if (name.find('/') != std::string_view::npos) {
        throw_invalid_identifier("compartment", name,
                                 "contains a \"/\"; expected a name like worn.head");
    }
}

}  // namespace worldtree::detail
