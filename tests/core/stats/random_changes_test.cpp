#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "core/stats/hero_fixture.hpp"
#include "core/stats/naive_stat.hpp"
#include "support/property.hpp"

namespace worldtree::test {
namespace {

constexpr std::array stat_paths{"attack", "speed"};
constexpr std::array input_paths{"attack", "speed", "level", "level", "cap"};
constexpr std::array identifiers{"red", "blue"};  // Tags, labels, sources and ids.
constexpr std::array compartment_names{"inside", "worn", "worn.head", "held"};
constexpr std::size_t max_node_count = 24;

/// Applies random changes to a small world. Each step has its own seed, so that RapidCheck can
/// shrink a failing sequence by omitting steps.
class RandomChangeFixture {
public:
    RandomChangeFixture() {
        const Area area = tree_.root().add<Realm>("realm").add<World>("world").add<Area>("area");
        const Prototype gear = tree_.define_prototype("gear");
        const Prototype sword = tree_.define_prototype("sword", gear);
        for (const char* name : {"cellar", "attic"}) {
            const Actor actor = area.add<Room>(name).add<Actor>("actor");
            actor.set("attack", 100);
            actor.set("speed", 0.7);
            actor.spawn(gear, "worn").spawn(sword);
        }
        gear.set("level", 2);
        configure_tree();
    }

    void run_step(std::uint32_t seed) {
        rng_.seed(seed);
        if (sample_one_in(60)) {
            tree_ = save_and_reload(tree_);
            configure_tree();
        } else if (sample_one_in(10)) {
            tree_.undo();
        } else if (sample_one_in(8)) {
            run_and_roll_back(tree_, [&] {
                for (int change_index = 0; change_index < 3; ++change_index) {
                    apply_random_change();
                    check_sampled_stats();
                }
            });
        } else {
            apply_random_change();
        }
        check_sampled_stats();
    }

    void check_base_after_removal() {
        tree_.advance(1h);
        for (const Object& object : collect_objects()) {
            for (const std::string identifier : identifiers) {
                object.reset_modifiers(identifier);
                object.reset_modifiers("collectible:" + identifier);
                object.reset_modifiers("boost:" + identifier);  // Parked boosts have not expired.
            }
        }
        for (const Node& node : collect_nodes()) {
            for (const char* stat : stat_paths) {
                const Value value = node.stat(stat).value_or(Value());
                RC_ASSERT(value == get_stored(node, stat));
                RC_ASSERT(value.type() == get_stored(node, stat).type());
            }
        }
    }

private:
    void configure_tree() {
        tree_.set_undo_limit(8);
        for (const auto& [name, method] : methods_) {
            tree_.define_stat_method(name, method);
        }
    }

    /// Checks only a sample, so that some cached stats stay unread across many changes.
    void check_sampled_stats() {
        for (const Node& node : collect_nodes()) {
            const std::string stat = pick_element(stat_paths);
            if (!sample_one_in(3)) {
                const std::optional<Value> cached_value = node.stat(stat);
                RC_ASSERT(
                    (cached_value ? std::optional(cached_value->as_number()) : std::nullopt) ==
                    compute_naive_stat(node, stat, methods_));
            }
        }
    }

    void apply_random_change() {
        try {
            if (sample_one_in(3)) {
                change_structure(pick_element(collect_nodes()));
            } else if (sample_one_in(4)) {
                change_node(pick_element(collect_nodes()));
            } else {
                change_object(pick_element(collect_objects()));
            }
        } catch (const Error& error) {
            // Random moves and labels may be invalid.
            constexpr std::array expected_codes{ErrorCode::wrong_nesting, ErrorCode::cycle,
                                                ErrorCode::duplicate};
            RC_ASSERT(std::ranges::count(expected_codes, error.code()) == 1);
        }
    }

    void change_structure(const Node& node) {
        const Node parent = pick_parent(node.kind());
        const bool is_below_node_limit = tree_.size() < max_node_count;
        if (node.kind() < Kind::room) {
            return;
        }
        if (sample_one_in(10) && node.kind() != Kind::room) {
            node.destroy();
        } else if (sample_one_in(10)) {
            node.park();
        } else if (sample_one_in(5) && is_below_node_limit) {
            node.clone(parent, pick_element(compartment_names));
        } else if (sample_one_in(5) && is_below_node_limit) {
            node.spawn(pick_element(tree_.prototypes()), pick_element(compartment_names));
        } else {
            node.move_to(parent, pick_element(compartment_names));
        }
    }

    void change_node(const Node& node) {
        if (sample_one_in(5)) {
            node.set_label(sample_one_in(3) ? "" : pick_element(identifiers));
        } else if (sample_one_in(8)) {
            node.set_alias(
                pick_element(identifiers),
                sample_one_in(3) ? std::nullopt : std::optional(pick_element(collect_nodes())));
        } else if (sample_one_in(3) && node.kind() >= Kind::item) {
            node.set_prototype(sample_one_in(3) ? std::nullopt
                                                : std::optional(pick_element(tree_.prototypes())));
        } else if (sample_one_in(3)) {
            RC_ASSERT(tree_.advance(1ms * generate_index(4000)).empty());
        } else {
            node.grant_boost({.id = pick_element(identifiers),
                              .duration = 1s * (1 + generate_index(4)),
                              .modifiers = generate_modifiers(),
                              .stacking = static_cast<Stacking>(generate_index(3)),
                              .max_stacks = 3});
        }
    }

    void change_object(const Object& object) {
        const std::array<std::function<void()>, 10> change_functions{
            [&] { object.set_modifiers(pick_element(identifiers), generate_modifiers()); },
            [&] { object.set_modifiers(pick_element(identifiers), generate_modifiers()); },
            [&] { object.reset_modifiers(pick_element(identifiers)); },
            [&] {
                object.set_collectible({pick_element(identifiers), "level", generate_modifiers(),
                                        generate_conditions()});
            },
            [&] { object.set(pick_element(input_paths), generate_index(4)); },
            [&] { object.set(pick_element(input_paths), pick_number()); },
            [&] { object.erase(pick_element(input_paths)); },
            [&] { object.reset(pick_element(input_paths)); },
            [&] { object.add_tag(pick_element(identifiers)); },
            [&] { object.remove_tag(pick_element(identifiers)); },
        };
        pick_element(change_functions)();
    }

    std::vector<Modifier> generate_modifiers() {
        std::vector<Modifier> modifiers(generate_index(4));
        for (Modifier& modifier : modifiers) {
            modifier.stat = pick_element(stat_paths);
            modifier.op = static_cast<Op>(generate_index(sample_one_in(4) ? 8 : 6));
            modifier.value =
                modifier.op == Op::method ? Value(pick_element(identifiers)) : pick_number();
            modifier.reach = static_cast<Reach>(generate_index(4));
            if (modifier.reach == Reach::wearer && sample_one_in(3)) {
                modifier.compartments = {pick_element(compartment_names)};
            }
            if (sample_one_in(3)) {
                modifier.target =
                    sample_one_in(2)
                        ? Target::with_id(pick_element(identifiers))
                        : Target{.tags = {pick_element(identifiers), pick_element(identifiers)}};
            }
            modifier.conditions = generate_conditions();
            if (sample_one_in(6)) {
                modifier.limits = pick_element(std::array<Limits, 4>{{{.min = 2},
                                                                      {.max = 150.5},
                                                                      {.min_property = "cap"},
                                                                      {.max_property = "cap"}}});
            }
        }
        return modifiers;
    }

    std::vector<Condition> generate_conditions() {
        if (!sample_one_in(4)) {
            return {};
        }
        return {{pick_element(input_paths), static_cast<Compare>(generate_index(6)),
                 generate_index(4)}};
    }

    Value pick_number() { return pick_element(std::array<Value, 7>{1, 2, 3, 0.1, 0.7, 1.1, 2.5}); }

    Node pick_parent(Kind kind) {
        std::vector<Node> candidates = collect_nodes();
        std::erase_if(candidates,
                      [&](const Node& candidate) { return !can_contain(candidate.kind(), kind); });
        return candidates.empty() ? tree_.root() : pick_element(candidates);
    }

    [[nodiscard]] std::vector<Node> collect_nodes() const {
        std::vector<Node> result = tree_.parked().to_vector();
        result.push_back(tree_.root());
        for (std::size_t index = 0; index < result.size(); ++index) {
            std::ranges::copy(result[index].children(), std::back_inserter(result));
        }
        return result;
    }

    [[nodiscard]] std::vector<Object> collect_objects() const {
        std::vector<Object> result;
        std::ranges::copy(collect_nodes(), std::back_inserter(result));
        std::ranges::copy(tree_.prototypes(), std::back_inserter(result));
        return result;
    }

    std::size_t generate_index(std::size_t count) { return rng_() % count; }
    bool sample_one_in(std::size_t count) { return generate_index(count) == 0; }
    template <class Choices>
    typename Choices::value_type pick_element(const Choices& choices) {
        return choices[generate_index(choices.size())];
    }

    Tree tree_;
    std::mt19937 rng_;
    const std::map<std::string, StatMethod> methods_{
        {"red", [](const Value& current) { return std::floor(current.as_number()); }},
        {"blue", [](const Value& current) { return current.as_number() / 3; }}};
};

TEST_CASE("under random changes cached stats equal naive ones, and the base after removal") {
    check_property(25, [] {
        RandomChangeFixture fixture;
        const auto seed_generator =
            rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint32_t>()));
        for (const std::uint32_t step_seed : *rc::gen::resize(
                 200, rc::gen::container<std::vector<std::uint32_t>>(seed_generator))) {
            fixture.run_step(step_seed);
        }
        fixture.check_base_after_removal();
    });
}

}  // namespace
}  // namespace worldtree::test
