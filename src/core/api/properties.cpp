// An object's identity, properties, tags and data.

#include "core/api/checked_handle.hpp"
#include "core/values/comparison.hpp"

namespace worldtree {
using namespace detail;
namespace {

/// Calls `callback` with a pointer to the value that the viewer reads at `key`, or with null.
template <class Callback>
[[gnu::noinline]] auto read_property(const Object& object, const Key& key, Callback callback) {
    const CheckedHandle checked(object);
    const Symbol symbol = checked.graph.symbols.find_symbol(key);
    if (checked.get_viewer().is_read_unfiltered(checked.slot, symbol)) [[likely]] {
        return callback(symbol == no_symbol ? nullptr
                                            : checked.graph.find_value(checked.slot, symbol));
    }
    const std::optional<Value> visible_value =
        checked.get_viewer().get_stored_value(checked.slot, key);
    return callback(visible_value ? &*visible_value : nullptr);
}

[[noreturn]] void throw_property_type_mismatch(const Object& object, const Key& key,
                                               const Value& value, std::string_view expected_type) {
    throw_error(ErrorCode::type_mismatch, "the property {} of {} is {}, not {}",
                printable(key.path()), CheckedHandle(object).describe_object(), to_string(value),
                expected_type);
}

/// Stores `value` at `key`, or erases the property if `value` is none.
[[gnu::noinline]] void store_value(const CheckedHandle& checked, Symbol key, Value value) {
    if (value.is_none()) {
        checked.state.editor.erase_value(checked.slot, key);
    } else {
        checked.state.editor.write_value(checked.slot, key, std::move(value));
    }
}

void set_tag(const CheckedHandle& checked, std::string_view tag, bool is_tagged) {
    validate_identifier("tag", tag);
    const bool is_tag_set = checked.authorize_write(make_tag_path(tag), is_tagged).is_on();
    store_value(checked, checked.graph.symbols.intern_symbol(SymbolType::tag, tag),
                is_tag_set ? Value(true) : Value());
}

}  // namespace

inline const Value* Object::find_inline_if_visible(const Handle& handle, const Key& key) {
    const TreeState& state = *handle.state;
    const Value* value = key.find_inline(handle);
    // A trivially visible node has no hidden compartment whose state could leak.
    const bool is_readable =
        value == nullptr || handle.has_engine_viewpoint() ||
        (!state.journal.has_deferred_writer() &&
         state.scope.is_cached_as_reachable(handle.get_viewpoint(), handle.get_ref().slot) &&
         !Viewer(state.access_context, handle.get_viewpoint()).is_guarded(handle.get_ref().slot));
    return is_readable ? value : nullptr;
}

bool Object::exists() const {
    TreeState& state = *handle_.state;
    if (is_restricted()) {
        state.journal.flush_deferred_writes();
    }
    return state.graph.is_alive(handle_.get_ref()) &&
           (!is_restricted() || state.graph.get_header(handle_.get_ref().slot).is_prototype ||
            state.scope.get_access(handle_.get_viewpoint(), handle_.get_ref().slot) !=
                Access::none);
}

Uuid Object::uuid() const {
    const auto checked = CheckedHandle::check_for_identity(*this);
    return checked.graph.get_uuid(checked.slot);
}

Kind Object::kind() const {
    const auto checked = CheckedHandle::check_for_identity(*this);
    return checked.get_header().kind;
}

std::optional<Prototype> Object::prototype() const {
    const auto checked = CheckedHandle::check_for_identity(*this);
    return HandleAccess::make_optional_prototype(checked.state, checked.get_header().prototype,
                                                 checked.view);
}

void Object::set_prototype(const std::optional<Prototype>& prototype) const {
    const auto checked = CheckedHandle::require_engine(*this, "change a prototype");
    checked.state.editor.set_prototype(checked.slot,
                                       prototype ? checked.resolve_argument(*prototype) : no_slot);
}

std::optional<Value> Object::get(const Key& key) const {
    if (const Value* value = find_inline_if_visible(handle_, key);
        value != nullptr && !value->is_none()) {
        return *value;
    }
    return read_property(*this, key, [](const Value* value) {
        return value != nullptr ? std::optional(*value) : std::nullopt;
    });
}

double Object::read_number(Handle handle, const Key& key, double default_value) {
    if (const Value* value = find_inline_if_visible(handle, key);
        value != nullptr && value->is_number()) {
        return value->as_number();
    }
    const Object object(handle);
    return read_property(object, key, [&, default_value](const Value* value) {
        if (value != nullptr && !value->is_number()) {
            throw_property_type_mismatch(object, key, *value, "a number");
        }
        return value != nullptr ? value->as_number() : default_value;
    });
}

std::int64_t Object::read_integer(Handle handle, const Key& key, std::int64_t default_value) {
    if (const Value* value = find_inline_if_visible(handle, key);
        value != nullptr && value->is_integer()) {
        return value->as_integer();
    }
    const Object object(handle);
    return read_property(object, key, [&, default_value](const Value* value) {
        if (value != nullptr && !value->is_whole_number()) {
            throw_property_type_mismatch(object, key, *value, "an integer");
        }
        return value != nullptr ? value->as_integer() : default_value;
    });
}

std::string Object::text(const Key& key, std::string_view default_value) const {
    const std::optional<Value> value = get(key);
    if (value && !value->is_text()) {
        throw_property_type_mismatch(*this, key, *value, "text");
    }
    return value ? value->as_text() : std::string(default_value);
}

bool Object::flag(const Key& key) const { return get(key).value_or(false).is_on(); }

std::optional<Node> Object::follow(const Key& key) const {
    const std::optional<Value> value = get(key);
    if (value && !value->is_link()) {
        throw_property_type_mismatch(*this, key, *value, "a link");
    }
    const CheckedHandle checked(*this);
    return value ? checked.make_node_if_visible(checked.graph.find_node(value->as_link().target))
                 : std::nullopt;
}

std::vector<Property> Object::properties() const {
    const CheckedHandle checked(*this);
    std::vector<Property> results;
    for (auto& [symbol, value] : checked.graph.collect_values(checked.slot, SymbolType::path)) {
        const Key key = checked.graph.symbols.make_key(symbol);
        const auto filter_value = [&, &stored_value = value] {
            return checked.get_viewer().filter_value(checked.slot, key, std::move(stored_value));
        };
        if (std::optional<Value> visible_value = try_read(filter_value)) {
            results.push_back({std::string(key.path()), std::move(*visible_value)});
        }
    }
    return results;
}

// Without `flatten`, `generate` takes 10% longer.
[[gnu::flatten]] void Object::set(const Key& key, Value value) const {
    const CheckedHandle checked(*this);
    if (value.is_none()) {
        throw_error(ErrorCode::invalid_argument,
                    "the value of the property {} must not be none; use erase to remove it",
                    in_quotes(key.path()));
    }
    if (checked.can_write_directly()) [[likely]] {
        return checked.state.editor.write_value(
            checked.slot, checked.graph.symbols.intern_symbol(key), std::move(value));
    }
    Value authorized_value = checked.authorize_write(key.path(), std::move(value));
    store_value(checked, checked.graph.symbols.intern_symbol(key), std::move(authorized_value));
}

void Object::erase(const Key& key) const {
    const CheckedHandle checked(*this);
    Value authorized_value = checked.authorize_write(key.path(), Value());
    store_value(checked, checked.graph.symbols.intern_symbol(key), std::move(authorized_value));
}

void Object::reset(const Key& key) const {
    const CheckedHandle checked(*this);
    const Slot prototype = checked.get_header().prototype;
    const Symbol symbol = checked.graph.symbols.intern_symbol(key);
    const Value inherited_value = prototype != no_slot
                                      ? checked.graph.get_value(prototype, symbol).value_or(Value())
                                      : Value();
    Value authorized_value = checked.authorize_write(key.path(), inherited_value);
    if (!are_identical(authorized_value, inherited_value)) {
        store_value(checked, symbol, std::move(authorized_value));
    } else if (checked.graph.get_own_values(checked.slot).find(symbol) != nullptr) {
        checked.state.editor.write_value(checked.slot, symbol, std::nullopt);
    }
}

bool Object::has_tag(std::string_view tag) const {
    const CheckedHandle checked(*this);
    return checked.get_viewer().has_tag(checked.slot, tag);
}

std::vector<std::string> Object::tags() const {
    const CheckedHandle checked(*this);
    std::vector<std::string> results;
    for (const auto& entry : checked.graph.collect_values(checked.slot, SymbolType::tag)) {
        const std::string_view tag = checked.graph.symbols.get_text(entry.first);
        if (try_read([&] { return checked.get_viewer().has_tag(checked.slot, tag); })) {
            results.emplace_back(tag);
        }
    }
    return results;
}

void Object::add_tag(std::string_view tag) const { set_tag(CheckedHandle(*this), tag, true); }

void Object::remove_tag(std::string_view tag) const { set_tag(CheckedHandle(*this), tag, false); }

Overrides Object::overrides() const {
    const CheckedHandle checked = CheckedHandle::require_engine(*this, "list overrides");
    Overrides result{.name = std::string(checked.graph.get_table().get_name(checked.slot))};
    checked.graph.get_own_values(checked.slot).for_each([&](Symbol key, const Value& value) {
        std::string text(checked.graph.symbols.get_text(key));
        if (checked.graph.symbols[key].type == SymbolType::tag) {
            (value.is_none() ? result.masked_tags : result.tags).push_back(std::move(text));
        } else if (value.is_none()) {
            result.masked_properties.push_back(std::move(text));
        } else {
            result.properties.push_back({std::move(text), value});
        }
    });
    std::ranges::sort(result.properties, {}, &Property::path);
    for (auto* names : {&result.masked_properties, &result.tags, &result.masked_tags}) {
        std::ranges::sort(*names);
    }
    return result;
}

std::optional<Value> Object::data(std::string_view name) const {
    const auto checked = CheckedHandle::require_engine(*this, "read data");
    const auto* record = checked.graph.find_record<DataRecord>(checked.slot, name);
    return record != nullptr ? std::optional(record->get_value()) : std::nullopt;
}

void Object::set_data(std::string_view name, Value value) const {
    const auto checked = CheckedHandle::require_engine(*this, "write data");
    validate_identifier("data name", name);
    checked.set_record(RecordType::data, name,
                       value.is_none() ? nullptr : std::make_shared<DataRecord>(std::move(value)));
}

std::vector<Property> Object::all_data() const {
    const auto checked = CheckedHandle::require_engine(*this, "read data");
    std::vector<Property> results;
    checked.for_each_record<DataRecord>([&](const std::string& name, const auto& record) {
        results.push_back({name, record.get_value()});
    });
    return results;
}

}  // namespace worldtree
