#include <entt/entity/mixin.hpp>
#include <entt/entity/registry.hpp>

#include "system_rows.hpp"

namespace worldtree::bench {
namespace {

template <Tracking tracking>
class EnttCreatures {
public:
    using Handle = entt::entity;

    EnttCreatures(std::size_t /*room_count*/, std::size_t /*guild_count*/) {
        if constexpr (tracking == Tracking::on) {
            changed_.template on_update<Health>();
        }
    }

    Handle add_creature(const CreatureSpec& spec) {
        const Handle creature = registry_.create();
        healths_.emplace(creature, spec.health);
        if (spec.is_tagged) {
            registry_.emplace<Undead>(creature);
        }
        return creature;
    }

    void heal_wounded() {
        registry_.view<Health>().each([&](Handle creature, Health& health) {
            if (health.hp < health.max_hp) {
                ++health.hp;
                if constexpr (tracking == Tracking::on) {
                    healths_.patch(creature);
                }
            }
        });
    }
    std::int64_t sum_tagged_hp() {
        std::int64_t sum = 0;
        registry_.view<const Health, const Undead>().each(
            [&](const Health& health) { sum += health.hp; });
        return sum;
    }

    void start_tracking() { changed_.clear(); }

private:
    struct Undead {};

    entt::registry registry_;
    entt::storage_for_t<Health>& healths_ = registry_.storage<Health>();
    entt::storage_for_t<entt::reactive>& changed_ = registry_.storage<entt::reactive>();
};

const RowRegistrar row_registrar([] { add_system_rows<EnttCreatures>("entt"); });

}  // namespace
}  // namespace worldtree::bench
