#include "server/server_fixture.hpp"

#include "worldtree/world_files.hpp"

namespace worldtree::test {

void FakeClient::send_line(std::string_view line) {
    require_true(!is_closed, "the connection is closed");
    server_.get_core().on_line_received(*this, line);
    server_.run_until_idle();
}

CapturedOutput FakeClient::get_reply(std::string_view line) {
    take_output();
    send_line(line);
    return take_output();
}

void FakeClient::disconnect() {
    abort();
    server_.run_until_idle();
}

void FakeClient::send(net::Delivery delivery) {
    if (is_closed) {
        return;
    }
    for (const net::Paragraph& paragraph : delivery.paragraphs) {
        output_.text += paragraph.text + '\n';
    }
    prompt = delivery.prompt.value_or(prompt);
    room = delivery.room ? delivery.room : room;
    vitals = delivery.vitals ? delivery.vitals : vitals;
}

void FakeClient::abort() {
    if (!std::exchange(is_closed, true)) {
        server_.post_task([this] { server_.get_core().on_closed(*this); });
    }
}

struct ServerFixture::ServerInstance {
    explicit ServerInstance(ServerFixture& runtime)
        : store(Store::open(runtime.get_database_path())),
          scripts(game, {.print =
                             [&runtime](std::string_view line) {
                                 if (runtime.on_print) {
                                     runtime.on_print(line);
                                 }
                             }}),
          core(game, scripts, store, runtime.settings, runtime) {}

    Store store;
    Tree tree = store.load();
    Game game{tree, Pace::real_time};
    Scripts scripts;
    net::ServerCore core;
};

ServerFixture::ServerFixture(std::string_view source) {
    settings.source = directory_ / "world.yaml";
    rewrite_source(source);
    Store::create(get_database_path()).save(build_world(settings.source).tree);
}

ServerFixture::~ServerFixture() = default;

FakeClient& ServerFixture::connect_client(std::string peer) {
    const auto client = std::make_shared<FakeClient>(*this, std::move(peer));
    clients_.push_back(client);
    get_core().on_opened(client);
    run_until_idle();
    return *client;
}

FakeClient& ServerFixture::log_in(std::string_view name) {
    FakeClient& client = connect_client();
    client.send_line(name);
    if (client.prompt.text.starts_with("Create this account?")) {
        client.send_line("y");
    }
    client.send_line(default_password);
    if (client.prompt.is_secret) {
        client.send_line(default_password);
    }
    const CapturedOutput output = client.take_output();
    require_true(output.contains("Exits:"), "the login failed: " + output.text);
    return client;
}

void ServerFixture::add_account(std::string_view name, Role role) {
    Store store = Store::open(get_database_path());
    const Tree world = store.load();
    Accounts(store).put(
        {std::string(name), role, hash_password(default_password, settings.password_cost)});
    store.save(world);
}

void ServerFixture::run_until_idle() {
    while (run_next_task()) {
    }
}

bool ServerFixture::run_next_task() {
    if (!tasks_.empty()) {
        const net::Task task = std::move(tasks_.front());
        tasks_.pop_front();
        task();
    } else if (!write_jobs_.empty() && !is_disk_blocked) {
        run_next_job(write_jobs_);
    } else if (!hash_jobs_.empty() && !is_hashing_blocked) {
        run_next_job(hash_jobs_);
    } else {
        return false;
    }
    return true;
}

void ServerFixture::run_ticks(Duration duration, Duration step) {
    for (Duration elapsed{}; elapsed < duration; elapsed += step) {
        now_ += step;
        get_core().run_tick();
        run_until_idle();
    }
}

void ServerFixture::finish_write() {
    require_true(write_jobs_.size() == 1, "finish_write: expected exactly 1 pending write");
    run_next_job(write_jobs_);
    run_until_idle();
}

void ServerFixture::inject_disk_full(int operation_count) {
    disk.watch_directory(directory_.get_path());
    disk.fail_after(operation_count, FaultyDisk::Fault::full);
}

void ServerFixture::simulate_crash() {
    tasks_.clear();
    write_jobs_.clear();
    hash_jobs_.clear();
    instance_.reset();
    clients_.clear();
    is_disk_blocked = false;
    now_ += 24h;
}

void ServerFixture::stop() {
    get_core().stop();
    run_until_idle();
    require_true(get_core().has_stopped(), "the server did not stop");
    simulate_crash();
}

net::ServerCore& ServerFixture::get_core() { return get_instance().core; }

Tree& ServerFixture::get_tree() { return get_instance().tree; }

Node ServerFixture::get_character(std::string_view name) {
    return get_tree().find(Accounts(get_instance().store).find(name).value().character).value();
}

void ServerFixture::rewrite_source(std::string_view source) const {
    directory_.write_file("world.yaml", source);
}

void ServerFixture::run_on_worker(Worker worker, std::function<net::Task()> job) {
    (worker == Worker::disk ? write_jobs_ : hash_jobs_).push_back(std::move(job));
}

void ServerFixture::write_log(std::string_view line) {
    log_output.text.append(line).push_back('\n');
}

ServerFixture::ServerInstance& ServerFixture::get_instance() {
    if (!instance_) {
        instance_ = std::make_unique<ServerInstance>(*this);
    }
    return *instance_;
}

void ServerFixture::run_next_job(WorkQueue& queue) {
    post_task(queue.front()());
    queue.pop_front();
}

}  // namespace worldtree::test
