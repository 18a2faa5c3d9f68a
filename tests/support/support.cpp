#include "support/support.hpp"

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <sstream>
#include <system_error>

namespace worldtree::test {

CallOutcome capture_outcome(const std::function<void()>& function) {
    try {
        function();
    } catch (const Error& error) {
        return {error.code(), error.what()};
    }
    return {};
}

bool operator==(const CallOutcome& actual, const ExpectedError& expected) {
    return actual.code == expected.code &&
           actual.message.find(expected.fragment) != std::string::npos;
}

std::ostream& operator<<(std::ostream& out, const CallOutcome& actual) {
    return actual.code ? out << ExpectedError{*actual.code, actual.message} : out << "no error";
}

std::ostream& operator<<(std::ostream& out, const ExpectedError& expected) {
    return out << "error " << static_cast<int>(expected.code) << ": " << expected.fragment;
}

TemporaryDirectory::TemporaryDirectory() {
    std::string pattern = std::filesystem::temp_directory_path() / "worldtree-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) {
        throw std::system_error(errno, std::generic_category(), pattern);
    }
    path_ = pattern;
}

TemporaryDirectory::~TemporaryDirectory() {
    std::error_code ignored_error;
    std::filesystem::remove_all(path_, ignored_error);
}

std::filesystem::path TemporaryDirectory::write_file(std::string_view name,
                                                     std::string_view contents) const {
    std::filesystem::path file = path_ / name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << contents;
    return file;
}

void require_true(bool condition, const std::string& message) {
    if (!condition) {
        throw std::logic_error(message);
    }
}

std::string read_file(const std::filesystem::path& file) {
    const std::ifstream stream(file, std::ios::binary);
    require_true(stream.is_open(), "cannot read " + file.string());
    std::ostringstream contents;
    contents << stream.rdbuf();
    return std::move(contents).str();
}

std::optional<std::filesystem::path> get_environment_directory(const char* variable_name) {
    const char* value = std::getenv(variable_name);
    if (value == nullptr || *value == '\0') {
        return std::nullopt;
    }
    return value;
}

void skip_test(std::string_view reason) { std::cout << "SKIPPED: " << reason << '\n'; }

}  // namespace worldtree::test
