#include "worldtree/prototype.hpp"

#include "core/api/checked_handle.hpp"
#include "core/tree/addressing.hpp"

namespace worldtree {

using namespace detail;

std::string Prototype::name() const {
    const auto checked = CheckedHandle::check_for_identity(*this);
    return std::string(checked.graph.get_label(checked.slot));
}

void Prototype::rename(std::string_view name) const {
    const CheckedHandle checked(*this);
    checked.state.editor.set_label(checked.slot, name);
}

std::string Prototype::instance_name() const {
    const CheckedHandle checked(*this);
    return std::string(checked.graph.get_name(checked.slot));
}

void Prototype::set_instance_name(std::string_view name) const {
    const CheckedHandle checked(*this);
    checked.state.editor.set_name(checked.slot, name);
}

std::vector<Content> Prototype::contents() const {
    const CheckedHandle checked(*this);
    std::vector<Content> contents;
    if (const auto* record = checked.graph.find_record<ContentsRecord>(checked.slot, {})) {
        for (const ContentsRecord::ContentEntry& entry : record->entries) {
            const Handle handle(&checked.state, checked.graph.get_ref(entry.prototype), {});
            contents.push_back({HandleAccess::make_prototype(handle), entry.count,
                                std::string(checked.graph.symbols.get_text(entry.compartment))});
        }
    }
    return contents;
}

void Prototype::set_contents(const std::vector<Content>& contents) const {
    const CheckedHandle checked(*this);
    std::vector<ContentsRecord::ContentEntry> entries;
    entries.reserve(contents.size());
    for (const Content& content : contents) {
        entries.push_back({checked.resolve_argument(content.prototype), content.count,
                           checked.graph.symbols.intern_compartment(content.compartment)});
    }
    checked.state.editor.set_contents(checked.slot, std::move(entries));
}

std::size_t Prototype::instance_count() const {
    const CheckedHandle checked(*this);
    return checked.graph.get_instance_count(checked.slot);
}

NodeList Prototype::instances() const {
    const CheckedHandle checked(*this);
    std::vector<Slot> slots;
    for (const Slot dependent : checked.graph.get_dependents(checked.slot)) {
        if (checked.graph.is_node(dependent) && !checked.graph.get_header(dependent).is_parked) {
            slots.push_back(dependent);
        }
    }
    sort_by_address(checked.graph, slots);
    return checked.make_visible_list(std::move(slots));
}

void Prototype::destroy() const {
    const CheckedHandle checked(*this);
    checked.state.editor.destroy_prototype(checked.slot);
}

}  // namespace worldtree
