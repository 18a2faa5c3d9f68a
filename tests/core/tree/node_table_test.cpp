#include "core/tree/node_table.hpp"

#include <random>
#include <set>

#include "support/support.hpp"

namespace worldtree::test {

TEST_CASE_METHOD(SingleRoomFixture, "names of any length survive renaming, undo and table growth") {
    const std::size_t length = GENERATE(as<std::size_t>(), 0, 1, 15, 16, 255, limits::name_bytes);
    const std::string name(length, 'n');
    const Item item = room.add<Item>(name);
    for (int copy_count = 0; copy_count < 100; ++copy_count) {
        REQUIRE(item.clone(room).name() == name);
    }
    tree.set_undo_limit(1);
    item.rename(name.substr(length / 2) + "ew");
    CHECK(item.name() == name.substr(length / 2) + "ew");
    tree.undo();
    CHECK(item.name() == name);
}

TEST_CASE_METHOD(SingleRoomFixture, "a reused slot has no label or data of its previous node") {
    const Item old_item = room.add<Item>("old");
    old_item.set_label("old");
    old_item.set_data("note", 1);
    old_item.destroy();
    const Item new_item = room.add<Item>("new");
    new_item.set_data("other", 2);
    CHECK(new_item.hash() == old_item.hash());
    CHECK_FALSE(new_item.label());
    CHECK(new_item.all_data() == std::vector<Property>{{"other", 2}});
}

TEST_CASE_METHOD(SingleRoomFixture, "generated UUIDs are version 4, and differ between trees") {
    std::set<Uuid> uuids;
    for (int iteration = 0; iteration < 100; ++iteration) {
        uuids.insert(room.add<Item>("item").uuid());
        uuids.insert(Tree().root().uuid());
    }
    CHECK(uuids.size() == 200);
    for (const Uuid& uuid : uuids) {
        CHECK(uuid.text()[14] == '4');
        CHECK(std::string_view("89ab").find(uuid.text()[19]) != std::string_view::npos);
    }
}

TEST_CASE_METHOD(SingleRoomFixture, "a UUID that matches only in its short form is not found") {
    Uuid uuid = room.uuid();
    uuid.bytes.back() ^= 1U;
    CHECK_FALSE(tree.find(uuid));
}

TEST_CASE("a full UUID index finds exactly its current slots after random replacements") {
    const detail::Slot capacity = GENERATE(as<detail::Slot>(), 1, 17, 2000);
    const bool is_key_shared = GENERATE(false, true);  // Forces long probe sequences.
    std::mt19937_64 random(capacity);                  // NOLINT(cert-msc*): reproducible.
    const auto generate_key = [&] { return ShortUuid{is_key_shared ? random() % 3 : random()}; };
    detail::UuidIndex index(capacity);
    std::vector<ShortUuid> keys;
    const auto contains_slot = [&](detail::Slot slot) {
        return index.find_slot(keys[slot], [&](detail::Slot other) { return other == slot; }) ==
               slot;
    };
    for (detail::Slot slot = 0; slot < capacity; ++slot) {
        index.insert_slot(keys.emplace_back(generate_key()), slot);
    }
    for (int iteration = 0; iteration < 2000; ++iteration) {
        const auto slot = static_cast<detail::Slot>(random() % capacity);
        REQUIRE(contains_slot(slot));
        index.erase_slot(keys[slot], slot);
        REQUIRE_FALSE(contains_slot(slot));
        keys[slot] = generate_key();
        index.insert_slot(keys[slot], slot);
    }
    std::size_t slot_count = 0;
    index.for_each_slot([&](detail::Slot /*slot*/) { ++slot_count; });
    CHECK(slot_count == capacity);
}

TEST_CASE("sequences keep all 63 bits, also in a reused slot and after table growth") {
    constexpr detail::Sequence max_half = 0xffff'ffff;
    const std::vector<detail::Sequence> sequences{1, max_half, max_half + 1, 2, max_half << 31U};
    detail::NodeTable table;
    for (detail::Slot slot = 0; slot < 100; ++slot) {
        table.increment_generation(table.allocate_slot(std::nullopt, {}, sequences[slot % 5]), 1);
    }
    for (detail::Slot slot = 0; slot < 100; ++slot) {
        CHECK(table.get_sequence(slot) == sequences[slot % 5]);
    }
    CHECK(table.get_next_sequence() == sequences.back() + 1);
    table.release_slots(std::array<detail::Slot, 1>{4});
    REQUIRE(table.allocate_slot(std::nullopt, {}, 7) == 4);
    CHECK(table.get_sequence(4) == 7);
}

TEST_CASE("a child cache matches a set of ids as it grows, empties and refills") {
    const ChildId id_limit = GENERATE(as<ChildId>(), 3, 66, 5000);
    std::mt19937 random(id_limit);  // NOLINT(cert-msc*): reproducible.
    detail::ChildCache children;
    std::set<ChildId> ids;
    for (int round = 0; round < 2; ++round) {
        for (ChildId step = 0; step < 2 * id_limit; ++step) {
            const ChildId id = step % 3 == 0 ? static_cast<ChildId>(random() % (step / 2 + 2))
                                             : children.get_lowest_free_id();
            REQUIRE((children.get_ref(id) != detail::no_ref) == ids.contains(id));
            if (ids.erase(id) == 1) {
                REQUIRE(step % 3 == 0);
                children.erase(id);
            } else {
                ids.insert(id);
                children.insert(id, {id, 1});
            }
            REQUIRE(children.get_count() == ids.size());
        }
        ChildId expected_free_id = 0;
        while (ids.contains(expected_free_id)) {
            ++expected_free_id;
        }
        CHECK(children.get_lowest_free_id() == expected_free_id);
        for (const ChildId id : std::exchange(ids, {})) {
            REQUIRE(children.get_ref(id).slot == id);
            children.erase(id);
        }
        CHECK(children.get_count() == 0);
        CHECK(children.get_refs().size() <= 64);
    }
}

}  // namespace worldtree::test
