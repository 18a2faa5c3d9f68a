#include "core/api/boosts.hpp"

#include "core/api/modifiers.hpp"
#include "worldtree/receipt.hpp"

namespace worldtree {
namespace detail {
namespace {

constexpr std::string_view expiry_handler = "boost:end";
constexpr std::string_view tick_handler = "boost:tick";

std::string make_boost_source_key(std::string_view id) {
    return fmt::format("{}{}", boost_prefix, id);
}

std::string make_timer_name(std::string_view handler, std::string_view id) {
    return fmt::format("{}:{}", handler, id);
}

const RunningBoost* find_boost(const Graph& graph, Slot node, std::string_view id) {
    const auto* source = graph.find_record<SourceRecord>(node, make_boost_source_key(id));
    return source != nullptr ? std::get_if<RunningBoost>(&source->data) : nullptr;
}

Duration get_remaining_time(const TreeState& state, Slot node, std::string_view id) {
    const auto* expiry =
        state.graph.find_record<TimerRecord>(node, make_timer_name(expiry_handler, id));
    return expiry != nullptr ? state.editor.get_remaining_time(*expiry) : Duration::zero();
}

void start_boost_timer(TreeState& state, Slot node, std::string_view handler, const Boost& boost,
                       Duration delay) {
    TimerRecord timer;
    timer.name = make_timer_name(handler, boost.id);
    timer.handler = handler;
    timer.due = delay;
    timer.data = boost.id;
    timer.is_expiry = handler == expiry_handler;
    if (!timer.is_expiry) {
        timer.period = delay;
    }
    state.editor.start_timer(node, std::move(timer));
}

/// Keeps the phase of a periodic effect that is already running, so that refreshing a boost does
/// not delay its next tick.
void update_tick_timer(TreeState& state, Slot node, const Boost& boost) {
    const std::string name = make_timer_name(tick_handler, boost.id);
    const auto* tick_timer = state.graph.find_record<TimerRecord>(node, name);
    if (!boost.periodic) {
        state.editor.set_record(node, RecordType::timer, name, nullptr);
    } else if (tick_timer == nullptr || tick_timer->period != boost.period) {
        start_boost_timer(state, node, tick_handler, boost, boost.period);
    }
}

void expire_boost(TreeState& state, Slot node, std::string_view id) {
    state.journal.run_transaction([&] {
        end_boost(state, node, id);
        state.editor.emit_event(node, "boost_expired", id);
    });
}

/// The remaining time of `boost` plus `extension`, clamped to its `max_duration`.
Duration compute_extended_time(const TreeState& state, Slot node, const Boost& boost,
                               Duration extension) {
    return std::min(add_saturated(get_remaining_time(state, node, boost.id), extension),
                    boost.max_duration.value_or(Duration::max()));
}

}  // namespace

bool is_boost_timer(std::string_view name) { return name.starts_with(boost_prefix); }

void fire_boost_timer(TreeState& state, Slot node, const TimerRecord& timer) {
    const std::string& id = timer.data.as_text();
    const RunningBoost* running_boost = find_boost(state.graph, node, id);
    if (timer.is_expiry || running_boost == nullptr || !running_boost->boost.periodic) {
        return expire_boost(state, node, id);
    }
    // Copied, because the effect's method may end the boost.
    const Effect effect = *running_boost->boost.periodic;
    const std::int64_t stacks = running_boost->stacks;
    const Node carrier = HandleAccess::make_node(state, node);
    for (std::int64_t stack = 0; stack < stacks; ++stack) {
        carrier.apply(effect);
    }
}

void end_boost(TreeState& state, Slot node, std::string_view id) {
    state.journal.run_transaction([&] {
        for (const std::string_view handler : {expiry_handler, tick_handler}) {
            state.editor.set_record(node, RecordType::timer, make_timer_name(handler, id), nullptr);
        }
        state.editor.set_record(node, RecordType::source, make_boost_source_key(id), nullptr);
    });
}

}  // namespace detail

using namespace detail;

void Node::grant_boost(const Boost& boost) const {
    const CheckedHandle checked(*this);
    const RunningBoost* running_boost = find_boost(checked.graph, checked.slot, boost.id);
    std::int64_t stacks = 1;
    if (running_boost != nullptr && boost.stacking == Stacking::stack) {
        stacks = running_boost->stacks + 1;
        stacks = std::min(stacks, boost.max_stacks.value_or(stacks));
    }
    const auto source = make_source(checked.graph.symbols, RunningBoost{boost, stacks});
    check_source_replacement(checked, make_boost_source_key(boost.id), source.get());

    const Duration duration =
        boost.stacking == Stacking::extend
            ? compute_extended_time(checked.state, checked.slot, boost, boost.duration)
            : boost.duration;
    checked.state.journal.run_transaction([&] {
        checked.set_record(RecordType::source, make_boost_source_key(boost.id), source);
        start_boost_timer(checked.state, checked.slot, expiry_handler, boost, duration);
        update_tick_timer(checked.state, checked.slot, boost);
    });
}

bool Node::extend_boost(std::string_view id, Duration extension) const {
    const CheckedHandle checked(*this);
    check_source_replacement(checked, make_boost_source_key(id), nullptr);
    const RunningBoost* running_boost = find_boost(checked.graph, checked.slot, id);
    if (running_boost == nullptr) {
        return false;
    }
    const Duration remaining_time =
        compute_extended_time(checked.state, checked.slot, running_boost->boost, extension);
    if (remaining_time > Duration::zero()) {
        start_boost_timer(checked.state, checked.slot, expiry_handler, running_boost->boost,
                          remaining_time);
    } else {
        expire_boost(checked.state, checked.slot, id);
    }
    return true;
}

void Node::cancel_boost(std::string_view id) const { reset_modifiers(make_boost_source_key(id)); }

std::vector<ActiveBoost> Node::boosts() const {
    const CheckedHandle checked(*this);
    std::vector<ActiveBoost> active_boosts;
    if (!checked.is_engine() && has_read_guard(checked.graph, checked.slot)) {
        return active_boosts;
    }
    checked.for_each_record<SourceRecord>([&](const auto& /*key*/, const auto& source) {
        if (const auto* running_boost = std::get_if<RunningBoost>(&source.data)) {
            active_boosts.push_back(
                {running_boost->boost, running_boost->stacks,
                 get_remaining_time(checked.state, checked.slot, running_boost->boost.id)});
        }
    });
    return active_boosts;
}

}  // namespace worldtree
