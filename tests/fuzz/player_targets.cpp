#include <algorithm>
#include <sstream>

#include "fuzz/targets.hpp"
#include "net/telnet/telnet.hpp"
#include "server/server_fixture.hpp"
#include "storage/saved_world.hpp"
#include "worldtree/text.hpp"
#include "worldtree/world_files.hpp"

namespace worldtree::fuzz {
namespace {

using namespace std::chrono_literals;

struct VillageFuzzFixture {
    VillageFuzzFixture() {
        check_invariant(scripts.load().empty(), "the village's scripts load");
        game.start();
        scripts.start();
        player = game.default_player();
        tree.seed_random(1);
        tree.set_undo_limit(100'000);
        initial_dump = test::dump_tree(tree);
    }

    Tree tree = build_world(WORLDTREE_SOURCE_DIR "/examples/village").tree;
    Game game{tree};
    Scripts scripts{game, {.time = 1min}};
    Node player = tree.root();
    std::string initial_dump;
};

/// Forwards the lines that a telnet client sends to a server.
class TelnetLineForwarder final : public net::TelnetProtocol::TelnetHandler {
public:
    explicit TelnetLineForwarder(test::ServerFixture& server)
        : server_(server), client_(server.connect_client()) {}

    void on_line(std::string_view line) override {
        if (!client_.is_closed) {
            client_.send_line(line);
            server_.run_ticks(net::PasswordService::max_delay, net::PasswordService::max_delay);
        }
    }
    void on_overlong_line() override {}
    void on_gmcp_changed() override { client_.capability = net::ClientCapability::map; }
    void on_protocol_error(std::string_view /*reason*/) override { client_.disconnect(); }

private:
    test::ServerFixture& server_;
    test::FakeClient& client_;
};

}  // namespace

/// Each line is typed in `examples/village`.
bool fuzz_command(std::string_view input) {
    static VillageFuzzFixture village;
    village.game.join(village.player);
    std::istringstream lines{std::string(input)};
    for (std::string line; std::getline(lines, line);) {
        village.game.run(village.player, line);
        const Output output = village.game.take_output();
        check_invariant(output.faults.empty(), output.faults.empty() ? "" : output.faults.front());
        for (const Message& message : output.messages) {
            check_invariant(is_utf8(message.text), "a message is UTF-8");
        }
    }
    const bool has_changes = village.tree.undo_steps() > 0;
    village.game.leave(village.player);
    while (village.tree.undo()) {
    }
    check_invariant(test::dump_tree(village.tree) == village.initial_dump,
                    "undo restores the initial state");
    return has_changes;
}

/// `input` is a telnet client's bytes, sent to a server that has the builder account Bea.
bool fuzz_login(std::string_view input) {
    test::ServerFixture server;
    server.settings.limits.login_time = 1000h;
    server.add_account("Bea", Role::builder);
    TelnetLineForwarder forwarder(server);
    std::string output;
    net::TelnetProtocol(forwarder, output, server.settings.limits.line_bytes).receive(input);
    server.stop();

    for (const std::string activity :
         {"command", "logout", "status update", "timer", "character parking"}) {
        check_invariant(!server.log_output.text.starts_with(activity + " failed: ") &&
                            !server.log_output.contains("\n" + activity + " failed: "),
                        server.log_output.text);
    }
    Store store = Store::open(server.get_database_path());
    const Tree tree = store.load();
    check_invariant(std::ranges::count(Accounts(store).all(), Role::admin, &Account::role) == 0,
                    "no account becomes an admin");
    return server.log_output.contains("logged in");
}

}  // namespace worldtree::fuzz
