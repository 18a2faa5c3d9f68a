#include "harness.hpp"

#include <fmt/format.h>
#include <malloc.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <system_error>
#include <utility>

namespace worldtree::bench {

void add_prepared_row(const BenchmarkRow& row, std::function<RoundFunction()> prepare_round) {
    struct RoundProgress {
        RoundFunction run_round;
        int completed_count = 0;
    };
    const auto run_benchmark = [prepare_round = std::move(prepare_round),
                                round_count = row.round_count,
                                progress = std::make_shared<RoundProgress>()](State& state) {
        if (!progress->run_round) {
            progress->run_round = prepare_round();
        }
        const double checksum = progress->run_round(state);
        state.counters["checksum"] = checksum;
        if (++progress->completed_count == round_count) {
            *progress = {};
        }
    };
    const std::string name = fmt::format("{}/{}/{}", row.operation, row.size, row.contestant);
    benchmark::RegisterBenchmark(name.c_str(), run_benchmark)
        ->Iterations(row.iteration_count)
        ->Repetitions(row.round_count)
        ->UseRealTime();
}

void release_free_memory() { malloc_trim(0); }

std::size_t get_resident_bytes() {
    release_free_memory();
    std::size_t mapped_pages = 0;
    std::size_t resident_pages = 0;
    std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
    return resident_pages * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

ScratchDirectory::ScratchDirectory() {
    std::string pattern = std::filesystem::temp_directory_path() / "worldtree-bench-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) {
        throw std::system_error(errno, std::generic_category(), pattern);
    }
    directory_ = pattern;
}

ScratchDirectory::~ScratchDirectory() {
    std::error_code ignored_error;
    std::filesystem::remove_all(directory_, ignored_error);
}

}  // namespace worldtree::bench
