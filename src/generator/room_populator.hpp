#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "generator/random_generator.hpp"
#include "worldtree/tree.hpp"

namespace worldtree::generator {

/// Defines prototypes for items and creatures, and fills rooms with their instances.
class RoomPopulator {
public:
    RoomPopulator(Tree& tree, RandomGenerator& random);

    /// Adds exactly `count` nodes to `room`, nested ones included.
    void populate_room(const Node& room, std::size_t count);

private:
    struct NounDefinition {
        std::string_view name;
        std::int64_t stat_value;  ///< Its damage, defence, price or capacity.
    };
    struct NamedPrototype {
        Prototype prototype;
        std::string_view noun;
    };
    /// Interchangeable prototypes, and the adjectives that distinguish their instances.
    struct PrototypeCategory {
        std::vector<NamedPrototype> prototypes;
        std::vector<std::string_view> adjectives;
    };

    static PrototypeCategory define_category(Tree& tree, Kind kind, std::string_view tag,
                                             std::string_view stat_path,
                                             const std::vector<NounDefinition>& nouns,
                                             std::vector<std::string_view> adjectives);

    // These add nothing once `remaining_count_` is 0.
    void add_creature(const Node& room);
    void add_chest(const Node& room);
    void add_items(const Node& owner, std::size_t count);
    std::optional<Node> spawn_random_instance(const PrototypeCategory& category, const Node& parent,
                                              std::string_view compartment = inside);

    RandomGenerator* random_;
    PrototypeCategory weapons_;
    PrototypeCategory armour_;
    PrototypeCategory goods_;
    PrototypeCategory bags_;
    PrototypeCategory chests_;
    PrototypeCategory creatures_;
    std::size_t remaining_count_ = 0;
};

}  // namespace worldtree::generator
