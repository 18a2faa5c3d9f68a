#include "storage/schema/record_json.hpp"

#include "core/access/guard_record.hpp"
#include "core/values/enum_names.hpp"
#include "core/values/identifier_validation.hpp"
#include "storage/schema/record_fields.hpp"
#include "worldtree/limits.hpp"

namespace worldtree::storage {

using namespace detail;

namespace {

constexpr EnumNames<RecordType, 8> record_type_names{
    {"data", "alias", "contents", "timer", "source", "guard", "exposure", "components"}};

constexpr EnumNames<Value::Type, 6> field_type_names{
    {"none", "boolean", "integer", "real", "text", "link"}};

/// Low enough that incrementing a sequence from here cannot overflow.
constexpr std::uint64_t max_sequence = std::uint64_t{1} << 62U;

void require_valid(bool condition, std::string_view reason) {
    if (!condition) {
        throw_error(ErrorCode::file_damaged, "{}", reason);
    }
}

std::vector<SavedContentEntry> to_saved_form(const Graph& graph, const ContentsRecord& contents) {
    std::vector<SavedContentEntry> saved;
    saved.reserve(contents.entries.size());
    for (const ContentsRecord::ContentEntry& entry : contents.entries) {
        saved.push_back({{graph.get_uuid(entry.prototype)},
                         entry.count,
                         std::string(graph.symbols.get_text(entry.compartment))});
    }
    return saved;
}

SavedModifierSource to_saved_form(const ModifierSourceData& source_data) {
    SavedModifierSource saved;
    if (const auto* running_boost = std::get_if<RunningBoost>(&source_data)) {
        saved.boost = running_boost->boost;
        saved.stacks = running_boost->stacks;
    } else if (const auto* collectible = std::get_if<Collectible>(&source_data)) {
        saved.collectible = *collectible;
    } else {
        saved.modifiers = std::get<std::vector<Modifier>>(source_data);
    }
    return saved;
}

std::vector<SavedComponent> to_saved_form(const Graph& graph, const ComponentsRecord& components) {
    std::vector<SavedComponent> saved;
    for (const ComponentSchema& schema : components.schemas) {
        saved.push_back({schema.prefix, {}});
        for (const auto& [key, domain] : schema.fields) {
            saved.back().fields.push_back({std::string(graph.symbols.get_text(key)),
                                           std::string(field_type_names.get_name(domain.type)),
                                           domain.min, domain.max});
        }
    }
    return saved;
}

RecordPtr parse_components(Graph& graph, Slot owner, JsonView json) {
    require_valid(owner == root_slot, "components belong to the root");
    auto components = std::make_shared<ComponentsRecord>();
    for (const SavedComponent& saved : read_json<std::vector<SavedComponent>>(json)) {
        components->schemas.push_back({saved.prefix, {}});
        for (const auto& [path, type_name, min, max] : saved.fields) {
            const Value::Type type =
                field_type_names.parse_name(type_name).value_or(Value::Type::none);
            require_valid(
                type != Value::Type::none && (min.is_none() || min.is_number()) &&
                    (max.is_none() || max.is_number()),
                fmt::format("the field {} has an unknown type or a bound that is not a number",
                            in_quotes(path)));
            components->schemas.back().fields.push_back(
                {graph.symbols.intern_symbol(SymbolType::path, path), {type, min, max}});
        }
    }
    return components;
}

RecordPtr parse_contents(Graph& graph, JsonView json) {
    auto contents = std::make_shared<ContentsRecord>();
    for (const SavedContentEntry& entry : read_json<std::vector<SavedContentEntry>>(json)) {
        const Slot prototype = graph.get_table().find_object(entry.prototype.target);
        require_valid(prototype != no_slot && graph.get_header(prototype).is_prototype,
                      "it lists a prototype that does not exist");
        require_valid(entry.count > 0, "it has a count of 0");
        contents->entries.push_back(
            {prototype, entry.count, graph.symbols.intern_compartment(entry.compartment)});
    }
    require_valid(!contents->entries.empty(), "its list of contents is empty");
    return contents;
}

RecordPtr parse_timer(const Graph& graph, Slot owner, std::string_view name, JsonView json) {
    auto timer = std::make_shared<TimerRecord>(read_json<TimerRecord>(json));
    timer->name = name;
    require_valid(timer->paused == graph.get_header(owner).is_parked,
                  "a timer is paused exactly when its node is parked");
    require_valid(timer->due >= (timer->paused ? Duration() : graph.global_state.now),
                  "it is due in the past");
    require_valid(!timer->period || *timer->period > Duration(), "its period is not positive");
    require_valid(timer->sequence <= max_sequence, "its sequence exceeds 2^62");
    return timer;
}

ModifierSourceData parse_source_data(std::string_view source, JsonView json) {
    auto saved = read_json<SavedModifierSource>(json);
    const bool is_boost = source.starts_with(boost_prefix);
    const bool is_collectible = source.starts_with(collectible_prefix);
    require_valid(saved.boost.has_value() == is_boost && saved.stacks.has_value() == is_boost &&
                      saved.collectible.has_value() == is_collectible &&
                      saved.modifiers.has_value() == (!is_boost && !is_collectible),
                  "its fields do not match the prefix of its name");
    if (is_boost) {
        require_valid(saved.boost->id == source.substr(boost_prefix.size()),
                      "its id differs from its name");
        require_valid(*saved.stacks <= saved.boost->max_stacks.value_or(*saved.stacks),
                      "its stacks exceed max_stacks");
        return RunningBoost{std::move(*saved.boost), *saved.stacks};
    }
    if (is_collectible) {
        require_valid(saved.collectible->id == source.substr(collectible_prefix.size()),
                      "its id differs from its name");
        return std::move(*saved.collectible);
    }
    return std::move(*saved.modifiers);
}

void validate_record_key(const RecordKey& key, bool is_on_prototype) {
    if (key.type == RecordType::components) {
        return require_valid(key.name.empty(), "components have an empty name");
    }
    if (key.type == RecordType::contents) {
        require_valid(is_on_prototype && key.name.empty(),
                      "contents belong to a prototype, and have an empty name");
        return;
    }
    // The record names of a boost or a collectible are a prefix plus an identifier.
    const bool allows_prefix = key.type == RecordType::timer || key.type == RecordType::source;
    const std::string_view name = key.name;
    validate_text("name", name, allows_prefix ? 2 * limits::word_bytes : limits::word_bytes);
    require_valid(!name.empty() && printable(name) == name,
                  "its name is empty or has a control character");
    if (key.type == RecordType::exposure) {
        const std::optional<Uuid> node = Uuid::parse(key.name);
        require_valid(node && node->text() == key.name, "its name is not a UUID in lower case");
    }
    const bool is_node_only = key.type == RecordType::alias || key.type == RecordType::timer ||
                              key.type == RecordType::exposure;
    require_valid(!is_node_only || !is_on_prototype, "its facet is not allowed on a prototype");
}

}  // namespace

std::string_view to_string(RecordType record_type) {
    return record_type_names.get_name(record_type);
}

std::optional<RecordType> parse_record_type(std::string_view text) {
    return record_type_names.parse_name(text);
}

void append_record(std::string& out, const Graph& graph, RecordType record_type,
                   const AttachedRecord& record) {
    switch (record_type) {
        case RecordType::data:
            return append_json(out, static_cast<const DataRecord&>(record).get_value());
        case RecordType::alias:
            return append_json(out, Link{static_cast<const AliasRecord&>(record).node});
        case RecordType::contents:
            return write_json(out,
                              to_saved_form(graph, static_cast<const ContentsRecord&>(record)));
        case RecordType::components:
            return write_json(out,
                              to_saved_form(graph, static_cast<const ComponentsRecord&>(record)));
        case RecordType::timer:
            return write_json(out, static_cast<const TimerRecord&>(record));
        case RecordType::source:
            return write_json(out, to_saved_form(static_cast<const SourceRecord&>(record).data));
        case RecordType::guard:
            return write_json(out, static_cast<const GuardRecord&>(record).guard);
        case RecordType::exposure:
            return write_json(out, static_cast<const ExposureRecord&>(record).access);
    }
}

RecordPtr make_deferred_data_record(const RecordKey& key, std::string_view json) {
    validate_record_key(key, false);
    return std::make_shared<DataRecord>([name = key.name, text = std::string(json)] {
        try {
            return JsonReader().parse(text).to_value();
        } catch (const Error& error) {
            throw_error(ErrorCode::file_damaged, "the saved data {} is damaged: {}",
                        in_quotes(name), error.what());
        }
    });
}

RecordPtr parse_record(Graph& graph, Slot owner, const RecordKey& key, JsonView json) {
    validate_record_key(key, graph.get_header(owner).is_prototype);
    switch (key.type) {
        case RecordType::data:
            return std::make_shared<DataRecord>(json.to_value());
        case RecordType::alias:
            return std::make_shared<AliasRecord>(json.to_value().as_link().target);
        case RecordType::contents:
            return parse_contents(graph, json);
        case RecordType::components:
            return parse_components(graph, owner, json);
        case RecordType::timer:
            return parse_timer(graph, owner, key.name, json);
        case RecordType::source:
            return make_source(graph.symbols, parse_source_data(key.name, json));
        case RecordType::guard:
            return make_guard(read_json<Guard>(json));
        case RecordType::exposure:
            break;
    }
    return std::make_shared<ExposureRecord>(read_json<Access>(json));
}

}  // namespace worldtree::storage
