#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <utility>

#include "core/stats/derivation.hpp"
#include "core/stats/stat_cache.hpp"
#include "core/stats/switched_light.hpp"
#include "core/values/function_registry.hpp"

namespace worldtree::detail {

/// Computes and caches the derived stats of one tree.
class StatEvaluator {
public:
    using Method = std::function<Value(const Value&)>;

    StatEvaluator(const Graph& graph, Journal& journal)
        : graph_(graph), journal_(journal), cache_(graph, journal) {}

    /// The stored value, or else `default_value`, with the modifiers that apply to `node`.
    [[nodiscard]] std::optional<Value> get_value(Slot node, Symbol stat,
                                                 const Value* default_value = nullptr) {
        const Value* stored_value = graph_.find_value(node, stat);
        stored_value = stored_value != nullptr ? stored_value : default_value;
        std::optional<Value> base =
            stored_value != nullptr ? std::optional(*stored_value) : std::nullopt;
        if (stat == symbol::light) [[unlikely]] {
            if (std::optional<Value> switched = find_switched_light(graph_, node)) {
                base = std::move(switched);
            }
        }
        return graph_.symbols.has_usage(stat, path_usage::has_modifiers)
                   ? compute_modified_value(node, stat, base)
                   : base;
    }

    /// Whether `get_value` may differ from the stored value at `stat`, on any node.
    [[nodiscard]] bool is_derived(Symbol stat) const {
        return stat == symbol::light || graph_.symbols.has_usage(stat, path_usage::has_modifiers);
    }

    void define_method(std::string_view name, Method method);
    [[nodiscard]] std::uint64_t get_miss_count() const { return miss_count_; }

private:
    std::optional<Value> compute_modified_value(Slot node, Symbol stat,
                                                const std::optional<Value>& base);
    Value call_method(const std::string& name, const Value& current);

    const Graph& graph_;
    Journal& journal_;
    StatCache cache_;
    FunctionRegistry<Method> methods_{"stat method"};
    std::uint64_t miss_count_ = 0;
};

}  // namespace worldtree::detail
