#pragma once

#include <benchmark/benchmark.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace worldtree::bench {

using benchmark::State;

/// The benchmark `OPERATION/SIZE/CONTESTANT`. Counts are fixed, so that all contestants do the same
/// work and their checksums can be compared.
struct BenchmarkRow {
    std::string operation;
    std::size_t size;
    std::string contestant = "worldtree";
    std::int64_t iteration_count = 1;  ///< Operations timed in a round.
    int round_count = 5;
};

/// Times one round and returns its checksum.
using RoundFunction = std::function<double(State&)>;

/// `prepare_round` runs once, untimed, and only if `row` is selected.
void add_prepared_row(const BenchmarkRow& row, std::function<RoundFunction()> prepare_round);

/// Adds a row that calls `run_round(fixture, state)` on a shared `Fixture(row.size, arguments...)`.
template <class Fixture, class Function, class... Arguments>
void add_row(const BenchmarkRow& row, const Function& run_round, const Arguments&... arguments) {
    add_prepared_row(
        row,
        [=, run_round = std::decay_t<Function>(run_round), size = row.size]() -> RoundFunction {
            return [run_round, fixture = std::make_shared<Fixture>(size, arguments...)](
                       State& state) { return static_cast<double>(run_round(*fixture, state)); };
        });
}

/// Registers a file's rows during static initialization.
struct RowRegistrar {
    explicit RowRegistrar(void (*register_rows)()) { register_rows(); }
};

/// Times `operation(query)` for each of `queries`, and returns the sum of the results.
template <class Queries, class Operation>
std::int64_t time_queries(State& state, const Queries& queries, Operation operation) {
    std::int64_t sum = 0;
    auto query = queries.begin();
    for ([[maybe_unused]] auto iteration : state) {
        sum += operation(*query++);
    }
    return sum;
}

/// Returns freed memory to the system, so that the next measurement includes its page faults.
void release_free_memory();

/// Times one call of `factory`, which starts with no freed memory to reuse. Destruction of the
/// result is not timed.
template <class Factory>
auto time_call(State& state, Factory factory) {
    release_free_memory();
    state.KeepRunning();
    auto result = factory();
    state.KeepRunning();
    return result;
}

std::size_t get_resident_bytes();

/// Reports the resident memory that `factory` adds, divided by `unit_count`, instead of its time.
template <class Factory>
auto measure_memory(State& state, std::size_t unit_count, Factory factory) {
    const std::size_t initial_bytes = get_resident_bytes();
    auto result = time_call(state, factory);
    state.counters["bytes"] =
        static_cast<double>(get_resident_bytes() - initial_bytes) / static_cast<double>(unit_count);
    return result;
}

/// A new directory under `TMPDIR` that the destructor removes.
class ScratchDirectory {
public:
    ScratchDirectory();
    ScratchDirectory(const ScratchDirectory&) = delete;
    ScratchDirectory& operator=(const ScratchDirectory&) = delete;
    ~ScratchDirectory();

    std::filesystem::path operator/(std::string_view name) const { return directory_ / name; }

private:
    std::filesystem::path directory_;
};

}  // namespace worldtree::bench
