#include "worldtree/game/log_deduplicator.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace worldtree {
namespace {

/// The first word of `line` that has the form `FILE:NUMBER:`, or else all of `line`.
std::string_view get_repeat_key(std::string_view line) {
    for (std::size_t start = 0; start < line.size();) {
        const std::size_t end = std::min(line.find(' ', start), line.size());
        const std::string_view word = line.substr(start, end - start);
        const std::size_t colon = word.find(':');
        if (word.ends_with(':') && colon > 0 && colon + 2 < word.size() &&
            word.find_first_not_of("0123456789", colon + 1) == word.size() - 1) {
            return word;
        }
        start = end + 1;
    }
    return line;
}

}  // namespace

void LogDeduplicator::write_line(std::string_view line) {
    const std::string_view key = get_repeat_key(line);
    auto iterator = counts_by_key_.find(key);
    if (iterator == counts_by_key_.end()) {
        if (counts_by_key_.size() >= max_tracked_lines) {
            return sink_(line);
        }
        iterator = counts_by_key_.emplace(key, RepeatCounts{}).first;
    }
    RepeatCounts& counts = iterator->second;
    if (counts.written_count < max_unfolded_count) {
        ++counts.written_count;
        return sink_(line);
    }
    ++counts.folded_count;
    counts.last_line = line;
}

void LogDeduplicator::flush_if_due(TimePoint now) {
    if (now >= next_flush_time_) {
        next_flush_time_ = now + report_interval;
        flush_counts();
    }
}

void LogDeduplicator::flush_counts() {
    std::erase_if(counts_by_key_, [](const auto& entry) { return entry.second.folded_count == 0; });
    for (auto& [key, counts] : counts_by_key_) {
        const std::size_t count = std::exchange(counts.folded_count, 0);
        sink_(count == 1 ? counts.last_line
                         : fmt::format("{} (repeated {} times)", counts.last_line, count));
    }
}

}  // namespace worldtree
