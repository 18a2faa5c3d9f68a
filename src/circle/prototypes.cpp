// Converts objects and mobiles to prototypes.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "circle/importer.hpp"
#include "circle/reader.hpp"
#include "worldtree/modifier.hpp"
#include "worldtree/text.hpp"

namespace worldtree::circle {
namespace {

constexpr auto abilities =
    std::to_array<std::string_view>({"str", "dex", "int", "wis", "con", "cha"});
constexpr Number max_ability = 25;

std::string make_stat_path(std::string_view name) { return fmt::format("stats/{}", name); }

void set_unless_zero(const Prototype& prototype, const Key& key, Number number) {
    if (number != 0) {
        prototype.set(key, number);
    }
}

/// Names are used mid-sentence, so the engines convert "The baker" to "the baker".
std::string to_lowercase_article(std::string_view name) {
    const std::string_view article = name.substr(0, name.find_first_of(" \t\n"));
    std::string result(name);
    if (is_one_of(to_ascii_lowercase(article), {"a", "an", "the"})) {
        result.front() = to_ascii_lowercase(article).front();
    }
    return result;
}

std::string capitalise_text(std::string text) {
    if (!text.empty() && text.front() >= 'a' && text.front() <= 'z') {
        text.front() = static_cast<char>(text.front() - 'a' + 'A');
    }
    return text;
}

Prototype define_prototype(const Importer& importer, const EntityRecord& entity,
                           std::string_view noun, Kind kind) {
    const auto prototype =
        importer.tree.define_prototype(fmt::format("{}-{}", noun, entity.vnum), kind);
    const std::string fallback = fmt::format("{} {}", noun, entity.vnum);
    prototype.set_instance_name(importer.convert_name(to_lowercase_article(entity.name), fallback));
    importer.set_keywords(prototype, entity.keywords);
    importer.attach_triggers(prototype, entity.triggers);
    return prototype;
}

// Objects

std::string get_type_name(const Importer& importer, const ObjectRecord& object) {
    const std::string type = importer.get_enum_name(object_types, object.type, object.flags_origin);
    return type == "fire-weapon" && importer.is_tba() ? "furniture" : type;
}

/// Returns the property names for the four values of an object of `type`.
std::array<std::string_view, 4> get_value_names(std::string_view type) {
    using ValueNamesRow = std::pair<std::string_view, std::array<std::string_view, 4>>;
    constexpr auto rows = std::to_array<ValueNamesRow>({
        {"scroll", {"spell_level", "spell", "second_spell", "third_spell"}},
        {"potion", {"spell_level", "spell", "second_spell", "third_spell"}},
        {"wand", {"spell_level", "max_charges", "charges", "spell"}},
        {"staff", {"spell_level", "max_charges", "charges", "spell"}},
        {"drink-container", {"max_drinks", "drinks", "liquid", "poisoned"}},
        {"fountain", {"max_drinks", "drinks", "liquid", "poisoned"}},
        {"light", {"", "", "light_hours", ""}},
        {"weapon", {"", "damage/dice", "damage/sides", "attack"}},
        {"furniture", {"seats"}},
        {"armour", {"protection"}},
        {"container", {"max_weight", "lid", "key", ""}},
        {"food", {"food_hours", "", "", "poisoned"}},
        {"money", {"coins"}},
    });
    const auto* row = std::ranges::find(rows, type, &ValueNamesRow::first);
    return row == rows.end() ? ValueNamesRow::second_type{} : row->second;
}

void set_container_state(const Prototype& container, Number mask) {
    enum ContainerBit : std::uint8_t { closeable, pickproof, closed, locked };
    const std::bitset<4> state_bits(static_cast<std::uint64_t>(mask));
    if (state_bits[closeable] || state_bits[closed] || state_bits[locked]) {
        container.set("closed", state_bits[closed]);
        container.set("locked", state_bits[locked]);
    }
    if (state_bits[pickproof]) {
        container.add_tag("pickproof");
    }
    if (mask != static_cast<Number>(state_bits.to_ulong())) {
        container.set("values/1", mask);
    }
}

void set_value(const Importer& importer, const ObjectRecord& object, const Prototype& prototype,
               std::string_view name, Number value) {
    if (name == "attack" || name == "liquid") {
        const NameTable& table = name == "attack" ? attacks : liquids;
        prototype.set(name, importer.get_enum_name(table, value, object.origin));
    } else if (name == "poisoned") {
        prototype.set(name, value != 0);
    } else if (name == "lid") {
        set_container_state(prototype, value);
    } else if (name == "key") {
        importer.set_key(prototype, to_vnum(value));
    } else if (name == "light_hours") {
        prototype.set(name, value);
        prototype.set("light", value != 0);
    } else if (name.ends_with("spell") || (name == "max_weight" && importer.is_tba())) {
        set_unless_zero(prototype, name, std::max<Number>(value, 0));  // <= 0: none or unlimited.
    } else {
        prototype.set(name, name == "max_weight" ? std::max<Number>(value, 0) : value);
    }
}

void set_values(const Importer& importer, const ObjectRecord& object, const Prototype& prototype,
                std::string_view type) {
    const auto names = get_value_names(type);
    for (std::size_t index = 0; index < names.size(); ++index) {
        if (names.at(index).empty()) {
            set_unless_zero(prototype, fmt::format("values/{}", index), object.values.at(index));
        } else {
            set_value(importer, object, prototype, names.at(index), object.values.at(index));
        }
    }
}

/// A liquid container lighter than its drinks weighs drinks + 5; in tbaMUD, only if takeable.
Number compute_weight(const Importer& importer, const ObjectRecord& object, std::string_view type) {
    const Number drinks = object.values[1];
    const bool is_liquid_container =
        is_one_of(type, {"drink-container", "fountain"}) && (object.wear[0] || !importer.is_tba());
    return is_liquid_container && object.weight < drinks ? drinks + 5 : object.weight;
}

/// The engines show the last extra description that has the keyword which the player typed. The one
/// for the object's first such keyword becomes the description, and stays a detail only if it has
/// further keywords.
void set_descriptions(const Importer& importer, const ObjectRecord& object,
                      const Prototype& prototype) {
    const std::string keywords = to_ascii_lowercase(object.keywords);
    const std::vector<std::string_view> names = split_words(keywords);
    std::vector<ExtraDescription> details = object.details;
    std::map<std::string, std::size_t, std::less<>> last_index_by_keyword;
    for (std::size_t index = 0; index < details.size(); ++index) {
        for (const std::string_view word : split_words(details[index].keywords)) {
            last_index_by_keyword[to_ascii_lowercase(word)] = index;
        }
    }
    const auto name = std::ranges::find_if(
        names, [&](std::string_view word) { return last_index_by_keyword.contains(word); });
    if (name != names.end()) {
        const std::size_t description_index = last_index_by_keyword.find(*name)->second;
        importer.set_text(prototype, "description", details[description_index].text);
        // Keeps the details that are reachable by a keyword, unless they repeat the description.
        std::set<std::size_t> reachable_indexes;
        for (const auto& [word, index] : last_index_by_keyword) {
            if (index != description_index || std::ranges::count(names, word) == 0) {
                reachable_indexes.insert(index);
            }
        }
        details.clear();
        for (const std::size_t index : reachable_indexes) {
            details.push_back(object.details[index]);
        }
    }
    importer.set_details(prototype, details);
}

/// Equipment applies when worn or held, but a `wearer` modifier without compartments only when
/// worn. Two modifiers are shorter than one that lists all eighteen compartments.
void add_equipment_modifiers(std::vector<Modifier>& modifiers, Modifier modifier) {
    modifiers.push_back(modifier);
    modifier.compartments = {"held", "held.light", "held.weapon"};
    modifiers.push_back(std::move(modifier));
}

void set_applies(const Importer& importer, const ObjectRecord& object, const Prototype& prototype) {
    std::vector<Modifier> modifiers;
    for (const ApplyRecord& apply : object.applies) {
        const std::string stat = importer.get_enum_name(applies, apply.location, apply.origin);
        // NOLINTNEXTLINE(bugprone-signed-char-misuse,cert-str34-c): the wraparound is intended.
        const Number amount = static_cast<std::int8_t>(apply.amount);
        if (apply.amount == 0) {
            continue;
        }
        if (is_one_of(stat, {"none", "class", "level", "gold", "experience"})) {
            importer.report.count_omitted("applies that the engine ignores");
            continue;
        }
        if (amount != apply.amount) {
            importer.report.add_warning(
                apply.origin, "the engine stores a modifier in one byte, so {} wraps to {}",
                apply.amount, amount);
        }
        Modifier modifier{.stat = make_stat_path(stat), .value = amount, .reach = Reach::wearer};
        if (std::ranges::count(abilities, stat) > 0) {
            modifier.limits = {.min = 0, .max = max_ability};
        }
        add_equipment_modifiers(modifiers, std::move(modifier));
    }
    if (!modifiers.empty()) {
        prototype.set_modifiers("applies", modifiers);
    }
}

/// Armour lowers the armour class: three times on the body, twice on the head or legs, else once.
void set_armour(const Prototype& prototype, Number protection) {
    const auto make_armour_modifier = [](Number amount, std::vector<std::string> compartments) {
        return Modifier{.stat = "stats/ac",
                        .op = Op::dec,
                        .value = amount,
                        .reach = Reach::wearer,
                        .compartments = std::move(compartments)};
    };
    std::vector modifiers{make_armour_modifier(2 * protection, {"worn.body"}),
                          make_armour_modifier(protection, {"worn.head", "worn.legs"})};
    add_equipment_modifiers(modifiers, make_armour_modifier(protection, {}));
    prototype.set_modifiers("armour", modifiers);
}

/// Sets the tags and properties that the standard actions read.
void add_behaviour_tags(const Importer& importer, const ObjectRecord& object,
                        const Prototype& prototype, std::string_view type) {
    if (!object.wear[0]) {
        prototype.add_tag("fixed");
    }
    if (type == "food") {
        prototype.add_tag("edible");
    } else if (is_one_of(type, {"drink-container", "fountain", "potion"})) {
        prototype.add_tag("drinkable");
    } else if (type == "furniture") {
        prototype.add_tag("enterable");
        prototype.add_tag("supporter");
    } else if (type == "note") {
        importer.set_text(prototype, "text", object.text);
    }
}

void set_object_properties(const Importer& importer, const ObjectRecord& object,
                           const Prototype& prototype) {
    const std::string type = get_type_name(importer, object);
    prototype.set("type", type);
    importer.set_text(prototype, "appearance", capitalise_text(object.appearance));
    importer.set_text(prototype, "action_text", object.text);
    set_descriptions(importer, object, prototype);

    importer.add_tags(prototype, object.flags, object_flags, object.flags_origin);
    importer.add_tags(prototype, object.wear, wear_flags, object.flags_origin);
    importer.add_tags(prototype, object.affects, affects, object.flags_origin, "grants-");
    add_behaviour_tags(importer, object, prototype, type);

    set_values(importer, object, prototype, type);
    prototype.set("weight", compute_weight(importer, object, type));
    prototype.set("cost", object.cost);
    set_unless_zero(prototype, "rent", object.rent);
    set_unless_zero(prototype, "min_level", object.min_level);
    set_unless_zero(prototype, "timer", object.timer);

    set_applies(importer, object, prototype);
    if (type == "armour" && object.values[0] != 0) {
        set_armour(prototype, object.values[0]);
    }
}

// Mobiles

/// A `Key: number` line that sets a stat, within these bounds.
struct StatKey {
    std::string_view key;
    std::string_view stat;
    Number min = 0;
    Number max = 100;
};

std::optional<StatKey> find_stat_key(std::string_view key) {
    if (const auto* ability = std::ranges::find(abilities, key); ability != abilities.end()) {
        return StatKey{*ability, *ability, 3, max_ability};
    }
    constexpr auto other_keys = std::to_array<StatKey>({
        {"stradd", "str_add"},
        {"savingpara", "save_paralysis"},
        {"savingrod", "save_rod"},
        {"savingpetri", "save_petrification"},
        {"savingbreath", "save_breath"},
        {"savingspell", "save_spell"},
    });
    const auto* other_key = std::ranges::find(other_keys, key, &StatKey::key);
    return other_key == other_keys.end() ? std::nullopt : std::optional(*other_key);
}

void set_keys(const Importer& importer, const MobileRecord& mobile, const Prototype& prototype) {
    Value::List unknown_keys;
    for (const MobileKey& line : mobile.keys) {
        const std::string key = to_ascii_lowercase(line.key);
        const auto number = parse_integer(line.value.substr(0, line.value.find_first_of(" \t")));
        if (const std::optional<StatKey> stat_key = find_stat_key(key); stat_key && number) {
            prototype.set(make_stat_path(stat_key->stat),
                          std::clamp(*number, stat_key->min, stat_key->max));
        } else if (key == "barehandattack" && number) {
            prototype.set("attack", importer.get_enum_name(attacks, *number, line.origin));
        } else {
            importer.report.add_warning_once(
                line.origin,
                fmt::format("the mobile key {} is unknown or has no number, and is kept as data",
                            in_quotes(line.key)));
            unknown_keys.emplace_back(Value::List{line.key, line.value});
        }
    }
    if (!unknown_keys.empty()) {
        prototype.set_data("circle/unknown_keys", std::move(unknown_keys));
    }
}

void set_stats(const MobileRecord& mobile, const Prototype& prototype) {
    for (const std::string_view ability : abilities) {
        prototype.set(make_stat_path(ability), 11);
    }
    prototype.set("stats/ac", 10 * mobile.armour_class);
    prototype.set("stats/hitroll", 20 - mobile.thac0);
    prototype.set("stats/damroll", mobile.damage.bonus);
    prototype.set("stats/max_mana", 10);
    prototype.set("stats/max_move", 50);

    // The engines roll for each instance. The average keeps the import deterministic.
    const auto [count, sides, bonus] = mobile.hit_points;
    prototype.set("stats/max_hit", bonus + (count > 0 && sides > 0 ? count * (sides + 1) / 2 : 0));
    prototype.set("hit_dice", fmt::format("{}d{}{:+}", count, sides, bonus));
    prototype.set("damage/dice", mobile.damage.count);
    prototype.set("damage/sides", mobile.damage.sides);
}

void set_mobile_properties(const Importer& importer, const MobileRecord& mobile,
                           const Prototype& prototype) {
    importer.set_text(prototype, "appearance", mobile.appearance);
    importer.set_text(prototype, "description", mobile.text);

    prototype.add_tag("mobile");
    importer.add_tags(prototype, mobile.flags, mobile_flags, mobile.flags_origin);
    importer.add_tags(prototype, mobile.affects, affects, mobile.flags_origin);

    prototype.set("level", mobile.level);
    prototype.set("alignment", mobile.alignment);
    set_unless_zero(prototype, "gold", mobile.gold);
    set_unless_zero(prototype, "experience", mobile.experience);
    prototype.set("sex", importer.get_enum_name(sexes, mobile.sex, mobile.origin));
    prototype.set("position", importer.get_enum_name(positions, mobile.position, mobile.origin));
    if (mobile.default_position != mobile.position) {
        prototype.set("default_position",
                      importer.get_enum_name(positions, mobile.default_position, mobile.origin));
    }
    set_stats(mobile, prototype);
    set_keys(importer, mobile, prototype);
}

}  // namespace

void define_objects(Importer& importer) {
    const auto& objects = importer.records.objects.by_vnum;
    for (const ObjectRecord& object : std::views::values(objects)) {
        const bool is_container = object_types.find_name(object.type) == "container";
        const Kind kind = is_container ? Kind::container : Kind::item;
        with_record_context(object, [&] {
            importer.objects.emplace(object.vnum,
                                     define_prototype(importer, object, "object", kind));
        });
    }
    // A container's key may have a higher number, so all must exist first.
    for (const ObjectRecord& object : std::views::values(objects)) {
        with_record_context(object, [&] {
            set_object_properties(importer, object, importer.objects.at(object.vnum));
        });
    }
}

void define_mobiles(Importer& importer) {
    for (const MobileRecord& mobile : std::views::values(importer.records.mobiles.by_vnum)) {
        with_record_context(mobile, [&] {
            const Prototype prototype = define_prototype(importer, mobile, "mobile", Kind::actor);
            set_mobile_properties(importer, mobile, prototype);
            importer.mobiles.emplace(mobile.vnum, prototype);
        });
    }
}

}  // namespace worldtree::circle
