// Benchmarks of Lua scripts.

#include <fmt/format.h>

#include "harness.hpp"
#include "worldtree/game/scripts.hpp"

namespace worldtree::bench {
namespace {

constexpr std::string_view bell_script = R"(
    function instead.ring() self.rings = self.rings + 1 end
    function before.take(action) action:refuse("It is bolted down.") end
    function after.examine(action) action:tell("It has rung [n] times.", {n = self.rings}) end
)";

enum class HookLanguage : std::uint8_t { lua, cpp };

/// A room with a hero and a bell, plus `prototype_count` prototypes with distinct scripts.
struct LuaHookFixture {
    explicit LuaHookFixture(std::size_t prototype_count,
                            HookLanguage language = HookLanguage::lua) {
        const Room storeroom = area.add<Room>("Store");
        for (std::size_t index = 0; index < prototype_count; ++index) {
            const Prototype prototype = tree.define_prototype(fmt::format("bell-{}", index));
            set_script(tree, prototype, {.text = fmt::format("{}-- {}", bell_script, index)});
            storeroom.spawn(prototype);
        }
        bell.set("rings", 0);
        game.add_verb({.name = "ring", .grammar = {"ring [thing]"}});
        if (language == HookLanguage::lua) {
            bell.set_prototype(tree.find_prototype("bell-0"));
        } else {
            game.add_hook(
                {Stage::instead, bell.link(), "ring", [](Action& action, const Node& self) {
                     self.set("rings", self.integer("rings") + 1);
                     action.finish();
                 }});
        }
        static_cast<void>(scripts.load());
        game.join(hero);
    }

    Tree tree;
    Area area = tree.root().add<Realm>("Midgard").add<World>("Overworld").add<Area>("Abbey");
    Room room = area.add<Room>("Belfry");
    Node hero = room.add<Actor>("hero");
    Node bell = room.add<Item>("bell");
    Game game{tree};
    Scripts scripts{game};
};

std::int64_t measure_hook(LuaHookFixture& fixture, State& state) {
    for ([[maybe_unused]] auto iteration : state) {
        fixture.game.run(fixture.hero, "ring bell");
    }
    return fixture.bell.integer("rings");
}

std::int64_t measure_statement(LuaHookFixture& fixture, State& state, std::string_view statement) {
    const Script script{
        .text = fmt::format("local sum = 0 for i = 1, 1000 do {} end self.sum = sum", statement)};
    for ([[maybe_unused]] auto iteration : state) {
        fixture.scripts.run(script, fixture.bell);
    }
    return fixture.bell.integer("sum") + fixture.bell.integer("rings");
}

std::int64_t measure_read(LuaHookFixture& fixture, State& state) {
    return measure_statement(fixture, state, "sum = sum + self.rings + 1");
}

std::int64_t measure_write(LuaHookFixture& fixture, State& state) {
    return measure_statement(fixture, state, "self.rings = i");
}

std::int64_t measure_load(LuaHookFixture& fixture, State& state) {
    return std::ssize(time_call(state, [&] { return fixture.scripts.load(); }));
}

const RowRegistrar row_registrar([] {
    constexpr std::size_t small_count = 10;
    constexpr std::size_t large_count = 10'000;
    for (const std::size_t size : {small_count, large_count}) {
        add_row<LuaHookFixture>({"lua_hook", size, "worldtree", 2'000}, measure_hook);
    }
    add_row<LuaHookFixture>({"lua_hook", small_count, "no_script", 2'000}, measure_hook,
                            HookLanguage::cpp);
    add_row<LuaHookFixture>({"lua_read", small_count, "worldtree", 200}, measure_read);
    add_row<LuaHookFixture>({"lua_write", small_count, "worldtree", 200}, measure_write);
    add_row<LuaHookFixture>({"lua_load", large_count, "worldtree", 1, 3}, measure_load);
});

}  // namespace
}  // namespace worldtree::bench
