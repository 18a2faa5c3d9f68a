// Checks the JSON Schema and the manual against the reader's record schemas.

#include <boost/json/parse.hpp>
#include <set>

#include "yaml/read/format.hpp"
#include "yaml/sources.hpp"

using namespace worldtree;
using namespace worldtree::test;

namespace {

using Keys = std::set<std::string>;

Keys get_keys(const yaml::RecordSchema& record_schema, yaml::OwnerMask owner = UINT16_MAX) {
    Keys keys;
    for (const yaml::FieldSchema& field_schema : record_schema.fields) {
        if ((field_schema.owners & owner) != 0) {
            keys.emplace(field_schema.key);
        }
    }
    return keys;
}

/// Every record schema, by the last word of its description.
std::map<std::string, const yaml::RecordSchema*> collect_record_schemas() {
    std::map<std::string, const yaml::RecordSchema*> record_schemas;
    std::vector pending_schemas{&yaml::get_compartment_schema(),
                                yaml::get_contents_schema().record_schema,
                                &yaml::get_object_schema()};
    while (!pending_schemas.empty()) {
        const yaml::RecordSchema* record_schema = pending_schemas.back();
        pending_schemas.pop_back();
        record_schemas.emplace(
            record_schema->description.substr(record_schema->description.rfind(' ') + 1),
            record_schema);
        for (const yaml::FieldSchema& field_schema : record_schema->fields) {
            if (field_schema.record_schema != nullptr) {
                pending_schemas.push_back(field_schema.record_schema);
            }
        }
    }
    record_schemas.erase("object");
    return record_schemas;
}

struct JsonSchemaFixture {
    boost::json::value json =
        boost::json::parse(read_file(WORLDTREE_SOURCE_DIR "/docs/world.schema.json"));

    /// The keys of the definition at `pointer`, and of the definitions that it includes.
    [[nodiscard]] Keys get_defined_keys(const std::string& pointer) const {
        Keys keys;
        const auto& definition = json.at_pointer(pointer).as_object();
        for (const auto& property : definition.at("properties").as_object()) {
            keys.emplace(property.key());
        }
        if (definition.contains("propertyNames")) {
            for (const auto& subschema : definition.at("allOf").as_array()) {
                keys.merge(
                    get_defined_keys(std::string(subschema.at("$ref").as_string().subview(1))));
            }
        }
        return keys;
    }

    [[nodiscard]] Keys get_allowed_keys(const std::string& pointer) const {
        Keys keys;
        for (const auto& key : json.at_pointer(pointer + "/propertyNames/enum").as_array()) {
            keys.emplace(key.as_string().subview());
        }
        return keys;
    }
};

}  // namespace

TEST_CASE("the schema has exactly the keys that the reader accepts") {
    const JsonSchemaFixture schema;
    const std::map<std::string, yaml::OwnerMask> objects{
        {"top", yaml::make_owner_mask(Kind::root)},
        {"prototype", yaml::prototype_owner},
        {"realm", yaml::make_owner_mask(Kind::realm)},
        {"world", yaml::make_owner_mask(Kind::world)},
        {"area", yaml::make_owner_mask(Kind::area)},
        {"room", yaml::make_owner_mask(Kind::room)},
        {"thing", yaml::make_owner_mask(Kind::item)},
        {"exit", yaml::make_owner_mask(Kind::exit)}};
    for (const auto& [name, owner] : objects) {
        CHECK(schema.get_defined_keys("/definitions/" + name) ==
              get_keys(yaml::get_object_schema(), owner));
        CHECK(schema.get_allowed_keys("/definitions/" + name) ==
              get_keys(yaml::get_object_schema(), owner));
    }
    for (const auto& [name, record_schema] : collect_record_schemas()) {
        CHECK(schema.get_defined_keys("/definitions/" + name) == get_keys(*record_schema));
    }
}

TEST_CASE("the manual names every key, and its examples build") {
    const std::string manual = read_file(WORLDTREE_SOURCE_DIR "/docs/world-files.md");
    Keys keys = get_keys(yaml::get_object_schema());
    for (const auto& [name, record_schema] : collect_record_schemas()) {
        keys.merge(get_keys(*record_schema));
    }
    std::erase_if(keys,
                  [&](const auto& key) { return manual.find('`' + key + '`') != manual.npos; });
    CHECK(keys == Keys{});

    const std::string_view opening_fence = "```yaml\n";
    int example_count = 0;
    for (std::size_t position = 0;
         (position = manual.find(opening_fence, position)) != std::string::npos; ++example_count) {
        position += opening_fence.size();
        CHECK(collect_errors(manual.substr(position, manual.find("```", position) - position)) ==
              Lines{});
    }
    CHECK(example_count > 0);
}
