#include "driver.hpp"

#include <algorithm>
#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <deque>
#include <stdexcept>

namespace worldtree::bench {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds reply_timeout{30};

/// State shared by the clients of one run.
struct LoadRun {
    asio::io_context io{1};
    Clock::duration interval{};
    Clock::time_point end_time = Clock::time_point::max();
    std::size_t active_client_count = 0;
    std::vector<double> latencies;
};

class LoadClient {
public:
    LoadClient(LoadRun& run, std::uint16_t port, const ClientScript& script)
        : run_(run), script_(script), socket_(run.io), timer_(run.io) {
        socket_.connect({asio::ip::address_v4::loopback(), port});
        socket_.set_option(tcp::no_delay(true));
        read_reply();
    }

    void log_in() {
        if (!script_.login_steps.empty()) {
            ++run_.active_client_count;
            send_step(script_.login_steps.front());
        }
    }

    void start(Clock::time_point time) {
        ++run_.active_client_count;
        schedule_step(time);
    }

    [[nodiscard]] const CommandStep* get_pending_step() const { return pending_step_; }

private:
    void read_reply() {
        socket_.async_read_some(asio::buffer(buffer_), [this](boost::system::error_code error,
                                                              std::size_t size) {
            if (error) {
                throw boost::system::system_error(error, "a client lost its connection");
            }
            if (pending_step_ != nullptr &&
                received_text_.append(buffer_.data(), size).find(pending_step_->expected_reply) !=
                    std::string::npos) {
                on_reply();
            }
            read_reply();
        });
    }

    void send_step(const CommandStep& step) {
        pending_step_ = &step;
        received_text_.clear();
        asio::write(socket_, asio::buffer(step.line));
    }

    void on_reply() {
        pending_step_ = nullptr;
        if (++completed_step_count_ < script_.login_steps.size()) {
            return send_step(script_.login_steps[completed_step_count_]);
        }
        const Clock::time_point now = Clock::now();
        if (completed_step_count_ == script_.login_steps.size()) {
            --run_.active_client_count;
            return;
        }
        run_.latencies.push_back(
            std::chrono::duration<double, std::milli>(now - due_time_).count());
        schedule_step(run_.interval.count() == 0 ? now : due_time_ + run_.interval);
    }

    void schedule_step(Clock::time_point time) {
        due_time_ = time;
        const CommandStep& step =
            script_.loop_steps[(completed_step_count_ - script_.login_steps.size()) %
                               script_.loop_steps.size()];
        if (time >= run_.end_time) {
            --run_.active_client_count;
        } else if (run_.interval.count() == 0) {
            send_step(step);
        } else {
            timer_.expires_at(time);
            timer_.async_wait([this, &step](boost::system::error_code) { send_step(step); });
        }
    }

    LoadRun& run_;
    const ClientScript& script_;
    tcp::socket socket_;
    asio::steady_timer timer_;
    std::array<char, 4096> buffer_{};
    std::string received_text_;
    const CommandStep* pending_step_ = nullptr;
    std::size_t completed_step_count_ = 0;
    Clock::time_point due_time_;
};

void wait_for_clients(LoadRun& run, const std::deque<LoadClient>& clients) {
    const Clock::time_point deadline = Clock::now() + reply_timeout;
    while (run.active_client_count > 0 && run.io.run_one_until(deadline) > 0) {
    }
    for (const LoadClient& client : clients) {
        if (const CommandStep* const step = client.get_pending_step()) {
            throw std::runtime_error("timed out waiting for reply \"" + step->expected_reply +
                                     "\" to command " + step->line);
        }
    }
}

}  // namespace

std::vector<double> run_clients(std::uint16_t port, const std::vector<ClientScript>& scripts,
                                const LoadOptions& options) {
    LoadRun run;
    run.interval = options.interval;
    std::deque<LoadClient> clients;
    for (const ClientScript& script : scripts) {
        clients.emplace_back(run, port, script).log_in();
    }
    wait_for_clients(run, clients);

    const Clock::time_point start_time = Clock::now();
    run.end_time = start_time + options.duration;
    Clock::time_point client_start_time = start_time;
    for (LoadClient& client : clients) {
        client.start(client_start_time);
        client_start_time += run.interval / std::ssize(clients);
    }
    constexpr int sample_count = 10;
    for (int sample_number = 1; sample_number <= sample_count; ++sample_number) {
        run.io.run_until(start_time + (run.end_time - start_time) * sample_number / sample_count);
        options.take_sample();
    }
    wait_for_clients(run, clients);
    std::ranges::sort(run.latencies);
    return std::move(run.latencies);
}

}  // namespace worldtree::bench
