// Completes a `WorldDefinition`: resolves references, and adds what the source leaves implicit.

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <tuple>
#include <utility>

#include "worldtree/limits.hpp"
#include "worldtree/text.hpp"
#include "yaml/read/world_definition.hpp"

namespace worldtree::yaml {
namespace {

constexpr std::uint32_t global_file_index = UINT32_MAX;

bool has_door(const Entity& exit) { return std::ranges::any_of(exit.fields, is_door_state); }

class DefinitionLinker {
public:
    DefinitionLinker(WorldDefinition& definition, DiagnosticCollector& diagnostics)
        : definition_(definition), entities_(definition.entities), diagnostics_(diagnostics) {}

    void link_all() {
        for (EntityId id = 0; id < entities_.size(); ++id) {
            declare_entity(id);
        }
        std::ranges::for_each(definition_.references,
                              [&](SourceReference& reference) { resolve_reference(reference); });
        std::ranges::for_each(entities_, [&](Entity& entity) { resolve_parent_and_kind(entity); });
        std::ranges::for_each(definition_.references,
                              [&](SourceReference& reference) { check_kind(reference); });
        create_reverse_exits();
        std::ranges::for_each(entities_, [&](Entity& entity) { check_fields(entity); });
        for (const auto& [duplicate, original] : duplicate_prototypes_) {
            drop_duplicate_prototype(entities_[duplicate], entities_[original]);
        }
    }

private:
    /// A label, with the file that it is private to.
    using LabelKey = std::pair<std::string_view, std::uint32_t>;

    static LabelKey make_label_key(std::string_view label, SourcePosition position) {
        const bool is_private = label.starts_with(local_label_prefix) &&
                                !label.starts_with(label_escape) &&
                                label.find('/') == std::string_view::npos;
        return {label, is_private ? position.file : global_file_index};
    }

    void declare_entity(EntityId id) {
        const Entity& entity = entities_[id];
        if (entity.is_prototype) {
            if (const auto [existing, is_new] = prototypes_.emplace(entity.id, id); is_new) {
                prototype_names_.push_back(entity.id);
            } else {
                duplicate_prototypes_.emplace_back(id, existing->second);
            }
        } else if (!entity.id.empty()) {
            const auto [existing, is_new] =
                labels_.emplace(make_label_key(entity.id, entity.position), id);
            if (is_new) {
                label_names_.push_back(entity.id);
                return;
            }
            diagnostics_.add_error(
                entity.position, "the label {} is already used at {}", in_quotes(entity.id),
                diagnostics_.format_location(entities_[existing->second].position));
            std::erase_if(entities_[id].fields, [](const ObjectField& field) {
                return field.section == FieldSection::label;
            });
        }
    }

    static EntityId find_entity(const auto& index, const auto& key) {
        const auto iterator = index.find(key);
        return iterator == index.end() ? no_entity : iterator->second;
    }

    void resolve_reference(SourceReference& reference) {
        const std::string_view text = reference.text;
        std::string_view name = text.substr(text.starts_with('@') ? 1 : 0);
        const bool has_prototype_prefix = name.starts_with(prototype_prefix);
        const bool may_be_node = reference.type != FieldType::prototype && !has_prototype_prefix;
        const bool may_be_prototype =
            reference.type == FieldType::prototype || reference.type == FieldType::link;
        name.remove_prefix(has_prototype_prefix ? prototype_prefix.size() : 0);

        reference.target =
            reference.type == FieldType::prototype ? find_entity(prototypes_, text) : no_entity;
        if (reference.target == no_entity && may_be_node) {
            reference.target = find_entity(labels_, make_label_key(name, reference.position));
        }
        if (reference.target == no_entity && may_be_prototype) {
            reference.target = find_entity(prototypes_, name);
        }
        if (reference.target != no_entity || !definition_.is_complete) {
            return;
        }
        std::string hint =
            may_be_node ? diagnostics_.format_suggestion(name, label_names_, "@") : "";
        if (hint.empty() && may_be_prototype) {
            hint = diagnostics_.format_suggestion(name, prototype_names_, may_be_node ? "@" : "");
        }
        if (hint.empty() && reference.type == FieldType::link && text.starts_with('@')) {
            hint = "; text that starts with @ is written with @@";
        }
        diagnostics_.add_error(reference.position, "{} {}{}",
                               may_be_node ? "nothing has the label" : "undefined prototype",
                               in_quotes(text), hint);
    }

    /// In a prototype's `contents` the same text would mean an instance.
    void check_name(const Entity& entity) {
        std::string name = entity.get_name();
        name.erase(0, name.starts_with('@') ? 1 : 0);
        if (prototypes_.contains(name)) {
            diagnostics_.add_warning(entity.position,
                                     "this is a plain item, not an instance of the prototype {0}; "
                                     "write {{prototype: {0}}} or {{item: {0}}}",
                                     in_quotes(name));
        }
    }

    void resolve_parent_and_kind(Entity& entity) {
        if (entity.is_name_only) {
            check_name(entity);
        }
        if (entity.explicit_parent) {
            entity.parent = definition_.get_target(entity.explicit_parent->target);
        }
        if (!entity.kind) {
            const auto chain = get_prototype_chain(entity);
            const auto owner = std::ranges::find_if(
                chain, [](const Entity* ancestor) { return ancestor->kind.has_value(); });
            entity.kind = owner != chain.end() ? (*owner)->kind : Kind::item;
        }
    }

    /// `entity`, then its prototypes, nearest first. `TreeBuilder` reports a chain that is too
    /// long or cyclic.
    [[nodiscard]] std::vector<const Entity*> get_prototype_chain(const Entity& entity) const {
        std::vector<const Entity*> chain{&entity};
        while (chain.size() <= limits::prototype_depth + 1) {
            const EntityId id =
                definition_.get_target(chain.back()->find_field(FieldSection::prototype));
            if (id == no_entity) {
                break;
            }
            chain.push_back(&entities_[id]);
        }
        return chain;
    }

    void check_kind(SourceReference& reference) {
        if (reference.type == FieldType::room && reference.target != no_entity &&
            entities_[reference.target].kind != Kind::room) {
            diagnostics_.add_error(
                reference.position, "an exit must lead to a room, and {} is of the kind {}",
                in_quotes(reference.text), to_string(*entities_[reference.target].kind));
            reference.target = no_entity;
        }
    }

    [[nodiscard]] const SourceField* find_destination_field(EntityId exit) const {
        return entities_[exit].find_field(FieldSection::property, "destination");
    }

    [[nodiscard]] EntityId get_destination(EntityId exit) const {
        return definition_.get_target(find_destination_field(exit));
    }

    void add_link(EntityId source_id, std::string path, EntityId target_id) {
        const SourcePosition position = entities_[source_id].position;
        const Link link = definition_.add_reference({{}, FieldType::node, position, target_id});
        entities_[source_id].fields.push_back(
            {{FieldSection::property, std::move(path), link}, position});
    }

    void create_reverse_exits() {
        for (EntityId id = 0; id < entities_.size(); ++id) {
            const Entity& exit = entities_[id];
            if (exit.kind == Kind::exit && !exit.is_prototype) {
                exit_ids_.emplace(std::pair(exit.parent, normalize_exit_name(exit.get_name())), id);
            }
        }
        // Exits with an explicit `back` are paired first, so the reverse exit needs none.
        auto& requests = definition_.reverse_exit_requests;
        std::ranges::sort(requests, {}, [](const ReverseExitRequest& request) {
            return std::pair(!request.reverse_name, request.exit);
        });
        for (const ReverseExitRequest& request : requests) {
            unpaired_requests_.emplace(request.exit, &request);
        }
        for (const ReverseExitRequest& request : requests) {
            if (unpaired_requests_.erase(request.exit) != 0 &&
                get_destination(request.exit) != no_entity) {
                pair_reverse_exit(request);
            }
        }
    }

    void pair_reverse_exit(const ReverseExitRequest& request) {
        const Entity& exit = entities_[request.exit];
        if (exit.parent == no_entity || entities_[exit.parent].kind != Kind::room) {
            return diagnostics_.add_error(exit.position,
                                          R"(an exit outside a room requires "one_way: true")");
        }
        const EntityId destination = get_destination(request.exit);
        const std::string name =
            request.reverse_name.value_or(get_default_reverse_name(exit.get_name()));
        const auto [iterator, is_new] =
            exit_ids_.emplace(std::pair(destination, normalize_exit_name(name)), entities_.size());
        const EntityId reverse_id = iterator->second;
        if (is_new) {
            add_reverse_exit(exit, destination, name);
        } else if (!is_reverse_exit(reverse_id, exit)) {
            if (get_destination(reverse_id) != no_entity ||
                find_destination_field(reverse_id) == nullptr) {
                diagnostics_.add_error(
                    exit.position,
                    "the reverse exit would be {0} from {1}, but the {0} at {2} is not "
                    "its twin; add \"one_way: true\" or \"back: NAME\" to this exit",
                    in_quotes(name), in_quotes(entities_[destination].get_name()),
                    diagnostics_.format_location(entities_[reverse_id].position));
            }
            return;
        }
        unpaired_requests_.erase(reverse_id);
        copy_door_state(request.exit, reverse_id);
        copy_door_state(reverse_id, request.exit);
        add_link(request.exit, "twin", reverse_id);
        add_link(reverse_id, "twin", request.exit);
    }

    [[nodiscard]] bool is_reverse_exit(EntityId reverse_id, const Entity& exit) const {
        const auto request = unpaired_requests_.find(reverse_id);
        return request != unpaired_requests_.end() && get_destination(reverse_id) == exit.parent &&
               normalize_exit_name(request->second->reverse_name.value_or(exit.get_name())) ==
                   normalize_exit_name(exit.get_name());
    }

    void add_reverse_exit(const Entity& exit, EntityId room, const std::string& name) {
        Entity reverse_exit{.position = exit.position, .kind = Kind::exit, .parent = room};
        reverse_exit.fields.push_back({{FieldSection::name, {}, name}, exit.position});
        if (const SourceField* prototype = exit.find_field(FieldSection::prototype)) {
            reverse_exit.fields.push_back(*prototype);
        }
        for (const char* path : {"keywords", "door", "adjectives", "article", "plural_name"}) {
            if (const SourceField* shared_field = exit.find_field(FieldSection::property, path)) {
                reverse_exit.fields.push_back(*shared_field);
            }
        }
        entities_.push_back(std::move(reverse_exit));
        add_link(entities_.size() - 1, "destination", exit.parent);
    }

    /// If `target_id` inherits door state, copies only the non-inherited state of `source_id`.
    void copy_door_state(EntityId source_id, EntityId target_id) {
        Entity& target = entities_[target_id];
        if (has_door(target)) {
            return;
        }
        std::vector<const Entity*> sources{&entities_[source_id]};
        if (std::ranges::none_of(get_prototype_chain(target),
                                 [](const Entity* candidate) { return has_door(*candidate); })) {
            sources = get_prototype_chain(entities_[source_id]);
        }
        for (const Entity* source : sources) {
            for (const SourceField& field : source->fields) {
                if (is_door_state(field) &&
                    target.find_field(field.section, field.name) == nullptr) {
                    target.fields.push_back(field);
                }
            }
        }
    }

    void check_fields(Entity& entity) {
        const auto get_key = [](const ObjectField& field) {
            return std::tie(field.section, field.name);
        };
        std::ranges::sort(entity.fields, {}, [&](const SourceField& field) {
            return std::tuple(get_key(field), field.position.file, field.position.line,
                              field.position.column);
        });
        const SourceField* previous = nullptr;
        for (const SourceField& field : entity.fields) {
            if (previous != nullptr && get_key(*previous) == get_key(field)) {
                diagnostics_.add_error(field.position, "the {} is already defined at {}",
                                       format_description(field),
                                       diagnostics_.format_location(previous->position));
            }
            previous = &field;
            // A game may assign the label later, so this is a warning and not an error.
            for (const std::string& label : get_referenced_labels(field)) {
                if (!labels_.contains(LabelKey(label, global_file_index)) &&
                    !prototypes_.contains(label)) {
                    diagnostics_.add_warning(
                        field.position, "the {} mentions the undefined label {}{}",
                        field.section == FieldSection::guard ? "rule" : "script",
                        in_quotes("@" + label),
                        diagnostics_.format_suggestion(label, label_names_, "@"));
                }
            }
        }
    }

    /// Two exported areas may both define a prototype. That is valid if the definitions are equal.
    void drop_duplicate_prototype(Entity& duplicate, const Entity& original) {
        const LinkMapper to_target = [&](const Uuid& placeholder) {
            return std::bit_cast<Uuid>(
                std::array<std::uint64_t, 2>{definition_.get_target(placeholder), 0});
        };
        const auto are_equal = [&](const ObjectField& left, const ObjectField& right) {
            return left.section == right.section && left.name == right.name &&
                   remap_links(left, to_target).value == remap_links(right, to_target).value;
        };
        if (duplicate.kind != original.kind ||
            !std::ranges::equal(duplicate.fields, original.fields, are_equal)) {
            diagnostics_.add_error(
                duplicate.position, "the prototype {} is defined differently at {}",
                in_quotes(duplicate.id), diagnostics_.format_location(original.position));
        }
        duplicate.count = 0;
    }

    WorldDefinition& definition_;
    std::deque<Entity>& entities_;
    DiagnosticCollector& diagnostics_;
    boost::unordered_flat_map<LabelKey, EntityId> labels_;
    boost::unordered_flat_map<std::string_view, EntityId> prototypes_;
    std::vector<std::string_view> label_names_;
    std::vector<std::string_view> prototype_names_;
    std::vector<std::pair<EntityId, EntityId>> duplicate_prototypes_;
    boost::unordered_flat_map<std::pair<EntityId, std::string>, EntityId> exit_ids_;
    boost::unordered_flat_map<EntityId, const ReverseExitRequest*> unpaired_requests_;
};

}  // namespace

void link_definition(WorldDefinition& definition, DiagnosticCollector& diagnostics) {
    DefinitionLinker(definition, diagnostics).link_all();
}

}  // namespace worldtree::yaml
