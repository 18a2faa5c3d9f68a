#pragma once

#include <optional>
#include <string_view>

#include "game/verbs/room_description.hpp"
#include "worldtree/game/action.hpp"
#include "worldtree/game/game.hpp"

namespace worldtree::verbs {

/// The context in which a standard verb performs an action.
///
/// It stores engine handles, because an object's traits do not depend on who may read them. A verb
/// uses `to_restricted` handles for permission checks and for all output.
class VerbContext {
public:
    explicit VerbContext(Action& current_action);

    Action& action;
    Game& game;
    const Node actor;
    const std::optional<Noun> noun;
    const std::optional<Noun> second;

    /// The node of `noun`, which must be set.
    [[nodiscard]] const Node& get_noun_node() const { return noun.value().node; }
    [[nodiscard]] Node to_restricted(const Node& node) const { return node.as(actor); }
    [[nodiscard]] CompartmentRef to_restricted(const CompartmentRef& compartment_ref) const {
        return {to_restricted(compartment_ref.node), compartment_ref.compartment};
    }
    [[nodiscard]] Node to_unrestricted(const Node& node) const {
        return game.unrestricted(node).value();
    }
    /// The actor's restricted handles for itself and for `get_noun_node`.
    [[nodiscard]] const Node& get_viewer() const { return action.actor(); }
    [[nodiscard]] Node get_visible_noun() const { return to_restricted(get_noun_node()); }
    /// Grants the actor `access` to `node` until the result is destroyed.
    [[nodiscard]] Loan grant_access(const Node& node, Access access) const {
        return game.tree().lend(to_restricted(node), access);
    }
    /// Whether `node` is a direct child of the actor.
    [[nodiscard]] bool is_carrying(const Node& node) const { return node.parent() == actor; }

    // These reject the action when they return false.

    bool require_condition(bool condition, std::string_view error_key,
                           const TemplateArguments& arguments = {}) const;
    bool require_reach(const Node& node) const;
    bool require_light() const;
    bool require_move_allowed(const Node& node, const CompartmentRef& destination) const;
    /// Performs `verb` as an implicit action, after which the actor and the nouns must be in scope.
    bool perform_implicit_action(std::string_view verb, const Noun& object,
                                 std::optional<Noun> second_noun = {}) const;
    /// Implicitly takes or unequips `node`, unless the actor already carries it unequipped.
    bool ensure_in_hand(const Node& node) const;
    /// Implicitly opens `compartment_ref` if it is closed.
    bool ensure_open(const CompartmentRef& compartment_ref) const;

    /// Completes this action by performing `verb` on `object`.
    void delegate_to_verb(std::string_view verb, const std::optional<Noun>& object) const;

    void reject_action(std::string_view key, const TemplateArguments& arguments = {}) const {
        action.refuse(key, arguments);
    }
    void send_message(std::string_view key, const TemplateArguments& arguments = {}) const {
        action.tell(key, arguments);
    }
    [[nodiscard]] MessageSink make_message_sink() const {
        return [this](std::string_view key, const auto& arguments) { action.tell(key, arguments); };
    }
    /// Reports success to the actor and observers, to whom even carried nouns are made visible.
    /// For an implicit action, the actor receives `KEY.first` or `VERB.first` instead.
    void report_action(std::string_view key, const TemplateArguments& arguments = {}) const;
};

/// Records the actor's visibility, to report a later change as a room description or darkness.
class VisibilitySnapshot {
public:
    explicit VisibilitySnapshot(const VerbContext& context);
    void report_change() const;

private:
    const VerbContext& context_;
    bool was_dark_;
    std::optional<Node> enclosure_;
};

}  // namespace worldtree::verbs
