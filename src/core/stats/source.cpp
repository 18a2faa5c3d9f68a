#include "core/stats/source.hpp"

#include "core/stats/validation.hpp"
#include "core/values/identifier_validation.hpp"

namespace worldtree::detail {
namespace {

void mark_collectible_inputs(SymbolTable& symbols, const Collectible& collectible) {
    validate_identifier("collectible id", collectible.id);
    validate_conditions(collectible.active_while);
    symbols.add_usage(symbols.intern_symbol(SymbolType::path, collectible.level_property),
                      path_usage::scales_modifiers);
    for (const Condition& condition : collectible.active_while) {
        symbols.add_usage(symbols.intern_symbol(SymbolType::path, condition.path),
                          path_usage::scales_modifiers);
    }
}

void intern_inputs(SymbolTable& symbols, const Modifier& modifier) {
    for (const Condition& condition : modifier.conditions) {
        symbols.intern_symbol(SymbolType::path, condition.path);
    }
    for (const std::string& path : {modifier.limits.min_property, modifier.limits.max_property}) {
        if (!path.empty()) {
            symbols.intern_symbol(SymbolType::path, path);
        }
    }
    for (const std::string& tag : modifier.target.tags) {
        symbols.intern_symbol(SymbolType::tag, tag);
    }
}

}  // namespace

const std::vector<Modifier>& SourceRecord::get_modifiers() const {
    if (const auto* collectible = std::get_if<Collectible>(&data)) {
        return collectible->modifiers;
    }
    if (const auto* running_boost = std::get_if<RunningBoost>(&data)) {
        return running_boost->boost.modifiers;
    }
    return std::get<std::vector<Modifier>>(data);
}

std::shared_ptr<const SourceRecord> make_source(SymbolTable& symbols, ModifierSourceData data) {
    auto source = std::make_shared<SourceRecord>();
    source->features = feature::has_modifiers;
    source->data = std::move(data);
    if (const auto* collectible = std::get_if<Collectible>(&source->data)) {
        mark_collectible_inputs(symbols, *collectible);
    }
    if (const auto* running_boost = std::get_if<RunningBoost>(&source->data)) {
        validate_boost(running_boost->boost, running_boost->stacks);
    }
    for (const Modifier& modifier : source->get_modifiers()) {
        validate_modifier(modifier);
        intern_inputs(symbols, modifier);
        source->stats.push_back(symbols.intern_symbol(SymbolType::path, modifier.stat));
        symbols.add_usage(source->stats.back(), path_usage::has_modifiers);
    }
    return source;
}

}  // namespace worldtree::detail
