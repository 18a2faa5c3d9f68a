// The rule language, tested through queries.

#include "core/access/access_fixture.hpp"

namespace worldtree::test {
namespace {

struct QueryFixture : AccessFixture {
    Prototype weapon = tree.define_prototype("weapon");
    Prototype blade = tree.define_prototype("blade", weapon);
    Container chest = add_closed_box(room, "chest");
    Node sword = spawn_weapon(blade, "sword", hero, "held", 8);
    Node dagger = spawn_weapon(blade, "dagger", chest, "inside", 3);
    Node club = spawn_weapon(weapon, "club", hall, "inside", 6);
    Item cloak = hero.add<Item>("old cloak", "worn.back");

    QueryFixture() {
        weapon.add_tag("weapon");
        chest.set_label("chest");
        chest.set("key", sword.link());
        cloak.set("colour", "red");
        cloak.set("in", 2.5);
        sword.set("wear", 2);
        club.set("wear", 7);
    }
    static Node spawn_weapon(const Prototype& prototype, std::string_view name, const Node& parent,
                             std::string_view compartment, int damage) {
        const Node instance = parent.spawn(prototype, compartment);
        instance.rename(name);
        instance.set("damage", damage);
        return instance;
    }
};

std::string repeat_text(std::string_view text, std::size_t repeat_count) {
    std::string result;
    for (; repeat_count > 0; --repeat_count) {
        result += text;
    }
    return result;
}

}  // namespace

TEST_CASE_METHOD(QueryFixture, "a query returns the nodes that match its rule, in address order") {
    const std::vector<std::pair<std::string, ObjectNames>> cases{
        {"kind = item and tag weapon and damage > 5", {"sword", "club"}},
        {"kind = room", {"Cellar", "Hall"}},
        {"kind = actor or closed", {"hero", "chest"}},
        {"tag weapon AND NOT (damage>=6)", {"dagger"}},
        {"tag == weapon and damage != 3", {"sword", "club"}},
        {"damage = 3 or damage = 6 and name = sword", {"dagger"}},
        {"damage < wear", {"club"}},
        {"7 < damage", {"sword"}},
        {"damage = self.damage", {"sword", "dagger", "club"}},
        {"damage > @chest.level or damage <= 3.5", {"dagger"}},
        {"colour = red and colour > \"blue\"", {"old cloak"}},
        {"name = 'old cloak'", {"old cloak"}},
        {"name = self.\"colour\"", {}},
        {"name != self.\"colour\"", {"old cloak"}},
        {"\"in\" = 2.5", {"old cloak"}},
        {"\thas wear\r\n", {"sword", "club"}},
        {"label = @chest and label = chest", {"chest"}},
        {"prototype = weapon", {"club"}},
        {"is blade", {"sword", "dagger"}},
        {"is @chest", {"chest"}},
        {"in @chest", {"dagger"}},
        {"holds blade and not holds @chest", {"hero", "chest"}},
        {"compartment = held", {"sword"}},
        {"@chest.key = self", {"sword"}},
        {"wears weapon or false", {}},
        {"tag unheard-of", {}}};
    for (const auto& [rule, expected] : cases) {
        INFO(rule);
        CHECK(get_names(tree.query(rule)) == expected);
    }
}

TEST_CASE_METHOD(QueryFixture,
                 "an undefined test matches nothing, unless another operand decides") {
    CHECK(get_names(tree.query("not damage > 5")) == ObjectNames{"dagger"});
    CHECK(get_names(room.query("not (has damage and damage > 5)")) ==
          ObjectNames{"hero", "old cloak", "chest", "dagger"});
    CHECK(get_names(room.query("damage > 5 or colour = red")) == ObjectNames{"sword", "old cloak"});
}

TEST_CASE_METHOD(QueryFixture, "a query reads effective stats, and omits parked nodes") {
    hall.set_modifiers("forge", {{.stat = "damage", .value = 10, .reach = Reach::contents}});
    CHECK(get_names(tree.query("damage > 12")) == ObjectNames{"club"});
    club.park();
    CHECK(get_names(tree.query("tag weapon")) == ObjectNames{"sword", "dagger"});
}

TEST_CASE_METHOD(QueryFixture, "a query is restricted to the viewpoint") {
    dagger.set_label("dagger");
    const Room restricted_room = room.as(hero);

    CHECK(get_names(restricted_room.query("tag weapon")) == ObjectNames{"sword"});
    CHECK(get_names(restricted_room.query("holds blade")) == ObjectNames{"hero"});
    CHECK(get_names(restricted_room.query("in actor")) == ObjectNames{"sword", "old cloak"});
    CHECK_THROWS_CODE(restricted_room.query("holds @dagger"), not_found,
                      "there is no node @dagger");
    chest.open();
    CHECK(get_names(restricted_room.query("holds @dagger")) == ObjectNames{"chest"});
}

TEST_CASE_METHOD(QueryFixture, "an indexed query equals a full scan, for any match count") {
    const Room field = world.add<Area>("Wilds").add<Room>("Field");
    for (int count = GENERATE(0, 3, 200); count > 0; --count) {
        (count % 2 == 0 ? field : hall).spawn(blade);
    }
    sword.remove_tag("weapon");
    club.add_tag("weapon");
    cloak.add_tag("weapon");

    for (const std::string rule : {"tag weapon", "is weapon", "prototype = blade", "kind = area",
                                   "label = chest", "is blade and tag weapon"}) {
        for (const Node& subtree_root : std::vector<Node>{tree.root(), world, area, room}) {
            INFO(rule << " in " << subtree_root);
            CHECK(subtree_root.query(rule).to_vector() ==
                  subtree_root.query("not not (" + rule + ")").to_vector());
        }
    }
}

TEST_CASE_METHOD(QueryFixture, "a query with an unresolved reference is rejected") {
    CHECK_THROWS_CODE(tree.query("in @chset"), not_found, "there is no node @chset");
    CHECK_THROWS_CODE(tree.query("is balde"), not_found, "there is no prototype \"balde\"");
    CHECK_THROWS_CODE(tree.query("in actor"), not_found, "undefined without a viewer");
}

TEST_CASE_METHOD(AccessFixture, "a syntax error reports the column") {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "column 1: expected a test, but found the end"},
        {"damage >", "column 9: expected a value"},
        {"damage => 5", "column 8: \"=>\" is not one of"},
        {"(closed", "column 8: expected \")\""},
        {"closed)", "column 7"},
        {"closed && locked", "column 8: expected \"and\", \"or\" or the end"},
        {"closed and or locked", "column 12"},
        {"kind = weapon", "column 8: \"weapon\" is not a kind"},
        {"actor likes @bob", "column 7: expected \"has\""},
        {"actor. > 1", "column 8: expected a property after the dot"},
        {"name = \"é\" or name = \"x", "column 22: the quoted text has no closing quote"},
        {"guild-> = 1", "column 9: expected a property after \"->\""},
        {"guild ->= 1", "column 8: expected \"->\""},
        {"prototype->level = 1", "column 1: the field \"prototype\" is text, not a link"},
        {"guild->kind = weapon", "column 15: \"weapon\" is not a kind"},
        {"colours contains", "column 17: expected a value"},
        {"colour in (red blue)", "column 16: expected \",\" or \")\""},
        {"colour in ()", "column 12: expected a value"},
        {"chest holds @key", "column 7: expected \"and\""},
        {"5", "column 2: expected a comparison"}};
    for (const auto& [rule, expected_message] : cases) {
        CHECK(capture_outcome([&, &text = rule] { static_cast<void>(tree.query(text)); }) ==
              ExpectedError{ErrorCode::syntax, expected_message});
    }
}

TEST_CASE_METHOD(AccessFixture,
                 "a rule is accepted up to the length and depth limits, and no further") {
    const auto make_nested_rule = [](std::size_t depth) {
        return repeat_text("(", depth) + "true" + repeat_text(")", depth);
    };
    const std::string max_length_rule = "true" + repeat_text(" ", limits::rule_bytes - 4);

    CHECK(room.query(make_nested_rule(limits::rule_depth)).size() == 1);
    CHECK(room.query(max_length_rule).size() == 1);
    CHECK_THROWS_CODE(room.query(make_nested_rule(limits::rule_depth + 1)), limit,
                      "at most 32 deep");
    CHECK_THROWS_CODE(room.query(repeat_text("not ", 1000) + "true"), limit, "at most 32 deep");
    CHECK(room.query(repeat_text("next->", limits::rule_depth) + "level = 1").empty());
    CHECK_THROWS_CODE(room.query(repeat_text("next->", limits::rule_depth + 1) + "level = 1"),
                      limit, "at most 32 links");
    CHECK_THROWS_CODE(room.set_guard("long", {.action = "dig", .rule = max_length_rule + " "}),
                      limit, "4096");
}

}  // namespace worldtree::test
