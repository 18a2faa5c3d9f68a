#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "worldtree/timer.hpp"
#include "worldtree/value.hpp"

// Parsing and formatting of scalars.
namespace worldtree::yaml {

bool is_null_scalar(std::string_view scalar);

/// Parses an unquoted scalar by the YAML 1.2 rules: none, a bool, a number or text.
/// Throws for a number that is out of range.
Value parse_plain_scalar(std::string_view scalar);

/// Formats a bool, a number or none so that it parses with the same type and bits.
std::string format_plain_scalar(const Value& value);

/// Whether `scalar` has a no-break space, as pasted from a web page, where YAML syntax requires an
/// ASCII space.
bool has_misplaced_nbsp(std::string_view scalar);

/// Whether a YAML 1.1 or 1.2 parser might read `text` as another type or value if it is unquoted.
bool needs_quotes(std::string_view text);

/// A non-negative integer and its unit: `250ms`, `30s`, `10m`, `2h`, `1d`.
std::optional<Duration> parse_duration(std::string_view text);
std::string format_duration(Duration duration);

}  // namespace worldtree::yaml
