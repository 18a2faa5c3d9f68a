#include "worldtree/script.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace worldtree {
namespace {

const Value::List& require_pair(const Value& value) {
    if (value.as_list().size() != 2) {
        throw Error(ErrorCode::type_mismatch, fmt::format("{} is not a pair", to_string(value)));
    }
    return value.as_list();
}

Script unpack_script(const Object& object, const Value& text) {
    Script script{.text = text.as_text(),
                  .trusted = object.data(script_data::trusted) == Value(true)};
    if (const std::optional<Value> origin = object.data(script_data::origin)) {
        const Value::List& pair = require_pair(*origin);
        script.file = pair[0].as_text();
        script.first_line =
            static_cast<std::size_t>(std::max<std::int64_t>(pair[1].as_integer(), 1));
    }
    if (const std::optional<Value> exposes = object.data(script_data::exposes)) {
        for (const Value& exposure : exposes->as_list()) {
            const Value::List& pair = require_pair(exposure);
            script.exposes.push_back(
                {pair[0].as_text(), parse_access(pair[1].as_text()).value_or(Access::none)});
        }
    }
    if (const std::optional<Value> author = object.data(script_data::author)) {
        script.author = author->as_link();
    }
    return script;
}

}  // namespace

std::optional<Script> script_of(const Object& object) {
    const std::optional<Value> text = object.data(script_data::text);
    try {
        return text ? std::optional(unpack_script(object, *text)) : std::nullopt;
    } catch (const Error& error) {
        throw Error(error.code(), fmt::format("the script data of {} is malformed: {}",
                                              object.uuid().short_text(), error.what()));
    }
}

void set_script(Tree& tree, const Object& object, const Script& script) {
    Value::List exposes;
    for (const auto& [label, access] : script.exposes) {
        exposes.emplace_back(Value::List{label, to_string(access)});
    }
    const auto store_field = [&](std::string_view name, bool is_present, const Value& value) {
        object.set_data(name, is_present && !script.text.empty() ? value : Value());
    };
    tree.transact([&] {
        store_field(script_data::text, true, script.text);
        store_field(script_data::origin, !script.file.empty() || script.first_line != 1,
                    Value::List{script.file, script.first_line});
        store_field(script_data::trusted, script.trusted, true);
        store_field(script_data::exposes, !exposes.empty(), exposes);
        store_field(script_data::author, script.author.has_value(), script.author.value_or(Link{}));
    });
}

}  // namespace worldtree
