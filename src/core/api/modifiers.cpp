#include "core/api/modifiers.hpp"

#include <algorithm>
#include <iterator>

#include "core/access/obstacles.hpp"
#include "core/access/permissions.hpp"
#include "core/api/boosts.hpp"

namespace worldtree {
using namespace detail;
namespace {

const Effect* find_periodic_effect(const SourceRecord& source) {
    const auto* running = std::get_if<RunningBoost>(&source.data);
    return running != nullptr && running->boost.periodic ? &*running->boost.periodic : nullptr;
}

void check_source_permissions(const CheckedHandle& checked, const SourceRecord* source) {
    if (source == nullptr) {
        return;
    }
    const auto check_write = [&](const std::string& path, bool needs_control) {
        check_write_permission(checked.get_viewer(), checked.slot, path).throw_if_error();
        if (needs_control) {
            check_access(checked.get_viewer(), checked.slot, Access::control).throw_if_error();
        }
    };
    for (const Modifier& modifier : source->get_modifiers()) {
        check_write(modifier.stat, modifier.reach != Reach::self);
    }
    if (const Effect* effect = find_periodic_effect(*source)) {
        // A method runs later with engine access.
        check_write(effect->written_path(), effect->op == Op::method);
    }
}

/// The paths whose values affect the output of `source`.
std::vector<std::string> collect_input_paths(const SourceRecord& source) {
    std::vector<std::string> paths;
    const auto add_paths = [&](const std::vector<Condition>& conditions, const Limits& limits) {
        std::ranges::transform(conditions, std::back_inserter(paths), &Condition::path);
        paths.insert(paths.end(), {limits.min_property, limits.max_property});
    };
    for (const Modifier& modifier : source.get_modifiers()) {
        add_paths(modifier.conditions, modifier.limits);
        std::ranges::transform(modifier.target.tags, std::back_inserter(paths), make_tag_path);
    }
    if (const auto* collectible = std::get_if<Collectible>(&source.data)) {
        add_paths(collectible->active_while, {});
        paths.push_back(collectible->level_property);
    }
    if (const Effect* effect = find_periodic_effect(source)) {
        add_paths(effect->conditions, effect->limits);
        paths.push_back(effect->read_path());
    }
    std::erase(paths, "");
    return paths;
}

void replace_source(const CheckedHandle& checked, std::string_view key,
                    const std::shared_ptr<const SourceRecord>& source) {
    check_source_replacement(checked, key, source.get());
    checked.set_record(RecordType::source, key, source);
}

/// The source under `key` that the object inherits from its prototypes, or null.
const SourceRecord* find_inherited_source(const CheckedHandle& checked, std::string_view key) {
    const SourceRecord* source = nullptr;
    for (Slot prototype = checked.get_header().prototype; prototype != no_slot && source == nullptr;
         prototype = checked.graph.get_header(prototype).prototype) {
        source = checked.graph.find_record<SourceRecord>(prototype, key);
    }
    return source;
}

}  // namespace

void detail::check_source_replacement(const CheckedHandle& checked, std::string_view key,
                                      const SourceRecord* source) {
    if (checked.is_engine()) {
        return;
    }
    check_write_permission(checked.get_viewer(), checked.slot, "modifiers").throw_if_error();
    for (const SourceRecord* affected_source :
         {source, checked.graph.find_record<SourceRecord>(checked.slot, key),
          find_inherited_source(checked, key)}) {
        check_source_permissions(checked, affected_source);
    }
    if (source != nullptr) {
        for (const std::string& path : collect_input_paths(*source)) {
            check_dependency_permission(checked.get_viewer(), checked.slot, path).throw_if_error();
        }
    }
}

void Object::set_modifiers(std::string_view source, const std::vector<Modifier>& modifiers) const {
    const CheckedHandle checked(*this);
    validate_identifier("source", source);
    if (source.starts_with(boost_prefix) || source.starts_with(collectible_prefix)) {
        throw_error(ErrorCode::invalid_argument,
                    "source {} is reserved for grant_boost or set_collectible", in_quotes(source));
    }
    const bool is_removal = modifiers.empty() && find_inherited_source(checked, source) == nullptr;
    replace_source(checked, source,
                   is_removal ? nullptr : make_source(checked.graph.symbols, modifiers));
}

void Object::reset_modifiers(std::string_view source) const {
    const CheckedHandle checked(*this);
    if (!source.starts_with(boost_prefix)) {
        return replace_source(checked, source, nullptr);
    }
    check_source_replacement(checked, source, nullptr);
    end_boost(checked.state, checked.slot, source.substr(boost_prefix.size()));
}

std::vector<ModifierSource> Object::modifiers() const {
    const auto checked = CheckedHandle::require_engine(*this, "list modifiers");
    std::vector<ModifierSource> sources;
    checked.for_each_record<SourceRecord>([&](const std::string& key, const SourceRecord& source) {
        if (std::holds_alternative<std::vector<Modifier>>(source.data)) {
            sources.push_back({key, source.get_modifiers()});
        }
    });
    return sources;
}

void Object::set_collectible(const Collectible& collectible) const {
    const CheckedHandle checked(*this);
    replace_source(checked, std::string(collectible_prefix) + collectible.id,
                   make_source(checked.graph.symbols, collectible));
}

std::vector<Collectible> Object::collectibles() const {
    const auto checked = CheckedHandle::require_engine(*this, "list collectibles");
    std::vector<Collectible> results;
    checked.for_each_record<SourceRecord>([&](const auto& /*key*/, const SourceRecord& source) {
        if (const auto* collectible = std::get_if<Collectible>(&source.data)) {
            results.push_back(*collectible);
        }
    });
    return results;
}

}  // namespace worldtree
