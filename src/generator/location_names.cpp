#include "generator/location_names.hpp"

#include <array>

namespace worldtree::generator {
namespace {

constexpr std::array realm_prefixes{"Ald", "Bel", "Cael", "Dor", "Eld", "Gal",
                                    "Ith", "Mor", "Nor",  "Sar", "Tal", "Vael"};
constexpr std::array realm_suffixes{"adia", "amar", "andor", "aria", "eth", "gard", "heim", "oria"};

constexpr std::array world_prefixes{"The Amber ",  "The Broken ", "The Drowned ", "The Far ",
                                    "The Frozen ", "The Golden ", "The Hollow ",  "The Sunlit "};
constexpr std::array world_suffixes{"Coast", "Deeps",   "Expanse", "Highlands",
                                    "Isles", "Marches", "Plains",  "Wilds"};

constexpr std::array area_prefixes{"Ash",   "Black", "Bright", "Cold",  "Elder", "Fox",
                                   "Grey",  "High",  "Iron",   "Mill",  "Oak",   "Raven",
                                   "Stone", "Thorn", "West",   "Willow"};
constexpr std::array area_suffixes{"bridge Town", "brook Abbey", "bury Castle", "dale Mines",
                                   "fell Keep",   "ford Manor",  "gate Prison", "haven Port",
                                   "mere Priory", "moor Ruins",  "wick Market", "wood Lodge"};

constexpr std::array room_prefixes{
    "Ancient ", "Cold ",  "Crooked ", "Damp ",    "Draughty ", "Dusty ",  "Echoing ", "Great ",
    "Long ",    "Mossy ", "Narrow ",  "Painted ", "Quiet ",    "Ruined ", "Smoky ",   "Vaulted "};
constexpr std::array room_suffixes{"Armoury",   "Cellar",  "Chapel",  "Cloister", "Courtyard",
                                   "Crypt",     "Forge",   "Gallery", "Garden",   "Gatehouse",
                                   "Hall",      "Kitchen", "Library", "Passage",  "Stables",
                                   "Storeroom", "Study",   "Workshop"};

std::string generate_compound_name(const auto& prefixes, const auto& suffixes,
                                   RandomGenerator& random) {
    std::string name = random.pick_element(prefixes);
    name += random.pick_element(suffixes);
    return name;
}

}  // namespace

std::string generate_location_name(Kind kind, RandomGenerator& random) {
    switch (kind) {
        case Kind::realm:
            return generate_compound_name(realm_prefixes, realm_suffixes, random);
        case Kind::world:
            return generate_compound_name(world_prefixes, world_suffixes, random);
        case Kind::area:
            return generate_compound_name(area_prefixes, area_suffixes, random);
        default:
            return generate_compound_name(room_prefixes, room_suffixes, random);
    }
}

}  // namespace worldtree::generator
