// Backlinks, and handles as keys and values.

#include <map>
#include <random>
#include <set>
#include <unordered_set>

#include "core/tree/commit_helpers.hpp"
#include "core/tree/component_fixture.hpp"
#include "worldtree/store.hpp"

namespace worldtree::test {
namespace {

using NodeVector = std::vector<Node>;

struct GuildFixture : SingleRoomFixture {
    Item guild = room.add<Item>("guild");
    Actor goblin = room.add<Actor>("goblin");
    Actor troll = room.add<Actor>("troll");

    [[nodiscard]] NodeVector list_members() const {
        return guild.find_backlinks("guild").to_vector();
    }
};

bool has_link_to(const Value& value, const Link& link) {
    return value.is_list() ? std::ranges::any_of(
                                 value.as_list(),
                                 [&](const Value& element) { return has_link_to(element, link); })
                           : value == Value(link);
}

/// The live elements of `nodes` that link to `target` at `path`, or at any path if it is empty.
NodeVector scan_for_backlinks(const NodeVector& nodes, const Node& target, std::string_view path) {
    NodeVector sources;
    std::ranges::copy_if(nodes, std::back_inserter(sources), [&](const Node& node) {
        return node.exists() &&
               std::ranges::any_of(node.properties(), [&](const Property& property) {
                   return (path.empty() || property.path == path) &&
                          has_link_to(property.value, target.link());
               });
    });
    return sources;
}

template <class KeyType>
void check_container_keys(const KeyType& first, const KeyType& second) {
    CHECK(std::set<KeyType>{first, second, first}.size() == 2);
    CHECK(std::unordered_set<KeyType>{first, second, first}.size() == 2);
    CHECK(std::map<KeyType, int>{{first, 1}, {second, 2}}.at(second) == 2);
}

}  // namespace

TEST_CASE("backlinks are in creation order, and list each source once") {
    const GuildFixture fixture;
    CHECK(fixture.list_members().empty());
    const Link link = fixture.guild.link();
    fixture.troll.set("guild", fixture.guild);
    fixture.goblin.set("guild", Value::List{link, 5, Value::List{link, link}});
    fixture.room.set("landmark", link);
    CHECK(fixture.list_members() == NodeVector{fixture.goblin, fixture.troll});

    fixture.troll.set("rival", link);
    CHECK(fixture.guild.find_backlinks().to_vector() ==
          NodeVector{fixture.room, fixture.goblin, fixture.troll});
    fixture.area.set("new_path", link);
    fixture.goblin.set("guild", 5);
    CHECK(fixture.guild.find_backlinks().to_vector() ==
          NodeVector{fixture.area, fixture.room, fixture.troll});
    CHECK_THROWS_CODE(fixture.guild.find_backlinks("a//b"), invalid_argument, "a//b");
}

TEST_CASE("backlinks follow inheritance, overrides and masks") {
    GuildFixture fixture;
    const Prototype member = fixture.tree.define_prototype("member", Kind::actor);
    member.set("guild", fixture.guild);
    fixture.goblin.set_prototype(fixture.tree.define_prototype("officer", member));
    fixture.troll.set("guild", fixture.guild);
    CHECK(fixture.list_members() == NodeVector{fixture.goblin, fixture.troll});

    fixture.goblin.erase("guild");
    CHECK(fixture.list_members() == NodeVector{fixture.troll});
    fixture.goblin.reset("guild");
    fixture.troll.set("guild", member);
    CHECK(fixture.list_members() == NodeVector{fixture.goblin});
    CHECK(member.find_backlinks("guild").to_vector() == NodeVector{fixture.troll});
}

TEST_CASE("backlinks include parked sources, except for the exits into an unparked room") {
    const GuildFixture fixture;
    fixture.goblin.set("guild", fixture.guild);
    fixture.goblin.park();
    CHECK(fixture.list_members() == NodeVector{fixture.goblin});

    const Room hall = fixture.area.add<Room>("Hall");
    const Exit north = fixture.room.connect("north", hall, "south");
    fixture.troll.set("destination", hall);
    CHECK(hall.find_incoming_exits().to_vector() == NodeVector{north});
    fixture.room.park();
    CHECK(hall.find_incoming_exits().empty());
    hall.park();
    CHECK(hall.find_incoming_exits().to_vector() == NodeVector{north});
}

TEST_CASE("a restricted handle gets only the backlinks that its viewer can read") {
    GuildFixture fixture;
    const Actor distant = fixture.area.add<Room>("Hall").add<Actor>("distant");
    const Actor spy = fixture.room.add<Actor>("spy");
    for (const Actor& member : {fixture.goblin, fixture.troll, distant, spy}) {
        member.set("guild", fixture.guild);
    }
    fixture.troll.set_guard("secret", {.action = "read", .path = "guild", .rule = "false"});
    fixture.tree.define_interceptor("disguise", [](const Interception&) { return Value("none"); });
    spy.set_guard("disguise", {.action = "read", .path = "guild", .interceptor = "disguise"});

    const Item restricted_guild = fixture.guild.as(fixture.goblin);
    CHECK(restricted_guild.find_backlinks("guild").to_vector() == NodeVector{fixture.goblin});
    CHECK(restricted_guild.find_backlinks().to_vector() == NodeVector{fixture.goblin});
    CHECK(restricted_guild.find_backlinks("guild")[0].is_restricted());
    CHECK(fixture.list_members().size() == 4);
}

TEST_CASE("backlinks equal a scan after random changes, rollbacks and undos") {
    std::mt19937 generator(GENERATE(1U, 2U, 3U));
    const auto draw_index = [&](std::size_t count) { return generator() % count; };
    GuildFixture fixture;
    fixture.tree.set_undo_limit(3);
    const Prototype base = fixture.tree.define_prototype("base");
    const Prototype derived = fixture.tree.define_prototype("derived", base);
    const NodeVector targets{fixture.guild, fixture.goblin, fixture.troll};
    NodeVector nodes;  // In creation order.
    const auto add_node = [&] { nodes.push_back(fixture.room.add<Item>("source")); };
    for (int index = 0; index < 30; ++index) {
        add_node();
    }
    const auto apply_random_change = [&] {
        const Node node = nodes[draw_index(nodes.size())];
        if (!node.exists()) {
            return draw_index(4) == 0 ? add_node() : void();
        }
        const char* const path = draw_index(3) == 0 ? "rival" : "guild";
        const Node target = targets[draw_index(targets.size())];
        const Prototype prototype = draw_index(2) == 0 ? base : derived;
        switch (draw_index(16)) {
            case 0:
                return node.erase(path);
            case 1:
                return node.reset(path);
            case 2:
                return node.set_prototype(prototype);
            case 3:
                return prototype.set(path, target);
            case 4:
                return prototype.erase(path);
            case 5:
                return node.destroy();
            case 6:
                return nodes.push_back(node.clone(fixture.room));
            case 7:
                return node.park();
            case 8:
                return node.set(path,
                                Value::List{target.link(), Value::List{targets[0].link(), 1}});
            default:
                return node.set(path, target);
        }
    };
    for (int round = 0; round < 60; ++round) {
        // Long runs without a lookup compact the update log.
        for (std::size_t count = 1 + draw_index(round % 10 == 0 ? 300 : 5); count > 0; --count) {
            fixture.tree.transact([&] {
                fixture.room.set("round", round);
                apply_random_change();
            });
        }
        run_and_roll_back(fixture.tree, [&] {
            apply_random_change();
            static_cast<void>(fixture.list_members());
            apply_random_change();
        });
        if (draw_index(2) == 0) {
            fixture.tree.undo();
        }
        const Node target = targets[draw_index(targets.size())];
        REQUIRE(target.find_backlinks("guild").to_vector() ==
                scan_for_backlinks(nodes, target, "guild"));
        if (round > 30) {
            REQUIRE(target.find_backlinks().to_vector() == scan_for_backlinks(nodes, target, ""));
        }
    }
}

TEST_CASE("the order of backlinks does not depend on reused slots or a reload") {
    GuildFixture fixture;
    fixture.goblin.destroy();
    const Actor newcomer = fixture.room.add<Actor>("newcomer");  // Reuses the slot and the id.
    newcomer.set("guild", fixture.guild);
    fixture.troll.set("guild", fixture.guild);
    CHECK(fixture.list_members() == NodeVector{fixture.troll, newcomer});

    const TemporaryDirectory directory;
    Store::create(directory / "world.db").save(fixture.tree);
    const Tree loaded_tree = Store::read(directory / "world.db");
    const NodeList members = loaded_tree.find(fixture.guild.uuid()).value().find_backlinks("guild");
    REQUIRE(members.size() == 2);
    CHECK(members[0].name() == "troll");
}

TEST_CASE("backlinks and observers see the writes of for_each") {
    ComponentFixture fixture;
    const Actor goblin = fixture.add_creature("goblin");
    if (GENERATE(false, true)) {
        CHECK(fixture.area.find_backlinks().empty());
    }
    goblin.set_component(Profile{.title = "scout", .home = fixture.room.link()});
    CHECK(fixture.room.find_backlinks("profile/home").size() == 1);
    CommitRecorder recorder;
    const Subscription subscription =
        observe_property(goblin, "stats/hp", recorder.make_listener());

    fixture.tree.for_each<Profile>([&](Profile& profile) { profile.home = fixture.area.link(); });
    heal_all(fixture.tree);

    CHECK(fixture.room.find_backlinks("profile/home").empty());
    CHECK(fixture.area.find_backlinks().to_vector() == NodeVector{goblin});
    REQUIRE(recorder.commits.size() == 1);
    CHECK(recorder.commits[0].at(0).value == Value(5));
}

TEST_CASE("set stores a link to a node or a prototype of the same tree") {
    GuildFixture fixture;
    const Prototype key = fixture.tree.define_prototype("key");
    fixture.goblin.set("home", fixture.room);
    fixture.goblin.set("needs", key);
    CHECK(fixture.goblin.get("home") == Value(fixture.room.link()));
    CHECK(fixture.goblin.get("needs") == Value(key.link()));

    const SingleRoomFixture other;
    CHECK_THROWS_CODE(fixture.goblin.set("home", other.room), invalid_argument, "another tree");
    CHECK_THROWS_CODE(fixture.goblin.set("home", {}), invalid_argument, "must not be none");
    fixture.troll.destroy();
    CHECK_THROWS_CODE(fixture.goblin.set("home", fixture.troll), gone, "");
}

TEST_CASE("handles, links and UUIDs are keys of standard containers") {
    GuildFixture fixture;
    const SingleRoomFixture other;
    check_container_keys<Node>(fixture.room, fixture.goblin);
    check_container_keys<GameObject>(fixture.guild, fixture.goblin);
    check_container_keys(fixture.room, other.room);
    check_container_keys(fixture.tree.define_prototype("a"), fixture.tree.define_prototype("b"));
    check_container_keys(fixture.goblin.link(), fixture.troll.link());
    check_container_keys(fixture.goblin.uuid(), fixture.troll.uuid());

    const std::set<Actor> actors{fixture.goblin, fixture.troll};
    CHECK(actors.contains(fixture.troll.as(fixture.goblin)));
    fixture.goblin.destroy();
    CHECK(actors.contains(fixture.goblin));
    CHECK_FALSE(actors.contains(fixture.room.add<Actor>("newcomer")));
}

}  // namespace worldtree::test
