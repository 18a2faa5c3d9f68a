// Benchmarks of a world after many changes, which should perform like a new one.

#include <cstdint>
#include <filesystem>
#include <vector>

#include "contestants/worldtree.hpp"

namespace worldtree::bench {
namespace {

/// The small world after `change_count` changes. Each moves or replaces a random item.
struct AgedWorldFixture {
    explicit AgedWorldFixture(std::size_t change_count) {
        constexpr std::size_t changes_per_save = 10'000;
        for (std::uint32_t change_number = 1; change_number <= change_count; ++change_number) {
            Node& item = populated.handles[populated.rng.pick_element(populated.world_spec.leaves)];
            if (change_number % 2 == 0) {
                item.move_to(populated.pick_room());
            } else {
                item.destroy();
                item = populated.world.add_node(populated.pick_room(),
                                                make_item_spec(change_number % 1000));
            }
            if (change_number % changes_per_save == 0) {
                store.save(populated.world.tree);
            }
        }
    }

    WorldtreeFixture populated{small_world_size};
    ScratchDirectory directory;
    Store store = Store::create(directory / "world.db");
};

/// Finds a random node by its UUID and by its address, and reads a random room.
std::int64_t measure_reads(AgedWorldFixture& fixture, State& state) {
    WorldtreeFixture& populated = fixture.populated;
    const auto make_query = [&] {
        return std::pair{populated.pick_leaf().uuid(), populated.pick_room()};
    };
    return time_queries(state, generate_queries(state, make_query), [&](const auto& query) {
        const Node item = populated.world.resolve_address(
            populated.world.find_node(query.first).address().text());
        return populated.world.get_serial(item) + populated.world.sum_child_serials(query.second);
    });
}

struct ChangeCountFixture {
    std::size_t count;
};

std::size_t measure_aged_memory(const ChangeCountFixture& fixture, State& state) {
    return measure_memory(state, 1,
                          [&] { return std::make_unique<AgedWorldFixture>(fixture.count); })
        ->populated.world.size();
}

/// Reports the size of the database file, including its write-ahead log.
std::size_t measure_file_size(AgedWorldFixture& fixture, State& state) {
    std::uintmax_t byte_count = 0;
    for ([[maybe_unused]] auto iteration : state) {
        for (const auto& file : std::filesystem::directory_iterator(fixture.directory / "")) {
            byte_count += file.file_size();
        }
    }
    state.counters["bytes"] = static_cast<double>(byte_count);
    return fixture.populated.world.size();
}

const RowRegistrar row_registrar([] {
    for (const std::size_t change_count : {20'000U, 1'000'000U, 10'000'000U}) {
        add_row<AgedWorldFixture>({"played_read", change_count, "worldtree", fast_iteration_count},
                                  measure_reads);
        add_row<ChangeCountFixture>({"played_memory", change_count, "worldtree", 1, 1},
                                    measure_aged_memory);
        add_row<AgedWorldFixture>({"played_file", change_count, "worldtree", 1, 1},
                                  measure_file_size);
    }
});

}  // namespace
}  // namespace worldtree::bench
