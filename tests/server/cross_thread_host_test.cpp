// `CrossThreadHost`, with the game thread and the transport thread stepped manually.

#include "net/runtime/cross_thread_host.hpp"

#include "server/server_fixture.hpp"

namespace worldtree::test {
namespace {

struct RecordingConnection final : net::Connection {
    void send(net::Delivery delivery) override {
        for (const net::Paragraph& paragraph : delivery.paragraphs) {
            output.text += paragraph.text;
        }
    }
    void close() override { is_closed = true; }
    void abort() override { is_closed = true; }
    void pause_reading() override { is_paused = true; }
    void resume_reading() override { is_paused = false; }
    [[nodiscard]] std::size_t get_unsent_bytes() const override { return output.text.size(); }
    [[nodiscard]] std::string get_peer_address() const override { return "192.0.2.1"; }
    [[nodiscard]] net::ClientCapability get_capability() const override {
        return net::ClientCapability::text;
    }

    CapturedOutput output;
    bool is_paused = false;
    bool is_closed = false;
};

struct CrossThreadFixture {
    CrossThreadFixture() {
        host.on_opened(client);
        send_line("Ann");
        send_line(default_password);
        run_both_threads();
        REQUIRE_THAT(client->output, has_text("Exits:"));
    }

    void send_line(std::string_view line) { host.on_line_received(*client, line); }
    void run_both_threads() {
        server.run_until_idle();
        for (const net::Task& task : std::exchange(transport_tasks, {})) {
            task();
        }
    }

    net::ServerCore& start_core_with_account() {
        server.add_account("Ann", Role::player);
        return server.get_core();
    }

    ServerFixture server;
    std::vector<net::Task> transport_tasks;
    net::CrossThreadHost host{
        start_core_with_account(), [this](net::Task task) { server.post_task(std::move(task)); },
        [this](net::Task task) { transport_tasks.push_back(std::move(task)); }};
    std::shared_ptr<RecordingConnection> client = std::make_shared<RecordingConnection>();
};

}  // namespace

TEST_CASE_METHOD(CrossThreadFixture, "reading pauses when too many events are pending") {
    int line_count = 0;
    for (; !client->is_paused && line_count < 100; ++line_count) {
        send_line("take lamp");
    }
    CHECK(line_count <= 16);

    run_both_threads();
    CHECK_FALSE(client->is_paused);
    CHECK_THAT(client->output, has_text("You take the lamp."));
}

TEST_CASE_METHOD(CrossThreadFixture, "reading stays paused while the input queue is full") {
    for (std::size_t line_index = 0; line_index < 2 * server.settings.limits.command_burst;
         ++line_index) {
        send_line("wait");
    }
    run_both_threads();
    CHECK(client->is_paused);

    server.run_ticks(10s);
    run_both_threads();
    CHECK_FALSE(client->is_paused);
}

TEST_CASE_METHOD(CrossThreadFixture,
                 "a client is disconnected if output accumulates on either thread") {
    server.settings.limits.unsent_bytes = 5000;
    const bool is_transport_stalled = GENERATE(false, true);
    for (int line_index = 0; line_index < 60; ++line_index) {
        send_line("say " + std::string(200, 'a'));
        is_transport_stalled ? server.run_until_idle() : run_both_threads();
    }
    run_both_threads();
    CHECK(client->is_closed);
}

TEST_CASE_METHOD(CrossThreadFixture,
                 "a closed connection is released immediately, and receives no output") {
    send_line("take lamp");
    host.on_closed(*client);
    CHECK(client.use_count() == 1);

    run_both_threads();
    CHECK_THAT(client->output, !has_text("You take"));
    CHECK(server.get_core().get_session_count() == 0);
}

}  // namespace worldtree::test
