#include "component_fixture.hpp"
#include "worldtree/store.hpp"

using namespace worldtree;
using namespace worldtree::test;

namespace {

struct Weapon : NodeClass<Weapon, Item> {
    using NodeClass::NodeClass;
    [[nodiscard]] std::int64_t get_damage() const { return integer("damage"); }
};
struct Sword : NodeClass<Sword, Weapon> {
    using NodeClass::NodeClass;
};
struct Shop : NodeClass<Shop, Room> {
    using NodeClass::NodeClass;
};

template <class Parent, class Child>
concept CanAddClass = requires(Parent parent) { parent.template add<Child>("name"); };
static_assert(CanAddClass<Shop, Sword> && CanAddClass<Area, Shop> && !CanAddClass<Area, Sword> &&
              !CanAddClass<Room, Shop>);

struct ClassFixture : ComponentFixture {
    Prototype weapon = tree.define_class<Weapon>("weapon");
    Prototype sword = tree.define_class<Sword>("sword");
};

}  // namespace

TEST_CASE_METHOD(ClassFixture, "add, is, to and filters honour user classes") {
    weapon.set("damage", 3);
    weapon.set_component(Health{1, 1});
    const Weapon club = room.add<Weapon>("club");
    const Sword blade = room.add<Sword>("blade");
    const Item apple = room.add<Item>("apple");
    const Node sabre = room.spawn(tree.define_prototype("sabre", sword));

    CHECK((blade.is<Weapon>() && blade.is<Item>() && sabre.is<Sword>()));
    CHECK_FALSE((club.is<Sword>() || apple.is<Weapon>()));
    CHECK(sabre.to<Weapon>().get_damage() == 3);
    CHECK_THROWS_CODE(apple.to<Weapon>(), type_mismatch, "Weapon");
    CHECK(room.children<Weapon>().size() == 3);
    CHECK(room.children<Sword>({.name = "blade"}) == std::vector{blade});
    CHECK(blade.clone(room).get_damage() == 3);
    CHECK(list_visited<Sword>() == "bladesabreblade");
    CHECK_THROWS_CODE(room.is<Shop>(), not_found, "Shop is not defined");
}

TEST_CASE_METHOD(ClassFixture, "a class adopts its saved prototype without changing the world") {
    const TemporaryDirectory directory;
    Store store = Store::create(directory / "world.db");
    room.add<Sword>("blade").set_label("blade");
    store.save(tree);

    Tree loaded = store.load();
    CHECK_THROWS_CODE(loaded.define_class<Sword>("sword"), not_found, "Weapon is not defined");
    CHECK_THROWS_CODE(loaded.define_class<Shop>("sword"), type_mismatch,
                      "kind item, expected room");
    loaded.define_class<Weapon>("weapon");
    loaded.define_class<Sword>("sword");
    CHECK(loaded.at("@blade").is<Sword>());
    CHECK(store.take_changes(loaded).empty());
}

TEST_CASE_METHOD(ClassFixture,
                 "the prototype of a class cannot be renamed, destroyed, detached or undone") {
    CHECK_THROWS_CODE(sword.rename("blade"), in_use, "class");
    CHECK_THROWS_CODE(sword.destroy(), in_use, "class");
    CHECK_THROWS_CODE(sword.set_prototype(std::nullopt), in_use,
                      "must inherit from prototype \"weapon\"");
    CHECK_THROWS_CODE(tree.define_class<Sword>("blade"), duplicate, "already");
    sword.set_prototype(tree.define_prototype("edged", weapon));

    tree.set_undo_limit(5);
    tree.define_prototype("shop", Kind::room);
    room.rename("Vault");
    tree.define_class<Shop>("shop");
    CHECK(tree.undo());
    CHECK_FALSE(tree.undo());
    CHECK(area.add<Shop>("Smithy").is<Room>());
}

TEST_CASE_METHOD(ClassFixture, "a behavior runs the implementation of the most derived class") {
    const Behavior<std::string(int)> describe("describe");
    describe.define<Sword>(tree, [&](const Sword& blade, int count) {
        return "sharp " + describe.call_base(blade, count);
    });
    describe.define<GameObject>(tree,
                                [](const GameObject&, int count) { return std::to_string(count); });
    describe.define<Item>(tree, [&](const Item& item, int count) {
        return "item " + describe.call_base(item, count);
    });
    const Node blade = room.add<Sword>("blade");

    CHECK(describe(blade, 2) == "sharp item 2");
    describe.define<Weapon>(tree, [](const Weapon&, int) { return std::string("weapon"); });
    CHECK(describe(blade, 2) == "sharp weapon");
    CHECK(describe(room.add<Actor>("rat"), 3) == "3");
    CHECK_THROWS_CODE(describe(room, 1), not_found,
                      "\"describe\" is not defined for any class of room \"Cellar\"");
    CHECK_THROWS_CODE(Behavior<int()>("describe")(blade), type_mismatch, "describe");
}
