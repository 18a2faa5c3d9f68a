#include "lua/bindings/script_scheduler.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "game/engine/game_state.hpp"

namespace worldtree::lua {
namespace {

// A node's own `every` is a timer on that node, so it is cloned and parked with it. A prototype's
// is one timer on the root, which lists all instances and starts a batch timer with `batch_delay`,
// so that they run after the other timers due then. The batch runs each instance in a separate
// transaction and stores nothing on it. Only if the advance is interrupted do the remaining
// instances get a timer each, which persists across a restart.
constexpr std::string_view node_period_handler = "script:every";
constexpr std::string_view prototype_period_handler = "script:instances";
constexpr std::string_view instance_batch_handler = "script:batch";
constexpr std::string_view single_instance_handler = "script:instance";
constexpr Duration batch_delay{1};

/// Without a cooldown, an infinite loop with a short period would use all processor time.
constexpr Duration overrun_cooldown = std::chrono::minutes(1);

Timer make_timer(std::string_view handler, Duration period, Duration delay) {
    const bool is_one_shot =
        handler == single_instance_handler || handler == instance_batch_handler;
    return {.handler = std::string(handler),
            .delay = delay,
            .period = is_one_shot ? std::nullopt : std::optional(period),
            .data = period.count(),
            .name = fmt::format("{}:{}", handler, period.count())};
}

std::vector<Duration> list_periods(const LoadedScript& loaded) {
    std::vector<Duration> periods;
    for (const auto& milliseconds : loaded.program->declarations.list_names_with_prefix("every.")) {
        periods.emplace_back(std::stoll(milliseconds));
    }
    return periods;
}

std::string format_script_location(const Script& script) {
    return fmt::format("{}:{}", script.file, script.first_line);
}

void ensure_timer_started(const Node& node, const Timer& timer) {
    if (std::ranges::count(node.timers(), timer.name, &Timer::name) == 0) {
        node.start_timer(timer);
    }
}

}  // namespace

ScriptScheduler::ScriptScheduler(ScriptHost& host)
    : host_(&host), runner_(&detail::GameState::from_game(host.get_game()).timers) {
    Game& game = host.get_game();
    game.define_timer_handler(timer_handler, [this](const Node& node, const Timer& timer) {
        const Callee callee = host_->get_callee(node, "timer." + timer.name);
        if (timer.period) {
            run_periodic_function(callee, {timer.data});
        } else {
            call_script(callee, {timer.data});
        }
    });
    game.define_timer_handler(node_period_handler, [this](const Node& node, const Timer& timer) {
        const std::optional<LoadedScript> node_script = host_->load_script(node);
        run_every_functions(node, timer,
                            node_script ? std::vector{*node_script} : std::vector<LoadedScript>());
    });
    game.define_timer_handler(single_instance_handler,
                              std::bind_front(&ScriptScheduler::run_instance, this));
    game.define_timer_handler(prototype_period_handler,
                              std::bind_front(&ScriptScheduler::schedule_batch, this));
    game.define_timer_handler(instance_batch_handler, [this](const Node&, const Timer& timer) {
        run_batch(Duration(timer.data.as_integer()));
    });
}

ScriptScheduler::~ScriptScheduler() {
    for (const std::string_view name :
         {timer_handler, node_period_handler, prototype_period_handler, instance_batch_handler,
          single_instance_handler}) {
        host_->get_game().tree().define_timer_handler(name, {});
    }
}

void ScriptScheduler::load_periods(const OwnedScripts& scripts) {
    const Tree& tree = host_->get_game().tree();
    last_overrun_times_.clear();
    periodic_nodes_.clear();
    periodic_prototypes_.clear();
    script_locations_.clear();
    std::unordered_map<Uuid, std::vector<Duration>> periods_by_prototype;
    for (const auto& [owner, loaded] : scripts) {
        std::vector<Duration> periods = list_periods(loaded);
        if (!periods.empty() && tree.find(owner)) {
            periodic_nodes_.emplace_back(owner, loaded);
        } else if (!periods.empty()) {
            script_locations_.emplace(owner, format_script_location(loaded.script));
            periods_by_prototype.emplace(owner, std::move(periods));
        }
    }
    for (const Prototype& prototype : tree.prototypes()) {
        std::set<Duration> periods;
        for (std::optional ancestor = prototype; ancestor; ancestor = ancestor->prototype()) {
            if (const auto iterator = periods_by_prototype.find(ancestor->uuid());
                iterator != periods_by_prototype.end()) {
                script_locations_.emplace(prototype.uuid(), script_locations_.at(iterator->first));
                periods.insert(iterator->second.begin(), iterator->second.end());
            }
        }
        for (const Duration period : periods) {
            periodic_prototypes_[period].push_back(prototype);
        }
    }
}

void ScriptScheduler::start_timers() const {
    Tree& tree = host_->get_game().tree();
    tree.transact([&] {
        for (const auto& [period, prototypes] : periodic_prototypes_) {
            ensure_timer_started(
                tree.root(), make_timer(prototype_period_handler, period, period - batch_delay));
        }
        for (const auto& [owner, loaded] : periodic_nodes_) {
            if (const std::optional<Node> node = tree.find(owner)) {
                start_timers(*node, loaded);
            }
        }
    });
}

void ScriptScheduler::start_timers(const Node& node, const LoadedScript& loaded) {
    for (const Duration period : list_periods(loaded)) {
        ensure_timer_started(node, make_timer(node_period_handler, period, period));
    }
}

void ScriptScheduler::run_every_functions(const Node& node, const Timer& timer,
                                          const std::vector<LoadedScript>& scripts) {
    const std::string function = fmt::format("every.{}", timer.data.as_integer());
    bool is_declared = false;
    for (const LoadedScript& loaded : scripts) {
        if (loaded.has_function(function)) {
            is_declared = true;
            if (node.exists()) {
                run_periodic_function({loaded, function, node}, {});
            }
        }
    }
    if (!is_declared) {
        node.cancel_timer(timer.name);
    }
}

void ScriptScheduler::run_instance(const Node& node, const Timer& timer) {
    run_every_functions(node, timer, host_->load_inherited_scripts(node.prototype()));
}

void ScriptScheduler::run_periodic_function(const Callee& callee,
                                            const std::vector<Value>& arguments) {
    const Duration now = host_->get_game().tree().now();
    const std::pair key(callee.loaded.program, callee.function);
    if (const auto last_overrun = last_overrun_times_.find(key);
        last_overrun != last_overrun_times_.end() && last_overrun->second <= now &&
        now - last_overrun->second < overrun_cooldown) {
        return;
    }
    try {
        call_script(callee, arguments);
    } catch (const Error& error) {
        if (error.code() != ErrorCode::limit) {
            throw;
        }
        last_overrun_times_[key] = now;
        throw Error(error.code(), fmt::format("{}; it is disabled for 60 s", error.what()));
    }
}

void ScriptScheduler::call_script(const Callee& callee, const std::vector<Value>& arguments) {
    if (runner_->is_observed()) {
        runner_->set_source(format_script_location(callee.loaded.script));
    }
    host_->call_function(callee, arguments);
}

std::vector<Node> ScriptScheduler::list_instances(Duration period) const {
    std::vector<Node> instances;
    if (const auto entry = periodic_prototypes_.find(period); entry != periodic_prototypes_.end()) {
        for (const Prototype& prototype : entry->second) {
            if (prototype.exists()) {
                std::ranges::copy(prototype.instances(), std::back_inserter(instances));
            }
        }
    }
    return instances;
}

void ScriptScheduler::schedule_batch(const Node& root, const Timer& timer) {
    const Duration period(timer.data.as_integer());
    if (!periodic_prototypes_.contains(period)) {
        return root.cancel_timer(timer.name);
    }
    if (std::vector<Node> instances = list_instances(period); !instances.empty()) {
        // The cost of listing counts for the script of the median instance.
        const Prototype prototype = instances[instances.size() / 2].prototype().value();
        runner_->set_source(script_locations_.at(prototype.uuid()));
        pending_batches_.insert_or_assign(period, std::move(instances));
        root.start_timer(make_timer(instance_batch_handler, period, batch_delay));
    }
}

void ScriptScheduler::run_batch(Duration period) {
    // The list is missing if the world was loaded, or this firing undone, since `schedule_batch`.
    auto pending_batch = pending_batches_.extract(period);
    const std::vector<Node> instances =
        pending_batch ? std::move(pending_batch.mapped()) : list_instances(period);

    const Timer timer = make_timer(single_instance_handler, period, batch_delay);
    bool may_continue = true;
    for (const Node& instance : instances) {
        if (!instance.exists() || instance.is_parked()) {
            continue;
        }
        if (may_continue) {
            may_continue =
                runner_->run_task(instance, timer.name, [&] { run_instance(instance, timer); });
        } else {
            instance.start_timer(timer);
        }
    }
}

}  // namespace worldtree::lua
