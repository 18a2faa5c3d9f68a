#include <flecs.h>

#include <vector>

#include "contestants/flecs_world.hpp"
#include "system_rows.hpp"

namespace worldtree::bench {
namespace {

/// Rooms use `Parent` storage, since `ChildOf` would give almost every creature its own table.
/// Every query is cached, and guild membership is an exclusive relationship.
template <Tracking tracking>
class FlecsCreatures {
public:
    using Handle = flecs::entity;

    FlecsCreatures(std::size_t room_count, std::size_t guild_count) {
        world_.component<MemberOf>().add(flecs::Exclusive);
        while (rooms_.size() < room_count) {
            rooms_.push_back(world_.entity());
        }
        while (guilds_.size() < guild_count) {
            guilds_.push_back(world_.entity());
            member_queries_.push_back(world_.query_builder<const Health>()
                                          .template with<MemberOf>(guilds_.back())
                                          .cached()
                                          .build());
        }
        health_query_ = world_.query_builder<Health>().cached().build();
        tag_query_ = world_.query_builder<const Health>().template with<Undead>().cached().build();
        if constexpr (tracking == Tracking::on) {
            world_.observer<const Health>()
                .event(flecs::OnSet)
                .each([this](flecs::entity creature, const Health& /*health*/) {
                    changed_.push_back(creature);
                });
        }
    }

    Handle add_creature(const CreatureSpec& spec) {
        const Handle creature = world_.entity(flecs::Parent{rooms_[spec.room]}).set(spec.health);
        set_guild(creature, spec.guild);
        return spec.is_tagged ? creature.add<Undead>() : creature;
    }

    void heal_wounded() {
        if constexpr (tracking == Tracking::on) {
            health_query_.each([](flecs::entity creature, Health& health) {
                if (health.hp < health.max_hp) {
                    ++health.hp;
                    creature.modified<Health>();
                }
            });
        } else {
            health_query_.each([](Health& health) {
                if (health.hp < health.max_hp) {
                    ++health.hp;
                }
            });
        }
    }
    std::int64_t sum_tagged_hp() { return sum_hp(tag_query_); }
    std::int64_t sum_member_hp(std::uint32_t guild) { return sum_hp(member_queries_[guild]); }
    void set_guild(Handle creature, std::uint32_t guild) { creature.add<MemberOf>(guilds_[guild]); }

    void start_tracking() { changed_.clear(); }

private:
    struct Undead {};
    struct MemberOf {};

    static std::int64_t sum_hp(const flecs::query<const Health>& query) {
        std::int64_t sum = 0;
        query.each([&](const Health& health) { sum += health.hp; });
        return sum;
    }

    std::vector<flecs::entity_t> changed_;
    flecs::world world_ = create_world_without_pipeline();
    std::vector<flecs::entity> rooms_;
    std::vector<flecs::entity> guilds_;
    flecs::query<Health> health_query_;
    flecs::query<const Health> tag_query_;
    std::vector<flecs::query<const Health>> member_queries_;
};

const RowRegistrar row_registrar([] { add_system_rows<FlecsCreatures>("flecs"); });

}  // namespace
}  // namespace worldtree::bench
