#include "cli/shell_fixture.hpp"
#include "navigation/navigation_fixture.hpp"
#include "worldtree/store.hpp"

namespace worldtree::test {
namespace {

/// The hero has the key to the vault, which is north and then down from the cellar.
struct NavigationCommandFixture : NavigationFixture, ShellFixture {
    Room hall = add_adjacent_room(room, "north", "Hall");
    Room vault = add_adjacent_room(hall, "down", "Vault");
    Actor hero = room.add<Actor>("hero");
    Item key = hero.add<Item>("key");

    NavigationCommandFixture() {
        lock_door(*hall.exit("down"), key);
        room.set_label("cellar");
        vault.set_label("vault");
        hero.set_label("hero");
        save_world();
    }

    void save_world() const {
        Store::create(get_directory() / "keep.db", IfExists::replace).save(tree);
    }
};

TEST_CASE_METHOD(NavigationCommandFixture, "route prints the steps as text or JSON") {
    CHECK(capture_output({"route", "keep.db", "@hero", "@vault"}) ==
          "2 steps\n  north  Hall\n  down   Vault (locked)\n");
    CHECK(capture_output({"route", "keep.db", "@cellar", "@vault", "--ignore-doors", "--json"}) ==
          "{\"steps\":[\"north\",\"down\"]}\n");
    CHECK(capture_output({"route", "keep.db", "@hero", "@cellar", "--json"}) == "{\"steps\":[]}\n");
}

TEST_CASE_METHOD(NavigationCommandFixture, "route reports why no route exists") {
    area.add<Room>("Island").set_label("island");
    save_world();

    check_failure(1, {"route", "keep.db", "@cellar", "@vault"},
                  R"(exit "down" (:0:0:0:1:1) in room "Hall" (:0:0:0:1) is locked)");
    check_failure(1, {"route", "keep.db", "@hero", "@island", "--json"}, "no exits connect them");
    check_failure(1, {"route", "keep.db", "@hero", ":0"}, "is not in a room");
    check_failure(2, {"route", "keep.db", "@hero"}, "TO");
}

TEST_CASE_METHOD(NavigationCommandFixture, "map prints text or JSON") {
    CHECK(contains(capture_output({"map", "keep.db", "@hero"}), "Cellar @cellar (here)"));

    const std::string json = capture_output({"map", "keep.db", ":0:0:0", "--json"});
    CHECK(get_json_value(json, "/rooms/0/exits/1/door") == "locked");
    CHECK(get_json_value(json, "/rooms/0/exits/1/destination") == vault.uuid().text());
    CHECK(get_json_value(json, "/rooms/1/y") == "1");
    CHECK(get_json_value(json, "/rooms/2/level") == "-1");
}

TEST_CASE_METHOD(NavigationCommandFixture,
                 "map overwrites an existing map, and other files only with --force") {
    CHECK(capture_output({"map", "keep.db", ":0:0:0", "-o", "keep.svg"}).empty());
    capture_output({"map", "keep.db", "@hero", "-o", "keep.svg"});
    CHECK(contains(read_file(get_directory() / "keep.svg"), R"(class="marked")"));

    check_failure(1, {"map", "keep.db", "@hero", "-o", "keep.db"}, "is not a map");
    check_failure(1, {"map", "keep.db", "@nobody", "-o", "keep.svg"}, "@nobody");
    check_failure(1, {"map", "keep.db", "@hero", "-o", "missing/keep.svg"}, "cannot write");

    get_directory().write_file("notes.txt", "my notes");
    capture_output({"map", "keep.db", "@hero", "-o", "notes.txt", "--force"});
    CHECK(read_file(get_directory() / "notes.txt").starts_with("<svg"));
}

TEST_CASE_METHOD(NavigationCommandFixture, "check prints map warnings and still succeeds") {
    CHECK(get_json_value(capture_output({"check", "keep.db", "--json"}), "/warnings") == "[]");

    key.move_to(vault);
    area.add<Room>("Island");
    save_world();

    const std::string report = capture_output({"check", "keep.db"});
    CHECK(contains(report, "its key is behind that lock"));
    CHECK(contains(report, R"(room "Island" (:0:0:0:3) is unreachable)"));
    CHECK(split_lines(report).back() == "keep.db: ok, 13 nodes, 2 warnings");

    const std::string json = capture_output({"check", "keep.db", "--json"});
    CHECK(get_json_value(json, "/warnings/0/kind") == "key_behind_door");
    CHECK(get_json_value(json, "/warnings/0/subject") == hall.exit("down")->uuid().text());
    CHECK(get_json_value(json, "/warnings/1/kind") == "unreachable_room");
}

TEST_CASE_METHOD(NavigationCommandFixture,
                 "check groups and truncates a long report, unless --all is passed") {
    const Area moor = world.add<Area>("Moor");
    for (int index = 0; index < 100; ++index) {
        moor.add<Room>("Heath").add<Exit>("north");
    }
    save_world();

    const std::string report = capture_output({"check", "keep.db"});
    CHECK(contains(report, "... and 80 more lines"));
    CHECK(contains(report, R"(100 of 100 rooms in area "Moor")"));
    CHECK(split_lines(report).size() == 25);
    CHECK(split_lines(capture_output({"check", "keep.db", "--all"})).size() == 203);
    CHECK(contains(get_json_value(capture_output({"check", "keep.db", "--json"}), "/warnings/199"),
                   "Heath"));
}

}  // namespace
}  // namespace worldtree::test
