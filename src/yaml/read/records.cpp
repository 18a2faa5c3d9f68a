#include "yaml/read/records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <type_traits>
#include <utility>

#include "core/schema/source_fields.hpp"
#include "yaml/read/format.hpp"

namespace worldtree::yaml {
namespace {

class RecordPacker {
public:
    /// Omits `value` if it is none or equals `default_value`.
    RecordPacker& put_value(std::string_view key, Value value, const Value& default_value = {}) {
        if (!value.is_none() && value != default_value) {
            items_.emplace_back(key);
            items_.push_back(std::move(value));
        }
        return *this;
    }
    RecordPacker& put_flag(std::string_view key, bool is_set) {
        return put_value(key, is_set, false);
    }
    RecordPacker& put_list(std::string_view key, Value list) {
        return put_value(key, std::move(list), Value::List{});
    }
    Value take_record() { return std::move(items_); }

private:
    Value::List items_;
};

class PackedRecord {
public:
    explicit PackedRecord(const Value& value) : items_(value.as_list()) {}

    [[nodiscard]] Value get_value(std::string_view key, const Value& default_value = {}) const {
        for (std::size_t i = 0; i < items_.size(); i += 2) {
            if (items_[i].as_text() == key) {
                return items_[i + 1];
            }
        }
        return default_value;
    }
    [[nodiscard]] bool has_key(std::string_view key) const { return !get_value(key).is_none(); }
    [[nodiscard]] std::string get_text(std::string_view key,
                                       std::string_view default_value = {}) const {
        return get_value(key, default_value).as_text();
    }
    [[nodiscard]] bool get_flag(std::string_view key) const { return get_value(key).is_on(); }
    [[nodiscard]] Value get_list(std::string_view key) const {
        return get_value(key, Value::List{});
    }
    template <class Number>
    [[nodiscard]] std::optional<Number> get_number(std::string_view key) const {
        return has_key(key) ? std::optional(Number(get_value(key).as_integer())) : std::nullopt;
    }
    /// The integer at `key`, or 1 if it is absent. Throws if it exceeds `max_count`.
    [[nodiscard]] std::uint32_t get_count(std::string_view key, std::size_t max_count) const {
        const auto count = get_number<std::size_t>(key).value_or(1);
        if (count > max_count) {
            throw Error(ErrorCode::limit,
                        fmt::format("{} must be at most {}, got {}", key, max_count, count));
        }
        return static_cast<std::uint32_t>(count);
    }

private:
    const Value::List& items_;
};

template <class Item, class PackItem>
Value pack_list(const std::vector<Item>& items, PackItem pack_item) {
    Value::List list;
    for (const Item& item : items) {
        list.push_back(pack_item(item));
    }
    return list;
}

template <class UnpackItem>
auto unpack_list(const Value& list, UnpackItem unpack_item) {
    std::vector<std::invoke_result_t<UnpackItem, PackedRecord>> items;
    for (const Value& item : list.as_list()) {
        items.push_back(unpack_item(PackedRecord(item)));
    }
    return items;
}

template <schema::DescribedStruct Struct>
Value pack_struct(const Struct& source, const Struct& defaults = {});

template <class Member>
Value pack_member(const Member& member) {
    if constexpr (schema::is_optional<Member>) {
        return member ? pack_member(*member) : Value();
    } else if constexpr (schema::is_vector<Member>) {
        return pack_list(member, pack_member<typename Member::value_type>);
    } else if constexpr (schema::DescribedStruct<Member>) {
        return pack_struct(member);
    } else if constexpr (std::is_enum_v<Member>) {
        return to_string(member);
    } else if constexpr (std::same_as<Member, Duration>) {
        return member.count();
    } else {
        return member;
    }
}

template <schema::DescribedStruct Struct>
Value pack_struct(const Struct& source, const Struct& defaults) {
    RecordPacker packer;
    schema::for_each_source_field(
        source, defaults,
        [&](std::string_view key, const auto& member, const auto& default_member) {
            if (!is_name_key(key) && (is_required_key(key) || member != default_member)) {
                const Value value = pack_member(member);
                packer.put_value(key, schema::is_label_key(key) ? '@' + value.as_text() : value);
            }
        },
        [&](auto enumerator, const Value& value) {
            packer.put_value(to_string(enumerator), value);
        });
    return packer.take_record();
}

template <schema::DescribedStruct Struct>
Struct unpack_struct(const Value& packed, Struct defaults = {});

template <class Member>
Member unpack_member(const Value& packed) {
    if constexpr (schema::is_optional<Member>) {
        return unpack_member<typename Member::value_type>(packed);
    } else if constexpr (schema::is_vector<Member>) {
        Member elements;
        std::ranges::transform(packed.as_list(), std::back_inserter(elements),
                               unpack_member<typename Member::value_type>);
        return elements;
    } else if constexpr (schema::DescribedStruct<Member>) {
        return unpack_struct<Member>(packed);
    } else if constexpr (std::is_enum_v<Member>) {
        return schema::parse_enumerator<Member>(packed.as_text()).value();
    } else if constexpr (std::same_as<Member, std::string>) {
        return packed.as_text();
    } else if constexpr (std::same_as<Member, bool>) {
        return packed.is_on();
    } else if constexpr (std::same_as<Member, Value>) {
        return packed;
    } else {
        return Member(packed.as_integer());
    }
}

template <schema::DescribedStruct Struct>
Struct unpack_struct(const Value& packed, Struct defaults) {
    const PackedRecord record(packed);
    schema::for_each_source_field(
        defaults, defaults,
        [&]<class Member>(std::string_view key, Member& member, const Member& /*default*/) {
            if (const Value value = record.get_value(key); !value.is_none()) {
                const bool has_prefix =
                    schema::is_label_key(key) && value.as_text().starts_with('@');
                member = unpack_member<Member>(has_prefix ? value.as_text().substr(1) : value);
            }
        },
        [&]<class Enum>(Enum& enumerator, Value& value) {
            for (const std::string_view key : schema::enumerator_names<Enum>) {
                if (record.has_key(key)) {
                    enumerator = schema::parse_enumerator<Enum>(key).value();
                    value = record.get_value(key);
                }
            }
        });
    return defaults;
}

/// A mapping has each path once, so of two values for one path only the last is kept.
Value pack_settings(const std::vector<Property>& properties) {
    std::map<std::string_view, const Property*> last_by_path;
    for (const Property& property : properties) {
        last_by_path[property.path] = &property;
    }
    RecordPacker packer;
    for (const Property& property : properties) {
        if (last_by_path[property.path] == &property) {
            packer.put_value(property.path, property.value);
        }
    }
    return packer.take_record();
}

Value pack_rule(const RespawnRule& rule) {
    RecordPacker packer;
    if (const auto* spawn = std::get_if<SpawnRule>(&rule.action)) {
        packer.put_value("spawn", spawn->prototype)
            .put_value("in", spawn->compartment, inside)
            .put_value("count", spawn->count, 1)
            .put_value("max", spawn->max ? Value(*spawn->max) : Value())
            .put_flag("exclusive", spawn->exclusive);
    } else if (const auto* remove = std::get_if<RemoveRule>(&rule.action)) {
        packer.put_value("remove", remove->prototype).put_flag("newest", remove->newest);
    } else {
        packer.put_value("set", pack_settings(std::get<SetRule>(rule.action).properties));
    }
    if (const auto* link = std::get_if<Link>(&rule.target)) {
        packer.put_value("at", *link);
    } else if (const auto* newest = std::get_if<NewestOf>(&rule.target)) {
        packer.put_value("at_newest", newest->prototype);
    } else {
        packer.put_value("at_last", "actor");
    }
    return packer.put_flag("if_previous", rule.if_previous).take_record();
}

RespawnRule unpack_rule(const PackedRecord& record) {
    RespawnRule rule{.target = LastActor{}, .if_previous = record.get_flag("if_previous")};
    if (record.has_key("spawn")) {
        rule.action = SpawnRule{.prototype = record.get_value("spawn").as_link(),
                                .compartment = record.get_text("in", inside),
                                .count = record.get_count("count", UINT32_MAX),
                                .max = record.get_number<std::size_t>("max"),
                                .exclusive = record.get_flag("exclusive")};
    } else if (record.has_key("remove")) {
        rule.action = RemoveRule{record.get_value("remove").as_link(), record.get_flag("newest")};
    } else {
        const Value::List settings = record.get_value("set").as_list();
        SetRule set;
        for (std::size_t i = 0; i < settings.size(); i += 2) {
            set.properties.push_back({settings[i].as_text(), settings[i + 1]});
        }
        rule.action = std::move(set);
    }
    if (record.has_key("at")) {
        rule.target = record.get_value("at").as_link();
    } else if (record.has_key("at_newest")) {
        rule.target = NewestOf{record.get_value("at_newest").as_link()};
    }
    return rule;
}

}  // namespace

Value pack_value(const NamedGuard& named_guard) {
    return pack_struct(named_guard.guard, Guard{.action = named_guard.name});
}

Guard unpack_guard(const std::string& name, const Value& value) {
    return unpack_struct(value, Guard{.action = name});
}

Value pack_value(const std::vector<Modifier>& modifiers) { return pack_member(modifiers); }

std::vector<Modifier> unpack_modifiers(const Value& value) {
    return unpack_member<std::vector<Modifier>>(value);
}

Value pack_value(const Collectible& collectible) { return pack_struct(collectible); }

Collectible unpack_collectible(const std::string& id, const Value& value) {
    return unpack_struct(value, Collectible{.id = id});
}

Value pack_value(const ActiveBoost& active) {
    Boost boost = active.boost;
    boost.duration = active.remaining;
    const Value boost_fields = pack_struct(boost);
    RecordPacker packer;
    for (const FieldSchema& field :
         get_object_schema().find_field("boosts")->record_schema->fields) {
        const Value value = field.key == "stacks"
                                ? Value(std::min(active.stacks, std::int64_t{max_stacks}))
                                : PackedRecord(boost_fields).get_value(field.key);
        packer.put_value(field.key, value, field.key == "stacks" ? Value(1) : Value());
    }
    return packer.take_record();
}

ActiveBoost unpack_boost(const std::string& id, const Value& value) {
    Boost boost = unpack_struct(value, Boost{.id = id});
    const std::int64_t stacks = PackedRecord(value).get_count("stacks", max_stacks);
    if (stacks > 1 && boost.stacking != Stacking::stack) {
        throw Error(ErrorCode::invalid_argument, R"("stacks" requires "stacking: stack")");
    }
    return {.boost = std::move(boost), .stacks = stacks};
}

Value pack_value(const Timer& timer) { return pack_struct(timer, Timer{.handler = timer.name}); }

Timer unpack_timer(const std::string& name, const Value& value) {
    return unpack_struct(value, Timer{.handler = name, .name = name});
}

Value pack_value(const std::vector<Content>& contents) {
    return pack_list(contents, [](const Content& content) {
        return RecordPacker()
            .put_value("prototype", content.prototype.link())
            .put_value("count", content.count, 1)
            .put_value("in", content.compartment, inside)
            .take_record();
    });
}

std::vector<Content> unpack_contents(const Tree& tree, const Value& value) {
    return unpack_list(value, [&](const PackedRecord& record) {
        return Content{get_linked_prototype(tree, record.get_value("prototype")),
                       record.get_count("count", UINT32_MAX), record.get_text("in", inside)};
    });
}

Value pack_value(const RespawnRules& rules) {
    return RecordPacker()
        .put_value("every", rules.interval ? Value(rules.interval->count()) : Value())
        .put_flag("only_when_empty", rules.only_when_empty)
        .put_list("rules", pack_list(rules.rules, pack_rule))
        .take_record();
}

RespawnRules unpack_respawn_rules(const Value& value) {
    const PackedRecord record(value);
    return {.rules = unpack_list(record.get_list("rules"), unpack_rule),
            .interval = record.get_number<Duration>("every"),
            .only_when_empty = record.get_flag("only_when_empty")};
}

Value pack_value(const Script& script) {
    Value::List exposes;
    for (const auto& [label, access] : script.exposes) {
        exposes.insert(exposes.end(), {"@" + label, to_string(access)});
    }
    return RecordPacker()
        .put_value("script", script.text)
        .put_flag("trusted", script.trusted)
        .put_list("script_exposes", std::move(exposes))
        .put_value("script_author", script.author ? Value(*script.author) : Value())
        .take_record();
}

Script unpack_script(const Value& value) {
    const PackedRecord record(value);
    Script script{.text = record.get_text("script"), .trusted = record.get_flag("trusted")};
    const Value exposes = record.get_list("script_exposes");
    const Value::List& items = exposes.as_list();
    for (std::size_t i = 0; i < items.size(); i += 2) {
        script.exposes.push_back(
            {items[i].as_text().substr(1), parse_access(items[i + 1].as_text()).value()});
    }
    if (record.has_key("script_author")) {
        script.author = record.get_value("script_author").as_link();
    }
    return script;
}

Prototype get_linked_prototype(const Tree& tree, const Value& link) {
    const auto prototype = tree.find_prototype(link.as_link().target);
    if (!prototype) {
        throw Error(ErrorCode::gone,
                    "prototype " + link.as_link().target.text() + " no longer exists");
    }
    return *prototype;
}

}  // namespace worldtree::yaml
