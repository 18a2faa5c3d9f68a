#include "core/tree/editor.hpp"

#include "core/values/identifier_validation.hpp"
#include "utilities/errors.hpp"
#include "worldtree/text.hpp"

namespace worldtree::detail {
namespace {

std::string describe_valid_parent(Kind kind) {
    if (kind == Kind::root) {
        return "a tree has only one root";
    }
    if (is_game_object(kind)) {
        return "its parent must be a room or a game object";
    }
    const auto parent_kind = static_cast<Kind>(static_cast<int>(kind) - 1);
    return fmt::format("its parent must have the kind {}", to_string(parent_kind));
}

}  // namespace

Verdict Editor::check_parent_kind(Kind kind, Slot parent, std::string_view name,
                                  std::string_view parent_name) const {
    if (can_contain(graph_.get_header(parent).kind, kind)) {
        return Verdict::allow();
    }
    return make_denial(ErrorCode::wrong_nesting, "{} cannot be nested in {}: {}", name, parent_name,
                       describe_valid_parent(kind));
}

Verdict Editor::check_move(Slot slot, Slot parent, std::string_view name,
                           std::string_view parent_name) const {
    if (slot == root_slot) {
        return make_denial(ErrorCode::invalid_argument, "the root cannot be moved");
    }
    if (slot == parent) {
        return make_denial(ErrorCode::cycle, "{} cannot be put inside itself", name);
    }
    if (graph_.is_in_subtree(parent, slot)) {
        return make_denial(ErrorCode::cycle, "{} cannot be put inside itself: {} is within it",
                           name, parent_name);
    }
    return check_parent_kind(graph_.get_header(slot).kind, parent, name, parent_name);
}

void Editor::throw_invalid_nesting(Kind kind, std::string_view name, Slot parent) const {
    const std::string description = fmt::format("{} {}", to_string(kind), in_quotes(name));
    check_parent_kind(kind, parent, description, graph_.describe_object(parent)).throw_if_error();
}

void Editor::check_not_root(Slot slot, std::string_view participle) {
    if (slot == root_slot) {
        throw_error(ErrorCode::invalid_argument, "the root cannot be {}", participle);
    }
}

void Editor::throw_invalid_move(Slot slot, Slot parent) const {
    check_move(slot, parent, graph_.describe_object(slot), graph_.describe_object(parent))
        .throw_if_error();
}

void Editor::throw_child_limit_exceeded() {
    throw_error(ErrorCode::limit, "a node can have at most {} children", limits::children);
}

void Editor::check_property_limit(Slot slot, Symbol key) const {
    if (graph_.get_table().get_properties(slot).find(key) == nullptr) {
        throw_error(ErrorCode::limit,
                    "cannot set {}: an object can store at most {} properties and tags",
                    in_quotes(graph_.symbols.get_text(key)), limits::properties);
    }
}

void Editor::convert_field_value(Slot slot, Symbol key, std::optional<Value>& value) const {
    const FieldDomain& domain = *graph_.symbols[key].domain;
    if (!value || value->is_none()) {
        return;
    }
    if (!domain.accepts_value(*value)) {
        make_field_denial(graph_.describe_object(slot), graph_.symbols.get_text(key), domain,
                          *value)
            .throw_if_error();
    }
    value = domain.convert_value(std::move(*value));
}

Slot Editor::insert_new_object(const Graph::NodeDefinition& definition, const Placement& placement,
                               Slot prototype) {
    graph_.reserve_child(placement.parent, placement.id);
    const Slot slot = graph_.create_object(definition);
    if (prototype != no_slot) {
        graph_.exchange_prototype(slot, prototype);
    }
    graph_.insert_into_parent(slot, placement);
    return slot;
}

Ref Editor::create_node(Kind kind, std::string_view name, Slot parent, Symbol compartment,
                        Slot prototype) {
    journal_.check_writable();
    validate_text("name", name, limits::name_bytes);
    check_nesting(kind, prototype == no_slot ? name : graph_.get_name(prototype), parent);
    const Ref created = graph_.get_ref(
        insert_new_object({kind, name}, {parent, find_free_id(parent), compartment}, prototype));
    journal_.append_entry(ObjectCreated{created.slot});
    return created;
}

void Editor::park_node(Slot slot) {
    journal_.check_writable();
    check_not_root(slot, "parked");
    relocate_node(slot, parking_slot, symbol::inside);
}

void Editor::relocate_across_parking(Slot slot, Slot parent, Symbol compartment) {
    journal_.run_transaction([&] {
        reinsert_node(slot, parent, compartment);
        for (const Slot member : graph_.collect_subtree(slot)) {
            std::vector<TimerRecord> timers;
            graph_.for_each_record<TimerRecord>(
                member, [&](auto& /*name*/, auto& timer) { timers.push_back(timer); });
            for (const TimerRecord& timer : timers) {
                set_record(member, RecordType::timer, timer.name,
                           make_rescheduled_timer(member, timer, get_remaining_time(timer)));
            }
        }
    });
}

void Editor::destroy_node(Slot slot) {
    journal_.check_writable();
    check_not_root(slot, "destroyed");
    SubtreeDestroyed entry{{slot}};
    if (graph_.get_child_count(slot) > 0) {
        entry.members = graph_.collect_subtree(slot);
    }
    graph_.remove_from_parent(slot);
    graph_.mark_destroyed(entry.get_members());
    journal_.append_entry(std::move(entry));
}

void Editor::erase_value(Slot slot, Symbol key) {
    const Slot prototype = graph_.get_header(slot).prototype;
    if (prototype != no_slot && graph_.find_value(prototype, key) != nullptr) {
        write_value(slot, key, Value());
    } else if (graph_.find_value(slot, key) != nullptr) {
        write_value(slot, key, std::nullopt);
    }
}

void Editor::set_name(Slot slot, std::string_view name) {
    journal_.check_writable();
    validate_text("name", name, limits::name_bytes);
    CompactString swapped_name(name);
    graph_.exchange_name(slot, swapped_name);
    journal_.append_entry(Renamed{slot, std::move(swapped_name)});
}

void Editor::set_label(Slot slot, std::string_view label) {
    journal_.check_writable();
    if (graph_.get_header(slot).is_prototype) {
        validate_identifier("prototype name", label);
        if (label != graph_.get_label(slot)) {
            graph_.classes.check_unbound(graph_, slot, "renamed");
        }
        if (const Slot existing_slot = graph_.find_prototype(label);
            existing_slot != no_slot && existing_slot != slot) {
            throw_error(ErrorCode::duplicate, "the prototype name {} is already in use",
                        in_quotes(label));
        }
    } else if (!label.empty()) {
        validate_label(label);
        if (const Slot existing_slot = graph_.find_label(label);
            existing_slot != no_slot && existing_slot != slot) {
            throw_error(ErrorCode::duplicate, "the label @{} is already in use by {}", label,
                        graph_.describe_object(existing_slot));
        }
    }
    std::string swapped_text(label);
    graph_.exchange_label(slot, swapped_text);
    journal_.append_entry(Relabelled{slot, std::move(swapped_text)});
}

void Editor::set_record(Slot slot, RecordType type, std::string_view name, RecordPtr record) {
    journal_.check_writable();
    auto key =
        std::make_unique<RecordChanged::KeyWithSpareNode>(RecordKey{type, std::string(name)});
    if (record || graph_.get_records(slot).contains(*key)) {
        graph_.exchange_record(slot, *key, record, key->spare_node);
        journal_.append_entry(RecordChanged{slot, std::move(key), std::move(record)});
    }
}

void Editor::set_global_state(GlobalState global_state) {
    journal_.check_writable();
    journal_.append_entry(GlobalStateChanged{std::exchange(graph_.global_state, global_state)});
}

void Editor::emit_event(Slot slot, std::string_view name, Value value) {
    journal_.check_writable();
    validate_identifier("event name", name);
    journal_.append_entry(EventEmitted{slot, name, std::move(value)});
}

RecordPtr Editor::make_rescheduled_timer(Slot slot, TimerRecord timer, Duration delay) const {
    timer.paused = graph_.get_header(slot).is_parked;
    timer.due = timer.paused ? delay : add_saturated(graph_.global_state.now, delay);
    return std::make_shared<TimerRecord>(std::move(timer));
}

void Editor::start_timer(Slot slot, TimerRecord timer) {
    const Duration delay = timer.due;
    const std::string name = timer.name;
    timer.sequence = graph_.get_timers().get_next_sequence();
    set_record(slot, RecordType::timer, name,
               make_rescheduled_timer(slot, std::move(timer), delay));
}

}  // namespace worldtree::detail
