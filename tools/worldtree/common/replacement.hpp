#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "tools/worldtree/common/command.hpp"
#include "worldtree/store.hpp"

// The check that every command makes before it replaces a file, so that no accounts are lost.
namespace worldtree::cli {

inline constexpr std::string_view rename_hint = "choose another name";

/// Throws `ErrorCode::conflict` if `file` has accounts, or is a world whose accounts cannot be
/// read. `hint` ends the message.
void check_replaceable(const std::filesystem::path& file, std::string_view hint = rename_hint);

/// What `--force` and `--discard-accounts` permit for `file`. Throws as `check_replaceable` unless
/// the latter is given.
IfExists authorize_replacement(const std::filesystem::path& file, const CommandArguments& arguments,
                               std::string_view hint = rename_hint);

/// The same for replacing `file` with a backup of `original`. `--force` suffices if both hold the
/// same world, or if `file` is damaged.
IfExists authorize_restore(const std::filesystem::path& original, const std::filesystem::path& file,
                           const CommandArguments& arguments);

/// Creates the store for FILE. Call it before the work, so that it fails early. An existing file
/// is replaced only by `save_world`.
Store create_store(const CommandArguments& arguments, std::string_view hint = rename_hint);

/// A notice for a copy of the world in `file` that omits its accounts. Nothing if it has none.
std::optional<std::string> describe_omitted_accounts(const std::filesystem::path& file);

}  // namespace worldtree::cli
