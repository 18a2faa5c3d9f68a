#pragma once

// The fuzz targets, which libFuzzer runs and the tests replay. Each takes arbitrary bytes and
// returns whether they were accepted. It catches expected errors, so any exception is a bug.

#include <array>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "worldtree/tree.hpp"

namespace worldtree::fuzz {

// text_targets.cpp
bool fuzz_address(std::string_view input);
bool fuzz_rule(std::string_view input);
// file_targets.cpp
bool fuzz_yaml(std::string_view input);
bool fuzz_circle(std::string_view input);
bool fuzz_row(std::string_view input);
// player_targets.cpp
bool fuzz_command(std::string_view input);
bool fuzz_login(std::string_view input);

struct FuzzTarget {
    std::string_view name;
    bool (*run_input)(std::string_view input);
};

inline constexpr auto targets = std::to_array<FuzzTarget>({{"address", fuzz_address},
                                                           {"rule", fuzz_rule},
                                                           {"yaml", fuzz_yaml},
                                                           {"circle", fuzz_circle},
                                                           {"row", fuzz_row},
                                                           {"command", fuzz_command},
                                                           {"login", fuzz_login}});

inline void check_invariant(bool condition, const std::string& description) {
    if (!condition) {
        throw std::logic_error("invariant violated: " + description);
    }
}

/// The result of `function`, or `nullopt` if it throws `Error`.
template <class Function>
auto try_call(const Function& function) -> std::optional<decltype(function())> try {
    return function();
} catch (const Error&) {
    return std::nullopt;
}

}  // namespace worldtree::fuzz
