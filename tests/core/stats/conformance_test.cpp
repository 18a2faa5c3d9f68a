// Runs the test vectors: our inputs, with the outputs of @reldens/modifiers and idlekit.

#include <boost/json.hpp>
#include <cmath>
#include <map>
#include <sstream>

#include "core/stats/hero_fixture.hpp"

namespace worldtree::test {
namespace {

namespace json = boost::json;

std::vector<json::value> read_vectors(std::string_view name) {
    const auto file =
        get_environment_directory("WORLDTREE_VECTORS").value_or(WORLDTREE_VECTORS) / name;
    INFO(file);
    std::istringstream lines(read_file(file));
    std::vector<json::value> vectors;
    for (std::string line; std::getline(lines >> std::ws, line);) {
        vectors.push_back(json::parse(line));
    }
    REQUIRE_FALSE(vectors.empty());
    return vectors;
}

Value to_value(const json::value& scalar) {
    if (scalar.is_string()) {
        return std::string(scalar.as_string());
    }
    if (scalar.is_bool()) {
        return scalar.as_bool();
    }
    return scalar.is_int64() ? Value(scalar.as_int64()) : Value(scalar.to_number<double>());
}

// Each of these getters returns an empty value if the field `name` is absent.

Value get_value(const json::value& object, std::string_view name) {
    const json::value* field = object.as_object().if_contains(name);
    return field != nullptr ? to_value(*field) : Value();
}

std::string get_text(const json::value& object, std::string_view name) {
    const Value field = get_value(object, name);
    return field.is_none() ? "" : field.as_text();
}

json::array get_list(const json::value& object, std::string_view name) {
    const json::value* field = object.as_object().if_contains(name);
    return field != nullptr ? field->as_array() : json::array();
}

bool is_close(double actual, double expected, double relative_tolerance) {
    return std::abs(actual - expected) <= relative_tolerance * std::abs(expected);
}

std::map<std::string, Value> flatten_object(const json::value& nested_object,
                                            const std::string& prefix = {}) {
    std::map<std::string, Value> properties;
    for (const auto& [name, value] : nested_object.as_object()) {
        const std::string path = prefix + std::string(name);
        if (value.is_object()) {
            properties.merge(flatten_object(value, path + "/"));
        } else {
            properties[path] = to_value(value);
        }
    }
    return properties;
}

Effect parse_effect(const json::value& vector) {
    const json::value& modifier = vector.at("modifier");
    Effect effect{
        .property = get_text(modifier, "property"),
        .op = parse_op(get_text(modifier, "op")),
        .value = get_value(modifier, "value"),
        .base_property = get_text(modifier, "base_property"),
        .read_base = vector.at("read_base").as_bool(),
        .write_base = vector.at("write_base").as_bool(),
        .limits = {get_value(modifier, "min"), get_value(modifier, "max"),
                   get_text(modifier, "min_property"), get_text(modifier, "max_property")}};
    for (const json::value& condition : get_list(modifier, "conditions")) {
        effect.conditions.push_back({get_text(condition, "property"),
                                     parse_compare(get_text(condition, "compare")).value(),
                                     get_value(condition, "value")});
    }
    return effect;
}

void check_properties(const Node& node, const std::map<std::string, Value>& expected) {
    CHECK(node.properties().size() == expected.size());
    for (const auto& [path, value] : expected) {
        const Value actual = get_stored(node, path);
        INFO(path << " is " << actual << ", expected " << value);
        // Boost.JSON may misround the last digit of a long fraction.
        CHECK((value.is_real() ? is_close(actual.as_number(), value.as_number(), 1e-15)
                               : actual == value));
    }
}

TEST_CASE("effects conformance: each vector applies as expected, and reverts exactly") {
    const SingleRoomFixture fixture;
    for (const json::value& vector : read_vectors("effects.jsonl")) {
        INFO(get_text(vector, "id"));
        const Item target = fixture.room.add<Item>("target");
        for (const auto& [path, value] : flatten_object(vector.at("target"))) {
            target.set(path, value);
        }
        const std::vector<Property> old_properties = target.properties();

        Receipt receipt = target.apply(parse_effect(vector));
        CHECK(receipt.applied() == vector.at("applied").as_bool());
        check_properties(target, flatten_object(vector.at("after_apply")));

        receipt.revert();
        CHECK(target.properties() == old_properties);
    }
}

std::vector<Modifier> parse_modifiers(const json::value& step) {
    std::vector<Modifier> modifiers;
    for (const json::value& entry : step.at("modifiers").as_array()) {
        const json::value& target = entry.at("target");
        const std::map<std::string, Target> targets_by_kind{
            {"all", Target::all()},
            {"id", Target::with_id(get_text(target, "id"))},
            {"tag", Target::with_tag(get_text(target, "tag"))}};
        modifiers.push_back({.stat = get_text(entry, "stat"),
                             .op = parse_op(get_text(entry, "op")),
                             .value = get_value(entry, "value"),
                             .target = targets_by_kind.at(get_text(target, "kind"))});
    }
    return modifiers;
}

StatQuery parse_query(const json::value& query_json) {
    StatQuery query{.stat = get_text(query_json, "stat"), .id = get_text(query_json, "id")};
    for (const json::value& tag : get_list(query_json, "tags")) {
        query.tags.emplace_back(tag.as_string());
    }
    if (const Value base = get_value(query_json, "base"); !base.is_none()) {
        query.base = base.as_number();
    }
    return query;
}

/// Implements the registry interface on a tree, as room modifiers with `Reach::contents`.
class TreeBackedRegistry {
public:
    void set(const std::string& source, std::vector<Modifier> modifiers) const {
        for (Modifier& modifier : modifiers) {
            modifier.reach = Reach::contents;
        }
        fixture_.room.set_modifiers("aura:" + source, modifiers);
    }
    void remove(const std::string& source) const { set(source, {}); }
    void clear() const {
        for (const ModifierSource& entry : fixture_.room.modifiers()) {
            fixture_.room.reset_modifiers(entry.source);
        }
    }
    [[nodiscard]] double resolve(const StatQuery& query) const {
        const Item queried_item = fixture_.room.add<Item>("asker");
        queried_item.set_label(query.id);
        for (const std::string& tag : query.tags) {
            queried_item.add_tag(tag);
        }
        const double result = queried_item.stat(query.stat, query.base).as_number();
        queried_item.destroy();
        return result;
    }

private:
    SingleRoomFixture fixture_;
};

template <class Registry>
void run_registry_vectors() {
    for (const json::value& vector : read_vectors("registry.jsonl")) {
        Registry registry;
        for (const json::value& step : vector.at("steps").as_array()) {
            INFO(get_text(vector, "id") << ": " << step);
            if (step.as_object().contains("set")) {
                registry.set(get_text(step, "set"), parse_modifiers(step));
            } else if (step.as_object().contains("remove")) {
                registry.remove(get_text(step, "remove"));
            } else if (step.as_object().contains("clear")) {
                registry.clear();
            } else {
                const double actual = registry.resolve(parse_query(step.at("resolve")));
                CAPTURE(actual);
                CHECK(is_close(actual, get_value(step, "expect").as_number(), 1e-9));
            }
        }
    }
}

TEST_CASE("registry conformance: each vector resolves as expected") {
    run_registry_vectors<ModifierRegistry>();
}

TEST_CASE("registry conformance: a tree resolves the same results") {
    run_registry_vectors<TreeBackedRegistry>();
}

}  // namespace
}  // namespace worldtree::test
