#pragma once

// The common test header: Catch2 2 or 3, the core library and a few helpers.

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <filesystem>
#include <functional>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "worldtree/worldtree.hpp"

namespace worldtree::test {

using Lines = std::vector<std::string>;

/// The error of a call, if any: `CHECK(capture_outcome(...) == ExpectedError{code, "substring"})`.
struct CallOutcome {
    std::optional<ErrorCode> code;
    std::string message;
};
struct ExpectedError {
    ErrorCode code;
    std::string fragment{};
};
CallOutcome capture_outcome(const std::function<void()>& function);
bool operator==(const CallOutcome& actual, const ExpectedError& expected);
std::ostream& operator<<(std::ostream& out, const CallOutcome& actual);
std::ostream& operator<<(std::ostream& out, const ExpectedError& expected);

/// Creates a unique directory, and removes it recursively on destruction.
class TemporaryDirectory {
public:
    TemporaryDirectory();
    TemporaryDirectory(const TemporaryDirectory&) = delete;
    TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
    ~TemporaryDirectory();

    [[nodiscard]] const std::filesystem::path& get_path() const { return path_; }
    std::filesystem::path operator/(std::string_view name) const { return path_ / name; }
    /// Writes `contents` to the file `name`, and creates its parent directories.
    std::filesystem::path write_file(std::string_view name, std::string_view contents) const;

private:
    std::filesystem::path path_;
};

/// Throws `message` unless `condition`. Unlike `REQUIRE`, it works in fuzzers, outside a test case.
void require_true(bool condition, const std::string& message);

std::string read_file(const std::filesystem::path& file);

/// The directory in the environment variable `variable_name`, or `nullopt` if it is unset or empty.
std::optional<std::filesystem::path> get_environment_directory(const char* variable_name);

/// Makes CTest report the running test as skipped. Return after calling it.
void skip_test(std::string_view reason);

/// A tree with one room, at `:0:0:0:0`.
struct SingleRoomFixture {
    Tree tree;
    Realm realm = tree.root().add<Realm>("Midgard");
    World world = realm.add<World>("Overworld");
    Area area = world.add<Area>("Village");
    Room room = area.add<Room>("Cellar");
};

}  // namespace worldtree::test

/// Checks that `statement` throws an `Error` with `code`, and with `fragment` in its message.
#define CHECK_THROWS_CODE(statement, code, fragment)                                   \
    CHECK(::worldtree::test::capture_outcome([&] { static_cast<void>(statement); }) == \
          ::worldtree::test::ExpectedError{::worldtree::ErrorCode::code, fragment})
