// Reads the structure of a source: its objects and their hierarchy.

#include <algorithm>
#include <cctype>

#include "worldtree/direction.hpp"
#include "worldtree/text.hpp"
#include "yaml/read/field_reader.hpp"
#include "yaml/read/scripts.hpp"
#include "yaml/read/source_files.hpp"
#include "yaml/read/world_definition.hpp"

namespace worldtree::yaml {
namespace {

namespace fs = std::filesystem;

/// What the enclosing keys imply about an entry.
struct EntryContext {
    EntityId parent = no_entity;  ///< `no_entity` at the top level of a file.
    std::optional<Kind> kind{};
    bool is_parked = false;
    const Element* label = nullptr;
    const Element* exit_name = nullptr;
};

Kind get_parent_kind(Kind kind) {
    return is_game_object(kind) ? Kind::room : static_cast<Kind>(static_cast<int>(kind) - 1);
}

class SourceReader {
public:
    SourceReader(WorldDefinition& definition, DiagnosticCollector& diagnostics, fs::path directory)
        : definition_(definition),
          diagnostics_(diagnostics),
          field_reader_(definition, diagnostics),
          script_reader_(field_reader_, diagnostics, std::move(directory)) {}

    void read_document(const Element& document_root) {
        if (field_reader_.expect_mapping(document_root, "a world file")) {
            read_keys(root_entity, document_root);
        }
    }

private:
    Entity& get_entity(EntityId id) { return definition_.entities[id]; }

    void add_name(EntityId id, std::string_view name, SourcePosition position) {
        get_entity(id).fields.push_back({{FieldSection::name, {}, name}, position});
    }

    EntityId add_entity(Entity entity) {
        definition_.entities.push_back(std::move(entity));
        return definition_.entities.size() - 1;
    }

    /// The implicit realm, world, area or room that contains top-level entries. Created on demand.
    EntityId get_implicit_ancestor(Kind kind, SourcePosition position) {
        EntityId& id = implicit_ids_.at(static_cast<std::size_t>(kind));
        if (kind != Kind::root && id == root_entity) {
            std::string name(to_string(kind));
            name[0] = static_cast<char>(std::toupper(name[0]));
            const EntityId parent = get_implicit_ancestor(get_parent_kind(kind), position);
            id = add_entity(
                {.position = position, .kind = kind, .parent = parent, .is_implicit = true});
            add_name(id, name, position);
        }
        return id;
    }

    void name_implicit_ancestor(Kind kind, const ElementPair& pair) {
        const auto name = field_reader_.read_field_value(pair, FieldType::text);
        std::vector<SourceField>& fields =
            get_entity(get_implicit_ancestor(kind, pair.key->position)).fields;
        if (name) {
            if (!std::exchange(is_implicit_named_.at(static_cast<std::size_t>(kind)), true)) {
                fields.erase(fields.begin());
            }
            fields.push_back({{FieldSection::name, {}, *name}, pair.value->position});
        }
    }

    void read_collection(const Element& collection, EntryContext context) {
        for (const auto& [label, body] : collection.pairs) {
            context.label = label;
            read_entry(*body, context);
        }
        if (!collection.is_mapping()) {
            for (const Element* body : get_items(collection)) {
                read_entry(*body, context);
            }
        }
    }

    void read_prototypes(const Element& collection) {
        field_reader_.expect_mapping(collection, "\"prototypes\"");
        for (const auto& [name, body] : collection.pairs) {
            const EntityId id = add_entity({.position = name->position,
                                            .kind = read_explicit_kind(*body, {}),
                                            .is_prototype = true,
                                            .id = name->text});
            if (field_reader_.expect_mapping(*body, "a prototype")) {
                read_keys(id, *body);
            }
        }
    }

    /// From `kind: actor`, or `actor: NAME`, or else the key that the entry is listed under.
    std::optional<Kind> read_explicit_kind(const Element& body, std::optional<Kind> kind) {
        for (const auto& [key, value] : body.pairs) {
            const auto explicit_kind = parse_kind(key->text == "kind" ? value->text : key->text);
            if (explicit_kind && explicit_kind != Kind::root) {
                if (kind && kind != explicit_kind) {
                    diagnostics_.add_error(key->position, "the kind {} conflicts with the kind {}",
                                           to_string(*explicit_kind), to_string(*kind));
                }
                kind = kind.value_or(*explicit_kind);
            } else if (key->text == "kind") {
                diagnostics_.add_error(value->position,
                                       "\"kind\" must be item, container, actor, exit, room, area, "
                                       "world or realm, got {}",
                                       in_quotes(value->text));
            }
        }
        return kind;
    }

    EntityId resolve_parent(const Element& body, const EntryContext& context,
                            std::optional<Kind> kind) {
        if (context.parent != no_entity || context.is_parked || body.has_key("parent")) {
            return context.parent;
        }
        return get_implicit_ancestor(get_parent_kind(kind.value_or(Kind::item)), body.position);
    }

    void read_entry(const Element& body, const EntryContext& context) {
        const Element* key = context.label != nullptr ? context.label : context.exit_name;
        const auto kind = read_explicit_kind(body, context.kind);
        const EntityId id = add_entity({.position = key != nullptr ? key->position : body.position,
                                        .kind = kind,
                                        .parent = resolve_parent(body, context, kind),
                                        .is_parked = context.is_parked});
        if (context.label != nullptr) {
            read_label(id, *context.label);
        }
        if (context.exit_name != nullptr) {
            add_name(id, key->text, key->position);
        }
        if (body.is_scalar() && context.exit_name != nullptr) {
            read_destination(id, {key, &body}, body);
        } else if (body.is_scalar() && !body.is_null()) {
            add_name(id, body.text, body.position);
            get_entity(id).is_name_only = !kind;
        } else if (field_reader_.expect_mapping(body, "an entry")) {
            read_keys(id, body);
        }
        if (body.is_truncated) {
            return;
        }
        if (context.exit_name != nullptr && body.is_mapping() && !body.has_key("to") &&
            !body.has_key("destination")) {
            diagnostics_.add_error(get_entity(id).position, R"(the exit {} requires "to")",
                                   in_quotes(get_entity(id).get_name()));
        }
        check_entry(id, body);
    }

    void check_entry(EntityId id, const Element& body) {
        Entity& entry = get_entity(id);
        if (entry.find_field(FieldSection::name) == nullptr && !body.has_key("prototype")) {
            if (entry.id.empty()) {
                diagnostics_.add_error(
                    entry.position,
                    R"(an entry requires a name, as in "item: lamp", or a prototype)");
            }
            const std::string name =
                entry.id.substr(entry.id.starts_with(local_label_prefix) ? 1 : 0);
            add_name(id, name.empty() ? "?" : name, entry.position);
        }
        if (entry.count != 1 &&
            (!entry.id.empty() || body.has_key("to") || body.has_key("contents"))) {
            diagnostics_.add_error(
                body.find_value("count")->position,
                "\"count\" must be 1 with a label, \"to\" or \"contents\", got {}; "
                "define the contents in a prototype",
                entry.count);
            entry.count = 1;
        }
        for (const std::string_view key : {"back", "one_way"}) {
            if (body.has_key(key) && !body.has_key("to")) {
                diagnostics_.add_error(body.find_value(key)->position, R"("{}" requires "to")",
                                       key);
            }
        }
    }

    void read_label(EntityId id, const Element& element) {
        const auto text = field_reader_.read_field_value({"label", FieldType::text}, element);
        if (!text) {
            return;
        }
        std::string_view label = text->as_text();
        label.remove_prefix(label.starts_with('@') ? 1 : 0);
        if (label.empty()) {
            return diagnostics_.add_error(element.position, "a label must not be empty");
        }
        if (!get_entity(id).id.empty()) {
            return diagnostics_.add_error(element.position, "second label {}", in_quotes(label));
        }
        get_entity(id).id = label;
        const bool is_escaped = label.starts_with(label_escape);
        if (is_escaped || !label.starts_with(local_label_prefix)) {
            label.remove_prefix(is_escaped ? label_escape.size() : 0);
            get_entity(id).fields.push_back({{FieldSection::label, {}, label}, element.position});
        }
    }

    void read_destination(EntityId id, const ElementPair& destination, const Element& body) {
        const auto read_option = [&](std::string_view key, FieldType type) {
            const Element* value = body.find_value(key);
            return value != nullptr ? field_reader_.read_field_value({key, type}, *value)
                                    : std::nullopt;
        };
        const auto reverse_name = read_option("back", FieldType::text);
        const bool is_one_way = read_option("one_way", FieldType::flag).value_or(false).is_on();
        const bool has_reverse_exit = !is_one_way && !body.has_key("twin");
        if (reverse_name && !has_reverse_exit) {
            diagnostics_.add_error(body.find_value("back")->position,
                                   R"("back" conflicts with "one_way" and "twin")");
        }
        if (const auto room = field_reader_.read_field_value(destination, FieldType::room)) {
            get_entity(id).fields.push_back(
                {{FieldSection::property, "destination", *room}, destination.value->position});
            if (has_reverse_exit) {
                definition_.reverse_exit_requests.push_back(
                    {id, reverse_name ? std::optional(reverse_name->as_text()) : std::nullopt});
            }
        }
    }

    OwnerMask get_owner_mask(EntityId id) {
        return get_entity(id).is_prototype
                   ? prototype_owner
                   : make_owner_mask(get_entity(id).kind.value_or(Kind::item));
    }

    std::string describe_entity(EntityId id) {
        if (id == root_entity || get_entity(id).is_prototype) {
            return id == root_entity ? "the top level" : "a prototype";
        }
        return fmt::format("this {}",
                           get_entity(id).kind ? to_string(*get_entity(id).kind) : "object");
    }

    void report_unknown_key(EntityId id, const Element& key) {
        std::vector<std::string_view> known_keys;
        for (const FieldSchema& field_schema : get_object_schema().fields) {
            if ((field_schema.owners & get_owner_mask(id)) != 0) {
                known_keys.push_back(field_schema.key);
            }
        }
        const auto direction = parse_direction(key.text);
        std::string hint = diagnostics_.format_suggestion(
            direction ? to_string(*direction) : key.text, known_keys);
        if (hint.empty() && get_object_schema().find_field(key.text) == nullptr) {
            hint = "; define custom properties under \"properties\"";
        }
        diagnostics_.add_error(key.position, "{} has no key {}{}", describe_entity(id),
                               in_quotes(key.text), hint);
    }

    void read_keys(EntityId id, const Element& body) {
        for (const ElementPair& pair : body.pairs) {
            const FieldSchema* field_schema = get_object_schema().find_field(pair.key->text);
            if (field_schema == nullptr || (field_schema->owners & get_owner_mask(id)) == 0) {
                report_unknown_key(id, *pair.key);
            } else if (field_schema->type != FieldType::structure) {
                const bool is_for_area =
                    id == root_entity && field_schema->section == FieldSection::respawn;
                const EntityId owner_id =
                    is_for_area ? get_implicit_ancestor(Kind::area, pair.key->position) : id;
                field_reader_.add_fields(*field_schema, *pair.value, get_entity(owner_id).fields);
            } else if (!read_children(id, pair) && !read_placement(id, pair)) {
                read_identity(id, pair, body);
            }
        }
        script_reader_.read_script_fields(body, get_entity(id));
        close_if_locked(body, {}, get_entity(id).fields);
    }

    /// False if the key lists no children.
    bool read_children(EntityId id, const ElementPair& pair) {
        const std::string& key = pair.key->text;
        const auto* kind = std::ranges::find(all_kinds, key, get_collection_key);
        if (key == "prototypes") {
            read_prototypes(*pair.value);
        } else if (key == "parked") {
            read_collection(*pair.value, {.is_parked = true});
        } else if (key == "contents" && get_entity(id).is_prototype) {
            field_reader_.add_fields(get_contents_schema(), *pair.value, get_entity(id).fields);
        } else if (kind != all_kinds.end()) {
            get_entity(id).has_explicit_contents = true;
            read_collection(*pair.value,
                            {.parent = id == root_entity ? no_entity : id,
                             .kind = is_game_object(*kind) ? std::nullopt : std::optional(*kind)});
        } else if (key == "exits") {
            field_reader_.expect_mapping(*pair.value, "\"exits\"");
            for (const auto& [name, body] : pair.value->pairs) {
                read_entry(*body, {.parent = id, .kind = Kind::exit, .exit_name = name});
            }
        } else if (get_entity(id).kind == Kind::room && parse_direction(key)) {
            read_entry(*pair.value, {.parent = id, .kind = Kind::exit, .exit_name = pair.key});
        } else {
            return false;
        }
        return true;
    }

    /// False if the key is not a placement key.
    bool read_placement(EntityId id, const ElementPair& pair) {
        const std::string& key = pair.key->text;
        Entity& node = get_entity(id);
        if (key == "parent") {
            if (node.parent != no_entity || node.is_parked) {
                diagnostics_.add_error(pair.key->position,
                                       "only a top-level entry can have a \"parent\"");
            } else if (const auto parent = field_reader_.read_field_value(pair, FieldType::node)) {
                node.explicit_parent = parent->as_link();
            }
        } else if (key == "in" || key == "compartment") {
            node.compartment =
                field_reader_.read_field_value(pair, FieldType::text).value_or(inside).as_text();
        } else if (key == "child_id") {
            node.child_id =
                field_reader_.read_field_value(pair, FieldType::count).value_or(0).as_integer();
        } else if (key == "count") {
            node.count = static_cast<std::size_t>(
                field_reader_.read_field_value(pair, FieldType::count).value_or(1).as_integer());
        } else {
            return false;
        }
        return true;
    }

    void read_identity(EntityId id, const ElementPair& pair, const Element& body) {
        const std::string& key = pair.key->text;
        const auto kind = parse_kind(key);
        const auto add_field = [&](FieldSection section, FieldType type) {
            field_reader_.add_fields({.key = key, .type = type, .section = section}, *pair.value,
                                     get_entity(id).fields);
        };
        if (kind && id == root_entity) {
            name_implicit_ancestor(*kind, pair);
        } else if (kind || key == "name") {
            add_field(FieldSection::name, FieldType::text);
        } else if (key == "prototype") {
            add_field(FieldSection::prototype, FieldType::prototype);
        } else if (key == "label") {
            read_label(id, *pair.value);
        } else if (key == "to") {
            read_destination(id, pair, body);
        } else if (key == "clock") {
            definition_.clock = Duration(
                field_reader_.read_field_value(pair, FieldType::duration).value_or(0).as_integer());
        } else if (key == "format" && pair.value->text != std::to_string(format_version)) {
            diagnostics_.add_error(pair.value->position, "\"format\" must be {}, got {}",
                                   format_version, in_quotes(pair.value->text));
        }
    }

    WorldDefinition& definition_;
    DiagnosticCollector& diagnostics_;
    FieldReader field_reader_;
    ScriptReader script_reader_;
    std::array<EntityId, 5> implicit_ids_{};
    std::array<bool, 5> is_implicit_named_{};
};

}  // namespace

std::string Entity::get_name() const {
    const ObjectField* field = find_field(FieldSection::name);
    return field != nullptr ? field->value.as_text() : "";
}

WorldDefinition read_source(const fs::path& source, DiagnosticCollector& diagnostics) {
    const std::vector<fs::path> files = list_source_files(source);
    WorldDefinition definition;
    SourceReader reader(definition, diagnostics,
                        fs::is_directory(source) ? source : source.parent_path());
    std::size_t aliased_count = 0;
    bool is_blank = true;
    for (const fs::path& file : files) {
        const YamlDocuments documents = parse_documents(read_file(file), diagnostics.add_file(file),
                                                        aliased_count, diagnostics);
        definition.is_complete = definition.is_complete && documents.is_complete;
        for (const Element* document_root : documents.roots) {
            is_blank = is_blank && document_root->is_null();
            reader.read_document(*document_root);
        }
    }
    if (is_blank && definition.is_complete) {
        diagnostics.add_error({}, R"(the source is empty; expected a key such as "rooms")");
    }
    return definition;
}

}  // namespace worldtree::yaml
