#pragma once

#include <functional>
#include <vector>

#include "support/support.hpp"

namespace worldtree::test {

/// Runs `function` in a transaction, and rolls it back by throwing.
inline void run_and_roll_back(Tree& tree, const std::function<void()>& function) {
    struct TransactionAbort {};
    CHECK_THROWS_AS(tree.transact([&] {
        function();
        throw TransactionAbort();
    }),
                    TransactionAbort);
}

/// Records the changes that a listener receives, one list per commit.
struct CommitRecorder {
    std::vector<std::vector<Change>> commits;

    Listener make_listener() {
        return [this](const std::vector<Change>& changes) { commits.push_back(changes); };
    }
};

}  // namespace worldtree::test
