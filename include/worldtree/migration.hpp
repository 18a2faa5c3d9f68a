#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "worldtree/tree.hpp"

namespace worldtree {

/// The name of the root's data that holds the version of the last migration that ran.
inline constexpr std::string_view data_version_name = "data_version";

/// One step in the history of a game's own data. Each callback is optional.
struct Migration {
    std::int64_t version = 0;  ///< At least 1, and greater than that of the previous step.
    /// Called for every node, parked or not, and then for every prototype, each before its parent.
    /// So whatever an object inherits is not migrated yet.
    std::function<void(const Object&)> migrate_object{};
    /// Called for the nodes only, after `migrate_object`.
    std::function<void(const Node&)> migrate_node{};
    /// Called once, last.
    std::function<void(Tree&)> migrate_tree{};
};

/// Runs, in order, the steps whose version exceeds the world's, and returns how many ran. Together
/// they are one transaction, in which saved field types are not enforced. It cannot be undone, and
/// clears the undo history. Throws `ErrorCode::file_newer` if the world's version exceeds the last.
std::size_t run_migrations(Tree& tree, const std::vector<Migration>& migrations);

/// The version of the last migration that ran on this world, or 0.
std::int64_t get_data_version(const Tree& tree);

/// Moves the value or mask that `object` stores itself at `old_path` to `new_path`, which may be
/// the same, and passes a value through `convert`. What `object` inherits stays inherited.
void migrate_property(const Object& object, std::string_view old_path, std::string_view new_path,
                      const std::function<Value(const Value&)>& convert = {});

}  // namespace worldtree
