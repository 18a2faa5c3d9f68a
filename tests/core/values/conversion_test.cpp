// Conversions that must work, and those that must not compile.

#include "support/support.hpp"

namespace worldtree::test {
namespace {

struct Weapon : Item {
    using Item::Item;
};

template <class T>
constexpr bool is_usable_as_class = requires(Node node) { node.is<T>(); } || requires(Node node) {
    node.to<T>();
} || requires(Node node) { node.add<T>("name"); };

template <class T>
constexpr bool is_storable = requires(Node node, T value) { node.set("path", value); };

}  // namespace

TEST_CASE("a struct derived from a node class is not a node class") {
    STATIC_REQUIRE(is_usable_as_class<Item>);
    STATIC_REQUIRE(is_usable_as_class<const GameObject>);
    STATIC_REQUIRE(is_usable_as_class<Node>);
    STATIC_REQUIRE_FALSE(is_usable_as_class<Weapon>);
}

TEST_CASE("a character is not a value") {
    STATIC_REQUIRE_FALSE(is_storable<char>);
    STATIC_REQUIRE_FALSE(is_storable<char8_t>);
    STATIC_REQUIRE_FALSE(is_storable<char32_t>);
    STATIC_REQUIRE_FALSE(is_storable<wchar_t>);
    STATIC_REQUIRE_FALSE(is_storable<std::nullptr_t>);
    STATIC_REQUIRE(is_storable<std::int8_t>);
    STATIC_REQUIRE(is_storable<std::uint8_t>);
    STATIC_REQUIRE(is_storable<const char*>);
}

TEST_CASE_METHOD(SingleRoomFixture, "a real that equals an integer is read as that integer") {
    const Actor hero = room.add<Actor>("hero");
    hero.set("hp", 10.0);
    CHECK(hero.integer("hp") == 10);
    CHECK(hero.as(hero).integer(tree.key("hp")) == 10);
    CHECK(hero.stat("hp", 0).as_integer() == 10);
    CHECK(Value(-0x1p63).as_integer() == INT64_MIN);

    hero.set("hp", 10.5);
    CHECK_THROWS_CODE(hero.integer("hp"), type_mismatch, "10.5, not an integer");
    CHECK_THROWS_CODE(Value(0x1p63).as_integer(), type_mismatch, "not an integer");
    CHECK_THROWS_CODE(Value("10").as_integer(), type_mismatch, "not an integer");
}

}  // namespace worldtree::test
