#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/access/rule.hpp"
#include "core/access/rule_failure.hpp"
#include "core/access/viewer.hpp"

namespace worldtree::detail {

/// A property path or a tag, with its symbol.
struct BoundPath {
    std::string_view text{};
    Symbol symbol = no_symbol;
    bool is_derived = false;  ///< Whether the stat may differ from the stored value.
};

struct BoundOperand {
    const RuleOperand* source = nullptr;
    bool is_self = false;       ///< Whether the subject starts at the node under test.
    bool is_prototype = false;  ///< Whether `object` is a prototype.
    /// Unless `is_self`: the subject before its links, or the named prototype. `no_slot` if absent.
    Slot object = no_slot;
    std::uint32_t first_link = 0;  ///< An index into `BoundRule::links_`.
    BoundPath path{};

    /// Whether the subject is the node under test, with no link to follow.
    [[nodiscard]] bool is_local() const { return is_self && source->subject.links.empty(); }
    /// Whether the operand is a value that the node under test stores or inherits.
    [[nodiscard]] bool is_stored_property() const {
        return source->type == RuleOperand::OperandType::property && is_local() && !path.is_derived;
    }
};

/// One node of a rule's syntax tree. Its children follow it in preorder.
struct BoundTest {
    const Rule* source = nullptr;
    std::uint32_t size = 1;  ///< The number of tests in this subtree.
    /// A comparison of literals and stored properties that the reader reads unfiltered.
    bool is_direct_comparison = false;
    BoundOperand left{};
    BoundOperand right{};

    // Set by evaluation.
    bool has_answered = false;
    RuleFailure suspected_error{};  ///< A failure that suggests that the rule is wrong.

    /// Calls `predicate` on each child until it returns true, and returns whether it did.
    template <class Test>
    static bool find_child(Test& parent, auto&& predicate) {
        for (Test* child = &parent + 1; child != &parent + parent.size; child += child->size) {
            if (predicate(*child)) {
                return true;
            }
        }
        return false;
    }
};

/// A rule whose paths, labels and prototype names are resolved, so that evaluating it needs no
/// lookup by text. It is valid until the tree changes, and points into the `Rule`.
class BoundRule {
public:
    /// Resolves `rule` as `reader` sees the tree. Reuses the memory of the previous binding.
    void bind_rule(const Rule& rule, const Viewer& reader, Slot actor, Slot owner);

    [[nodiscard]] BoundTest& get_root() { return tests_.front(); }
    [[nodiscard]] const BoundTest& get_root() const { return tests_.front(); }
    [[nodiscard]] std::span<const BoundPath> get_links(const BoundOperand& operand) const {
        return {links_.data() + operand.first_link, operand.source->subject.links.size()};
    }

    /// The first node or prototype that the rule names and that does not exist, if any.
    [[nodiscard]] RuleFailure find_unresolved_reference() const;
    /// The suspected error of a test that has had no answer for any node since binding, if any.
    [[nodiscard]] RuleFailure find_suspected_error() const;

private:
    class Binder;

    boost::container::small_vector<BoundTest, 4> tests_;
    boost::container::small_vector<BoundPath, 2> links_;
};

}  // namespace worldtree::detail
