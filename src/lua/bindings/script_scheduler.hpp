#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "game/engine/timer_runner.hpp"
#include "lua/bindings/script_host.hpp"

namespace worldtree::lua {

/// Runs scripts' timers and their `every` declarations.
class ScriptScheduler {
public:
    explicit ScriptScheduler(ScriptHost& host);
    ScriptScheduler(const ScriptScheduler&) = delete;
    ScriptScheduler& operator=(const ScriptScheduler&) = delete;
    ~ScriptScheduler();

    /// Records the periods that `scripts` declare, replacing the previous ones.
    void load_periods(const OwnedScripts& scripts);
    /// Starts a timer for each period that `load_periods` recorded, unless it is running.
    void start_timers() const;
    /// The same for `loaded`, the script attached to `node`.
    static void start_timers(const Node& node, const LoadedScript& loaded);

private:
    void run_every_functions(const Node& node, const Timer& timer,
                             const std::vector<LoadedScript>& scripts);
    void run_instance(const Node& node, const Timer& timer);
    void run_periodic_function(const Callee& callee, const std::vector<Value>& arguments);
    /// Also names the script as the source of the current firing's cost.
    void call_script(const Callee& callee, const std::vector<Value>& arguments);
    [[nodiscard]] std::vector<Node> list_instances(Duration period) const;
    void schedule_batch(const Node& root, const Timer& timer);
    void run_batch(Duration period);

    ScriptHost* host_;
    detail::TimerRunner* runner_;
    OwnedScripts periodic_nodes_;
    std::map<Duration, std::vector<Prototype>> periodic_prototypes_;
    /// For each of those prototypes, the file and line of its nearest script with an `every`.
    std::unordered_map<Uuid, std::string> script_locations_;
    /// By period, the instances that `schedule_batch` listed for the next `run_batch`.
    std::map<Duration, std::vector<Node>> pending_batches_;
    /// The game time at which each function of a program last exceeded its limits.
    std::map<std::pair<std::shared_ptr<const CompiledScript>, std::string>, Duration>
        last_overrun_times_;
};

}  // namespace worldtree::lua
