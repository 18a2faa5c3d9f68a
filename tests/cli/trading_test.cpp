// Players trade items and gold while the server is killed after random delays.

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <deque>
#include <numeric>
#include <random>

#include "cli/serve_process.hpp"
#include "support/environment.hpp"
#include "worldtree/store.hpp"

namespace worldtree::test {
namespace {

constexpr std::array<const char*, 5> trader_names{"Ann", "Bob", "Cyd", "Dot", "Eve"};
constexpr std::array<const char*, 8> gem_names{"agate", "beryl", "coral", "garnet",
                                               "jade",  "opal",  "pearl", "ruby"};
constexpr std::int64_t initial_gold = 1'000'000'000;

/// A transfer of a gem if `gem_index` is set, otherwise of `gold`.
struct Trade {
    std::size_t sender_index = 0;
    std::size_t recipient_index = 0;
    std::optional<std::size_t> gem_index{};
    std::int64_t gold = 0;

    [[nodiscard]] std::string format_payload() const {
        return gem_index ? fmt::format("the {}", gem_names.at(*gem_index))
                         : fmt::format("{} gold", gold);
    }
    [[nodiscard]] std::string format_command() const {
        return fmt::format("give {} to {}", format_payload(), trader_names.at(recipient_index));
    }
    [[nodiscard]] std::string format_reply() const { return "You " + format_command(); }
};

struct TradeLedger {
    std::array<std::int64_t, trader_names.size()> gold{};
    std::array<std::size_t, gem_names.size()> gem_owners{};

    void apply_trade(const Trade& trade) {
        gold.at(trade.sender_index) -= trade.gold;
        gold.at(trade.recipient_index) += trade.gold;
        if (trade.gem_index) {
            gem_owners.at(*trade.gem_index) = trade.recipient_index;
        }
    }

    friend bool operator==(const TradeLedger&, const TradeLedger&) = default;
};

/// Requires exactly one node called `name`, including parked nodes, and returns it.
Node find_unique_node(const Tree& tree, std::string_view name) {
    std::vector<Node> subtree_roots = tree.parked().to_vector();
    subtree_roots.push_back(tree.root());
    std::vector<Node> matches;
    for (const Node& subtree_root : subtree_roots) {
        std::vector<Node> nodes = subtree_root.descendants().to_vector();
        nodes.push_back(subtree_root);
        std::ranges::copy_if(nodes, std::back_inserter(matches),
                             [&](const Node& node) { return node.name() == name; });
    }
    CAPTURE(std::string(name));
    REQUIRE(matches.size() == 1);
    return matches.front();
}

class TradingFixture {
public:
    TradingFixture() {
        shell_.capture_output({"build", get_example_path("village"), "market.db"});
        ServeProcess server(shell_, "market.db");
        log_in_traders(server);
        REQUIRE(server.stop_with_signal(SIGTERM) == 0);

        Store store = Store::open(shell_.get_directory() / "market.db");
        const Tree tree = store.load();
        for (const char* name : trader_names) {
            find_unique_node(tree, name).set("gold", initial_gold);
        }
        for (const char* name : gem_names) {
            find_unique_node(tree, trader_names.front()).add<Item>(name);
        }
        store.save(tree);
        acknowledged_ledger_ = read_saved_ledger();
    }

    /// Returns the trades that were sent but not acknowledged.
    std::vector<Trade> trade_until_killed() {
        ServeProcess server(shell_, "market.db", {"--rate", "0"});
        std::deque<TelnetClient> players = log_in_traders(server);
        const auto deadline = std::chrono::steady_clock::now() +
                              std::chrono::microseconds(generate_random_below(200'000));
        for (std::size_t trader_index = 0; std::chrono::steady_clock::now() < deadline;
             trader_index = generate_random_below(trader_names.size())) {
            std::optional<Trade>& pending_trade = pending_trades_.at(trader_index);
            if (pending_trade &&
                players[trader_index].poll_for_text(pending_trade->format_reply())) {
                acknowledge_trade(pending_trade);
            }
            if (!pending_trade) {
                pending_trade = generate_trade(trader_index);
                players[trader_index].send_line(pending_trade->format_command());
            }
            usleep(static_cast<useconds_t>(generate_random_below(200)));
        }
        REQUIRE(server.stop_with_signal(SIGKILL) == -1);

        std::vector<Trade> unacknowledged_trades;
        for (std::optional<Trade>& pending_trade : pending_trades_) {
            if (pending_trade &&
                players[pending_trade->sender_index].wait_for_text(pending_trade->format_reply())) {
                acknowledge_trade(pending_trade);
            } else if (pending_trade) {
                unacknowledged_trades.push_back(*std::exchange(pending_trade, {}));
            }
        }
        return unacknowledged_trades;
    }

    /// The file must contain every acknowledged trade, and each other trade fully or not at all.
    void verify_saved_ledger(const std::vector<Trade>& unacknowledged_trades) {
        const TradeLedger actual_ledger = read_saved_ledger();
        REQUIRE(std::reduce(actual_ledger.gold.begin(), actual_ledger.gold.end()) ==
                initial_gold * std::ssize(trader_names));

        std::vector<TradeLedger> valid_ledgers{acknowledged_ledger_};
        for (const Trade& trade : unacknowledged_trades) {
            for (TradeLedger ledger : std::vector(valid_ledgers)) {
                ledger.apply_trade(trade);
                valid_ledgers.push_back(ledger);
            }
        }
        REQUIRE(std::ranges::count(valid_ledgers, actual_ledger) > 0);
        acknowledged_ledger_ = actual_ledger;
    }

    [[nodiscard]] int get_acknowledged_count() const { return acknowledged_count_; }

private:
    static std::deque<TelnetClient> log_in_traders(const ServeProcess& server) {
        std::deque<TelnetClient> players;
        for (const char* name : trader_names) {
            players.emplace_back(server, name);
        }
        return players;
    }

    std::size_t generate_random_below(std::size_t upper_bound) { return rng_() % upper_bound; }

    /// Only a gem's acknowledged owner transfers it, so its trades are totally ordered.
    Trade generate_trade(std::size_t sender_index) {
        const std::size_t recipient_index =
            (sender_index + 1 + generate_random_below(trader_names.size() - 1)) %
            trader_names.size();
        if (const std::size_t gem_index = generate_random_below(gem_names.size());
            acknowledged_ledger_.gem_owners.at(gem_index) == sender_index) {
            return {.sender_index = sender_index,
                    .recipient_index = recipient_index,
                    .gem_index = gem_index};
        }
        return {.sender_index = sender_index,
                .recipient_index = recipient_index,
                .gold = static_cast<std::int64_t>(1 + generate_random_below(10'000))};
    }

    void acknowledge_trade(std::optional<Trade>& trade) {
        acknowledged_ledger_.apply_trade(*std::exchange(trade, {}));
        ++acknowledged_count_;
    }

    [[nodiscard]] TradeLedger read_saved_ledger() const {
        Store::verify(shell_.get_directory() / "market.db");
        const Tree tree = Store::read(shell_.get_directory() / "market.db");
        TradeLedger ledger;
        for (std::size_t trader_index = 0; trader_index < trader_names.size(); ++trader_index) {
            ledger.gold.at(trader_index) =
                find_unique_node(tree, trader_names.at(trader_index)).integer("gold");
        }
        for (std::size_t gem_index = 0; gem_index < gem_names.size(); ++gem_index) {
            const std::string owner_name =
                find_unique_node(tree, gem_names.at(gem_index)).parent().value().name();
            ledger.gem_owners.at(gem_index) = static_cast<std::size_t>(
                std::ranges::find(trader_names, owner_name) - trader_names.begin());
        }
        return ledger;
    }

    ShellFixture shell_;
    std::mt19937_64 rng_{std::random_device()()};
    TradeLedger acknowledged_ledger_;
    std::array<std::optional<Trade>, trader_names.size()> pending_trades_;
    int acknowledged_count_ = 0;
};

}  // namespace

TEST_CASE("a killed server persists every acknowledged trade, and no partial trade") {
    const int kill_count = get_environment_int("WORLDTREE_SERVER_KILLS", 5);
    TradingFixture fixture;
    std::size_t in_flight_count = 0;
    // On a loaded machine, a few short runs may end before any acknowledgement.
    for (int kill_index = 0;
         kill_index < kill_count || (fixture.get_acknowledged_count() == 0 && kill_index < 100);
         ++kill_index) {
        const std::vector<Trade> unacknowledged_trades = fixture.trade_until_killed();
        fixture.verify_saved_ledger(unacknowledged_trades);
        in_flight_count += unacknowledged_trades.size();
    }
    CHECK(fixture.get_acknowledged_count() > 0);
    fmt::print("{} kills, {} trades acknowledged, {} in flight\n", kill_count,
               fixture.get_acknowledged_count(), in_flight_count);
}

}  // namespace worldtree::test
