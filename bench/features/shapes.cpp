// Benchmarks of very wide, deep or large worlds. Operation cost should not grow with size.

#include <fmt/format.h>

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "contestants/worldtree.hpp"

namespace worldtree::bench {
namespace {

struct ShapeFixture {
    WorldtreeContestant world{0};
    Area area = world.tree.root().add<Realm>("Midgard").add<World>("Overworld").add<Area>("Town");
    Node hall = area.add<Room>("Hall");
    Node yard = area.add<Room>("Yard");
    WorkloadRandom rng;
};

/// A hall with `size` items.
struct WideFixture : ShapeFixture {
    explicit WideFixture(std::size_t size) {
        for (std::uint32_t serial = 0; serial < size; ++serial) {
            items.push_back(world.add_node(hall, make_item_spec(serial)));
        }
    }
    std::uint32_t pick_index() { return rng.generate_index(items.size()); }

    std::vector<Node> items;
};

/// Destroys a random child and adds a new one, which reuses its id.
std::int64_t measure_wide_replace(WideFixture& fixture, State& state) {
    fixture.world.start_tracking();
    return time_queries(state, generate_queries(state, [&] { return fixture.pick_index(); }),
                        [&](std::uint32_t id) {
                            fixture.items[id].destroy();
                            fixture.items[id] = fixture.hall.add<Item>("pebble");
                            return static_cast<std::int64_t>(fixture.hall.child_count());
                        });
}

/// Moves a random child to another room and back.
std::int64_t measure_wide_move(WideFixture& fixture, State& state) {
    fixture.world.start_tracking();
    return time_queries(
        state, generate_queries(state, [&] { return fixture.items[fixture.pick_index()]; }),
        [&](const Node& item) {
            item.move_to(fixture.yard);
            item.move_to(fixture.hall);
            return fixture.world.get_serial(item);
        });
}

std::int64_t measure_wide_child_named(WideFixture& fixture, State& state) {
    return time_queries(
        state, generate_queries(state, [&] { return make_item_spec(fixture.pick_index()).name; }),
        [&](const std::string& name) {
            return fixture.world.get_serial(fixture.hall.child_named(name).value());
        });
}

/// A chain of `size` nested items.
struct DeepFixture : ShapeFixture {
    explicit DeepFixture(std::size_t size) {
        for (std::uint32_t serial = 1; serial < size; ++serial) {
            innermost = world.add_node(innermost, make_item_spec(serial));
        }
    }
    Node outermost = world.add_node(hall, make_item_spec(0));
    Node innermost = outermost;
};

/// Adds an item to the innermost node, sets its properties, reads one and destroys the item.
std::int64_t measure_deep_add(DeepFixture& fixture, State& state) {
    fixture.world.start_tracking();
    return time_queries(
        state,
        generate_queries(state, [&] { return make_item_spec(fixture.rng.generate_index(1000)); }),
        [&](const NodeSpec& spec) {
            const Node item = fixture.world.add_node(fixture.innermost, spec);
            const std::int64_t serial = fixture.world.get_serial(item);
            item.destroy();
            return serial;
        });
}

/// Moves the whole chain between two rooms.
std::int64_t measure_deep_move(DeepFixture& fixture, State& state) {
    const std::array rooms{fixture.yard, fixture.hall};
    std::size_t move_count = 0;
    fixture.world.start_tracking();
    return time_queries(state, generate_queries(state, [&] { return rooms[move_count++ % 2]; }),
                        [&](const Node& room) {
                            fixture.outermost.move_to(room);
                            return static_cast<std::int64_t>(room.child_count());
                        });
}

/// Formats the innermost address and resolves it. The expected cost is O(depth).
std::int64_t measure_deep_address(DeepFixture& fixture, State& state) {
    return time_queries(
        state, generate_queries(state, [&] { return fixture.innermost; }), [&](const Node& box) {
            return fixture.world.get_serial(fixture.world.resolve_address(box.address().text()));
        });
}

/// A tree with `size` prototypes.
struct ManyPrototypesFixture : ShapeFixture {
    explicit ManyPrototypesFixture(std::size_t size) {
        for (std::size_t serial = 0; serial < size; ++serial) {
            names.push_back(fmt::format("object-{}", serial));
            world.tree.define_prototype(names.back()).set(world.serial_key, serial);
        }
    }
    std::vector<std::string> names;
};

/// Finds a random prototype by name and spawns it.
std::int64_t measure_spawn(ManyPrototypesFixture& fixture, State& state) {
    fixture.world.start_tracking();
    return time_queries(
        state,
        generate_queries(
            state, [&] { return fixture.names[fixture.rng.generate_index(fixture.names.size())]; }),
        [&](const std::string& name) {
            return fixture.world.get_serial(
                fixture.hall.spawn(fixture.world.tree.find_prototype(name).value()));
        });
}

/// 1,000 items with `size` properties each, accessed by path text.
struct ManyPropertiesFixture : WideFixture {
    explicit ManyPropertiesFixture(std::size_t size) : WideFixture(1'000) {
        for (std::size_t serial = 0; serial < size; ++serial) {
            paths.push_back(fmt::format("skills/skill-{}", serial));
            for (const Node& item : items) {
                item.set(paths.back(), serial);
            }
        }
    }
    std::vector<std::string> paths;
};

/// Increments a random property of a random item.
std::int64_t measure_many_properties(ManyPropertiesFixture& fixture, State& state) {
    fixture.world.start_tracking();
    const auto make_query = [&] {
        return std::pair{fixture.items[fixture.pick_index()],
                         Key(fixture.paths[fixture.rng.generate_index(fixture.paths.size())])};
    };
    return time_queries(state, generate_queries(state, make_query), [](const auto& query) {
        const std::int64_t level = query.first.integer(query.second) + 1;
        query.first.set(query.second, level);
        return level;
    });
}

/// A book and at least `size` bytes of text.
struct LongTextFixture : ShapeFixture {
    explicit LongTextFixture(std::size_t size) {
        while (text.size() < size) {
            text += "\"Once upon a time,\" she began, in the café by the sea.\n";
        }
    }
    std::string text;
    Node book = hall.add<Item>("book");
};

/// Sets the text, saves the world and reads the text back from the file.
std::size_t measure_long_text(LongTextFixture& fixture, State& state) {
    const ScratchDirectory directory;
    return time_call(state, [&] {
        fixture.book.set("text", fixture.text);
        Store::create(directory / "world.db").save(fixture.world.tree);
        return Store::read(directory / "world.db")
            .find(fixture.book.uuid())
            .value()
            .text("text")
            .size();
    });
}

/// Queries the whole world with a rule that cannot use an index.
std::size_t measure_query(WorldtreeFixture& fixture, State& state) {
    return time_call(state, [&] { return fixture.world.tree.query("kind = item and level > 50"); })
        .size();
}

const RowRegistrar row_registrar([] {
    constexpr std::int64_t iteration_count = 10'000;
    for (const std::size_t child_count : {1'000U, 1'000'000U}) {
        add_row<WideFixture>({"wide_replace", child_count, "worldtree", iteration_count},
                             measure_wide_replace);
        add_row<WideFixture>({"wide_move", child_count, "worldtree", iteration_count},
                             measure_wide_move);
        add_row<WideFixture>({"wide_child_named", child_count, "worldtree", iteration_count},
                             measure_wide_child_named);
    }
    for (const std::size_t depth : {100U, 10'000U}) {
        add_row<DeepFixture>({"deep_add", depth, "worldtree", iteration_count}, measure_deep_add);
        add_row<DeepFixture>({"deep_move", depth, "worldtree", iteration_count}, measure_deep_move);
        add_row<DeepFixture>({"deep_address", depth, "worldtree", 200}, measure_deep_address);
    }
    for (const std::size_t property_count : {5U, 50U, 500U}) {
        add_row<ManyPropertiesFixture>(
            {"many_properties", property_count, "worldtree", iteration_count},
            measure_many_properties);
    }
    for (const std::size_t byte_count : {1'000'000U, 10'000'000U}) {
        add_row<LongTextFixture>({"long_text", byte_count}, measure_long_text);
    }
    for (const std::size_t node_count : world_sizes) {
        add_row<WorldtreeFixture>({"query", node_count}, measure_query);
    }
    for (const std::size_t prototype_count : {10U, 10'000U}) {
        add_row<ManyPrototypesFixture>({"spawn", prototype_count, "worldtree", iteration_count},
                                       measure_spawn);
    }
});

}  // namespace
}  // namespace worldtree::bench
