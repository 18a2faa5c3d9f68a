#pragma once

#include <boost/core/noncopyable.hpp>
#include <chrono>
#include <cstdint>
#include <functional>
#include <string_view>

namespace worldtree::net {

using Time = std::chrono::steady_clock::time_point;
using Task = std::function<void()>;

/// The clock, the threads and the log, which tests replace.
class Runtime : boost::noncopyable {
public:
    /// Each worker has its own thread, so a slow disk and queued logins do not delay each other.
    enum class Worker : std::uint8_t { disk, passwords };

    virtual ~Runtime() = default;

    [[nodiscard]] virtual Time now() const = 0;
    /// Runs `task` on the game thread, after the tasks that are already queued.
    virtual void post_task(Task task) = 0;
    /// Runs `work` after the earlier work of `worker`, and posts the task that it returns.
    virtual void run_on_worker(Worker worker, std::function<Task()> work) = 0;
    virtual void write_log(std::string_view line) = 0;
};

}  // namespace worldtree::net
