#include "support/support.hpp"

using namespace worldtree;
using test::SingleRoomFixture;

namespace {

template <class Parent, class Child>
concept CanAdd = requires(Parent parent) { parent.template add<Child>(""); };
template <class Child, class Parent>
concept CanMove = requires(Child child, Parent parent) { child.move_to(parent); };

static_assert(CanAdd<Root, Realm> && CanAdd<Area, Room> && CanAdd<Room, Exit> &&
              CanAdd<Item, Actor>);
static_assert(CanAdd<Node, Room> && CanAdd<WorldObject, Item> && CanMove<Item, Node> &&
              CanMove<Room, Area>);
static_assert(!CanAdd<Root, Room> && !CanAdd<Area, Item> && !CanAdd<Item, Room> &&
              !CanAdd<Room, GameObject>);
static_assert(!CanMove<Item, Area> && !CanMove<Room, Room> && !CanMove<Root, Node>);
static_assert(std::is_trivially_copyable_v<Room> && sizeof(Room) == 24);
static_assert(std::forward_iterator<NodeList::Iterator>);

std::vector<std::string> get_names(const NodeList& nodes) {
    std::vector<std::string> names;
    for (const Node node : nodes) {
        names.push_back(node.name());
    }
    return names;
}

using NodeNames = std::vector<std::string>;

}  // namespace

TEST_CASE("a child gets the lowest free id of its parent") {
    const SingleRoomFixture fixture;
    std::vector<Item> items;
    items.reserve(200);
    for (int index = 0; index < 200; ++index) {
        items.push_back(fixture.room.add<Item>("stone"));
    }
    CHECK(items[168].address().text() == ":0:0:0:0:a8");

    items[150].destroy();
    items[70].move_to(items[0]);
    items[3].destroy();
    for (const char* expected : {":0:0:0:0:3", ":0:0:0:0:46", ":0:0:0:0:96", ":0:0:0:0:c8"}) {
        CHECK(fixture.room.add<Item>("pebble").address().text() == expected);
    }
}

TEST_CASE("changing compartments keeps the address") {
    const SingleRoomFixture fixture;
    const Actor hero = fixture.room.add<Actor>("hero");
    const Item ring = hero.add<Item>("ring");
    const Item hat = hero.add<Item>("hat");
    ring.destroy();

    hat.move_to(hero, "worn.head");

    CHECK(hat.address().text() == ":0:0:0:0:0:1");
    CHECK(hat.compartment() == "worn.head");
    CHECK(hero.compartments() == NodeNames{"worn.head"});
}

TEST_CASE("a node is found by address, UUID, short UUID and label") {
    const SingleRoomFixture fixture;
    fixture.room.set_label("@cellar");

    for (const std::string& reference : NodeNames{":0:0:0:0", "@cellar", fixture.room.uuid().text(),
                                                  fixture.room.uuid().short_text()}) {
        CHECK(fixture.tree.find(reference) == fixture.room);
    }
    CHECK(fixture.tree.find(fixture.room.uuid()) == fixture.room);
    CHECK(fixture.tree.at(":") == fixture.tree.root());
    CHECK(fixture.area.find(".:0") == fixture.room);
    CHECK(fixture.room.uuid().text()[14] == '4');

    Uuid altered_uuid = fixture.room.uuid();
    altered_uuid.bytes.back() ^= 1U;
    CHECK_FALSE(fixture.tree.find(altered_uuid));
    CHECK_FALSE(fixture.tree.find(":0:0:0:1"));
    CHECK_FALSE(fixture.area.find("c:0"));
    CHECK_THROWS_CODE(fixture.tree.at("@attic"), not_found, "@attic");
    CHECK_THROWS_CODE(fixture.tree.find(":9:zz"), syntax, "hex digits");
    CHECK_THROWS_CODE(fixture.tree.find("W:0"), syntax, "needs a node to start from");
    CHECK_THROWS_CODE(fixture.tree.find("cellar"), syntax, "@label");
}

TEST_CASE("a label identifies one node") {
    const SingleRoomFixture fixture;
    fixture.room.set_label("cellar");
    CHECK_THROWS_CODE(fixture.area.set_label("cellar"), duplicate,
                      "already in use by room \"Cellar\"");
    CHECK_THROWS_CODE(fixture.area.set_label("two words"), invalid_argument, "a space");

    fixture.room.destroy();
    fixture.area.set_label("cellar");
    CHECK(fixture.area.label() == "cellar");
    fixture.area.set_label("");
    CHECK_FALSE(fixture.tree.find("@cellar"));
}

TEST_CASE("invalid nesting is rejected with a message that names the valid parent") {
    const SingleRoomFixture fixture;
    const Node item = fixture.room.add<Item>("lamp");

    CHECK_THROWS_CODE(fixture.area.add(Kind::item, "pear"), wrong_nesting,
                      "item \"pear\" cannot be nested in area \"Village\"");
    CHECK_THROWS_CODE(item.add<Room>("Attic"), wrong_nesting, "must have the kind area");
    CHECK_THROWS_CODE(fixture.room.add(Kind::root, ""), wrong_nesting, "only one root");
    CHECK_THROWS_CODE(item.move_to(fixture.world), wrong_nesting, "must be a room");
    CHECK_THROWS_CODE(fixture.tree.at(":").move_to(item), invalid_argument, "root cannot be moved");
    CHECK_THROWS_CODE(fixture.tree.root().destroy(), invalid_argument, "root cannot be destroyed");
    CHECK_THROWS_CODE(item.to<Actor>(), type_mismatch, "lamp");
    CHECK_THROWS_CODE(item.move_to(SingleRoomFixture().room), invalid_argument, "different trees");
    CHECK(fixture.tree.size() == 5);
}

TEST_CASE("the outermost of 50 boxes cannot be moved into the innermost") {
    const SingleRoomFixture fixture;
    const Container outermost = fixture.room.add<Container>("outermost");
    Container innermost = outermost;
    for (int depth = 1; depth < 50; ++depth) {
        innermost = innermost.add<Container>("box");
    }
    const Address old_address = innermost.address();

    CHECK_THROWS_CODE(outermost.move_to(innermost), cycle, "inside itself");
    CHECK_THROWS_CODE(innermost.move_to(innermost), cycle, "inside itself");
    CHECK(innermost.address() == old_address);
    CHECK(outermost.parent() == fixture.room);
}

TEST_CASE("a held coin moved to a chest is listed only by the chest") {
    const SingleRoomFixture fixture;
    const Actor hero = fixture.room.add<Actor>("hero");
    const Container chest = fixture.room.add<Container>("chest");
    const Item coin = hero.add<Item>("coin", "held");

    coin.move_to(chest);

    CHECK(hero.children().empty());
    CHECK(get_names(chest.children()) == NodeNames{"coin"});
    CHECK(get_names(fixture.room.descendants()) == NodeNames{"hero", "chest", "coin"});
}

TEST_CASE("a stale handle or link does not resolve to the node that reuses its address") {
    const SingleRoomFixture fixture;
    const Item pear = fixture.room.add<Item>("pear");
    const Address address = pear.address();
    fixture.room.set("fruit", pear.link());

    pear.destroy();
    const Item plum = fixture.room.add<Item>("plum");

    CHECK(plum.address() == address);
    CHECK_FALSE(pear.exists());
    CHECK(pear != plum);
    CHECK_FALSE(fixture.room.follow("fruit"));
    CHECK_THROWS_CODE(pear.name(), gone, "destroyed");
    CHECK_THROWS_CODE(pear.set("ripe", true), gone, "");
    CHECK_THROWS_CODE(plum.move_to(pear), gone, "");
    CHECK_FALSE(pear.can("read"));
}

TEST_CASE("a list of children can be iterated while they are destroyed") {
    const SingleRoomFixture fixture;
    const int count = GENERATE(3, 100);
    for (int index = 0; index < count; ++index) {
        fixture.room.add<Item>("moth");
    }
    for (const Node moth : fixture.room.children()) {
        moth.destroy();
        fixture.room.add<Item>("dust");
    }
    CHECK(get_names(fixture.room.children()) == NodeNames(static_cast<std::size_t>(count), "dust"));
}

TEST_CASE("children are filtered by compartment, kind, tag and name, for any child count") {
    SingleRoomFixture fixture;
    for (int filler_count = GENERATE(0, 1000); filler_count > 0; --filler_count) {
        fixture.room.add<Item>("straw");
    }
    const Prototype weapon = fixture.tree.define_prototype("weapon");
    const Node axe = fixture.room.spawn(weapon, "on");
    const Actor rat = fixture.room.add<Actor>("rat");
    const auto check_children = [&](const ChildFilter& filter, const NodeNames& expected) {
        CHECK(get_names(fixture.room.children(filter)) == expected);
    };
    check_children({.compartment = "on"}, {"weapon"});
    check_children({.kind = Kind::actor}, {"rat"});
    check_children({.tag = "sharp"}, {});
    check_children({.name = "rat"}, {"rat"});

    rat.rename("king rat");
    rat.add_tag("sharp");
    rat.move_to(fixture.room, "on");
    check_children({.name = "rat"}, {});
    check_children({.compartment = "on", .tag = "sharp"}, {"king rat"});

    weapon.add_tag("sharp");
    weapon.set_instance_name("axe");
    check_children({.tag = "sharp"}, {"axe", "king rat"});
    CHECK(fixture.room.child_named("axe") == axe);

    CHECK_THROWS(fixture.tree.transact([&] {
        axe.destroy();
        rat.remove_tag("sharp");
        check_children({.tag = "sharp"}, {});
        throw std::runtime_error("no");
    }));
    check_children({.tag = "sharp"}, {"axe", "king rat"});
}

TEST_CASE("properties are a flat map, of any size") {
    const SingleRoomFixture fixture;
    for (int index = 0; index < 20; ++index) {
        fixture.room.set("n/" + std::to_string(index), index);
    }
    fixture.room.erase("n/1");
    fixture.room.erase("n/10");
    fixture.room.set("n/15", "again");
    fixture.room.set(fixture.tree.key("n"), 0.5);

    CHECK(fixture.room.properties().size() == 19);
    CHECK(fixture.room.properties().front() == Property{"n", 0.5});
    CHECK(fixture.room.text("n/15") == "again");
    CHECK(fixture.room.integer("n/10", -1) == -1);
    CHECK(fixture.room.number("n/19") == 19);
    CHECK_THROWS_CODE(fixture.room.number("n/15"), type_mismatch,
                      "n/15 of room \"Cellar\" is \"again\"");
    CHECK_THROWS_CODE(fixture.room.set("a//b", 1), invalid_argument, "empty segment");
    CHECK_THROWS_CODE(fixture.room.set("", 1), invalid_argument, "empty");
    CHECK_THROWS_CODE(fixture.room.set("a", Value()), invalid_argument, "use erase");
    CHECK_THROWS_CODE(fixture.room.set(std::string(256, 'a'), 1), limit, "255");
}

TEST_CASE("a key from one tree denotes the same path in another") {
    const SingleRoomFixture first_fixture;
    const SingleRoomFixture second_fixture;
    second_fixture.room.set("other", 1);
    second_fixture.room.set("hp", 2);
    CHECK(second_fixture.room.integer(first_fixture.tree.key("hp")) == 2);
}

TEST_CASE("an inherited value comes from the nearest ancestor that has one") {
    const SingleRoomFixture fixture;
    fixture.realm.set("weather", "fair");
    fixture.world.set("weather", "rain");
    CHECK(fixture.room.inherited("weather") == Value("rain"));
    CHECK_FALSE(fixture.room.inherited("tide"));
    CHECK_FALSE(fixture.room.get("weather"));
}

TEST_CASE("handles remain valid after their tree is moved") {
    SingleRoomFixture fixture;
    const Tree moved_tree = std::move(fixture.tree);
    CHECK(moved_tree.at(":0:0:0:0") == fixture.room);
}

TEST_CASE("a chain 10,000 deep works like any other subtree") {
    SingleRoomFixture fixture;
    const Item outermost = fixture.room.add<Item>("top");
    Item innermost = outermost;
    for (int depth = 1; depth < 10'000; ++depth) {
        innermost = innermost.add<Item>("link");
    }
    const Node parent = innermost.parent().value();
    fixture.world.set("weather", "rain");

    CHECK(fixture.tree.find(innermost.address()) == innermost);
    CHECK(innermost.address_from(parent).text() == std::string(9'999, 'c') + ":0");
    CHECK(outermost.find(innermost.address_from(outermost).text()) == innermost);
    CHECK(innermost.inherited("weather") == Value("rain"));
    CHECK_THROWS_CODE(outermost.move_to(innermost), cycle, "");
    CHECK(outermost.clone(innermost).descendants().size() == 9'999);

    fixture.tree.set_undo_limit(1);
    outermost.destroy();
    CHECK(fixture.tree.size() == 4);
    fixture.tree.undo();
    CHECK(fixture.tree.size() == 20'004);
}

TEST_CASE("a parent with 1,000,000 children works like any other") {
    SingleRoomFixture fixture;
    fixture.tree.reserve(1'000'010);
    for (int index = 0; index < 1'000'000; ++index) {
        fixture.room.add<Item>("grain");
    }
    const Node last_child = fixture.tree.at(":0:0:0:0:f423f");
    std::size_t mismatch_count = 0;
    for (ChildId id = 5; id < 1'000'000; id += 97) {
        fixture.room.child(id).value().move_to(last_child);
        const Item new_child = fixture.room.add<Item>("husk");
        mismatch_count += new_child == fixture.room.child(id) ? 0U : 1U;
    }
    CHECK(mismatch_count == 0);
    CHECK(fixture.room.child_count() == 1'000'000);
    CHECK(fixture.room.add<Item>("one more").address().text() == ":0:0:0:0:f4240");
}

TEST_CASE_METHOD(test::SingleRoomFixture, "a query that compares only maps with a number throws") {
    room.set("stock", Value::Map{{"oil", 2}});
    CHECK_THROWS_CODE(tree.query("stock = 2"), type_mismatch, "stock");
}
