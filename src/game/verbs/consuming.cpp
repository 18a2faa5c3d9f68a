// The verbs eat and drink.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "game/messages/guarded_read.hpp"
#include "game/verbs/actions.hpp"
#include "worldtree/effect.hpp"
#include "worldtree/game/traits.hpp"
#include "worldtree/receipt.hpp"
#include "worldtree/text.hpp"

namespace worldtree::verbs {
namespace {

constexpr double default_boost_seconds = 60;
constexpr double max_boost_seconds = 1e12;

[[noreturn]] void throw_invalid_property(const Node& food, std::string_view property_name,
                                         std::string_view expected) {
    const std::string actual = to_string(food.get(property_name).value_or(Value()));
    throw Error(ErrorCode::invalid_argument,
                fmt::format("the {} of {} must be {}, got {}", property_name,
                            in_quotes(food.name()), expected, actual));
}

std::vector<Effect> parse_effects(const Node& food) {
    const Value effect_list = food.get("effects").value_or(Value::List{});
    const auto is_effect = [](const Value& entry) {
        return entry.is_list() && (entry.as_list().size() == 3 || entry.as_list().size() == 4) &&
               entry.as_list()[0].is_text() && entry.as_list()[1].is_text();
    };
    if (!effect_list.is_list() || !std::ranges::all_of(effect_list.as_list(), is_effect)) {
        throw_invalid_property(food, "effects",
                               "a list such as [[stats/hp, inc, 5, stats/max_hp]]");
    }
    std::vector<Effect> effects;
    for (const Value& entry : effect_list.as_list()) {
        const Value::List& items = entry.as_list();
        Effect effect{items[0].as_text(), parse_op(items[1].as_text()), items[2]};
        if (items.size() == 4 && items[3].is_text()) {
            effect.limits.max_property = items[3].as_text();
        } else if (items.size() == 4) {
            effect.limits.max = items[3];
        }
        effects.push_back(std::move(effect));
    }
    return effects;
}

/// The boost id is the name of `food`, so consuming it again restarts the duration.
void grant_boost(const Node& food, const Node& actor) {
    for (ModifierSource& source : collect_modifier_sources(food)) {
        if (source.source != "consumed" || source.modifiers.empty()) {
            continue;
        }
        const double seconds = food.number("boost_seconds", default_boost_seconds);
        if (seconds <= 0 || seconds > max_boost_seconds) {
            throw_invalid_property(food, "boost_seconds", "above 0 and at most 1e12");
        }
        for (Modifier& modifier : source.modifiers) {
            modifier.reach = Reach::self;
            modifier.compartments.clear();
        }
        actor.grant_boost({.id = name_of(food),
                           .duration = Duration(std::llround(std::ceil(seconds * 1000))),
                           .modifiers = std::move(source.modifiers)});
    }
}

void consume_object(const VerbContext& context, std::string_view trait) {
    const Node& food = context.get_noun_node();
    const std::string& verb = context.action.verb();
    if (!context.require_condition(has_trait(food, trait) && context.noun->compartment.empty(),
                                   verb + ".cannot") ||
        !context.require_condition(get_remaining_drinks(food).value_or(1) > 0, "drink.empty")) {
        return;
    }
    const bool is_retained = is_fixed(food) || food.has("drinks");
    const bool is_usable_directly = context.is_carrying(food) && is_retained;
    if (!(is_usable_directly ||
          (is_fixed(food) ? context.require_reach(food) : context.ensure_in_hand(food))) ||
        !context.ensure_open({food})) {
        return;
    }
    // Hidden contents do not block the action, because they are moved out first.
    if (const Verdict verdict =
            is_retained ? Verdict::allow() : context.to_restricted(food).can("destroy");
        verdict.error_code == ErrorCode::denied && !context.action.allows(verdict, food)) {
        return;
    }
    context.report_action(verb + (is_retained ? ".some" : ".done"));
    for (const Effect& effect : parse_effects(food)) {
        static_cast<void>(context.actor.apply(effect));
    }
    grant_boost(food, context.actor);
    if (get_remaining_drinks(food)) {
        static_cast<void>(food.apply({.property = "drinks", .op = Op::dec, .value = 1}));
    } else if (!is_retained) {
        for (const Node child : food.children()) {  // The contents are not destroyed.
            child.move_to(context.actor);
        }
        context.action.use_up(context.to_restricted(food));
    }
}

}  // namespace

std::optional<double> get_remaining_drinks(const Node& vessel) {
    const auto read_number = [&](const Key& key) {
        const std::optional<Value> value = detail::find_readable_property(vessel, key);
        return value && value->is_number() ? std::optional(value->as_number()) : std::nullopt;
    };
    return read_number("max_drinks").value_or(0) < 0 ? std::nullopt : read_number("drinks");
}

void perform_eat(const VerbContext& context) { consume_object(context, "edible"); }

void perform_drink(const VerbContext& context) { consume_object(context, "drinkable"); }

}  // namespace worldtree::verbs
