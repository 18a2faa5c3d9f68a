#include "core/tree/symbols.hpp"

#include <cassert>
#include <new>

#include "core/values/identifier_validation.hpp"
#include "utilities/errors.hpp"
#include "worldtree/text.hpp"

namespace worldtree::detail {

constexpr std::string_view compartment_prefix = "compartments/";

SymbolTable::SymbolTable() {
    add_compartment("inside");
    for (const std::string_view path :
         {"destination", "twin", "light", "dark", "weight", "lit", "switched_on"}) {
        add_symbol(SymbolType::path, path);
    }
    assert(get_text(symbol::hidden) == "hidden" && get_text(symbol::weight) == "weight");
    infos_[symbol::destination].needs_control = true;
    infos_[symbol::twin].needs_control = true;
    infos_[symbol::light].features = feature::has_light;
    infos_[symbol::lit].features = feature::has_light;
}

Symbol SymbolTable::find_symbol(SymbolType type, std::string_view text) const {
    const SymbolIndex& index = by_type_[static_cast<std::size_t>(type)];
    const auto iterator = index.find(text);
    return iterator == index.end() ? no_symbol : iterator->second;
}

Symbol SymbolTable::intern_symbol(SymbolType type, std::string_view text) {
    if (const Symbol existing_symbol = find_symbol(type, text); existing_symbol != no_symbol) {
        return existing_symbol;
    }
    const std::size_t previous_size = size();
    try {
        return add_validated_symbol(type, text);
    } catch (const std::bad_alloc&) {
        truncate_table(previous_size);  // A compartment must not remain without its state keys.
        throw;
    }
}

void SymbolTable::truncate_table(std::size_t symbol_count) noexcept {
    for (; infos_.size() > symbol_count; infos_.pop_back()) {
        by_type_[static_cast<std::size_t>(infos_.back().type)].erase(infos_.back().text);
    }
    stable_data_.resize(symbol_count);
}

Symbol SymbolTable::add_validated_symbol(SymbolType type, std::string_view text) {
    if (type == SymbolType::path) {
        return add_path(text);
    }
    if (type == SymbolType::compartment) {
        validate_compartment_name(text);
        return add_compartment(text);
    }
    validate_identifier("tag", text);
    const Symbol tag = add_symbol(SymbolType::tag, text);
    infos_[tag].features = feature::has_tags;
    return tag;
}

Symbol SymbolTable::add_symbol(SymbolType type, std::string_view text) {
    const auto new_symbol = static_cast<Symbol>(infos_.size());
    stable_data_.push_back({std::string(text)});
    infos_.push_back({.text = stable_data_.back().text, .type = type});
    by_type_[static_cast<std::size_t>(type)].emplace(infos_.back().text, new_symbol);
    return new_symbol;
}

Symbol SymbolTable::add_path(std::string_view path) {
    validate_path(path);
    const std::size_t name_end = path.find('/', compartment_prefix.size());
    if (!path.starts_with(compartment_prefix) || name_end == std::string_view::npos) {
        return add_symbol(SymbolType::path, path);
    }
    const Symbol compartment = intern_compartment(
        path.substr(compartment_prefix.size(), name_end - compartment_prefix.size()));
    if (compartment == symbol::inside) {
        throw_error(ErrorCode::invalid_argument,
                    "the state of \"inside\" is stored on the node itself: write {} instead of {}",
                    in_quotes(path.substr(name_end + 1)), in_quotes(path));
    }
    // Interning a compartment adds its state keys.
    Symbol new_symbol = find_symbol(SymbolType::path, path);
    if (new_symbol == no_symbol) {
        new_symbol = add_symbol(SymbolType::path, path);
        infos_[new_symbol].compartment = compartment;
        infos_[new_symbol].features = feature::has_door;
    }
    return new_symbol;
}

Symbol SymbolTable::add_compartment(std::string_view name) {
    const Symbol compartment = add_symbol(SymbolType::compartment, name);
    const bool is_inside = compartment == symbol::inside;
    const auto add_state_key = [&](std::string_view state) {
        const Symbol key = add_symbol(
            SymbolType::path, is_inside ? std::string(state)
                                        : fmt::format("{}{}/{}", compartment_prefix, name, state));
        SymbolInfo& info = infos_[key];
        info.needs_control = true;
        info.compartment = is_inside ? no_symbol : compartment;
        info.features =
            !is_inside || key == symbol::closed || key == symbol::hidden ? feature::has_door : 0;
        return key;
    };
    const CompartmentKeys keys{add_state_key("closed"),    add_state_key("locked"),
                               add_state_key("key"),       add_state_key("transparent"),
                               add_state_key("hidden"),    add_state_key("capacity"),
                               add_state_key("max_weight")};
    SymbolInfo& info = infos_[compartment];
    info.keys = keys;
    info.is_worn = has_path_prefix(name, "worn", '.');
    info.is_equipped = info.is_worn || has_path_prefix(name, "held", '.');
    return compartment;
}

}  // namespace worldtree::detail
