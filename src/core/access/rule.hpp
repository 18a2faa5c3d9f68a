#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "worldtree/condition.hpp"

namespace worldtree::detail {

/// The node that a test applies to.
struct RuleSubject {
    enum class SubjectType : std::uint8_t {
        self,       ///< The node that is acted on or being matched. The default.
        actor,      ///< The viewer.
        owner,      ///< The node that has the guard, or the root of the query.
        reference,  ///< A `@label`, a UUID, a short UUID, or an address resolved from the owner.
    };
    SubjectType type = SubjectType::self;
    std::string reference{};           ///< The subject as it is written.
    std::vector<std::string> links{};  ///< The paths of the links to follow from there, in order.
};

/// One side of a test.
struct RuleOperand {
    enum class OperandType : std::uint8_t {
        literal,
        node,       ///< `subject`. As a value, a link to it.
        prototype,  ///< The prototype named `path`.
        property,   ///< The stat `path` of `subject`.
        // The built-in fields of `subject`, as text.
        kind_field,
        name_field,
        label_field,
        prototype_field,
        compartment_field,
    };

    [[nodiscard]] bool is_field() const { return type >= OperandType::kind_field; }

    OperandType type = OperandType::literal;
    Value literal{};
    RuleSubject subject{};
    std::string path{};
    bool may_be_prototype = false;  ///< For a node: its UUID may also be a prototype's.
};

/// A parsed guard rule or query. `docs/queries.md` defines the language.
struct Rule {
    enum class RuleType : std::uint8_t {
        all,           ///< The conjunction of `children`. True if there are none.
        any,           ///< The disjunction of `children`. False if there are none.
        negation,      ///< The negation of the only child.
        first_answer,  ///< The readings of an ambiguous test. The first with an answer decides.
        has_tag,       ///< `left.subject` has `tag`.
        has_stat,      ///< The property `left` exists.
        holds,         ///< `left.subject` contains `right`, at any depth.
        wears,
        within,    ///< `left.subject` is a descendant of `right`.
        is,        ///< `left.subject` is `right`, or an instance of it.
        is_on,     ///< The truth value of `left`, as in `closed`.
        contains,  ///< `left` is a list with an element that equals `right`.
        comparison,
    };

    /// Throws `ErrorCode::syntax` with the column, or `ErrorCode::limit`.
    static Rule parse(std::string_view text);

    RuleType type = RuleType::all;
    std::vector<Rule> children{};
    RuleOperand left{};
    Compare compare = Compare::eq;
    /// For `holds`, `wears`, `within` and `is`: a node or a prototype.
    RuleOperand right{};
    std::string tag{};
};

}  // namespace worldtree::detail
