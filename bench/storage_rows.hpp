#pragma once

// Save and load benchmarks for all contestants. A contestant is constructed from a `WorldSpec`
// and implements the methods that its rows need:
//
//   save_world(file)             writes the whole world to a new file, and closes it
//   compute_file_checksum(file)  sums `NumericProperties::compute_checksum` over the file's nodes
//   load_world(file)             returns the world in the file, for `compute_checksum(world)`
//   open_file(file)              saves the world and keeps the file open, for `commit_edits(edits)`

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "harness.hpp"
#include "workload.hpp"

namespace worldtree::bench {

/// A node's new durability.
struct DurabilityEdit {
    std::uint32_t node_index;
    std::int64_t durability;
};

template <class Contestant>
struct StorageFixture {
    explicit StorageFixture(std::size_t size) : world_spec(size), world(world_spec) {}

    ScratchDirectory directory;
    std::filesystem::path file = directory / "world.db";
    WorldSpec world_spec;
    Contestant world;
    WorkloadRandom rng;
};

/// Selects the round count of a full save or load: one, if it takes many seconds.
enum class StorageSpeed : std::uint8_t { normal, slow };
inline int get_round_count(std::size_t size, StorageSpeed speed) {
    const int large_round_count = speed == StorageSpeed::slow ? 1 : 3;
    return size == small_world_size ? 7 : large_round_count;
}

template <class Contestant>
void add_save_rows(const std::string& name, StorageSpeed speed = StorageSpeed::normal) {
    const auto measure_save = [](StorageFixture<Contestant>& fixture, State& state) {
        const ScratchDirectory output_directory;
        return fixture.world.compute_file_checksum(time_call(state, [&] {
            std::filesystem::path file = output_directory / "world.db";
            fixture.world.save_world(file);
            return file;
        }));
    };
    for (const std::size_t size : world_sizes) {
        add_row<StorageFixture<Contestant>>({"save", size, name, 1, get_round_count(size, speed)},
                                            measure_save);
    }
}

template <class Contestant>
void add_load_rows(const std::string& name, StorageSpeed speed = StorageSpeed::normal) {
    struct SavedFileFixture : StorageFixture<Contestant> {
        explicit SavedFileFixture(std::size_t size) : StorageFixture<Contestant>(size) {
            this->world.save_world(this->file);
        }
    };
    const auto measure_load = [](SavedFileFixture& fixture, State& state) {
        return Contestant::compute_checksum(
            time_call(state, [&] { return fixture.world.load_world(fixture.file); }));
    };
    for (const std::size_t size : world_sizes) {
        add_row<SavedFileFixture>({"load", size, name, 1, get_round_count(size, speed)},
                                  measure_load);
    }
}

template <class Contestant>
void add_commit_rows(const std::string& name) {
    struct OpenFileFixture : StorageFixture<Contestant> {
        explicit OpenFileFixture(std::size_t size) : StorageFixture<Contestant>(size) {
            this->world.open_file(this->file);
        }
    };
    const auto measure_commit = [](OpenFileFixture& fixture, State& state) {
        const auto batches = generate_queries(state, [&] {
            std::vector<DurabilityEdit> edits(100);
            for (DurabilityEdit& edit : edits) {
                edit = {1 + fixture.rng.generate_index(fixture.world_spec.size()),
                        fixture.rng.generate_index(1000)};
            }
            return edits;
        });
        time_queries(state, batches, [&](const std::vector<DurabilityEdit>& edits) {
            fixture.world.commit_edits(edits);
            return 0;
        });
        return fixture.world.compute_file_checksum(fixture.file);
    };
    for (const std::size_t size : world_sizes) {
        add_row<OpenFileFixture>({"commit_100", size, name, 50, 3}, measure_commit);
    }
}

}  // namespace worldtree::bench
