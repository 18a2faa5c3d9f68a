#include "game/parser/guessable_doors.hpp"

#include "worldtree/game/traits.hpp"
#include "worldtree/remote_access.hpp"
#include "worldtree/tree.hpp"

namespace worldtree::detail {

bool is_guessable_door(const Node& exit, const Node& actor) {
    if (!exit.exists() || exit.kind() != Kind::exit ||
        !exit.get("hidden").value_or(false).is_on() || !has_trait(exit, "guessable") ||
        !exit.has("closed")) {
        return false;
    }
    const std::optional<Node> room = actor.enclosing(Kind::room);
    return room && exit.parent() == room && room->as(actor).access() >= Access::reach &&
           !is_concealed(actor, exit);
}

std::optional<Loan> grant_guessable_door_access(Tree& tree, const Node& actor,
                                                const std::optional<Noun>& noun) {
    if (!noun || noun->node.is_restricted() || !is_guessable_door(noun->node, actor)) {
        return std::nullopt;
    }
    return tree.lend(noun->node.as(actor), Access::reach);
}

}  // namespace worldtree::detail
