#include "tools/worldtree/common/replacement.hpp"

#include <algorithm>
#include <set>

#include "tools/worldtree/output/console.hpp"
#include "worldtree/net/accounts.hpp"

namespace worldtree::cli {
namespace {

bool is_account_key(std::string_view key) { return key.starts_with(account_key_prefix); }

std::size_t count_accounts(const FileSummary& summary) {
    return static_cast<std::size_t>(std::ranges::count_if(summary.private_keys, is_account_key));
}

/// The result of inspecting a file before replacing it. Both are empty if it contains no world.
struct ExistingFile {
    std::optional<FileSummary> summary;
    std::optional<Error> read_error;
};

ExistingFile inspect_file(const std::filesystem::path& file) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(file, ignored)) {
        return {};
    }
    try {
        return {Store::read_summary(file), std::nullopt};
    } catch (const Error& error) {
        return {std::nullopt,
                error.code() == ErrorCode::file_foreign ? std::nullopt : std::optional(error)};
    }
}

IfExists get_requested_policy(const CommandArguments& arguments) {
    const bool is_forced =
        arguments.has_value("--force") || arguments.has_value("--discard-accounts");
    return is_forced ? IfExists::replace : IfExists::reject;
}

}  // namespace

void check_replaceable(const std::filesystem::path& file, std::string_view hint) {
    const auto [summary, read_error] = inspect_file(file);
    if (read_error) {
        throw_error(ErrorCode::conflict, "{} already exists and may have accounts ({}); {}",
                    file.string(), read_error->what(), hint);
    }
    if (const std::size_t account_count = summary ? count_accounts(*summary) : 0) {
        throw_error(ErrorCode::conflict,
                    "{} already exists and has {}, which replacing it would delete; {}",
                    file.string(), format_count(account_count, "account"), hint);
    }
}

IfExists authorize_replacement(const std::filesystem::path& file, const CommandArguments& arguments,
                               std::string_view hint) {
    if (!arguments.has_value("--discard-accounts")) {
        check_replaceable(file, fmt::format("{}, or use --discard-accounts to replace it", hint));
    }
    return get_requested_policy(arguments);
}

IfExists authorize_restore(const std::filesystem::path& original, const std::filesystem::path& file,
                           const CommandArguments& arguments) {
    const IfExists policy = get_requested_policy(arguments);
    const auto [current, read_error] = inspect_file(file);
    if (read_error && read_error->code() != ErrorCode::file_newer) {
        return policy;
    }
    const std::optional<FileSummary> restored = inspect_file(original).summary;
    if (!restored) {
        return policy;  // `Store::backup` reports why it cannot be read.
    }
    if (!current || current->root_uuid != restored->root_uuid) {
        const auto hint = current ? "it contains another world; choose another name" : rename_hint;
        return authorize_replacement(file, arguments, hint);
    }
    const std::set<std::string> restored_keys(restored->private_keys.begin(),
                                              restored->private_keys.end());
    const auto lost_count = std::ranges::count_if(current->private_keys, [&](const auto& key) {
        return is_account_key(key) && !restored_keys.contains(key);
    });
    if (lost_count > 0 && policy == IfExists::replace) {
        report_warning(fmt::format("{} lacks {} that {} has", original.string(),
                                   format_count(static_cast<std::size_t>(lost_count), "account"),
                                   file.string()));
    }
    return policy;
}

Store create_store(const CommandArguments& arguments, std::string_view hint) {
    const std::string& file = arguments.get_text("FILE");
    return Store::create(file, authorize_replacement(file, arguments, hint));
}

std::optional<std::string> describe_omitted_accounts(const std::filesystem::path& file) {
    const std::size_t account_count = count_accounts(Store::read_summary(file));
    if (account_count == 0) {
        return std::nullopt;
    }
    return fmt::format("{} has {}, which this copy omits; \"worldtree backup\" includes them",
                       file.string(), format_count(account_count, "account"));
}

}  // namespace worldtree::cli
