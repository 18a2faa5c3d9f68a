#pragma once

#include <cstddef>

/// Input that exceeds one of these limits is rejected with `ErrorCode::limit`.
namespace worldtree::limits {

inline constexpr std::size_t word_bytes = 255;  ///< A path, tag, label, compartment or source.
inline constexpr std::size_t name_bytes = 4096;
inline constexpr std::size_t text_bytes = std::size_t{256} << 20U;
inline constexpr std::size_t list_depth = 32;
inline constexpr std::size_t properties = 65'536;               ///< Per object, including tags.
inline constexpr std::size_t children = std::size_t{1} << 26U;  ///< Per node.
inline constexpr std::size_t nodes = std::size_t{1} << 30U;     ///< Per tree, including prototypes.
inline constexpr std::size_t prototype_depth = 64;              ///< Ancestors of a prototype.
inline constexpr std::size_t spawned_nodes = 1'000'000;         ///< Created by one `spawn`.
inline constexpr std::size_t rule_bytes = 4096;
inline constexpr std::size_t rule_depth = 32;
inline constexpr std::size_t callback_depth = 64;           ///< Nested interceptor or method calls.
inline constexpr std::size_t listener_commits = 1'000'000;  ///< By listeners, per outer commit.
/// The default memory budget of the undo history. When exceeded, the oldest steps are dropped.
inline constexpr std::size_t undo_bytes = std::size_t{64} << 20U;

}  // namespace worldtree::limits
