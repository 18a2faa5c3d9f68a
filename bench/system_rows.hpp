#pragma once

// Benchmarks of systems and queries, for all contestants.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "harness.hpp"
#include "workload.hpp"

namespace worldtree::bench {

inline constexpr std::size_t creature_count = 100'000;
inline constexpr std::size_t creatures_per_room = 20;
inline constexpr std::size_t creatures_per_guild = 1'000;

struct Health {
    std::int64_t hp = 0;
    std::int64_t max_hp = 0;
};

struct CreatureSpec {
    std::uint32_t room;
    std::uint32_t guild;
    bool is_tagged;
    Health health;
};

/// Whether a peer records which creatures a tick changed. worldtree always does.
enum class Tracking : std::uint8_t { off, on };

/// A contestant's world of creatures. A random half are wounded, too badly for a run to heal them,
/// and a tenth have a tag.
template <class Contestant>
struct CreatureFixture {
    explicit CreatureFixture(std::size_t size)
        : guild_count(size / creatures_per_guild), world(size / creatures_per_room, guild_count) {
        constexpr std::int64_t max_hp = 1'000'000;
        for (std::size_t index = 0; index < size; ++index) {
            const std::int64_t hp = rng.generate_index(2) == 0 ? max_hp : rng.generate_index(1'000);
            creatures.push_back(world.add_creature({rng.generate_index(size / creatures_per_room),
                                                    rng.generate_index(guild_count),
                                                    rng.generate_index(10) == 0,
                                                    {hp, max_hp}}));
        }
    }

    std::size_t guild_count;
    Contestant world;
    std::vector<typename Contestant::Handle> creatures;
    WorkloadRandom rng;
};

template <class Contestant>
std::int64_t measure_tick(CreatureFixture<Contestant>& fixture, State& state) {
    fixture.world.start_tracking();
    for ([[maybe_unused]] auto iteration : state) {
        fixture.world.heal_wounded();
    }
    return fixture.world.sum_tagged_hp();
}

template <class Contestant>
std::int64_t measure_tag_query(CreatureFixture<Contestant>& fixture, State& state) {
    std::int64_t sum = fixture.world.sum_tagged_hp();  // Untimed: it may build a cache.
    for ([[maybe_unused]] auto iteration : state) {
        sum += fixture.world.sum_tagged_hp();
    }
    return sum;
}

/// Cycles through 100 guilds, whatever the size of the world.
template <class Contestant>
std::int64_t measure_backlink_query(CreatureFixture<Contestant>& fixture, State& state) {
    const auto guilds = generate_queries(state, [&] { return fixture.rng.generate_index(100); });
    fixture.world.sum_member_hp(0);  // Untimed: it may build an index.
    return time_queries(state, guilds,
                        [&](std::uint32_t guild) { return fixture.world.sum_member_hp(guild); });
}

template <class Contestant>
std::int64_t measure_relation_change(CreatureFixture<Contestant>& fixture, State& state) {
    const auto changes = generate_queries(state, [&] {
        const auto creature =
            fixture.creatures[fixture.rng.generate_index(fixture.creatures.size())];
        return std::pair{creature, fixture.rng.generate_index(fixture.guild_count)};
    });
    fixture.world.sum_member_hp(0);
    fixture.world.start_tracking();
    time_queries(state, changes, [&](const auto& change) {
        fixture.world.set_guild(change.first, change.second);
        return 0;
    });
    return fixture.world.sum_member_hp(0);
}

/// `Contestant` is a template on `Tracking`.
template <template <Tracking> class Contestant>
void add_system_rows(const std::string& name) {
    using Tracked = Contestant<Tracking::on>;
    using Untracked = Contestant<Tracking::off>;
    add_row<CreatureFixture<Tracked>>({"system_tick_tracked", creature_count, name, 30},
                                      measure_tick<Tracked>);
    add_row<CreatureFixture<Untracked>>({"system_tick", creature_count, name, 200},
                                        measure_tick<Untracked>);
    add_row<CreatureFixture<Untracked>>({"query_tag", creature_count, name, 200},
                                        measure_tag_query<Untracked>);
    if constexpr (requires(Untracked world) { world.sum_member_hp(0); }) {
        for (const std::size_t size : {creature_count, large_world_size}) {
            add_row<CreatureFixture<Untracked>>({"query_backlinks", size, name, 2'000},
                                                measure_backlink_query<Untracked>);
        }
        add_row<CreatureFixture<Untracked>>({"relation_change", creature_count, name, 50'000},
                                            measure_relation_change<Untracked>);
    }
}

}  // namespace worldtree::bench
