// Effects and modifiers. contestants/reldens.mjs and idlekit.mjs do the same work in the peers.

#include <fmt/format.h>

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "contestants/worldtree.hpp"
#include "worldtree/effect.hpp"
#include "worldtree/modifier_registry.hpp"
#include "worldtree/receipt.hpp"

namespace worldtree::bench {
namespace {

/// Applies +5 to one hero's attack, and reverts it.
std::int64_t measure_effect(WorldtreeFixture& fixture, State& state) {
    const Node hero = fixture.pick_room().add<Actor>("hero");
    hero.set("stats/attack", 100);
    const Effect attack_effect{.property = "stats/attack", .op = Op::inc, .value = 5};
    fixture.world.start_tracking();
    std::int64_t sum = 0;
    for ([[maybe_unused]] auto iteration : state) {
        Receipt receipt = hero.apply(attack_effect);
        sum += receipt.after().as_integer();
        receipt.revert();
    }
    return sum + hero.integer("stats/attack");
}

constexpr std::size_t producer_count = 16;
constexpr std::size_t producer_tag_count = 4;

/// The only modifier of a source. Sources cycle through 2 stats, 3 targets and 2 operations.
Modifier make_modifier(std::size_t source_index, std::size_t version) {
    const std::array targets{
        Target::all(), Target::with_id(fmt::format("producer-{}", source_index % producer_count)),
        Target::with_tag(fmt::format("tag-{}", source_index % producer_tag_count))};
    const auto step = static_cast<double>(1 + (source_index + version) % 7);
    const bool is_multiplier = source_index % 5 == 0;
    return {.stat = source_index / 3 % 2 == 0 ? "yield" : "speed",
            .op = is_multiplier ? Op::mul : Op::inc,
            .value = is_multiplier ? 1 + step / 1024 : step / 4,
            .target = targets[source_index % 3]};
}

ModifierSource make_source(std::size_t source_index, std::size_t version = 0) {
    return {fmt::format("source-{}", source_index), {make_modifier(source_index, version)}};
}

/// The `size` modifier sources of an idle game, and one stat query per producer.
struct RegistryFixture {
    explicit RegistryFixture(std::size_t size) {
        for (std::size_t source = 0; source < size; ++source) {
            sources.push_back(make_source(source));
        }
        for (std::size_t producer = 0; producer < producer_count; ++producer) {
            queries[producer] = {.stat = "yield",
                                 .id = fmt::format("producer-{}", producer),
                                 .tags = {fmt::format("tag-{}", producer % producer_tag_count)}};
        }
    }
    [[nodiscard]] ModifierRegistry make_registry() const {
        ModifierRegistry registry;
        for (const auto& [source, modifiers] : sources) {
            registry.set(source, modifiers);
        }
        return registry;
    }

    std::vector<ModifierSource> sources;
    std::array<StatQuery, producer_count> queries;
};

/// If `is_replacing`, one source is replaced after every 100 reads.
template <bool is_replacing>
double measure_resolution(const RegistryFixture& fixture, State& state) {
    ModifierRegistry registry = fixture.make_registry();
    std::vector<ModifierSource> replacements;
    for (std::size_t version = 1; std::ssize(replacements) * 100 < state.max_iterations;
         ++version) {
        replacements.push_back(make_source(version * 7 % fixture.sources.size(), version));
    }
    double sum = 0;
    for (const StatQuery& query : fixture.queries) {
        sum += registry.resolve(query);  // The first reads are untimed setup.
    }
    std::size_t read_count = 0;
    for ([[maybe_unused]] auto iteration : state) {
        sum += registry.resolve(fixture.queries[read_count % producer_count]);
        if (++read_count % 100 == 0 && is_replacing) {
            const auto& [source, modifiers] = replacements[read_count / 100 - 1];
            registry.set(source, modifiers);
        }
    }
    return sum;
}

/// Includes the first `resolve` call, so that lazily deferred work is measured.
double measure_registry_build(const RegistryFixture& fixture, State& state) {
    return time_call(state,
                     [&] {
                         ModifierRegistry registry = fixture.make_registry();
                         const double result = registry.resolve(fixture.queries.front());
                         return std::pair{result, std::move(registry)};
                     })
        .first;
}

/// Toggles a realm-wide modifier and reads one affected stat. All stats are cached beforehand.
double measure_realm_switch(WorldtreeFixture& fixture, State& state) {
    const Key& level_key = fixture.world.level_key;
    const Node realm = fixture.world.tree.at(":0");
    const Node observed_node = fixture.pick_leaf();
    const std::array<std::vector<Modifier>, 2> modifier_lists{
        {{{.stat = "level", .op = Op::mul, .value = 2, .reach = Reach::contents}}, {}}};
    double sum = 0;
    realm.set_modifiers("festival", modifier_lists[0]);
    for (const Node node : realm.descendants()) {
        sum += node.stat(level_key, 0).as_number();
    }
    fixture.world.start_tracking();
    std::size_t switch_count = 0;
    for ([[maybe_unused]] auto iteration : state) {
        realm.set_modifiers("festival", modifier_lists[++switch_count % 2]);
        sum += observed_node.stat(level_key, 0).as_number();
    }
    return sum;
}

const RowRegistrar row_registrar([] {
    add_row<WorldtreeFixture>({"effect", small_world_size, "worldtree", fast_iteration_count},
                              measure_effect);
    for (const auto& [source_count, read_count] :
         {std::pair{10U, 200'000}, std::pair{100U, 100'000}, std::pair{10'000U, 5'000}}) {
        add_row<RegistryFixture>({"resolve_modifiers", source_count, "worldtree", read_count},
                                 measure_resolution<false>);
        add_row<RegistryFixture>(
            {"resolve_modifiers_replacing", source_count, "worldtree", read_count},
            measure_resolution<true>);
    }
    for (const std::size_t source_count : {1'000U, 10'000U, 100'000U}) {
        add_row<RegistryFixture>({"build_registry", source_count}, measure_registry_build);
    }
    for (const std::size_t size : world_sizes) {
        add_row<WorldtreeFixture>({"switch_realm_modifier", size, "worldtree", 10'000, 3},
                                  measure_realm_switch);
    }
});

}  // namespace
}  // namespace worldtree::bench
