#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/schema/descriptors.hpp"
#include "storage/json/json_writer.hpp"
#include "storage/schema/json_reader.hpp"
#include "utilities/errors.hpp"
#include "worldtree/text.hpp"

// Writes a struct as a JSON object and reads it back, using its descriptor.
namespace worldtree::storage {

using schema::for_each_field;
using schema::is_optional;
using schema::is_vector;

/// Specialised for each enum with the inverse of its `to_string`.
template <class Enum>
inline constexpr auto enum_parser = nullptr;

/// Whether a field is omitted from the JSON: it is false, empty or absent.
template <class T>
bool is_empty_field(const T& field) {
    if constexpr (std::same_as<T, Value>) {
        return field.is_none();
    } else if constexpr (is_optional<T> || std::same_as<T, bool>) {
        return !field;
    } else if constexpr (is_vector<T> || std::same_as<T, std::string>) {
        return field.empty();
    } else if constexpr (schema::DescribedStruct<T>) {
        bool are_all_empty = true;
        for_each_field(field, [&](auto /*name*/, const auto& nested_field) {
            are_all_empty &= is_empty_field(nested_field);
        });
        return are_all_empty;
    } else {
        return false;
    }
}

template <class T>
void write_json(std::string& out, const T& data) {
    if constexpr (std::same_as<T, std::string>) {
        append_json_text(out, data);
    } else if constexpr (std::is_enum_v<T>) {
        append_json_text(out, to_string(data));
    } else if constexpr (std::same_as<T, Duration>) {
        append_json(out, data.count());
    } else if constexpr (is_optional<T>) {
        write_json(out, *data);
    } else if constexpr (is_vector<T>) {
        out += '[';
        for (const auto& element : data) {
            write_json(&element == data.data() ? out : out += ',', element);
        }
        out += ']';
    } else if constexpr (std::convertible_to<T, Value>) {
        append_json(out, data);
    } else {
        JsonWriter writer(out);
        writer.begin_object();
        for_each_field(data, [&](std::string_view name, const auto& field) {
            if (!is_empty_field(field)) {
                write_json(writer.begin_member(name), field);
            }
        });
        writer.end_object();
    }
}

template <class T>
T read_json(JsonView json);

/// Throws for an unknown member, because the next save would drop it.
template <class T>
T read_fields(JsonView json) {
    T data{};
    // An omitted field is value-initialised, whatever its C++ default.
    for_each_field(data, [](auto /*name*/, auto& field) { field = {}; });
    std::uint64_t seen_mask = 0;
    json.for_each_member([&](std::string_view name, JsonView member) {
        const std::uint64_t previous_mask = seen_mask;
        std::uint64_t bit = 1;
        for_each_field(data, [&]<class Field>(std::string_view field_name, Field& field) {
            if (field_name == name) {
                field = read_json<Field>(member);
                seen_mask |= bit;
            }
            bit <<= 1U;
        });
        if (seen_mask == previous_mask) {
            detail::throw_error(ErrorCode::syntax, "the field {} is unknown or repeated",
                                in_quotes(name));
        }
    });
    return data;
}

template <class T>
T read_json(JsonView json) {
    if constexpr (std::same_as<T, std::string>) {
        return std::string(json.get_text());
    } else if constexpr (std::is_enum_v<T>) {
        const std::optional<T> parsed = enum_parser<T>(json.get_text());
        if (!parsed) {
            detail::throw_error(ErrorCode::syntax, "the enumerator {} is unknown",
                                in_quotes(json.get_text()));
        }
        return *parsed;
    } else if constexpr (std::same_as<T, Duration>) {
        return Duration(json.to_value().as_integer());
    } else if constexpr (is_optional<T>) {
        return read_json<typename T::value_type>(json);
    } else if constexpr (is_vector<T>) {
        T elements;
        elements.reserve(json.get_element_count());
        json.for_each_element([&](JsonView element) {
            elements.push_back(read_json<typename T::value_type>(element));
        });
        return elements;
    } else if constexpr (std::same_as<T, Value>) {
        return json.to_value();
    } else if constexpr (std::same_as<T, Link>) {
        return json.to_value().as_link();
    } else if constexpr (std::same_as<T, bool>) {
        return json.to_value().as_bool();
    } else if constexpr (std::integral<T>) {
        const std::int64_t number = json.to_value().as_integer();
        if (!std::in_range<T>(number)) {
            detail::throw_error(ErrorCode::arithmetic, "the number {} is out of range", number);
        }
        return static_cast<T>(number);
    } else {
        return read_fields<T>(json);
    }
}

}  // namespace worldtree::storage
