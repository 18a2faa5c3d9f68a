#include "server/sessions/input_queue.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "server/sessions/line_buffer.hpp"
#include "worldtree/text.hpp"

namespace worldtree::net {
namespace {

constexpr std::size_t max_queued_lines = 16;
/// Limits one client to a tenth of the game thread's time, however expensive its commands are.
constexpr int execution_time_multiplier = 10;

bool is_control_character(std::string_view character) {
    return character < " " || (character >= "\x7f" && character < "\xc2\xa0");
}

}  // namespace

void InputQueue::push(QueuedLine line) {
    lines_.push_back(std::move(line));
    if (lines_.size() >= max_queued_lines && !std::exchange(is_paused_, true)) {
        connection_.pause_reading();
    }
}

InputQueue::QueuedLine InputQueue::pop() {
    QueuedLine line = std::move(lines_.front());
    lines_.pop_front();
    ++popped_count_;
    if (lines_.size() < max_queued_lines / 2 && std::exchange(is_paused_, false)) {
        connection_.resume_reading();
    }
    return line;
}

bool InputQueue::is_within_rate_limit(Time now) const {
    if (refilled_at_ <= now) {
        return true;
    }
    const auto used_token_count =
        (refilled_at_ - now - Time::duration(1)) / get_command_interval() + 1;
    return static_cast<std::size_t>(used_token_count) < limits_.command_burst;
}

void InputQueue::record_command(Time start_time, Time end_time) {
    if (limits_.commands_per_second != 0) {
        refilled_at_ =
            std::max(refilled_at_, start_time) +
            std::max(get_command_interval(), (end_time - start_time) * execution_time_multiplier);
    }
}

Time::duration InputQueue::get_command_interval() const {
    constexpr std::size_t ticks_per_second = Time::duration(std::chrono::seconds(1)).count();
    return Time::duration(std::max<std::size_t>(ticks_per_second / limits_.commands_per_second, 1));
}

std::string normalize_input_line(std::string_view line) {
    std::string normalized;
    while (!line.empty()) {
        const int length = std::max(std::countl_one(static_cast<unsigned char>(line.front())), 1);
        const std::string_view character = line.substr(0, static_cast<std::size_t>(length));
        if (!is_utf8(character)) {
            normalized += "\uFFFD";
            line.remove_prefix(1);
            continue;
        }
        if (is_editing_key(character.front())) {
            apply_editing_key(normalized, character.front());
        } else if (character == "\t") {
            normalized += ' ';
        } else if (!is_control_character(character)) {
            normalized += character;
        }
        line.remove_prefix(character.size());
    }
    return normalized;
}

}  // namespace worldtree::net
