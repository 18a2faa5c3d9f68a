#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "core/access/model.hpp"
#include "worldtree/worldtree.hpp"

namespace worldtree::test {

/// The changes that a successful call may make.
enum class AllowedEffect : std::uint8_t {
    read,    ///< None.
    change,  ///< Change reachable nodes, and their state properties only with control.
    door,    ///< Open, close, lock or unlock a reachable node and its twin.
    go,      ///< Move a controlled node through a reachable exit.
    none,    ///< The call must throw.
};

/// For each call that is not always denied, whether it has succeeded at least once.
using CallSuccessMap = std::map<std::string, bool>;

/// Calls every public method through restricted handles, verifies each result and change against
/// the model, and undoes the change.
class AccessProbe {
public:
    AccessProbe(const ScopeModel& model, Tree& tree, const std::vector<Node>& nodes,
                CallSuccessMap& successes);

    /// Probes the viewer, then each handle that a call returns, then the remaining nodes. Returns
    /// one line per call with its result, error and events.
    std::vector<std::string> call_all_methods();
    /// Checks that scope, lists and listeners match the model exactly.
    void compare_with_model();

    /// A message for each violated invariant.
    std::vector<std::string> violations;

private:
    // Defined in `probe_calls.cpp`.
    void call_read_methods(const Node& node);
    void call_write_methods(const Node& node);
    void call_engine_only_methods(const Object& object);
    void call_door_methods(const Node& node);
    void call_prototype_methods(const Node& node, const Prototype& prototype);
    void call_lookup_methods(const Node& node);
    void call_binary_methods(const Node& node, const Node& other);

    /// Returns the error message of `call`, or an empty string if it succeeds.
    template <class Function>
    std::string probe_call(AllowedEffect allowed_effect, const char* expression, Function&& call) {
        return run_call(allowed_effect, expression, [&]() -> std::string {
            if constexpr (std::is_void_v<decltype(call())>) {
                call();
                return {};
            } else {
                return format_result(call());
            }
        });
    }
    std::string run_call(AllowedEffect allowed_effect, const char* expression,
                         const std::function<std::string()>& call);
    void check_invariant(bool condition, std::string_view invariant);
    void verify_change(const Change& change, AllowedEffect allowed_effect);
    void undo_changes();
    void compare_lists(ModelIndex index);
    void compare_events(ModelIndex index);
    [[nodiscard]] std::vector<Subscription> start_listening();
    [[nodiscard]] Node make_restricted(ModelIndex index) const;
    [[nodiscard]] std::optional<ModelIndex> find_index(const Node& node) const;

    std::string format_result(const Node& node);
    std::string format_result(const NodeList& nodes);
    std::string format_result(const Prototype& prototype);
    std::string format_result(const StatReport& report);
    std::string format_result(const Change& change);
    static std::string format_result(const Value& value) { return to_string(value); }
    static std::string format_result(const Property& element) {
        return element.path + "=" + format_result(element.value);
    }
    template <class T>
    std::string format_result(const std::optional<T>& optional_value) {
        return optional_value ? format_result(*optional_value) : "nothing";
    }
    template <class T>
    std::string format_result(const std::vector<T>& elements) {
        std::string text;
        for (const T& element : elements) {
            text += format_result(element) + " ";
        }
        return text;
    }

    const ScopeModel& model_;
    Tree& tree_;
    std::vector<Node> nodes_;
    CallSuccessMap& successes_;
    std::vector<Uuid> uuids_;
    std::vector<Access> access_;
    std::vector<bool> is_alive_;

    std::vector<Node> returned_handles_;
    std::vector<std::string> transcript_;
    std::vector<Change> committed_changes_;
    std::vector<Change> received_changes_;
    Subscription engine_listener_;

    // State of the current call.
    ModelIndex subject_ = 0;
    ModelIndex other_ = 0;
    std::string expression_;
    bool involves_invisible_node_ = false;
    bool may_leak_one_bit_ = false;
};

}  // namespace worldtree::test
