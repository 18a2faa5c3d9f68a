// The sign-in flow: confirmation, password rules, account names and per-address limits.

#include <fmt/format.h>

#include "server/server_fixture.hpp"

namespace worldtree::test {
namespace {

/// Runs the login flow for a new account as far as the server allows, and returns the last reply.
CapturedOutput register_account(ServerFixture& server, const std::string& peer,
                                const std::string& name) {
    FakeClient& client = server.connect_client(peer);
    CapturedOutput reply = client.get_reply(name);
    for (const std::string_view line :
         {std::string_view("y"), default_password, default_password}) {
        if (client.prompt.is_secret) {
            reply = client.get_reply(line);
        }
    }
    client.disconnect();
    return reply;
}

std::vector<Account> stop_and_list_accounts(ServerFixture& server) {
    server.stop();
    Store store = Store::open(server.get_database_path());
    const Tree tree = store.load();
    return Accounts(store).all();
}

}  // namespace

TEST_CASE("game commands typed at the sign-in prompts create no account") {
    ServerFixture server;
    const auto lines =
        GENERATE(std::vector<std::string>{"n", "n", "n", "n", "n", "n"},
                 std::vector<std::string>{"y", "y", "y", "y", "y"},
                 std::vector<std::string>{"look", "go north", "go north", "go north"},
                 std::vector<std::string>{"inventory", "y", "inventory", "inventory"});
    FakeClient& client = server.connect_client();
    for (const std::string& line : lines) {
        client.send_line(line);
    }
    CHECK(stop_and_list_accounts(server).empty());
}

TEST_CASE("a new password needs 8 characters, and a stored shorter one still signs in") {
    CHECK(check_password("1234567").reason == "a password needs at least 8 characters");
    CHECK_FALSE(check_password("\u043f\u0430\u0440\u043e\u043b\u044c"));
    CHECK(check_password("12345678"));

    ServerFixture server;
    {
        Store store = Store::open(server.get_database_path());
        const Tree tree = store.load();
        Accounts(store).put(
            {"Ann", Role::player, hash_password("n", server.settings.password_cost)});
        store.save(tree);
    }
    FakeClient& ann = server.connect_client();
    ann.send_line("Ann");
    CHECK_THAT(ann.get_reply("n"), has_text("Square"));
}

TEST_CASE("a wrong password is followed by a secret prompt, which an empty line cancels") {
    ServerFixture server;
    server.add_account("Ann", Role::player);
    FakeClient& ann = server.connect_client();
    ann.send_line("Ann");
    CHECK(ann.get_reply("guess") ==
          "Wrong password. Try again, or leave it empty to give another name.\n");
    CHECK(ann.prompt == net::Prompt{"Password: ", true});
    server.run_ticks(1s);
    SECTION("the right password") {
        CHECK_THAT(ann.get_reply(default_password), has_text("Square"));
    }
    SECTION("an empty line") {
        ann.send_line("");
        CHECK(ann.prompt == net::Prompt{"Name: "});
    }
}

TEST_CASE("a rejected password in the game is followed by a secret prompt") {
    ServerFixture server;
    FakeClient& ann = server.log_in("Ann");
    ann.send_line("password");
    ann.send_line("guess");
    CHECK(ann.prompt == net::Prompt{"Old password: ", true});
    server.run_ticks(1s);
    ann.send_line(default_password);
    CHECK_THAT(ann.get_reply("short"), has_text("at least 8 characters"));
    CHECK(ann.prompt == net::Prompt{"New password: ", true});
    ann.send_line("swordfish");
    CHECK_THAT(ann.get_reply("swordfisk"), has_text("do not match"));
    CHECK(ann.prompt == net::Prompt{"New password: ", true});
    CHECK(ann.get_reply("") == "The password is unchanged.\n");
    CHECK(ann.prompt == net::Prompt{"> "});
}

TEST_CASE("a password that is pipelined after a mistyped name is not echoed") {
    ServerFixture server;
    FakeClient& client = server.connect_client();
    client.send_line(GENERATE("Anm", "Ann Lee"));
    client.send_line("swordfish");
    CHECK_THAT(client.take_output(), !has_text("wordfish"));
    CHECK(client.prompt == net::Prompt{"Create this account? (y/n): ", true});
}

TEST_CASE("a name may be in any script, and matches in any case and normalization form") {
    const auto [input_name, stored_name, equivalent_name] =
        GENERATE(table<std::string, std::string, std::string>({
            {"søren", "Søren", "SØREN"},
            {"e\u0301mile", "\u00c9mile", "\u00e9mile"},
            {"дима", "Дима", "ДИМА"},
            {"李雷", "李雷", "李雷"},
            {"किरण", "किरण", "किरण"},
            {"Ｂｏｂ_2-b", "Bob_2-b", "bob_2-b"},
        }));
    ServerFixture server;
    server.log_in(input_name).send_line("take lamp");
    server.stop();
    CHECK_THAT(server.log_in(equivalent_name).get_reply("i"), has_text("a lamp"));
    CHECK(server.get_character(stored_name).name() == stored_name);
}

TEST_CASE("a name with mixed scripts, invisible characters or symbols is rejected") {
    CHECK_THROWS_CODE(account_name("\u0410da"), invalid_argument, "one script");
    CHECK_THROWS_CODE(account_name("Ada\u3164"), invalid_argument, "one script");
    CHECK_THROWS_CODE(account_name("Ada\ufe0f"), invalid_argument, "one script");
    CHECK_THROWS_CODE(account_name("M\u00e9"), invalid_argument, "means something in commands");
    for (const char* name :
         {"Ad\u200da", "Ada\xff", "Ada\u00a0Lee", "Ada\U0001f600", "\u0301a", "1a"}) {
        CHECK_THROWS_CODE(account_name(name), invalid_argument, "one word");
    }
    std::string longest_name;
    for (std::size_t count = 0; count < limits::account_name_characters; ++count) {
        longest_name += "李";
    }
    CHECK(account_name(longest_name) == longest_name);
    CHECK_THROWS_CODE(account_name(longest_name + "李"), invalid_argument, "up to 24");
}

TEST_CASE("a name that is confusable with another account's is rejected") {
    const auto [first_name, second_name] = GENERATE(table<std::string, std::string>({
        {"Bob", "\u0412\u041e\u0412"},
        {"\u0412\u041e\u0412", "Bob"},
        {"Cop", "\u0421\u043e\u0440"},
        {"Bob", "B0B"},
        {"Bob", "B0b"},
        {"T0m", "Tom"},
        {"Alice", "AIice"},
        {"Søren", "Soren"},
        {"Rene", "RENÉ"},
    }));
    ServerFixture server;
    server.log_in(first_name);
    CHECK(
        register_account(server, "192.0.2.1", second_name) ==
        fmt::format("Sorry: that name looks too much like that of the account {}.\n", first_name));
    CHECK_THAT(register_account(server, "192.0.2.1", "Bobby"), has_text("Square"));
}

TEST_CASE("stored accounts sign in even if their names are similar or now reserved") {
    ServerFixture server;
    server.add_account("Alice", Role::player);
    server.add_account("AIice", Role::player);
    {
        Store store = Store::open(server.get_database_path());
        const Tree tree = store.load();
        store.put_private(
            "account/yourself",
            fmt::format("Yourself player {} {}", Uuid().text(),
                        hash_password(default_password, server.settings.password_cost)));
        store.save(tree);
    }
    for (const char* name : {"Alice", "AIice", "Yourself"}) {
        server.log_in(name);
        CHECK(server.get_character(name).name() == name);
    }
}

TEST_CASE("one address registers at most 20 accounts an hour") {
    const auto [peer, same_peer] = GENERATE(table<std::string, std::string>({
        {"192.0.2.1", "192.0.2.1"},
        {"127.0.0.1", "127.0.0.1"},
        {"2001:db8::1", "2001:db8::ffff:1:2:3"},
    }));
    ServerFixture server;
    for (int index = 0; index < 20; ++index) {
        REQUIRE_THAT(register_account(server, peer, fmt::format("Bot{}", index)),
                     has_text("Square"));
    }
    server.run_ticks(59min, 59min);
    CHECK_THAT(register_account(server, same_peer, "Ann"), has_text("too many have been created"));
    CHECK_THAT(server.log_output, has_text("--max-registrations"));
    CHECK_THAT(register_account(server, "2001:db8:0:1::1", "Bob"), has_text("Square"));
    FakeClient& existing_client = server.connect_client(peer);
    existing_client.send_line("Bot0");
    CHECK_THAT(existing_client.get_reply(default_password), has_text("Square"));
    server.run_ticks(1min, 1min);
    CHECK_THAT(register_account(server, same_peer, "Ann"), has_text("Square"));
}

TEST_CASE("parallel registrations count against the limit, unless it is 0") {
    const std::size_t limit = GENERATE(0U, 2U);
    ServerFixture server;
    server.settings.limits.registrations_per_hour = limit;
    server.is_hashing_blocked = true;
    const std::array clients{&server.connect_client(), &server.connect_client(),
                             &server.connect_client()};
    for (std::size_t index = 0; index < clients.size(); ++index) {
        clients.at(index)->send_line(fmt::format("Bot{}", index));
        clients.at(index)->send_line("y");
        clients.at(index)->send_line(default_password);
    }
    for (FakeClient* const client : clients) {
        client->send_line(default_password);
    }
    server.is_hashing_blocked = false;
    server.run_until_idle();
    CHECK(stop_and_list_accounts(server).size() == (limit == 0 ? 3 : 2));
}

TEST_CASE("the addresses of an IPv6 /64 share one connection limit and one password delay") {
    ServerFixture server;
    server.settings.limits.connections_per_address = 1;
    server.add_account("Ann", Role::player);
    server.add_account("Bob", Role::player);
    const net::AdmissionToken first_token = server.get_core().admit_connection("2001:db8::1");
    CHECK_FALSE(server.get_core().admit_connection("2001:db8::8000:0:0:2"));
    CHECK(server.get_core().admit_connection("2001:db8:0:1::1"));

    FakeClient& ann = server.connect_client("2001:db8::1");
    ann.send_line("Ann");
    CHECK_THAT(ann.get_reply("guess"), has_text("Wrong password."));
    FakeClient& bob = server.connect_client("2001:db8::2");
    bob.send_line("Bob");
    CHECK(bob.get_reply("guess").empty());
    server.run_ticks(net::PasswordService::min_delay);
    CHECK_THAT(bob.take_output(), has_text("Wrong password."));
}

TEST_CASE("a closed connection is released while its password job or output is pending") {
    ServerFixture server;
    server.add_account("Ann", Role::player);
    const auto client = std::make_shared<FakeClient>(server, "192.0.2.1");
    server.get_core().on_opened(client);
    client->send_line("Ann");

    SECTION("password job") { server.is_hashing_blocked = true; }
    SECTION("output") { server.is_disk_blocked = true; }
    client->send_line(default_password);
    client->disconnect();
    CHECK(client.use_count() == 1);

    server.is_hashing_blocked = false;
    server.is_disk_blocked = false;
    server.run_until_idle();
    CHECK(server.get_core().get_session_count() == 0);
    CHECK(server.log_in("Ann").prompt.text == net::command_prompt);
}

TEST_CASE("a game keeps its own colour verb") {
    ServerFixture server(R"(
rooms:
  square:
    name: Square
    contents:
      - item: egg
        script: |
          verb {name = "colour", grammar = {"colour [thing]"}}
          function instead.colour(action) action:tell("The egg is now blue.") end
)");
    FakeClient& ann = server.log_in("Ann");
    CHECK(ann.get_reply("colour egg") == "The egg is now blue.\n");
    CHECK(ann.get_reply("colour off") == "Colour is off.\n");
}

TEST_CASE("the colour mode is stored with the account") {
    ServerFixture server;
    FakeClient& ann = server.log_in("Ann");
    CHECK(ann.get_reply("colour") == "Colour is auto.\n");
    CHECK_THAT(ann.get_reply("colour purple"), has_text("Type COLOUR OFF"));
    CHECK(ann.get_reply("color OFF") == "Colour is off.\n");
    server.simulate_crash();
    CHECK(server.log_in("Ann").get_reply("colour") == "Colour is off.\n");
    CHECK(server.log_in("Bob").get_reply("colour") == "Colour is auto.\n");
}

}  // namespace worldtree::test
