#include "core/access/viewer.hpp"

#include <algorithm>
#include <array>

#include "core/access/guards.hpp"
#include "core/tree/addressing.hpp"

namespace worldtree::detail {

bool Viewer::can_address_from(Slot origin) const {
    if (is_engine()) {
        return true;
    }
    const Slot room = context.graph.find_enclosing(view.slot, Kind::room);
    return origin != no_slot && origin != root_slot &&
           (can_see(origin) || (room != no_slot && context.graph.is_in_subtree(origin, room)));
}

Slot Viewer::find_reference(std::string_view reference, Slot start) const {
    const Slot target = detail::find_reference(context.graph, reference, start);
    const bool is_allowed =
        is_engine() || !is_address(reference) ||
        can_address_from(resolve_prefix(context.graph, start, AddressReader(reference)));
    return is_allowed ? filter_visible(target) : no_slot;
}

std::optional<Value> Viewer::filter_value(Slot node, const Key& path,
                                          std::optional<Value> value) const {
    const Symbol key = context.graph.symbols.find_symbol(path);
    if (is_read_unfiltered(node, key)) {
        return value;
    }
    check_guards(*this, node, "read", path.path()).throw_if_error();
    if (!value || is_hidden_state(node, key)) {
        return std::nullopt;
    }
    return intercept_read(*this, node, path.path(), std::move(*value));
}

std::optional<Value> Viewer::get_stored_value(Slot node, const Key& path) const {
    return filter_value(node, path,
                        context.graph.get_value(node, context.graph.symbols.find_symbol(path)));
}

std::optional<Value> Viewer::get_stat(Slot node, const Key& path,
                                      const Value* default_value) const {
    const Symbol key = context.graph.symbols.find_symbol(path);
    if (is_engine()) {
        return context.stats.get_value(node, key, default_value);
    }
    std::optional<Value> value;
    try {
        value = context.stats.get_value(node, key, default_value);
    } catch (const Error& error) {
        // The cause may quote a modifier or a value that the viewer cannot see.
        throw_error(error.code(), "the stat {} of {} cannot be derived", in_quotes(path.path()),
                    format_definite_name(node));
    }
    return filter_value(node, path, std::move(value));
}

bool Viewer::has_tag(Slot node, std::string_view tag) const {
    const Value* stored_value =
        context.graph.find_value(node, context.graph.symbols.find_symbol(SymbolType::tag, tag));
    if (is_read_unfiltered(node, no_symbol)) {
        return stored_value != nullptr;
    }
    return filter_value(node, make_tag_path(tag),
                        stored_value != nullptr ? std::optional(*stored_value) : std::nullopt)
        .value_or(false)
        .is_on();
}

std::string_view Viewer::get_compartment_name(Slot node) const {
    const NodeHeader& header = context.graph.get_header(node);
    const bool is_known = is_engine() ||
                          (header.compartment == symbol::inside && !is_game_object(header.kind)) ||
                          (can_see(context.graph.get_parent(node)) &&
                           is_compartment_known(header.parent, header.compartment));
    return is_known ? context.graph.symbols.get_text(header.compartment) : std::string_view();
}

std::string Viewer::get_name(Slot node) const {
    const std::string_view real_name = context.graph.get_name(node);
    if (is_read_unfiltered(node, no_symbol)) {
        return std::string(real_name);
    }
    const auto masked_name = try_read([&] { return filter_value(node, "name", Value(real_name)); });
    return masked_name && masked_name->is_text() ? masked_name->as_text() : "something";
}

std::string Viewer::format_definite_name(Slot node) const {
    if (node == root_slot) {
        return "the root";
    }
    std::string display_name =
        printable(reveals_cause_ ? make_engine_viewer().get_name(node) : get_name(node));
    if (display_name.empty()) {
        display_name = to_string(context.graph.get_header(node).kind);
    }
    if (context.graph.get_header(node).kind == Kind::exit && display_name != "exit" &&
        display_name != "something") {
        return "the exit " + in_quotes(display_name);
    }
    constexpr std::array determiners{"a ", "an ", "the ", "some "};
    const auto is_prefix = [&](const char* prefix) { return display_name.starts_with(prefix); };
    const bool omits_article = (display_name.front() >= 'A' && display_name.front() <= 'Z') ||
                               display_name == "something" ||
                               std::ranges::any_of(determiners, is_prefix);
    return omits_article ? display_name : "the " + display_name;
}

}  // namespace worldtree::detail
