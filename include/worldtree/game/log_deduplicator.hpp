#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>

namespace worldtree {

/// Merges repeated log lines, such as the errors of one script on many nodes, into a count. Lines
/// are repeats if they are equal or name the same script line, as in `rat.lua:3: `. The first
/// `max_unfolded_count` are written. Later ones are counted and reported once per interval.
/// Part of `worldtree::game`.
class LogDeduplicator {
public:
    using Sink = std::function<void(std::string_view line)>;
    using TimePoint = std::chrono::steady_clock::time_point;

    static constexpr std::size_t max_unfolded_count = 3;
    static constexpr std::chrono::seconds report_interval{10};
    /// Bounds memory. Further distinct lines in one interval pass through untracked.
    static constexpr std::size_t max_tracked_lines = 4096;

    explicit LogDeduplicator(Sink sink) : sink_(std::move(sink)) {}

    void write_line(std::string_view line);
    /// Calls `flush_counts` if `report_interval` has passed since it last did.
    void flush_if_due(TimePoint now);
    /// Writes the counts, and evicts the lines that had no folded repeat since the last call.
    void flush_counts();

private:
    struct RepeatCounts {
        std::size_t written_count = 0;
        std::size_t folded_count = 0;
        std::string last_line;
    };

    Sink sink_;
    std::map<std::string, RepeatCounts, std::less<>> counts_by_key_;
    TimePoint next_flush_time_;
};

}  // namespace worldtree
