#include <fmt/format.h>

#include <charconv>

#include "tools/worldtree/common/command.hpp"
#include "worldtree/text.hpp"

namespace worldtree::cli {

const std::vector<std::string>& CommandArguments::get_values(std::string_view name) const {
    const auto iterator = values_.find(name);
    if (iterator == values_.end()) {
        throw UsageError(fmt::format("{} is required", name));
    }
    return iterator->second;
}

std::optional<std::string> CommandArguments::find_text(std::string_view name) const {
    return has_value(name) ? std::optional(get_text(name)) : std::nullopt;
}

std::optional<std::uint64_t> CommandArguments::find_integer(std::string_view name,
                                                            std::uint64_t min,
                                                            std::uint64_t max) const {
    if (!has_value(name)) {
        return std::nullopt;
    }
    const std::string& digits = get_text(name);
    const char* const end = digits.data() + digits.size();
    std::uint64_t value = 0;
    const auto [parse_end, error] = std::from_chars(digits.data(), end, value);
    if (error != std::errc() || parse_end != end || value < min || value > max) {
        throw UsageError(fmt::format("{} must be an integer from {} to {}, got {}", name, min, max,
                                     in_quotes(digits)));
    }
    return value;
}

}  // namespace worldtree::cli
