#include "core/access/bound_rule.hpp"

namespace worldtree::detail {

class BoundRule::Binder {
public:
    Binder(BoundRule& output, const Viewer& reader, Slot actor, Slot owner)
        : output_(output),
          reader_(reader),
          graph_(reader.context.graph),
          actor_(actor),
          owner_(owner) {}

    void append_test(const Rule& rule) {
        BoundTest test{
            .source = &rule, .left = bind_operand(rule.left), .right = bind_operand(rule.right)};
        if (rule.type == Rule::RuleType::has_tag) {
            test.left.path = {rule.tag, graph_.symbols.find_symbol(SymbolType::tag, rule.tag)};
        }
        test.is_direct_comparison = rule.type == Rule::RuleType::comparison &&
                                    reader_.is_engine() && is_direct(test.left) &&
                                    is_direct(test.right);
        const std::size_t index = output_.tests_.size();
        output_.tests_.push_back(test);
        for (const Rule& child : rule.children) {
            append_test(child);
        }
        output_.tests_[index].size = static_cast<std::uint32_t>(output_.tests_.size() - index);
    }

private:
    using OperandType = RuleOperand::OperandType;

    static bool is_direct(const BoundOperand& operand) {
        return operand.source->type == OperandType::literal || operand.is_stored_property();
    }

    BoundOperand bind_operand(const RuleOperand& operand) {
        BoundOperand bound{.source = &operand,
                           .first_link = static_cast<std::uint32_t>(output_.links_.size())};
        if (operand.type == OperandType::literal) {
            return bound;
        }
        if (operand.type == OperandType::prototype) {
            bound.object = graph_.find_prototype(operand.path);
            bound.is_prototype = true;
            return bound;
        }
        bound.is_self = operand.subject.type == RuleSubject::SubjectType::self;
        bound.object = find_subject(operand.subject);
        if (bound.object == no_slot && operand.may_be_prototype) {
            bound.object = find_prototype_by_uuid(operand.subject.reference);
            bound.is_prototype = bound.object != no_slot;
        }
        for (const std::string& link : operand.subject.links) {
            output_.links_.push_back(bind_path(link));
        }
        if (operand.type == OperandType::property) {
            bound.path = bind_path(operand.path);
        }
        return bound;
    }

    [[nodiscard]] BoundPath bind_path(std::string_view path) const {
        const Symbol key = graph_.symbols.find_symbol(SymbolType::path, path);
        return {path, key, reader_.context.stats.is_derived(key)};
    }

    [[nodiscard]] Slot find_subject(const RuleSubject& subject) const {
        switch (subject.type) {
            case RuleSubject::SubjectType::self:
                break;
            case RuleSubject::SubjectType::actor:
                return actor_;
            case RuleSubject::SubjectType::owner:
                return owner_;
            case RuleSubject::SubjectType::reference:
                return reader_.find_reference(subject.reference, owner_);
        }
        return no_slot;
    }

    [[nodiscard]] Slot find_prototype_by_uuid(std::string_view reference) const {
        Slot slot = no_slot;
        if (const auto uuid = Uuid::parse(reference)) {
            slot = graph_.get_table().find_object(*uuid);
        } else if (const auto short_uuid = ShortUuid::parse(reference)) {
            slot = graph_.get_table().find_object(*short_uuid);
        }
        return slot != no_slot && graph_.get_header(slot).is_prototype ? slot : no_slot;
    }

    BoundRule& output_;
    const Viewer& reader_;
    const Graph& graph_;
    Slot actor_;
    Slot owner_;
};

namespace {

RuleFailure find_unresolved_operand(const BoundTest& test) {
    for (const BoundOperand* operand : {&test.left, &test.right}) {
        if (operand->source->type != RuleOperand::OperandType::literal && !operand->is_self &&
            operand->object == no_slot) {
            return {.cause = RuleFailure::Cause::unresolved_operand, .operand = operand->source};
        }
    }
    // One resolved reading is enough.
    const bool is_ambiguous = test.source->type == Rule::RuleType::first_answer;
    RuleFailure failure;
    BoundTest::find_child(test, [&](const BoundTest& child) {
        failure = find_unresolved_operand(child);
        return failure.is_set() != is_ambiguous;
    });
    return failure;
}

RuleFailure find_unanswered_test(const BoundTest& test) {
    if (test.has_answered) {
        return {};
    }
    // The plain reading of an ambiguous test is expected to fail, so only the last one counts.
    const bool is_ambiguous = test.source->type == Rule::RuleType::first_answer;
    RuleFailure failure = test.suspected_error;
    BoundTest::find_child(test, [&](const BoundTest& child) {
        failure = find_unanswered_test(child);
        return failure.is_set() && !is_ambiguous;
    });
    return failure;
}

}  // namespace

void BoundRule::bind_rule(const Rule& rule, const Viewer& reader, Slot actor, Slot owner) {
    tests_.clear();
    links_.clear();
    Binder(*this, reader, actor, owner).append_test(rule);
}

RuleFailure BoundRule::find_unresolved_reference() const {
    return find_unresolved_operand(get_root());
}

RuleFailure BoundRule::find_suspected_error() const { return find_unanswered_test(get_root()); }

}  // namespace worldtree::detail
