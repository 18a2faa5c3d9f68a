#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <typeinfo>
#include <utility>

#include "worldtree/tree.hpp"

namespace worldtree {
namespace detail {

struct BehaviorId {
    std::string_view name;
    const std::type_info& signature;
};

void define_behavior(const Tree& tree, BehaviorId id, ClassId node_class,
                     std::shared_ptr<const void> function);

/// The implementation for the most derived class of `node`, or for the most derived base of
/// `overriding_class` if that is set. Throws if there is none.
std::shared_ptr<const void> get_behavior(const Node& node, BehaviorId id,
                                         const ClassId* overriding_class);

}  // namespace detail

template <class Signature>
class Behavior;

/// A virtual function on nodes. A call runs the implementation of the node's most derived class:
///
///     const Behavior<int(int)> absorb("absorb");
///     absorb.define<Node>(tree, [](const Node&, int damage) { return damage; });
///     absorb.define<Golem>(tree, [](const Golem&, int damage) { return damage / 2; });
///     absorb(node, 10);
///
/// Implementations belong to a tree and are not saved: define them after each load.
template <class Result, class... Parameters>
class Behavior<Result(Parameters...)> {
public:
    explicit Behavior(std::string_view name) : name_(name) {}

    /// Sets the implementation for the nodes of class `T`, which may be built-in.
    template <NodeHandle T, std::invocable<const T&, Parameters...> Function>
    void define(Tree& tree, Function function) const {
        detail::define_behavior(
            tree, get_id(), detail::get_class_id<T>(),
            std::make_shared<const Implementation>([function = std::move(function)](
                                                       const Node& node,
                                                       Parameters... arguments) mutable -> Result {
                return std::invoke(function, node.to<T>(), std::forward<Parameters>(arguments)...);
            }));
    }

    /// The implementation receives `node` with its viewpoint. Throws `ErrorCode::not_found` if no
    /// class of `node` has one.
    Result operator()(const Node& node, Parameters... arguments) const {
        return call_implementation(node, nullptr, std::forward<Parameters>(arguments)...);
    }

    /// Calls the implementation that the one of class `T` overrides.
    template <NodeHandle T>
    Result call_base(const T& node, Parameters... arguments) const {
        const detail::ClassId overriding_class = detail::get_class_id<T>();
        return call_implementation(node, &overriding_class, std::forward<Parameters>(arguments)...);
    }

private:
    using Implementation = std::function<Result(const Node&, Parameters...)>;

    [[nodiscard]] detail::BehaviorId get_id() const { return {name_, typeid(Implementation)}; }

    Result call_implementation(const Node& node, const detail::ClassId* overriding_class,
                               Parameters&&... arguments) const {
        const auto function = detail::get_behavior(node, get_id(), overriding_class);
        return (*static_cast<const Implementation*>(function.get()))(
            node, std::forward<Parameters>(arguments)...);
    }

    std::string name_;
};

}  // namespace worldtree
