#include "core/stats/stats.hpp"

namespace worldtree::detail {

std::optional<Value> StatEvaluator::compute_modified_value(Slot node, Symbol stat,
                                                           const std::optional<Value>& base) {
    if (const std::optional<Value>* cached = cache_.find_result(node, stat, base)) {
        return *cached;
    }
    ++miss_count_;
    try {
        const Derivation derivation = collect_contributions(graph_, node, stat);
        std::optional<Value> result = fold_contributions(
            base, derivation.applied, std::bind_front(&StatEvaluator::call_method, this));
        cache_.store_result(node, stat, base, derivation.inputs, result);
        return result;
    } catch (const Error& error) {
        throw_error(error.code(), "the stat {} cannot be derived: {}",
                    graph_.symbols.get_text(stat), error.what());
    }
}

Value StatEvaluator::call_method(const std::string& name, const Value& current) {
    const Journal::ReadOnlyGuard read_only_guard(journal_);
    Value result = (*methods_.get_function(name))(current);
    if (result.is_none()) {
        throw_error(ErrorCode::type_mismatch, "the stat method {} returned no value",
                    in_quotes(name));
    }
    return result;
}

void StatEvaluator::define_method(std::string_view name, Method method) {
    methods_.define_function(name, std::move(method));
    cache_.clear();
    journal_.increment_revision();
}

}  // namespace worldtree::detail
