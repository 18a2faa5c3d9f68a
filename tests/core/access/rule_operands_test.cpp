// Links, lists, UUIDs and addresses in rules.

#include "core/access/access_fixture.hpp"

namespace worldtree::test {
namespace {

struct GuildFixture : AccessFixture {
    Item masons = hall.add<Item>("Masons");
    Item thieves = room.add<Item>("Thieves");
    Actor alice = room.add<Actor>("alice");
    Actor bob = room.add<Actor>("bob");

    GuildFixture() {
        masons.set_label("masons");
        alice.set_label("alice");
        masons.add_tag("royal");
        masons.set("leader", alice.link());
        masons.set("members", Value::List{alice.link(), hero.link()});
        masons.set("active", true);
        masons.set("yearly fee", 5);
        thieves.set("active", false);
        alice.set("guild", masons.link());
        alice.set("skills", Value::List{"carving", 2.0, true});
        alice.set("level", 7);
        bob.set("guild", thieves.link());
        bob.set("skills", Value::List{"hiding"});
        bob.set("level", 3);
    }

    void check_matches(const std::vector<std::pair<std::string, ObjectNames>>& cases) const {
        for (const auto& [rule, expected] : cases) {
            INFO(rule);
            CHECK(get_names(tree.query(rule)) == expected);
        }
    }
};

}  // namespace

TEST_CASE_METHOD(GuildFixture, "a rule follows links") {
    check_matches({{"guild->name = Masons", {"alice"}},
                   {"guild -> name != Masons", {"bob"}},
                   {"guild->active", {"alice"}},
                   {"not guild->active and level > 0", {"bob"}},
                   {R"("guild"->"yearly fee" < level)", {"alice"}},
                   {R"(self."guild"->leader->level = 7)", {"alice"}},
                   {"level < @alice.guild->leader->level", {"bob"}},
                   {"name = guild->leader->name", {"alice"}},
                   {"guild->leader = self", {"alice"}},
                   {"@masons = guild", {"alice"}},
                   {"has guild->leader", {"alice"}},
                   {"self.guild has tag royal", {"alice"}},
                   {"guild->leader is @alice", {"alice"}},
                   {"@masons->active and level = 3", {"bob"}},
                   {"@masons->missing", {}},
                   {"level->name = x or not level->name = x", {}}});

    masons.destroy();
    check_matches({{"guild->name != Thieves", {}}});
}

TEST_CASE_METHOD(GuildFixture, "a rule tests list membership") {
    check_matches({{"skills contains carving", {"alice"}},
                   {"skills CONTAINS 2 and skills contains true", {"alice"}},
                   {"not skills contains 'carving'", {"bob"}},
                   {"members contains @alice", {"Masons"}},
                   {"@masons.members contains self", {"hero", "alice"}},
                   {"guild->members contains " + hero.uuid().text(), {"alice"}},
                   {"members contains " + hero.address().text(), {"Masons"}},
                   {"members contains " + bob.uuid().short_text(), {}},
                   {"level in (1,3, 5)", {"bob"}},
                   {"name in ('alice', hero) and kind in (actor)", {"hero", "alice"}},
                   {"guild in (@masons, " + thieves.uuid().text() + ")", {"alice", "bob"}}});
}

TEST_CASE_METHOD(GuildFixture, "a UUID or an address is an operand") {
    const Prototype coin = tree.define_prototype("coin");
    bob.spawn(coin);
    bob.set("key", coin.link());
    for (const std::string& reference :
         {masons.uuid().text(), masons.uuid().short_text(), masons.address().text()}) {
        check_matches({{"guild = " + reference, {"alice"}},
                       {"guild != '" + reference + "'", {"bob"}},
                       {reference + " = guild", {"alice"}},
                       {"self = " + reference, {"Masons"}},
                       {"is " + reference, {"Masons"}},
                       {"kind = room and holds " + reference, {"Hall"}},
                       {reference + " in self and kind = room", {"Hall"}},
                       {reference + ".leader = self", {"alice"}}});
    }
    check_matches(
        {{"key = " + coin.uuid().short_text(), {"bob"}}, {"is " + coin.uuid().text(), {"coin"}}});
    CHECK(get_names(room.query("guild = r:1")) == ObjectNames{"bob"});
    CHECK(get_names(room.query("level > .:3.level")) == ObjectNames{"alice"});

    const std::string destroyed_uuid = thieves.uuid().text();
    thieves.destroy();
    check_matches({{"guild = " + destroyed_uuid, {"bob"}}});
}

TEST_CASE_METHOD(GuildFixture,
                 "words that resemble links, UUIDs and addresses keep their meaning") {
    const std::string uuid = masons.uuid().text();
    bob.set("code", uuid);
    bob.set("time", ":30");
    bob.set("hp-", 9);
    bob.set("in-", 9);
    bob.set(":0", 4);
    bob.set(":0.size", 4);
    bob.set("contains", "a,b");
    bob.spawn(tree.define_prototype(":0:0"));

    check_matches({{"code = " + uuid, {"bob"}},
                   {"time = :30", {"bob"}},
                   {"time = :31", {}},
                   {"hp->level", {"bob"}},
                   {"hp->9", {}},
                   {"hp->=9", {"bob"}},
                   {"in->5 and (hp-> 5)", {"bob"}},
                   {R"(hp->self."level")", {"bob"}},
                   {":0 = 4 and :0 and :0.size > level", {"bob"}},
                   {"contains = a,b", {"bob"}},
                   {"is :0:0", {":0:0"}}});
}

TEST_CASE_METHOD(GuildFixture, "a query that cannot match because of its operands is rejected") {
    const bool is_indexed = GENERATE(false, true);
    if (is_indexed) {
        tree.define_index("skills");
    }
    CHECK_THROWS_CODE(tree.query("skills = carving"), type_mismatch, R"(use "contains")");
    CHECK_THROWS_CODE(tree.query("level contains 7"), type_mismatch, R"("level" is not a list)");
    CHECK_THROWS_CODE(tree.query("guild = masons"), type_mismatch, "use a @label");
    CHECK_THROWS_CODE(tree.query("guild = :9:9"), not_found, "there is no node :9:9");
    CHECK_THROWS_CODE(tree.query("in :9:9"), not_found, "there is no node :9:9");
    CHECK_THROWS_CODE(tree.query(":9:9.level = 1"), not_found, "there is no node :9:9");
    CHECK_THROWS_CODE(tree.query("guild = 4e71fff5-1757-4dc0"), not_found, "4e71fff5-1757-4dc0");

    check_matches({{"skills = carving or level = 3", {"bob"}}});
    hero.set("skills", "none");
    check_matches({{"skills = carving", {}}});
}

TEST_CASE_METHOD(GuildFixture, "a viewer's rule reveals nothing about a node that it cannot see") {
    const Room restricted_room = room.as(hero);

    CHECK(get_names(restricted_room.query("guild->name != x")) == ObjectNames{"bob"});
    CHECK(get_names(restricted_room.query("has guild->active")) == ObjectNames{"bob"});
    CHECK(get_names(restricted_room.query("guild = " + masons.uuid().text())) ==
          ObjectNames{"alice"});
    CHECK(get_names(restricted_room.query("guild = r:1")) == ObjectNames{"bob"});
    for (const std::string& rule :
         {"guild = " + masons.uuid().short_text(), "in " + hall.uuid().text(),
          "guild = " + thieves.address().text()}) {
        CHECK_THROWS_CODE(restricted_room.query(rule), not_found, "there is no node");
    }

    thieves.set_guard("secret", {.action = "read", .path = "active", .rule = "false"});
    CHECK(restricted_room.query("guild->active or not guild->active").empty());
    bob.set_guard("secret", {.action = "read", .path = "guild", .rule = "false"});
    CHECK(restricted_room.query("guild->name = Thieves").empty());
}

TEST_CASE_METHOD(GuildFixture, "a guard's rule follows links and tests lists") {
    room.set("guild", masons.link());
    room.set_guard("members", {.action = "dig", .rule = "guild->members contains actor"});

    CHECK(room.as(hero).can("dig"));
    CHECK_FALSE(room.as(bob).can("dig"));
    masons.destroy();
    CHECK(to_outcome(hero.why("dig", room)) ==
          ExpectedError{ErrorCode::denied, R"("guild" is not a link to an existing node)"});
}

}  // namespace worldtree::test
