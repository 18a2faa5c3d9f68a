#pragma once

#include <concepts>
#include <cstddef>
#include <iterator>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "worldtree/node.hpp"
#include "worldtree/prototype.hpp"

namespace worldtree {

namespace detail {
class QueryState;
}

/// The objects that a `Query` tests. By default, every unparked node except the root.
struct QueryOptions {
    /// Tests only the descendants of this node. A restricted handle gives its viewer's answer.
    std::optional<Node> subtree{};
    /// Also tests parked nodes. They follow the others, in the order of `Tree::parked`.
    bool include_parked = false;
    /// Also tests prototypes, by their stored values. See `Query::list_prototypes`.
    bool include_prototypes = false;
};

/// A rule that `Tree::compile_query` has parsed. Each call evaluates it on the tree's current
/// state, with the results and errors of `Node::query`. It must not be used after its tree is
/// destroyed.
///
/// Counting and iterating reuse the query's buffers, which its copies share, so they allocate only
/// to grow them. A loop iterates over a snapshot and skips the nodes destroyed since it began, so
/// its body may change the tree or run the same query.
class Query {
public:
    class Iterator {
    public:
        using iterator_concept = std::forward_iterator_tag;
        using value_type = Node;
        using difference_type = std::ptrdiff_t;

        Iterator() = default;

        Node operator*() const { return *position_; }
        Iterator& operator++() {
            ++position_;
            return *this;
        }
        Iterator operator++(int) {
            Iterator previous = *this;
            ++position_;
            return previous;
        }
        friend bool operator==(const Iterator& left, const Iterator& right) {
            return left.position_ == right.position_;
        }
        friend bool operator==(const Iterator& iterator, std::default_sentinel_t /*end*/) {
            return iterator.position_ == iterator.end_;
        }

    private:
        friend class Query;
        explicit Iterator(std::shared_ptr<const NodeList> nodes)
            : nodes_(std::move(nodes)), position_(nodes_->begin()), end_(nodes_->end()) {}

        std::shared_ptr<const NodeList> nodes_;  // The buffer is not reused while this exists.
        NodeList::Iterator position_;
        NodeList::Iterator end_;
    };

    /// Runs the query. The iterator yields the matching nodes in address order.
    [[nodiscard]] Iterator begin() const;
    [[nodiscard]] static std::default_sentinel_t end() { return {}; }
    template <std::invocable<Node> Visitor>
    void for_each(Visitor&& visitor) const {
        for (const Node node : *this) {
            visitor(node);
        }
    }

    /// The number of matching nodes and prototypes.
    [[nodiscard]] std::size_t get_count() const;
    [[nodiscard]] NodeList list_nodes() const;
    /// In order of name. Empty without `QueryOptions::include_prototypes`.
    [[nodiscard]] std::vector<Prototype> list_prototypes() const;
    /// Whether `object` is among the results. Tests only that object.
    [[nodiscard]] bool matches(const Object& object) const;

private:
    friend class Tree;
    explicit Query(std::shared_ptr<detail::QueryState> state) : state_(std::move(state)) {}

    std::shared_ptr<detail::QueryState> state_;
};

}  // namespace worldtree
