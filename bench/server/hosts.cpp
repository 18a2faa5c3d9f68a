#include "hosts.hpp"

#include <fmt/format.h>
#include <malloc.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/write.hpp>
#include <csignal>
#include <fstream>
#include <list>
#include <random>

#include "worldtree/circle.hpp"
#include "worldtree/net/accounts.hpp"
#include "worldtree/net/server.hpp"

namespace worldtree::bench {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;

constexpr PasswordCost min_password_cost{.memory_kib = 8, .passes = 1};
constexpr std::string_view password = "open sesame";

/// Encodes `number` with the characters a-j, because account names must be alphabetic.
std::string encode_alphabetic(std::size_t number) {
    std::string text = fmt::format("{:05}", number);
    for (char& character : text) {
        character = static_cast<char>(character - '0' + 'a');
    }
    return text;
}

/// Whether `exit` is not hidden and has no door that a respawn rule could close.
bool is_unobstructed(const Exit& exit) { return !exit.has("closed") && !exit.flag("hidden"); }

CommandStep make_step(std::string_view line, std::string expected_reply) {
    return {fmt::format("{}\r\n", line), std::move(expected_reply)};
}

struct EchoConnection {
    tcp::socket socket;
    std::array<char, 4096> buffer{};

    void read_input() {
        socket.async_read_some(asio::buffer(buffer), [this](auto error, std::size_t size) {
            if (!error) {
                asio::write(socket, asio::buffer(buffer, size), error);
                read_input();
            }
        });
    }
};

}  // namespace

std::vector<ClientScript> create_world_file(const std::filesystem::path& world_directory,
                                            const std::filesystem::path& file,
                                            std::size_t player_count) {
    Tree tree;
    import_circle(tree, world_directory);
    std::vector<Exit> usable_exits;
    for (const Node node : tree.query("kind = exit")) {
        const Exit exit = node.to<Exit>();
        if (const std::optional<Exit> twin = exit.twin();
            twin && is_unobstructed(exit) && is_unobstructed(*twin)) {
            usable_exits.push_back(exit);
        }
    }
    if (usable_exits.empty()) {
        throw std::runtime_error("world " + world_directory.string() +
                                 " has no unobstructed two-way exit");
    }

    Store store = Store::create(file, IfExists::replace);
    std::mt19937 rng(1);
    std::vector<ClientScript> scripts;
    for (std::size_t player_index = 0; player_index < player_count; ++player_index) {
        const std::string name = "P" + encode_alphabetic(player_index);
        const std::string pebble_name = encode_alphabetic(player_index) + " pebble";
        const Exit chosen_exit = usable_exits[rng() % usable_exits.size()];
        const Actor character = chosen_exit.parent().value().add<Actor>(name);
        character.set("light", true);
        character.add<Item>(pebble_name);
        Accounts(store).put(
            {name, Role::player, hash_password(password, min_password_cost), character.uuid()});
        scripts.push_back(
            {.login_steps = {make_step(name, "Password: "), make_step(password, "Exits:")},
             .loop_steps = {
                 make_step(chosen_exit.name(), "Exits:"), make_step("i", "You are carrying"),
                 make_step("drop " + pebble_name, "You drop"), make_step("look", "Exits:"),
                 make_step("take " + pebble_name, "You take"),
                 make_step("say Fine weather", "You say"),
                 make_step(chosen_exit.twin().value().name(), "Exits:"),
                 make_step("look", "Exits:")}});
    }
    store.save(tree);
    return scripts;
}

void serve_world(const std::filesystem::path& file, const PortCallback& on_listening) {
    Store store = Store::open(file);
    Tree tree = store.load();
    Game game(tree, Pace::real_time);
    Scripts scripts(game);
    Server server(game, scripts, store,
                  {.endpoints = {.telnet = 0, .web = std::nullopt},
                   .limits = {.commands_per_second = 0},
                   .password_cost = min_password_cost},
                  {});
    server.stop_on_signals();
    on_listening(server.endpoints().telnet.value());
    server.run();
}

void serve_echo(const PortCallback& on_listening) {
    asio::io_context io(1);
    tcp::acceptor acceptor(io, {asio::ip::address_v4::loopback(), 0});
    std::list<EchoConnection> connections;
    std::function<void(boost::system::error_code, tcp::socket)> on_accept;
    on_accept = [&](boost::system::error_code /*error*/, tcp::socket socket) {
        socket.set_option(tcp::no_delay(true));
        connections.push_back({std::move(socket)});
        connections.back().read_input();
        acceptor.async_accept(on_accept);
    };
    acceptor.async_accept(on_accept);
    on_listening(acceptor.local_endpoint().port());
    io.run();
}

ServerProcess::ServerProcess(const std::function<void(const PortCallback&)>& run_server) {
    malloc_trim(0);  // Otherwise freed memory would count as the server's resident memory.
    std::array<int, 2> pipe_descriptors{};
    if (pipe(pipe_descriptors.data()) != 0 || (process_id_ = fork()) < 0) {
        throw std::system_error(errno, std::generic_category(), "cannot start a server");
    }
    if (process_id_ == 0) {
        try {
            run_server([&](std::uint16_t port) {
                if (write(pipe_descriptors[1], &port, sizeof(port)) < 0) {
                    _exit(1);
                }
            });
        } catch (const std::exception& error) {
            fmt::print(stderr, "{}\n", error.what());
        }
        _exit(0);
    }
    close(pipe_descriptors[1]);
    const bool is_listening = read(pipe_descriptors[0], &port_, sizeof(port_)) == sizeof(port_);
    close(pipe_descriptors[0]);
    if (!is_listening) {
        throw std::runtime_error("the server process exited before it reported its port");
    }
}

ServerProcess::~ServerProcess() {
    kill(process_id_, SIGTERM);
    waitpid(process_id_, nullptr, 0);
}

double ServerProcess::get_resident_megabytes() const {
    long page_count = 0;
    std::ifstream(fmt::format("/proc/{}/statm", process_id_)) >> page_count >> page_count;
    return static_cast<double>(page_count * sysconf(_SC_PAGESIZE)) / 1e6;
}

}  // namespace worldtree::bench
