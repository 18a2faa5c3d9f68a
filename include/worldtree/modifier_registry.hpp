#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "worldtree/modifier.hpp"

namespace worldtree {

/// The stat to resolve, and the id and tags of the consumer that it is resolved for.
struct StatQuery {
    std::string stat{};
    std::string id{};
    std::vector<std::string> tags{};
    double base = 1;
};

/// Modifiers by source, for games without a tree. It decouples publishers from consumers. The cost
/// of a read is independent of the number of sources, and the result depends only on the contents
/// of the registry, never on insertion order.
class ModifierRegistry {
public:
    ModifierRegistry();
    ModifierRegistry(ModifierRegistry&& other) noexcept;
    ModifierRegistry& operator=(ModifierRegistry&& other) noexcept;
    ~ModifierRegistry();

    /// Atomically replaces the modifiers of `source`. An empty list removes it. Throws on features
    /// that require a node: a reach, conditions, methods and limit properties.
    void set(std::string_view source, const std::vector<Modifier>& modifiers);
    void remove(std::string_view source);
    void clear();

    [[nodiscard]] double resolve(const StatQuery& query) const;
    [[nodiscard]] std::size_t source_count() const;

private:
    struct RegistryState;
    std::unique_ptr<RegistryState> state_;
};

}  // namespace worldtree
