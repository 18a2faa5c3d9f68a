// Links to objects, backlinks, and the definitions of relations.

#include <algorithm>

#include "core/api/checked_handle.hpp"
#include "core/tree/ownership.hpp"
#include "core/values/identifier_validation.hpp"
#include "utilities/link_traversal.hpp"

namespace worldtree {
using namespace detail;
namespace {

/// Appends the nodes that link to `target` at `path`, if its viewer can list them and read the
/// link.
void append_readable_sources(const CheckedHandle& target, Symbol path, std::vector<Ref>& sources) {
    const Uuid uuid = target.graph.get_uuid(target.slot);
    std::vector<Ref> buffer;
    const std::span<const Ref> found_refs = target.graph.backlinks.find_sources(uuid, path, buffer);
    // Copied before filtering, because an interceptor may use the index.
    const auto first_new = sources.insert(sources.end(), found_refs.begin(), found_refs.end());
    if (target.is_engine()) {
        return;
    }
    const Viewer viewer = target.get_viewer();
    const Key key = target.graph.symbols.make_key(path);
    const auto is_unreadable = [&](Ref source) {
        if (!viewer.is_listed(source.slot)) {
            return true;
        }
        const std::optional<Value> value =
            try_read([&] { return viewer.get_stored_value(source.slot, key); });
        return !value || !contains_link(*value, uuid);
    };
    sources.erase(std::remove_if(first_new, sources.end(), is_unreadable), sources.end());
}

}  // namespace

void Object::set(const Key& key, const Object& target) const {
    const CheckedHandle checked_target = CheckedHandle::check_for_identity(target);
    Graph& graph = checked_target.graph;
    if (&checked_target.state != handle_.state) {
        throw_error(ErrorCode::invalid_argument,
                    "the link target for the property {} belongs to another tree",
                    in_quotes(key.path()));
    }
    // The atomic increment in `make_link` would otherwise delay these cache misses.
    __builtin_prefetch(&graph.get_header(handle_.get_ref().slot));
    __builtin_prefetch(&graph.get_table().get_properties(handle_.get_ref().slot));
    set(key, graph.backlinks.make_link(graph.get_uuid(checked_target.slot),
                                       graph.symbols.find_symbol(key)));
}

NodeList Object::find_backlinks(const Key& key) const {
    const CheckedHandle checked = CheckedHandle::check_for_identity(*this);
    const Symbol path = checked.graph.symbols.find_symbol(key);
    std::vector<Ref> buffer;
    std::span<const Ref> sources;
    if (path == no_symbol) {
        validate_path(key.path());
    } else if (checked.is_engine()) {
        sources = checked.graph.backlinks.find_sources(checked.graph.get_uuid(checked.slot), path,
                                                       buffer);
    } else {
        append_readable_sources(checked, path, buffer);
        sources = buffer;
    }
    return HandleAccess::make_list_of_refs(checked.state, sources, checked.view);
}

NodeList Object::find_backlinks() const {
    const CheckedHandle checked = CheckedHandle::check_for_identity(*this);
    std::vector<Ref> sources;
    for (const Symbol path : checked.graph.backlinks.index_all_paths()) {
        append_readable_sources(checked, path, sources);
    }
    const auto get_sequence = [&](Ref source) { return checked.graph.get_sequence(source.slot); };
    if (!std::ranges::is_sorted(sources, {}, get_sequence)) {
        std::ranges::sort(sources, {}, get_sequence);
    }
    sources.erase(std::unique(sources.begin(), sources.end()), sources.end());
    return HandleAccess::make_list_of_refs(checked.state, sources, checked.view);
}

NodeList Room::find_incoming_exits() const {
    const CheckedHandle checked(*this);
    const Graph& graph = checked.graph;
    std::vector<Ref> exits;
    append_readable_sources(checked, symbol::destination, exits);
    std::erase_if(exits, [&](Ref source) {
        const NodeHeader& header = graph.get_header(source.slot);
        return header.kind != Kind::exit ||
               (header.is_parked && !graph.get_header(checked.slot).is_parked) ||
               graph.resolve_link(source.slot, symbol::destination) != checked.slot;
    });
    return HandleAccess::make_list_of_refs(checked.state, exits, checked.view);
}

void Tree::define_relation(std::string_view path, const RelationOptions& options) {
    state_->graph.symbols.intern_symbol(SymbolType::path, path);  // Validates `path`.
    if (get_relation_options(path) == options) {
        return;
    }
    const std::span<const Value> old_paths = get_owning_path_values(state_->graph);
    Value::List paths(old_paths.begin(), old_paths.end());
    if (options.owning) {
        paths.emplace_back(path);
    } else {
        std::erase(paths, Value(path));
    }
    root().set_data(owning_paths_record_name, paths.empty() ? Value() : Value(std::move(paths)));
}

RelationOptions Tree::get_relation_options(std::string_view path) const {
    return {.owning = is_owning_path(state_->graph, path)};
}

}  // namespace worldtree
