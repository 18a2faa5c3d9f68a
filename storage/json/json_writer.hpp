#pragma once

#include <fmt/format.h>

#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "worldtree/json.hpp"

namespace worldtree {

/// Appends JSON to `out` without building a document. The caller may flush and clear `out` between
/// calls. Each `add_` method writes one member of the open object. Keys and text must be UTF-8.
class JsonWriter {
public:
    explicit JsonWriter(std::string& out) : out_(out) {}

    /// An empty `value` is written as `null`.
    JsonWriter& add_value(std::string_view key, const Value& value) {
        append_json(begin_member(key), value);
        return *this;
    }
    JsonWriter& add_text(std::string_view key, std::string_view text) {
        append_json_text(begin_member(key), text);
        return *this;
    }
    /// Empty `text` is written as `null`.
    JsonWriter& add_text_or_null(std::string_view key, std::string_view text) {
        return text.empty() ? add_value(key, {}) : add_text(key, text);
    }
    /// Unlike a real `Value`, an integral `number` has no decimal point.
    JsonWriter& add_number(std::string_view key, double number) {
        begin_member(key) += fmt::format("{}", number);
        return *this;
    }
    /// Omits the member unless `is_set`.
    JsonWriter& add_flag(std::string_view key, bool is_set) {
        return is_set ? add_value(key, true) : *this;
    }
    /// Calls `write_members(*this, arguments...)` inside the braces.
    JsonWriter& add_object(std::string_view key, const auto& write_members,
                           const auto&... arguments) {
        begin_member(key);
        needs_comma_ = false;
        return write_object(write_members, arguments...);
    }
    /// Calls `write_members(*this, item)` for each of `items`.
    JsonWriter& add_object_array(std::string_view key, const auto& items,
                                 const auto& write_members) {
        begin_array(key);
        for (const auto& item : items) {
            write_object(write_members, item);
        }
        return end_array();
    }
    template <class Projection = std::identity>
    JsonWriter& add_text_array(std::string_view key, const auto& items, Projection to_text = {}) {
        begin_array(key);
        for (const auto& item : items) {
            append_json_text(begin_element(), std::invoke(to_text, item));
        }
        return end_array();
    }

    /// Like `add_object`, for the top-level object or an array element.
    JsonWriter& write_object(const auto& write_members, const auto&... arguments) {
        write_members(begin_object(), arguments...);
        return end_object();
    }

    JsonWriter& begin_object() {
        begin_element();
        return write_delimiter('{');
    }
    JsonWriter& end_object() { return write_delimiter('}'); }
    JsonWriter& begin_array(std::string_view key) {
        begin_member(key);
        return write_delimiter('[');
    }
    JsonWriter& end_array() { return write_delimiter(']'); }

    /// Returns `out`, to which the caller must append one serialized value.
    std::string& begin_member(std::string_view key) {
        append_json_text(begin_element(), key);
        return out_ += ':';
    }

private:
    std::string& begin_element() { return std::exchange(needs_comma_, true) ? out_ += ',' : out_; }

    JsonWriter& write_delimiter(char delimiter) {
        out_ += delimiter;
        needs_comma_ = delimiter == '}' || delimiter == ']';
        return *this;
    }

    std::string& out_;
    bool needs_comma_ = false;
};

}  // namespace worldtree
