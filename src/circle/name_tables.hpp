#pragma once

// Maps the numbers in world files to names in a tree. A name's index is its number or bit.

#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "circle/records.hpp"

namespace worldtree::circle {

struct NameTable {
    std::string_view fallback_prefix;  ///< For a number without a name: `sector-12`.
    std::span<const std::string_view> names;

    [[nodiscard]] constexpr std::optional<std::string_view> find_name(Number number) const {
        const auto index = static_cast<std::size_t>(number);
        return index < names.size() && !names[index].empty() ? std::optional(names[index])
                                                             : std::nullopt;
    }
};

namespace lists {
template <class... Names>
constexpr std::array<std::string_view, sizeof...(Names)> make_names(Names... names) {
    return {names...};
}

inline constexpr auto zone_flags = make_names("closed-to-players", "no-immortals", "quest",
                                              "on-grid", "no-building", "no-astral", "world-map");
inline constexpr auto room_flags =
    make_names("dark", "death-trap", "no-mobiles", "indoors", "peaceful", "soundproof", "no-track",
               "no-magic", "tunnel", "private", "god-room", "house", "house-unsaved", "atrium",
               "being-edited", "search-mark", "world-map");
inline constexpr auto sectors = make_names("inside", "city", "field", "forest", "hills", "mountain",
                                           "shallow-water", "deep-water", "air", "underwater");
inline constexpr auto object_types =
    make_names("undefined", "light", "scroll", "wand", "staff", "weapon", "fire-weapon", "missile",
               "treasure", "armour", "potion", "worn", "other", "trash", "trap", "container",
               "note", "drink-container", "key", "food", "money", "pen", "boat", "fountain");
inline constexpr auto object_flags =
    make_names("glow", "hum", "no-rent", "no-donate", "no-invisibility", "invisible", "magic",
               "no-drop", "blessed", "anti-good", "anti-evil", "anti-neutral", "anti-mage",
               "anti-cleric", "anti-thief", "anti-warrior", "no-sell", "quest");
inline constexpr auto wear_flags =
    make_names("takeable", "wear-finger", "wear-neck", "wear-body", "wear-head", "wear-legs",
               "wear-feet", "wear-hands", "wear-arms", "wear-shield", "wear-about", "wear-waist",
               "wear-wrist", "wieldable", "holdable");
inline constexpr auto wear_positions = make_names(
    "held.light", "worn.right-finger", "worn.left-finger", "worn.neck-1", "worn.neck-2",
    "worn.body", "worn.head", "worn.legs", "worn.feet", "worn.hands", "worn.arms", "worn.shield",
    "worn.about", "worn.waist", "worn.right-wrist", "worn.left-wrist", "held.weapon", "held");
inline constexpr auto applies = make_names(
    "none", "str", "dex", "int", "wis", "con", "cha", "class", "level", "age", "weight", "height",
    "max_mana", "max_hit", "max_move", "gold", "experience", "ac", "hitroll", "damroll",
    "save_paralysis", "save_rod", "save_petrification", "save_breath", "save_spell");
inline constexpr auto attacks =
    make_names("hit", "sting", "whip", "slash", "bite", "bludgeon", "crush", "pound", "claw",
               "maul", "thrash", "pierce", "blast", "punch", "stab");
inline constexpr auto liquids = make_names(
    "water", "beer", "wine", "ale", "dark ale", "whisky", "lemonade", "firebreather",
    "local speciality", "slime", "milk", "tea", "coffee", "blood", "salt water", "clear water");
inline constexpr auto mobile_flags =
    make_names("special", "sentinel", "scavenger", "mobile", "aware", "aggressive", "stay-zone",
               "wimpy", "attacks-evil", "attacks-good", "attacks-neutral", "remembers", "assists",
               "no-charm", "no-summon", "no-sleep", "no-bash", "no-blind", "no-kill");
inline constexpr auto affects = make_names(
    "", "blind", "invisible", "detect-alignment", "detect-invisible", "detect-magic", "sense-life",
    "water-walk", "sanctuary", "group", "curse", "infravision", "poison", "protect-evil",
    "protect-good", "sleep", "no-track", "flying", "water-breathing", "sneak", "hide", "", "charm");
inline constexpr auto positions =
    make_names("dead", "dying", "incapacitated", "stunned", "sleeping", "resting", "sitting",
               "fighting", "standing");
inline constexpr auto sexes = make_names("neuter", "male", "female");
}  // namespace lists

inline constexpr NameTable zone_flags{"zone-flag", lists::zone_flags};
inline constexpr NameTable room_flags{"room-flag", lists::room_flags};
inline constexpr NameTable sectors{"sector", lists::sectors};
inline constexpr NameTable object_types{"type", lists::object_types};
inline constexpr NameTable object_flags{"object-flag", lists::object_flags};
inline constexpr NameTable wear_flags{"wear-flag", lists::wear_flags};
inline constexpr NameTable wear_positions{"worn.position", lists::wear_positions};
inline constexpr NameTable applies{"apply", lists::applies};
inline constexpr NameTable attacks{"attack", lists::attacks};
inline constexpr NameTable liquids{"liquid", lists::liquids};
inline constexpr NameTable mobile_flags{"mobile-flag", lists::mobile_flags};
inline constexpr NameTable affects{"affect", lists::affects};
inline constexpr NameTable positions{"position", lists::positions};
inline constexpr NameTable sexes{"sex", lists::sexes};

}  // namespace worldtree::circle
