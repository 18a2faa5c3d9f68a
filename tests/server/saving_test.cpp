// Output is sent only after the changes that precede it are saved.

#include "server/server_fixture.hpp"

namespace worldtree::test {
namespace {

std::string get_lamp_parent_name(const Tree& tree) {
    return tree.at("@lamp").parent().value().name();
}

}  // namespace

TEST_CASE("no client receives output about a change until it is saved") {
    ServerFixture server;
    FakeClient& observer = server.log_in("Cy");
    FakeClient& bob = server.log_in("Bob");
    FakeClient& ann = server.log_in("Ann");
    observer.take_output();
    server.is_disk_blocked = true;

    CHECK(ann.get_reply("take lamp").empty());
    CHECK(bob.get_reply("examine Ann").empty());
    server.run_ticks(5s);
    CHECK(observer.take_output().empty());
    CHECK(get_lamp_parent_name(server.get_tree()) == "Ann");
    CHECK(get_lamp_parent_name(server.read_saved_tree()) == "Square");

    server.finish_write();
    CHECK(get_lamp_parent_name(server.read_saved_tree()) == "Ann");
    CHECK_THAT(ann.take_output(), has_text("You take the lamp."));
    CHECK_THAT(observer.take_output(), has_text("Ann picks up a lamp."));
    server.finish_write();
    CHECK_THAT(bob.take_output(),
               has_text("Ann picks up a lamp.\nYou see nothing special about Ann."));
}

TEST_CASE("commands that arrive during a write are saved together, and answered in order") {
    ServerFixture server;
    FakeClient& ann = server.log_in("Ann");
    server.is_disk_blocked = true;
    for (const char* line : {"take lamp", "north", "drop lamp", "inventory"}) {
        ann.send_line(line);
    }

    server.finish_write();
    CHECK(ann.take_output().text == "You take the lamp.\n");
    server.finish_write();
    const CapturedOutput remaining_output = ann.take_output();
    CHECK(remaining_output.text.starts_with("Tavern\n"));
    CHECK(remaining_output.text.ends_with("You drop the lamp.\nYou are carrying nothing.\n"));
    CHECK(get_lamp_parent_name(server.read_saved_tree()) == "Tavern");
}

TEST_CASE("room and vitals updates are sent only after the commit") {
    ServerFixture server;
    FakeClient& ann = server.log_in("Ann");
    ann.capability = net::ClientCapability::map;
    server.get_character("Ann").set("gold", 5);
    server.run_ticks(1s);
    REQUIRE(ann.room.value().name == "Square");
    const int square_number = ann.room.value().number;

    server.is_disk_blocked = true;
    server.get_character("Ann").set("gold", 7);
    ann.send_line("north");
    CHECK(ann.room.value().name == "Square");
    CHECK(ann.vitals == net::Vitals{{"gold", 5}});

    server.finish_write();
    CHECK(ann.room.value().name == "Tavern");
    CHECK(ann.room.value().exits == std::vector<net::RoomExit>{{"south", square_number}});
    CHECK(ann.room.value().map.at(1).y == 1);
    CHECK(ann.vitals == net::Vitals{{"gold", 7}});

    const int tavern_number = ann.room.value().number;
    server.simulate_crash();
    FakeClient& reconnected_client = server.log_in("Ann");
    reconnected_client.capability = net::ClientCapability::status;
    server.run_ticks(1s);
    CHECK(reconnected_client.room.value().number == tavern_number);
}

TEST_CASE("a timer's message is sent only after the commit") {
    ServerFixture server;
    FakeClient& ann = server.log_in("Ann");
    ann.get_reply("push bell");
    server.run_ticks(59s, 1s);
    server.is_disk_blocked = true;
    server.run_ticks(2s);
    CHECK(ann.take_output().empty());

    server.is_disk_blocked = false;
    server.run_until_idle();
    CHECK(ann.take_output().text == "The bell rings.\n");
}

TEST_CASE("a crash loses only changes that were not reported to a client") {
    ServerFixture server;
    FakeClient& ann = server.log_in("Ann");
    REQUIRE_THAT(ann.get_reply("take lamp"), has_text("You take the lamp."));
    server.is_disk_blocked = true;
    REQUIRE(ann.get_reply("drop lamp").empty());
    server.simulate_crash();

    CHECK_THAT(server.log_in("Ann").get_reply("i"), has_text("You are carrying a lamp."));
}

TEST_CASE("commands are queued once the backlog is full") {
    ServerFixture server;
    server.settings.limits.backlog = 2;
    FakeClient& ann = server.log_in("Ann");
    server.is_disk_blocked = true;
    for (const char* line : {"take lamp", "north", "drop lamp"}) {
        ann.send_line(line);
    }
    server.run_ticks(1s);
    CHECK(server.get_character("Ann").parent().value().name() == "Tavern");
    CHECK(get_lamp_parent_name(server.get_tree()) == "Ann");

    server.finish_write();
    CHECK(get_lamp_parent_name(server.get_tree()) == "Tavern");
}

TEST_CASE("commands are queued once a client's pending output reaches unsent_bytes") {
    ServerFixture server;
    server.settings.limits.unsent_bytes = 1000;
    FakeClient& ann = server.log_in("Ann");
    server.is_disk_blocked = true;
    for (const std::string& line :
         {std::string("north"), "say " + std::string(1000, 'a'), std::string("south")}) {
        ann.send_line(line);
    }
    CHECK(server.get_character("Ann").parent().value().name() == "Tavern");

    server.is_disk_blocked = false;
    server.run_until_idle();
    CHECK_THAT(ann.take_output(), has_text("Square"));
}

TEST_CASE("a failing disk pauses commands and the clock, until the batch is committed") {
    ServerFixture server;
    FakeClient& bob = server.log_in("Bob");
    FakeClient& ann = server.log_in("Ann");
    bob.take_output();
    server.inject_disk_full(GENERATE(0, 1, 2));

    const CapturedOutput notice = ann.get_reply("take lamp");
    CHECK_THAT(notice, has_text("the game is paused"));
    CHECK_THAT(notice, !has_text("lamp"));
    CHECK(bob.take_output().text == notice.text);
    CHECK_THAT(server.log_output, has_text("cannot save"));
    CHECK_THAT(server.connect_client().take_output(), has_text("the game is paused"));

    const Duration pause_time = server.get_tree().now();
    bob.send_line("north");
    server.run_ticks(30s, 1s);
    CHECK(bob.take_output().empty());
    CHECK(server.get_character("Bob").parent().value().name() == "Square");
    CHECK(server.get_tree().now() == pause_time);

    server.disk.clear_fault();
    server.run_ticks(2s);
    CHECK_THAT(ann.take_output(),
               has_text("the game goes on.\nYou take the lamp.\nBob goes north."));
    CHECK(get_lamp_parent_name(server.read_saved_tree()) == "Ann");
    CHECK(server.get_tree().now() > pause_time);
    CHECK(server.get_tree().now() <= pause_time + 2s);
}

TEST_CASE("the clock follows real time, and does not count the time that the server was down") {
    ServerFixture server;
    server.log_in("Ann").send_line("push bell");
    CHECK(server.get_tree().now() == 0s);
    server.run_ticks(40s, 1s);
    CHECK(server.get_tree().now() == 40s);
    server.stop();

    FakeClient& ann = server.log_in("Ann");
    server.run_ticks(19s, 1s);
    CHECK(ann.take_output().empty());
    server.run_ticks(1s);
    CHECK_THAT(ann.take_output(), has_text("The bell rings."));
}

TEST_CASE("changes without output are saved within ten seconds") {
    ServerFixture server;
    server.run_ticks(25s, 1s);
    CHECK(server.read_saved_tree().now() >= 15s);
}

TEST_CASE("stop saves, sends the pending replies, and then sends the shutdown notice") {
    ServerFixture server;
    FakeClient& ann = server.log_in("Ann");
    server.is_disk_blocked = true;
    ann.send_line("take lamp");
    server.get_core().stop();
    ann.send_line("drop lamp");
    CHECK(ann.take_output().empty());
    CHECK_FALSE(server.get_core().has_stopped());

    server.is_disk_blocked = false;
    server.run_until_idle();
    CHECK(ann.take_output().text ==
          "You take the lamp.\nThe server has saved the game, and is stopping.\n");
    CHECK(ann.is_closed);
    CHECK(server.get_core().has_stopped());
    CHECK_FALSE(server.get_core().get_save_error());
    CHECK(get_lamp_parent_name(server.read_saved_tree()) == "Ann");
    CHECK(server.read_saved_tree().at("@lamp").is_parked());
}

TEST_CASE("stop retries a failed write once, and sends no output for unsaved changes") {
    ServerFixture server;
    FakeClient& ann = server.log_in("Ann");
    server.inject_disk_full(0);
    ann.get_reply("take lamp");
    const bool is_disk_restored = GENERATE(false, true);
    if (is_disk_restored) {
        server.disk.clear_fault();
    }
    server.get_core().stop();
    server.run_until_idle();

    CHECK(server.get_core().has_stopped());
    CHECK(ann.is_closed);
    CHECK(server.get_core().get_save_error().has_value() != is_disk_restored);
    const CapturedOutput output = ann.take_output();
    CHECK(output.contains("You take the lamp.") == is_disk_restored);
    CHECK(output.contains("has saved the game") == is_disk_restored);
    server.disk.clear_fault();
    CHECK(get_lamp_parent_name(server.read_saved_tree()) == (is_disk_restored ? "Ann" : "Square"));
}

}  // namespace worldtree::test
