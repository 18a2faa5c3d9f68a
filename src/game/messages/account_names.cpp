#include "game/messages/account_names.hpp"

#include "game/messages/characters.hpp"
#include "game/messages/guarded_read.hpp"
#include "worldtree/tree.hpp"

namespace worldtree::detail {

bool is_account_character(const Node& node) {
    return node.kind() == Kind::actor &&
           read_unless_guarded([&] { return node.has_tag("player"); });
}

std::unordered_set<std::string> collect_account_names(const Tree& tree) {
    std::unordered_set<std::string> names;
    for (const NodeList& nodes : {tree.query("tag player"), tree.parked()}) {
        for (const Node node : nodes) {
            if (is_account_character(node)) {
                names.insert(fold_text(node.name()));
            }
        }
    }
    return names;
}

}  // namespace worldtree::detail
