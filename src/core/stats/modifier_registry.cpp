#include "worldtree/modifier_registry.hpp"

#include <algorithm>
#include <array>
#include <boost/container/small_vector.hpp>
#include <cmath>
#include <iterator>
#include <limits>
#include <map>

#include "core/stats/arithmetic.hpp"
#include "core/stats/fold_tree.hpp"
#include "core/stats/term.hpp"
#include "core/stats/validation.hpp"
#include "core/values/identifier_validation.hpp"
#include "core/values/text_map.hpp"
#include "utilities/errors.hpp"
#include "worldtree/text.hpp"

namespace worldtree {
using namespace detail;
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// The aggregate of a set of modifiers. The default is the identity element.
struct ModifierTotals {
    double sum = 0;
    double product = 1;
    double divisor = 1;
    double set = -infinity;
    double min = -infinity;
    double max = infinity;

    void merge_totals(const ModifierTotals& other) {
        sum += other.sum;
        product *= other.product;
        divisor *= other.divisor;
        set = std::max(set, other.set);
        min = std::max(min, other.min);
        max = std::min(max, other.max);
    }

    [[nodiscard]] double apply_to_base(double base) const {
        const double result = set == -infinity ? (base + sum) * product / divisor : set;
        return std::isfinite(result) ? std::min(std::max(result, min), max) : result;
    }
};

/// The modifiers of one stat that have the same target.
class ModifierBucket {
public:
    ModifierBucket(std::string stat_name, Target bucket_target)
        : stat(std::move(stat_name)), target(std::move(bucket_target)) {}

    void update_term(const FormulaTerm& term, bool is_insertion) {
        // A registry has no methods, so the stages after `method` follow `set` directly.
        const auto index =
            static_cast<std::size_t>(term.stage) - (term.stage > FormulaStage::method ? 1 : 0);
        auto& [fold_tree, total] = stages_.at(index);
        if (is_insertion) {
            fold_tree.insert(term.value.as_number());
        } else {
            fold_tree.erase(term.value.as_number());
        }
        totals.*total = fold_tree.get_total();
        size = is_insertion ? size + 1 : size - 1;
    }

    ModifierTotals totals;
    std::size_t size = 0;
    std::string stat;
    Target target;

private:
    static double add_reals(double left, double right) { return left + right; }
    static double multiply_reals(double left, double right) { return left * right; }
    static double get_max(double left, double right) { return std::max(left, right); }
    static double get_min(double left, double right) { return std::min(left, right); }

    std::array<std::pair<FoldTree, double ModifierTotals::*>, 6> stages_{{
        {FoldTree(add_reals, 0), &ModifierTotals::sum},
        {FoldTree(multiply_reals, 1), &ModifierTotals::product},
        {FoldTree(multiply_reals, 1), &ModifierTotals::divisor},
        {FoldTree(get_max, -infinity), &ModifierTotals::set},
        {FoldTree(get_max, -infinity), &ModifierTotals::min},
        {FoldTree(get_min, infinity), &ModifierTotals::max},
    }};
};

/// A bucket that targets tags, with a sort rank that depends only on those tags.
struct TaggedBucket {
    std::size_t rank;
    const ModifierBucket* bucket;

    friend bool operator<(const TaggedBucket& left, const TaggedBucket& right) {
        return left.rank != right.rank ? left.rank < right.rank
                                       : left.bucket->target.tags < right.bucket->target.tags;
    }
};

/// The buckets of one stat, indexed by target.
class StatBuckets {
public:
    ModifierBucket& ensure_bucket(const std::string& stat, const Target& target) {
        const auto [entry, is_new] = buckets_.try_emplace({target.id, target.tags}, stat, target);
        ModifierBucket& bucket = entry->second;
        if (is_new && !target.id.empty()) {
            buckets_by_id_[target.id] = &bucket;
        } else if (is_new && target.tags.empty()) {
            untargeted_bucket_ = &bucket;
        } else if (is_new) {
            for (const std::string& tag : target.tags) {
                buckets_by_tag_[tag].push_back({TextHash()(target.tags.front()), &bucket});
            }
        }
        return bucket;
    }

    void erase(const ModifierBucket& bucket) {
        untargeted_bucket_ = untargeted_bucket_ == &bucket ? nullptr : untargeted_bucket_;
        buckets_by_id_.erase(bucket.target.id);
        for (const std::string& tag : bucket.target.tags) {
            auto& tagged_buckets = buckets_by_tag_[tag];
            tagged_buckets.erase(std::ranges::find(tagged_buckets, &bucket, &TaggedBucket::bucket));
            if (tagged_buckets.empty()) {
                buckets_by_tag_.erase(tag);
            }
        }
        buckets_.erase({bucket.target.id, bucket.target.tags});
    }

    [[nodiscard]] bool empty() const { return buckets_.empty(); }

    [[nodiscard]] ModifierTotals compute_totals(const StatQuery& query) const {
        ModifierTotals totals =
            untargeted_bucket_ != nullptr ? untargeted_bucket_->totals : ModifierTotals();
        if (const auto iterator = buckets_by_id_.find(query.id); iterator != buckets_by_id_.end()) {
            totals.merge_totals(iterator->second->totals);
        }
        // Sorted and deduplicated, so that the result is independent of tag order and repetition.
        boost::container::small_vector<TaggedBucket, 8> matched_buckets;
        for (const std::string& tag : query.tags) {
            if (const auto entry = buckets_by_tag_.find(tag); entry != buckets_by_tag_.end()) {
                if (query.tags.size() == 1 && entry->second.size() == 1) {
                    totals.merge_totals(entry->second.front().bucket->totals);
                    return totals;
                }
                std::ranges::copy(entry->second, std::back_inserter(matched_buckets));
            }
        }
        std::sort(matched_buckets.begin(), matched_buckets.end());
        const ModifierBucket* previous_bucket = nullptr;
        for (const TaggedBucket& match : matched_buckets) {
            if (match.bucket != std::exchange(previous_bucket, match.bucket)) {
                totals.merge_totals(match.bucket->totals);
            }
        }
        return totals;
    }

private:
    const ModifierBucket* untargeted_bucket_ = nullptr;
    TextMap<const ModifierBucket*> buckets_by_id_;
    TextMap<boost::container::small_vector<TaggedBucket, 1>> buckets_by_tag_;
    std::map<std::pair<std::string, std::vector<std::string>>, ModifierBucket> buckets_;
};

std::vector<FormulaTerm> make_terms(const Modifier& modifier) {
    validate_modifier(modifier);
    if (modifier.op == Op::method || modifier.reach != Reach::self ||
        !modifier.conditions.empty() || !modifier.limits.min_property.empty() ||
        !modifier.limits.max_property.empty()) {
        throw_error(ErrorCode::invalid_argument,
                    "modifier of {}: methods, reaches, conditions and limit properties need a "
                    "node, so ModifierRegistry does not support them",
                    in_quotes(modifier.stat));
    }
    std::vector<FormulaTerm> terms{make_term(modifier.op, to_number(modifier.value))};
    if (!modifier.limits.min.is_none()) {
        terms.push_back({FormulaStage::min, to_number(modifier.limits.min)});
    }
    if (!modifier.limits.max.is_none()) {
        terms.push_back({FormulaStage::max, to_number(modifier.limits.max)});
    }
    return terms;
}

Target normalize_target(Target target) {
    std::ranges::sort(target.tags);
    target.tags.erase(std::unique(target.tags.begin(), target.tags.end()), target.tags.end());
    return target;
}

}  // namespace

struct ModifierRegistry::RegistryState {
    using SourceTerms = std::vector<std::pair<ModifierBucket*, FormulaTerm>>;

    void remove_terms(const SourceTerms& source_terms) {
        for (const auto& [bucket, term] : source_terms) {
            bucket->update_term(term, false);
            if (bucket->size == 0) {
                const auto stat = stats.find(bucket->stat);
                stat->second.erase(*bucket);
                if (stat->second.empty()) {
                    stats.erase(stat);
                }
            }
        }
    }

    TextMap<StatBuckets> stats;
    TextMap<SourceTerms> sources;
};

ModifierRegistry::ModifierRegistry() : state_(std::make_unique<RegistryState>()) {}
ModifierRegistry::ModifierRegistry(ModifierRegistry&& other) noexcept = default;
ModifierRegistry& ModifierRegistry::operator=(ModifierRegistry&& other) noexcept = default;
ModifierRegistry::~ModifierRegistry() = default;

void ModifierRegistry::set(std::string_view source, const std::vector<Modifier>& modifiers) {
    validate_identifier("source", source);
    if (modifiers.empty()) {
        return remove(source);
    }
    std::vector<std::vector<FormulaTerm>> terms;
    std::ranges::transform(modifiers, std::back_inserter(terms), make_terms);

    RegistryState::SourceTerms source_terms;
    for (std::size_t index = 0; index < modifiers.size(); ++index) {
        const std::string& stat = modifiers[index].stat;
        ModifierBucket& bucket =
            state_->stats[stat].ensure_bucket(stat, normalize_target(modifiers[index].target));
        for (const FormulaTerm& term : terms[index]) {
            bucket.update_term(term, true);
            source_terms.emplace_back(&bucket, term);
        }
    }
    state_->remove_terms(
        std::exchange(state_->sources[std::string(source)], std::move(source_terms)));
}

void ModifierRegistry::remove(std::string_view source) {
    if (const auto iterator = state_->sources.find(source); iterator != state_->sources.end()) {
        state_->remove_terms(iterator->second);
        state_->sources.erase(iterator);
    }
}

void ModifierRegistry::clear() { *state_ = RegistryState(); }

double ModifierRegistry::resolve(const StatQuery& query) const {
    const auto iterator = state_->stats.find(query.stat);
    const double result = iterator == state_->stats.end()
                              ? query.base
                              : iterator->second.compute_totals(query).apply_to_base(query.base);
    if (!std::isfinite(result) || !std::isfinite(query.base)) {
        throw_error(ErrorCode::arithmetic, "the stat {} is not finite", in_quotes(query.stat));
    }
    return result;
}

std::size_t ModifierRegistry::source_count() const { return state_->sources.size(); }

}  // namespace worldtree
