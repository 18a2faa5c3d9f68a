#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace worldtree::cli {

/// Exits with status 2. Any other exception exits with status 1.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Exits with status 1 and no message, for a command that has already printed the cause.
class ReportedFailure : public std::exception {};

/// One argument or option of a command.
struct CommandParameter {
    /// A `variadic` argument has one or more values.
    enum class Type : std::uint8_t { required, optional, variadic, option, flag };

    Type type;
    std::string_view name;  ///< `FILE`, `--depth`, or with a short form `-o,--output`.
    std::string_view help;
    std::string_view value_name{};  ///< An option's placeholder in the help, such as `N`.
};

/// The parsed values of a command's parameters, by name. An option is keyed by its long name.
class CommandArguments {
public:
    using ValueMap = std::map<std::string, std::vector<std::string>, std::less<>>;

    explicit CommandArguments(ValueMap values) : values_(std::move(values)) {}

    [[nodiscard]] bool has_value(std::string_view name) const { return values_.contains(name); }
    /// Throws `UsageError` if `name` has no value.
    [[nodiscard]] const std::string& get_text(std::string_view name) const {
        return get_values(name).front();
    }
    [[nodiscard]] const std::vector<std::string>& get_values(std::string_view name) const;
    [[nodiscard]] std::optional<std::string> find_text(std::string_view name) const;
    /// Returns the value of `name`, if any. Throws `UsageError` unless it is an integer in range.
    [[nodiscard]] std::optional<std::uint64_t> find_integer(
        std::string_view name, std::uint64_t min = 0,
        std::uint64_t max = std::numeric_limits<std::uint64_t>::max()) const;

private:
    ValueMap values_;
};

struct CliCommand {
    /// With two words, as in `address relative`, the first is the name of the command group.
    std::string_view name;
    std::string_view summary;
    std::vector<CommandParameter> parameters{};
    /// For `--help`: command lines without the program's name.
    std::vector<std::string_view> examples{};
    /// Null for a group.
    void (*run)(const CommandArguments&) = nullptr;
};

}  // namespace worldtree::cli
