// Login, roles, and the parking and unparking of characters.

#include "server/server_fixture.hpp"

namespace worldtree::test {
namespace {

/// Sends `name` and `password` on a new connection.
FakeClient& try_password(ServerFixture& server, std::string_view name, std::string_view password,
                         std::string peer = "127.0.0.1") {
    FakeClient& client = server.connect_client(std::move(peer));
    client.get_reply(name);
    if (client.prompt.text.starts_with("Create this account?")) {
        client.get_reply("yes");
    }
    client.send_line(password);
    return client;
}

std::string replace_first_occurrence(std::string_view source, std::string_view old_text,
                                     std::string_view new_text) {
    return std::string(source).replace(source.find(old_text), old_text.size(), new_text);
}

}  // namespace

TEST_CASE("registration confirms the name and prompts for the password twice, and login once") {
    ServerFixture server;
    FakeClient& first_client = server.connect_client();
    CHECK(first_client.prompt == net::Prompt{"Name: "});
    CHECK(first_client.get_reply(" ann ") == "Ann is new here.\n");
    CHECK(first_client.prompt == net::Prompt{"Create this account? (y/n): ", true});
    first_client.send_line("Y");
    CHECK(first_client.prompt == net::Prompt{"Password: ", true});
    first_client.send_line("swordfish");
    CHECK(first_client.prompt == net::Prompt{"Repeat password: ", true});
    CHECK_THAT(first_client.get_reply("swordfish"), has_text("Square"));
    CHECK(first_client.prompt == net::Prompt{"> "});
    CHECK_THAT(first_client.get_reply("quit"), has_text("Goodbye."));
    CHECK(first_client.is_closed);

    CHECK_THAT(try_password(server, "ANN", "swordfish").take_output(), has_text("Square"));
    CHECK(server.get_character("Ann").name() == "Ann");
    CHECK_THAT(server.log_output, !has_text("swordfish"));
}

TEST_CASE("an invalid name or password is rejected, with the reason") {
    ServerFixture server;
    FakeClient& client = server.connect_client();
    CHECK_THAT(client.get_reply("Ann Lee"), has_text("a name is one word"));
    CHECK_THAT(client.get_reply("{red}Ann"), has_text("a name is one word"));
    CHECK_THAT(client.get_reply(std::string(limits::account_name_bytes + 1, 'a')),
               has_text("up to 24"));
    CHECK_THAT(client.get_reply("All"), has_text("means something in commands"));
    client.send_line("Ann");
    client.send_line("y");
    CHECK_THAT(client.get_reply(std::string(limits::password_bytes + 1, 'a')),
               has_text("at most 1024 bytes"));
    client.send_line("swordfish");
    CHECK_THAT(client.get_reply("swordfisk"), has_text("do not match"));
    client.send_line("");
    CHECK_THAT(client.get_reply("Ann"), has_text("Ann is new here"));
}

TEST_CASE("the game continues during password verification, and pipelined lines are queued") {
    ServerFixture server;
    server.add_account("Bob", Role::player);
    FakeClient& ann = server.log_in("Ann");
    server.is_hashing_blocked = true;
    FakeClient& bob = try_password(server, "Bob", default_password);
    bob.send_line("take lamp");
    CHECK_THAT(ann.get_reply("look"), has_text("lamp"));
    server.run_ticks(server.settings.limits.login_time / 2, 1s);
    CHECK(bob.take_output().empty());

    server.is_hashing_blocked = false;
    server.run_until_idle();
    CHECK_THAT(bob.take_output(), has_text("You take the lamp."));
}

TEST_CASE("of two concurrent registrations of one name, only the first succeeds") {
    ServerFixture server;
    FakeClient& first_client = try_password(server, "Ann", "first secret");
    FakeClient& second_client = try_password(server, "Ann", "second secret");
    CHECK_THAT(first_client.get_reply("first secret"), has_text("Square"));
    CHECK_THAT(second_client.get_reply("second secret"),
               has_text("there is already an account Ann."));
    CHECK_THAT(try_password(server, "Ann", "second secret").take_output(),
               has_text("Wrong password."));
}

TEST_CASE("each wrong password doubles the delay of the next attempt, on any connection") {
    ServerFixture server;
    server.add_account("Ann", Role::player);
    CHECK_THAT(try_password(server, "Ann", "guess").take_output(), has_text("Wrong password."));
    for (const Duration delay : {500ms, 1000ms, 2000ms}) {
        FakeClient& client = try_password(server, "Ann", "guess");
        server.run_ticks(delay - 50ms);
        CHECK(client.take_output().empty());
        server.run_ticks(50ms);
        CHECK_THAT(client.take_output(), has_text("Wrong password."));
    }
    CHECK_THAT(server.log_output, has_text("127.0.0.1: wrong password for Ann"));
}

TEST_CASE("wrong passwords throttle their address, but not the owner's last login address") {
    ServerFixture server;
    server.add_account("Ann", Role::player);
    server.add_account("Bob", Role::player);
    try_password(server, "Ann", default_password, "192.0.2.1").disconnect();
    try_password(server, "Ann", "guess", "192.0.2.66");

    CHECK(try_password(server, "Bob", "guess", "192.0.2.66").take_output().empty());
    CHECK_THAT(try_password(server, "Ann", default_password, "192.0.2.1").take_output(),
               has_text("Square"));
}

TEST_CASE("an account and its character are saved together or not at all") {
    ServerFixture server;
    server.run_ticks(1s);
    const std::size_t node_count = server.read_saved_tree().size();
    FakeClient& ann = try_password(server, "Ann", "swordfish");
    server.is_disk_blocked = true;
    CHECK(ann.get_reply("swordfish").empty());
    const bool is_committed = GENERATE(false, true);
    if (is_committed) {
        server.finish_write();
    }
    server.simulate_crash();

    Store store = Store::open(server.get_database_path());
    const Tree world = store.load();
    const std::optional<Account> account = Accounts(store).find("Ann");
    CHECK(world.size() == node_count + (is_committed ? 1 : 0));
    REQUIRE(account.has_value() == is_committed);
    if (account) {
        CHECK(world.find(account->character).value().name() == "Ann");
        CHECK(account->password_hash.starts_with("$argon2id$"));
        CHECK(account->role == Role::player);
    }
}

TEST_CASE("a second login transfers the character to the new session") {
    ServerFixture server;
    FakeClient& bob = server.log_in("Bob");
    FakeClient& first_client = server.log_in("Ann");
    first_client.send_line("take lamp");
    bob.take_output();
    FakeClient& second_client = server.log_in("Ann");

    CHECK_THAT(first_client.take_output(), has_text("from somewhere else"));
    CHECK(first_client.is_closed);
    CHECK(bob.take_output().empty());
    CHECK_THAT(second_client.get_reply("i"), has_text("a lamp"));
}

TEST_CASE("a player changes its password by entering the old one") {
    ServerFixture server;
    FakeClient& ann = server.log_in("Ann");
    ann.send_line("password");
    CHECK(ann.prompt == net::Prompt{"Old password: ", true});
    CHECK_THAT(ann.get_reply("guess"), has_text("Wrong password."));
    server.run_ticks(1s);
    ann.send_line(default_password);
    ann.send_line("new secret");
    CHECK_THAT(ann.get_reply("new secret"), has_text("The password of Ann is changed."));
    server.simulate_crash();

    CHECK_THAT(try_password(server, "Ann", "new secret").take_output(), has_text("Square"));
    CHECK_THAT(try_password(server, "Ann", default_password).take_output(),
               has_text("Wrong password."));
}

TEST_CASE("only an admin grants roles, and they persist") {
    ServerFixture server;
    server.add_account("Ada", Role::admin);
    FakeClient& bob = server.log_in("Bob");
    FakeClient& ada = server.log_in("Ada");
    server.get_character("Bob").add_tag("admin");
    CHECK_THAT(bob.get_reply("grant Bob admin"), !has_text("role"));
    CHECK_THAT(bob.get_reply("reload"), !has_text("Reloaded"));

    CHECK_THAT(ada.get_reply("grant Bob king"), has_text("player, builder or admin"));
    CHECK_THAT(ada.get_reply("grant Cy builder"), has_text("no account"));
    CHECK_THAT(ada.get_reply("grant Ada player"), has_text("Only another admin"));
    CHECK_THAT(ada.get_reply("grant bob builder"), has_text("Bob now has the role builder."));
    CHECK_THAT(bob.take_output(), has_text("Ada has given you the role builder."));
    CHECK(server.get_character("Bob").tags() == std::vector<std::string>{"builder", "player"});
    CHECK_THAT(bob.get_reply("grant Ada player"), !has_text("role"));

    ada.send_line("grant Bob admin");
    server.simulate_crash();
    CHECK_THAT(server.log_in("Bob").get_reply("grant Ada player"),
               has_text("Ada now has the role player."));
    CHECK_THAT(server.log_in("Ada").get_reply("reload"), !has_text("Reloaded"));
}

TEST_CASE("only an admin resets a password, which ends its owner's session") {
    ServerFixture server;
    server.add_account("Ada", Role::admin);
    FakeClient& bob = server.log_in("Bob");
    FakeClient& ada = server.log_in("Ada");
    CHECK_THAT(bob.get_reply("password Ada"), has_text("Type PASSWORD by itself"));

    ada.send_line("password Bob");
    CHECK(ada.prompt == net::Prompt{"New password: ", true});
    ada.send_line("fresh secret");
    CHECK_THAT(ada.get_reply("fresh secret"), has_text("The password of Bob is changed."));
    CHECK(bob.is_closed);
    CHECK_THAT(try_password(server, "Bob", "fresh secret").take_output(), has_text("Square"));
}

TEST_CASE("a script cannot perform admin verbs on behalf of an admin") {
    ServerFixture server(replace_first_occurrence(default_world_source,
                                                  R"(self:start_timer("ring", 60))",
                                                  R"(action:perform("grant", "Bob admin"))"));
    server.add_account("Ada", Role::admin);
    server.log_in("Bob");
    server.log_in("Ada").send_line("push bell");
    CHECK_THAT(server.log_output, has_text("unknown verb \"grant\" for a script"));
    CHECK_FALSE(server.get_character("Bob").has_tag("admin"));
}

TEST_CASE("undo, restore and restart are unavailable on a server") {
    ServerFixture server;
    server.add_account("Ada", Role::admin);
    FakeClient& ada = server.log_in("Ada");
    ada.send_line("take lamp");
    const std::string command = GENERATE("undo", "restore", "restart");
    CHECK_THAT(ada.get_reply("help " + command), has_text("There is no command called"));
    ada.send_line(command);
    CHECK_THAT(ada.get_reply("i"), has_text("a lamp"));
}

TEST_CASE("a character starts in the configured room, or else in the world's starting room") {
    ServerFixture server;
    CHECK_THAT(server.log_in("Ann").get_reply("look"), has_text("Square"));
    server.stop();
    server.settings.start = "@tavern";
    CHECK_THAT(server.log_in("Bob").get_reply("look"), has_text("Tavern"));
    server.stop();
    server.settings.start = "@lamp";
    CHECK_THROWS_CODE(server.get_core(), invalid_argument, "start must be a room");
}

TEST_CASE("new characters copy the single-player actor, which is parked while the server runs") {
    ServerFixture server(replace_first_occurrence(
        default_world_source, "[tankard]", "[{actor: you, label: player, contents: [hat]}]"));
    server.add_account("Ada", Role::admin);
    FakeClient& ada = server.log_in("Ada");
    CHECK_THAT(ada.get_reply("i"), has_text("a hat"));
    CHECK(server.get_tree().at("@player").is_parked());
    CHECK_THAT(ada.get_reply("reload"), has_text("0 added, 0 changed, 0 removed, 0 in conflict"));
    server.stop();
    CHECK(server.read_saved_tree().at("@player").parent().value().name() == "Tavern");
}

TEST_CASE(
    "a character is parked on any disconnection, and returns to its room with its inventory") {
    ServerFixture server;
    FakeClient& ann = server.log_in("Ann");
    ann.send_line("take lamp. north");
    const Uuid uuid = server.get_character("Ann").uuid();
    SECTION("quitting") { ann.send_line("quit"); }
    SECTION("disconnecting") { ann.disconnect(); }
    SECTION("a stop") { server.stop(); }
    SECTION("a crash") { server.simulate_crash(); }

    FakeClient& bob = server.log_in("Bob");
    CHECK(server.read_saved_tree().find(uuid).value().is_parked());
    CHECK_THAT(bob.get_reply("north"), !has_text("Ann"));
    CHECK_THAT(server.log_in("Ann").get_reply("i"), has_text("a lamp"));
    CHECK_THAT(bob.take_output(), has_text("Ann has entered the game."));
    CHECK(server.get_character("Ann").uuid() == uuid);
}

TEST_CASE("a character whose room was destroyed returns to the starting room") {
    ServerFixture server;
    server.log_in("Ann").send_line("take lamp. north. quit");
    server.get_tree().at("@tavern").destroy();
    CHECK_THAT(server.log_in("Ann").get_reply("look. i"), has_text("Square"));
    CHECK(server.get_tree().at("@lamp").parent() == server.get_character("Ann"));
}

TEST_CASE("an account whose character was destroyed gets a new one") {
    ServerFixture server;
    FakeClient& ann = server.log_in("Ann");
    server.get_character("Ann").destroy();
    CHECK_THAT(ann.get_reply("look"), has_text("Your character no longer exists."));
    CHECK_THAT(server.log_in("Ann").get_reply("look"), has_text("Square"));
}

TEST_CASE("reload merges the edited source and its scripts, and preserves the game state") {
    ServerFixture server;
    server.add_account("Ada", Role::admin);
    FakeClient& ada = server.log_in("Ada");
    ada.send_line("take lamp. push bell");
    server.rewrite_source(replace_first_occurrence(
        replace_first_occurrence(default_world_source, "[tankard]", "[tankard, stool]"),
        "bell rings", "bell tolls"));

    CHECK_THAT(ada.get_reply("reload"),
               has_text("Reloaded: 1 added, 1 changed, 0 removed, 0 in conflict."));
    CHECK(server.read_saved_tree().at("@tavern").child_named("stool"));
    server.run_ticks(60s, 1s);
    CHECK_THAT(ada.take_output(), has_text("The bell tolls."));
    CHECK_THAT(ada.get_reply("i"), has_text("a lamp"));
}

TEST_CASE("reload changes nothing on a source error, and keeps a room that a player is in") {
    ServerFixture server;
    server.add_account("Ada", Role::admin);
    FakeClient& ada = server.log_in("Ada");
    ada.send_line("north");

    server.rewrite_source(replace_first_occurrence(
        replace_first_occurrence(default_world_source, "tankard", "stool"), "@tavern", "@tavrn"));
    const CapturedOutput report = ada.get_reply("reload");
    CHECK_THAT(report, has_text("world.yaml:6:"));
    CHECK_THAT(report, has_text("Nothing was reloaded."));
    CHECK_THAT(ada.get_reply("look"), has_text("tankard"));

    server.rewrite_source(replace_first_occurrence(
        default_world_source.substr(0, default_world_source.find("  tavern:")),
        "north: \"@tavern\"", ""));
    CHECK_THAT(ada.get_reply("reload"), has_text("conflict  room \"Tavern\""));
    CHECK_THAT(ada.get_reply("look"), has_text("Tavern"));
}

}  // namespace worldtree::test
