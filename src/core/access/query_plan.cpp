#include "core/access/query_plan.hpp"

#include <algorithm>
#include <array>

namespace worldtree::detail {
namespace {

/// The text that `test` requires the built-in `field` of the node under test to equal, or else "".
std::string_view find_required_field(const BoundTest& test, RuleOperand::OperandType field) {
    const Rule& rule = *test.source;
    const bool is_required = rule.type == Rule::RuleType::comparison &&
                             rule.compare == Compare::eq && rule.left.type == field &&
                             test.left.is_local() && rule.right.literal.is_text();
    return is_required ? std::string_view(rule.right.literal.as_text()) : std::string_view();
}

/// A test in the form `path comparison constant`, where `path` has no modifiers.
struct PropertyConstraint {
    Symbol path;
    Compare comparison;
    const BoundOperand* constant;
};

Compare reverse_comparison(Compare comparison) {
    constexpr std::array reversed{Compare::eq, Compare::ne, Compare::gt,
                                  Compare::lt, Compare::ge, Compare::le};
    return reversed[static_cast<std::size_t>(comparison)];
}

std::optional<PropertyConstraint> find_property_constraint(const BoundTest& test) {
    const Rule& rule = *test.source;
    const auto is_constant = [](const BoundOperand& operand) {
        return operand.source->type == RuleOperand::OperandType::literal ||
               (operand.source->type == RuleOperand::OperandType::node && !operand.is_self &&
                operand.object != no_slot && operand.source->subject.links.empty());
    };
    const bool is_comparison =
        rule.type == Rule::RuleType::comparison && rule.compare != Compare::ne;
    if ((is_comparison || rule.type == Rule::RuleType::contains) &&
        test.left.is_stored_property() && is_constant(test.right)) {
        return PropertyConstraint{test.left.path.symbol, rule.compare, &test.right};
    }
    if (is_comparison && test.right.is_stored_property() && is_constant(test.left)) {
        return PropertyConstraint{test.right.path.symbol, reverse_comparison(rule.compare),
                                  &test.left};
    }
    return std::nullopt;
}

/// Collects at most `max_count` objects, with duplicates, that include every match of a test.
class CandidateCollector {
public:
    CandidateCollector(const Graph& graph, std::size_t max_count, std::vector<Slot>& slots)
        : graph_(graph), max_count_(max_count), slots_(slots) {}

    /// Returns false if no index applies, or if `max_count` is exceeded. `conjunction` is the
    /// parent of `test`, if that is an `and`.
    bool append_candidates(const BoundTest& test, const BoundTest* conjunction = nullptr) {
        const Rule::RuleType type = test.source->type;
        const std::size_t start_index = slots_.size();
        if (type == Rule::RuleType::all) {
            return BoundTest::find_child(test, [&](const BoundTest& child) {
                slots_.resize(start_index);
                return append_candidates(child, &test);
            });
        }
        if (type == Rule::RuleType::any || type == Rule::RuleType::first_answer) {
            return !BoundTest::find_child(
                test, [&](const BoundTest& child) { return !append_candidates(child); });
        }
        return append_indexed_objects(test, conjunction) && append_dependents(start_index);
    }

    /// Whether a larger `max_count` could change the result.
    [[nodiscard]] bool has_exceeded_limit() const { return has_exceeded_limit_; }

private:
    bool append_indexed_objects(const BoundTest& test, const BoundTest* conjunction) {
        using OperandType = RuleOperand::OperandType;
        if (test.source->type == Rule::RuleType::has_tag && test.left.is_local()) {
            return append_slots(graph_.get_tagged_slots(test.left.path.symbol));
        }
        if (test.source->type == Rule::RuleType::is && test.left.is_local() &&
            !test.right.is_self) {
            return append_slot(test.right.object);
        }
        if (const auto label = find_required_field(test, OperandType::label_field);
            !label.empty()) {
            return append_slot(graph_.find_label(label));
        }
        if (const auto name = find_required_field(test, OperandType::prototype_field);
            !name.empty()) {
            return append_slot(graph_.find_prototype(name));
        }
        return append_property_matches(test, conjunction);
    }

    bool append_property_matches(const BoundTest& test, const BoundTest* conjunction) {
        const std::optional<PropertyConstraint> constraint = find_property_constraint(test);
        if (!constraint) {
            return false;
        }
        const PropertyIndex* index = graph_.find_property_index(constraint->path);
        if (index == nullptr) {
            return false;
        }
        const Value& literal = constraint->constant->source->literal;
        if (literal.is_none()) {
            return record_limit(index->append_links(graph_.get_uuid(constraint->constant->object),
                                                    max_count_, slots_));
        }
        ValueRange range;
        range.intersect_with(constraint->comparison, literal);
        if (conjunction != nullptr && test.source->type == Rule::RuleType::comparison) {
            intersect_with_conjuncts(range, constraint->path, *conjunction);
        }
        return record_limit(index->append_range(range, max_count_, slots_));
    }

    /// Makes `level >= 10 and level < 12` one lookup.
    static void intersect_with_conjuncts(ValueRange& range, Symbol path,
                                         const BoundTest& conjunction) {
        BoundTest::find_child(conjunction, [&](const BoundTest& conjunct) {
            const std::optional<PropertyConstraint> constraint = find_property_constraint(conjunct);
            if (constraint && constraint->path == path && conjunct.is_direct_comparison) {
                range.intersect_with(constraint->comparison, constraint->constant->source->literal);
            }
            return false;
        });
    }

    /// Appends everything that inherits from the prototypes at `start_index` and above.
    bool append_dependents(std::size_t start_index) {
        for (std::size_t index = start_index; index < slots_.size(); ++index) {
            if (graph_.get_header(slots_[index]).is_prototype &&
                !append_slots(graph_.get_dependents(slots_[index]))) {
                return false;
            }
        }
        return true;
    }

    bool append_slot(Slot slot) { return slot == no_slot || append_slots(std::array{slot}); }
    bool append_slots(const auto& extra_slots) {
        const bool is_within_limit = slots_.size() + extra_slots.size() <= max_count_;
        if (is_within_limit) {
            slots_.insert(slots_.end(), extra_slots.begin(), extra_slots.end());
        }
        return record_limit(is_within_limit);
    }
    bool record_limit(bool is_within_limit) {
        has_exceeded_limit_ = has_exceeded_limit_ || !is_within_limit;
        return is_within_limit;
    }

    const Graph& graph_;
    std::size_t max_count_;
    std::vector<Slot>& slots_;
    bool has_exceeded_limit_ = false;
};

}  // namespace

bool QueryPlanner::find_candidates(const Graph& graph, const BoundRule& rule, Slot subtree_root,
                                   std::vector<Slot>& nodes) {
    nodes.clear();
    const NodeHeader& root_header = graph.get_header(subtree_root);
    // The indexes are global, so a traversal is faster within one room.
    if (root_header.kind >= Kind::room || root_header.is_parked) {
        return false;
    }
    // Above `max_count`, testing each candidate's ancestry and sorting costs more than traversing
    // a subtree of the average size for the root's kind.
    const std::size_t peer_count = std::max<std::size_t>(graph.get_kind_count(root_header.kind), 1);
    const std::size_t max_count = graph.get_table().get_slot_count() / peer_count / 16 + 16;
    // The limit grows geometrically, so the cost depends on the most selective conjunct only.
    for (std::size_t limit = 16;; limit = std::min(limit * 8, max_count)) {
        CandidateCollector collector(graph, limit, nodes);
        const bool is_selective = collector.append_candidates(rule.get_root());
        if (is_selective && sort_descendants(graph, subtree_root, nodes)) {
            return true;
        }
        nodes.clear();
        if (is_selective || !collector.has_exceeded_limit() || limit == max_count) {
            return false;
        }
    }
}

bool QueryPlanner::sort_descendants(const Graph& graph, Slot subtree_root,
                                    std::vector<Slot>& slots) {
    addressed_nodes_.clear();
    ids_.clear();
    const std::size_t max_id_count = graph.get_table().get_slot_count() + 256;
    for (const Slot slot : slots) {
        if (!graph.is_node(slot) || graph.get_header(slot).is_parked) {
            continue;
        }
        const std::size_t first_id = ids_.size();
        Slot ancestor = slot;
        for (; ancestor != subtree_root && ancestor != root_slot;
             ancestor = graph.get_header(ancestor).parent) {
            ids_.push_back(graph.get_header(ancestor).id);
        }
        if (ids_.size() > max_id_count) {
            return false;
        }
        if (ancestor == subtree_root && slot != subtree_root) {
            std::ranges::reverse(std::span(ids_).subspan(first_id));
            addressed_nodes_.push_back({slot, static_cast<std::uint32_t>(first_id),
                                        static_cast<std::uint32_t>(ids_.size() - first_id)});
        }
    }
    const auto get_ids = [&](const AddressedNode& node) {
        return std::span(ids_).subspan(node.first_id, node.id_count);
    };
    std::ranges::sort(addressed_nodes_, std::ranges::lexicographical_compare, get_ids);
    slots.clear();
    for (const AddressedNode& node : addressed_nodes_) {
        if (slots.empty() || slots.back() != node.slot) {
            slots.push_back(node.slot);
        }
    }
    return true;
}

Kind find_deepest_kind(const BoundTest& test) {
    Kind deepest_kind = parse_kind(find_required_field(test, RuleOperand::OperandType::kind_field))
                            .value_or(Kind::exit);
    if (test.source->type == Rule::RuleType::all) {
        BoundTest::find_child(test, [&](const BoundTest& child) {
            deepest_kind = std::min(deepest_kind, find_deepest_kind(child));
            return false;
        });
    }
    return is_game_object(deepest_kind) ? Kind::exit : deepest_kind;
}

}  // namespace worldtree::detail
