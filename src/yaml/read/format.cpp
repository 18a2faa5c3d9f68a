#include "yaml/read/format.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>
#include <utility>

#include "core/schema/source_fields.hpp"
#include "text/text_utils.hpp"
#include "worldtree/direction.hpp"
#include "worldtree/world/property_paths.hpp"
#include "yaml/read/records.hpp"

namespace worldtree::yaml {
namespace {

constexpr std::array<std::string_view, 1> at_last_choices{"actor"};

constexpr OwnerMask root_owner = make_owner_mask(Kind::root);
constexpr OwnerMask room_owner = make_owner_mask(Kind::room);
constexpr OwnerMask game_object_owners = make_owner_mask(Kind::item) |
                                         make_owner_mask(Kind::container) |
                                         make_owner_mask(Kind::actor) | make_owner_mask(Kind::exit);
constexpr OwnerMask node_owners = prototype_owner - 1;
constexpr OwnerMask child_owners = node_owners - root_owner;

template <class Struct>
const RecordSchema& get_record_schema();

template <class Member>
FieldSchema make_field_schema(std::string_view key) {
    if constexpr (schema::is_optional<Member>) {
        return make_field_schema<typename Member::value_type>(key);
    } else if constexpr (std::same_as<Member, std::vector<std::string>>) {
        return {key, FieldType::text_list};
    } else if constexpr (schema::is_vector<Member>) {
        return {key, FieldType::records, &get_record_schema<typename Member::value_type>()};
    } else if constexpr (schema::DescribedStruct<Member>) {
        return {key, FieldType::record, &get_record_schema<Member>()};
    } else if constexpr (std::is_enum_v<Member>) {
        return {.key = key, .type = FieldType::choice, .choices = schema::enumerator_names<Member>};
    } else {
        return {key, std::same_as<Member, std::string>    ? FieldType::text
                     : std::same_as<Member, bool>         ? FieldType::flag
                     : std::same_as<Member, Duration>     ? FieldType::duration
                     : std::same_as<Member, std::int64_t> ? FieldType::count
                                                          : FieldType::value};
    }
}

template <class Struct>
RecordSchema make_record_schema(std::string_view description, bool is_flow_style) {
    RecordSchema record_schema{description, {}, is_flow_style};
    const Struct defaults;
    schema::for_each_source_field(
        defaults, defaults,
        [&]<class Member>(std::string_view key, const Member& /*member*/,
                          const Member& /*default*/) {
            if (!is_name_key(key)) {
                record_schema.fields.push_back(make_field_schema<Member>(key));
                record_schema.fields.back().group = is_required_key(key) ? 1 : 0;
            }
        },
        [&]<class Enum>(Enum /*enumerator*/, const Value& /*value*/) {
            for (const std::string_view key : schema::enumerator_names<Enum>) {
                record_schema.fields.push_back({.key = key, .type = FieldType::value, .group = 2});
            }
        });
    return record_schema;
}

/// The nested records, whose schemas are shared.
template <class Struct>
const RecordSchema& get_record_schema() {
    static const RecordSchema record_schema =
        make_record_schema<Struct>(std::same_as<Struct, Condition> ? "a condition"
                                   : std::same_as<Struct, Effect>  ? "an effect"
                                                                   : "a modifier",
                                   true);
    return record_schema;
}

/// A running boost also has its `stacks`, and lists its modifiers after the stacking keys.
RecordSchema make_boost_schema() {
    RecordSchema boost = make_record_schema<Boost>("a boost", false);
    const FieldSchema modifiers =
        std::exchange(*std::ranges::find(boost.fields, "modifiers", &FieldSchema::key),
                      {"stacks", FieldType::count});
    boost.fields.insert(std::ranges::find(boost.fields, "periodic", &FieldSchema::key), modifiers);
    return boost;
}

FieldSchema make_named_field(std::string_view key, FieldSection section, FieldType type,
                             const RecordSchema* record_schema = nullptr,
                             OwnerMask owners = UINT16_MAX) {
    return {key, type, record_schema, {}, 0, {}, section, true, owners};
}

/// Owns the record schemas, which point to each other.
struct SchemaTable {
    RecordSchema guard = make_record_schema<Guard>("a guard", false);
    RecordSchema collectible = make_record_schema<Collectible>("a collectible", false);
    RecordSchema boost = make_boost_schema();
    RecordSchema timer = make_record_schema<Timer>("a timer", true);
    RecordSchema content{"a prototype's content",
                         {{.key = "prototype", .type = FieldType::prototype, .group = 1},
                          {"count", FieldType::count},
                          {"in", FieldType::text}},
                         true};
    RecordSchema rule{
        "a respawn rule",
        {{.key = "spawn", .type = FieldType::prototype, .group = 1},
         {.key = "remove", .type = FieldType::prototype, .group = 1},
         {.key = "set", .type = FieldType::paths, .group = 1},
         {.key = "at", .type = FieldType::node, .group = 2},
         {.key = "at_newest", .type = FieldType::prototype, .group = 2},
         {.key = "at_last", .type = FieldType::choice, .choices = at_last_choices, .group = 2},
         {.key = "in", .type = FieldType::text, .required_key = "spawn"},
         {.key = "count", .type = FieldType::count, .required_key = "spawn"},
         {.key = "max", .type = FieldType::count, .required_key = "spawn"},
         {.key = "exclusive", .type = FieldType::flag, .required_key = "spawn"},
         {.key = "newest", .type = FieldType::flag, .required_key = "remove"},
         {"if_previous", FieldType::flag}},
        true};
    RecordSchema respawn{"respawn",
                         {{"every", FieldType::duration},
                          {"only_when_empty", FieldType::flag},
                          {"rules", FieldType::records, &rule}}};
    RecordSchema compartment{"a compartment",
                             {{"closed", FieldType::state},
                              {"locked", FieldType::state},
                              {"key", FieldType::link},
                              {"transparent", FieldType::state},
                              {"hidden", FieldType::state},
                              {"capacity", FieldType::count},
                              {"max_weight", FieldType::number}}};
    RecordSchema script{"a script",
                        {{"script", FieldType::text},
                         {"trusted", FieldType::flag},
                         {"script_exposes", FieldType::paths},
                         {"script_author", FieldType::node}}};
    FieldSchema contents{.key = "contents",
                         .type = FieldType::records,
                         .record_schema = &content,
                         .section = FieldSection::contents};
    RecordSchema object{"an object", make_object_fields()};

    [[nodiscard]] std::vector<FieldSchema> make_object_fields() const {
        std::vector<FieldSchema> field_schemas;
        const auto add_structure_keys = [&](OwnerMask owners,
                                            std::initializer_list<std::string_view> keys) {
            for (const std::string_view key : keys) {
                field_schemas.push_back(
                    {.key = key, .type = FieldType::structure, .owners = owners});
            }
        };
        add_structure_keys(root_owner, {"format", "clock", "prototypes", "parked", "realms"});
        add_structure_keys(root_owner | make_owner_mask(Kind::realm), {"worlds"});
        add_structure_keys(root_owner | make_owner_mask(Kind::world), {"areas"});
        add_structure_keys(root_owner | make_owner_mask(Kind::area), {"rooms"});
        add_structure_keys(root_owner | room_owner | game_object_owners | prototype_owner,
                           {"contents"});
        add_structure_keys(room_owner, {"exits"});
        add_structure_keys(UINT16_MAX, {"name", "prototype"});
        add_structure_keys(node_owners, {"label"});
        add_structure_keys(child_owners | prototype_owner, {"kind"});
        add_structure_keys(child_owners, {"parent", "child_id", "compartment"});
        add_structure_keys(game_object_owners | room_owner, {"in"});  // A direction on a room.
        add_structure_keys(game_object_owners, {"count"});
        add_structure_keys(make_owner_mask(Kind::exit), {"to", "back", "one_way"});
        for (const Kind kind : std::span(all_kinds).subspan(1)) {
            add_structure_keys(kind < Kind::room ? node_owners : child_owners, {to_string(kind)});
        }
        for (const DirectionInfo& direction : directions) {
            if (direction.direction != Direction::in) {
                add_structure_keys(room_owner, {direction.name});
            }
        }
        field_schemas.insert(field_schemas.end(),
                             {{.key = "start", .type = FieldType::link, .owners = root_owner},
                              {"description", FieldType::text},
                              {"appearance", FieldType::text},
                              {"keywords", FieldType::text_list},
                              {"details", FieldType::details},
                              {"weight", FieldType::number},
                              {"light", FieldType::state},
                              {"dark", FieldType::state},
                              {"destination", FieldType::link},
                              {"twin", FieldType::link}});
        field_schemas.insert(field_schemas.end(), compartment.fields.begin(),
                             compartment.fields.end());
        FieldSchema exposes = make_named_field("exposes", FieldSection::exposure, FieldType::choice,
                                               nullptr, node_owners);
        exposes.choices = schema::enumerator_names<Access>;
        field_schemas.insert(
            field_schemas.end(),
            {{"compartments", FieldType::compartments},
             {"stats", FieldType::paths},
             {"properties", FieldType::paths},
             {"without", FieldType::masks},
             {.key = "tags", .type = FieldType::text_list, .section = FieldSection::tag},
             {.key = "without_tags", .type = FieldType::masks, .section = FieldSection::tag},
             make_named_field("guards", FieldSection::guard, FieldType::record, &guard),
             make_named_field("modifiers", FieldSection::modifiers, FieldType::records,
                              &get_record_schema<Modifier>()),
             make_named_field("collectibles", FieldSection::collectible, FieldType::record,
                              &collectible),
             make_named_field("boosts", FieldSection::boost, FieldType::record, &boost,
                              node_owners),
             make_named_field("timers", FieldSection::timer, FieldType::record, &timer,
                              node_owners),
             exposes,
             make_named_field("aliases", FieldSection::alias, FieldType::node, nullptr,
                              node_owners),
             make_named_field("data", FieldSection::data, FieldType::value),
             {.key = "respawn",
              .type = FieldType::record,
              .record_schema = &respawn,
              .section = FieldSection::respawn,
              .owners = root_owner | make_owner_mask(Kind::area)}});
        for (const FieldSchema& field_schema : script.fields) {
            add_structure_keys(UINT16_MAX, {field_schema.key});
        }
        return field_schemas;
    }
};

const SchemaTable& get_schema_table() {
    static const SchemaTable table;
    return table;
}

}  // namespace

bool matches_field_type(FieldType type, const Value& value) {
    using TypePair = std::pair<FieldType, PropertyType>;
    static constexpr auto property_types = std::to_array<TypePair>({
        {FieldType::value, PropertyType::any},
        {FieldType::text, PropertyType::text},
        {FieldType::text_list, PropertyType::word_list},
        {FieldType::details, PropertyType::detail_list},
        {FieldType::flag, PropertyType::boolean},
        {FieldType::state, PropertyType::state},
        {FieldType::number, PropertyType::number},
        {FieldType::count, PropertyType::count},
        {FieldType::link, PropertyType::link},
    });
    const auto* entry = std::ranges::find(property_types, type, &TypePair::first);
    return entry != property_types.end() && has_property_type(value, entry->second);
}

const FieldSchema* RecordSchema::find_field(std::string_view key) const {
    const auto iterator = std::ranges::find(fields, key, &FieldSchema::key);
    return iterator == fields.end() ? nullptr : &*iterator;
}

const RecordSchema& get_object_schema() { return get_schema_table().object; }
const RecordSchema& get_compartment_schema() { return get_schema_table().compartment; }
const RecordSchema& get_script_schema() { return get_schema_table().script; }
const FieldSchema& get_contents_schema() { return get_schema_table().contents; }

std::string_view get_collection_key(Kind kind) {
    constexpr std::array<std::string_view, 5> keys{"", "realms", "worlds", "areas", "rooms"};
    return is_game_object(kind) ? "contents" : keys.at(static_cast<std::size_t>(kind));
}

std::string normalize_exit_name(std::string_view exit) {
    const auto direction = content::parse_direction_name(exit);
    return std::string(direction ? to_string(*direction) : exit);
}

std::string get_default_reverse_name(std::string_view exit) {
    const auto direction = content::parse_direction_name(exit);
    return std::string(direction ? to_string(opposite(*direction)) : exit);
}

bool is_door_state(const ObjectField& field) {
    return field.section == FieldSection::property &&
           content::is_one_of(field.name, {"closed", "locked", "key"});
}

std::vector<std::string> get_referenced_labels(const ObjectField& field) {
    std::vector<std::string> labels;
    if (field.section == FieldSection::script) {
        std::ranges::transform(unpack_script(field.value).exposes, std::back_inserter(labels),
                               &ScriptExposure::label);
    }
    if (field.section != FieldSection::guard) {
        return labels;
    }
    std::string rule = unpack_guard(field.name, field.value).rule;
    for (const char separator : std::string_view("()=!<>")) {
        std::ranges::replace(rule, separator, ' ');
    }
    std::istringstream words(rule);
    for (std::string word; words >> std::ws && !words.eof();) {
        const auto first_character = static_cast<char>(words.peek());
        if (first_character == '"' || first_character == '\'') {
            words >> std::quoted(word, first_character);
        } else if (words >> word && first_character == '@' && word.size() > 1) {
            labels.push_back(word.substr(1));
        }
    }
    return labels;
}

}  // namespace worldtree::yaml
