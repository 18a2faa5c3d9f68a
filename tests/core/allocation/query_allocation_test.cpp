// A compiled query does not allocate once its buffers have grown.

#include "core/allocation/failing_allocator.hpp"
#include "support/support.hpp"

namespace worldtree::test {

TEST_CASE_METHOD(SingleRoomFixture, "a warm compiled query does not allocate") {
    const Actor guild = room.add<Actor>("a guild whose name is long enough to allocate");
    guild.set_label("guild");
    tree.define_index("level");
    const Prototype creature = tree.define_prototype("creature", Kind::actor);
    creature.set("skills", Value::List{"carving", guild.link()});
    creature.set("max_hp", 10);
    for (int index = 0; index < 400; ++index) {
        const Node instance = room.spawn(creature);
        instance.set("level", index);
        instance.set("hp", index % 20);
        instance.set("guild", guild.link());
    }
    room.spawn(creature).park();

    const auto [rule, expected_count] = GENERATE(table<std::string, std::size_t>({
        {"hp < max_hp", 200},
        {"level >= 10 and level < 30", 20},
        {"guild->name = 'a guild whose name is long enough to allocate' and guild = @guild and "
         "skills contains @guild and is creature and not tag boss and kind = actor and has hp",
         400},
    }));
    const bool is_restricted = GENERATE(false, true);
    CAPTURE(rule, is_restricted);
    const Query query = tree.compile_query(
        rule, is_restricted ? QueryOptions{.subtree = room.as(guild)}
                            : QueryOptions{.include_parked = true, .include_prototypes = true});

    std::size_t visit_count = 0;
    std::size_t nested_count = 0;
    const std::function<void()> iterate_query = [&] {
        visit_count = 0;
        for (const Node node : query) {
            nested_count = visit_count == 0 ? query.get_count() : nested_count;
            visit_count += query.matches(node) ? 1 : 0;
        }
    };
    iterate_query();

    CHECK_FALSE(run_with_allocation_failure(0, FailureMode::once, iterate_query).was_injected);
    CHECK(visit_count == expected_count);
    CHECK(nested_count == expected_count);
}

}  // namespace worldtree::test
