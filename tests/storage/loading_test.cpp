// Worlds that are large enough for a second thread, and deferred or shared records.

#include <fmt/format.h>

#include "storage/faulty_disk.hpp"
#include "storage/file/checksum.hpp"
#include "storage/saved_world.hpp"
#include "worldtree/modifier.hpp"

namespace worldtree::test {
namespace {

/// Enough rows to wrap around the reader's ring of batches several times.
struct LargeWorldFixture : PopulatedWorldFixture {
    static constexpr int book_count = 3000;

    LargeWorldFixture() {
        for (int number = 0; number < book_count; ++number) {
            const Item book = room.add<Item>(fmt::format("book {}", number));
            book.set("text", fmt::format("\"{}\"\n{:~<1000}", number, "caf\u00e9"));
            book.set("shelf", Value::List{number % 7, "plain", "", book.link()});
        }
        Store::create(file).save(tree);
    }
};

Value make_long_list() { return Value::List(200, "a\tline"); }

}  // namespace

TEST_CASE_METHOD(LargeWorldFixture, "a world of many batches loads completely") {
    CHECK((dump_tree(Store::read(file)) == dump_tree(tree)));
}

TEST_CASE_METHOD(LargeWorldFixture, "a first save of many batches stops cleanly on a full disk") {
    FaultyDisk disk;
    const std::filesystem::path copy = directory / "copy.db";
    Store store = Store::create(copy);
    store.put_private("ann", "secret");
    disk.watch_directory(directory.get_path());
    disk.fail_after(20, FaultyDisk::Fault::full);

    CHECK_THROWS_CODE(store.save(tree), disk_full, "the disk is full");
    CHECK(disk.clear_fault());
    CHECK_FALSE(std::filesystem::exists(copy));

    store.save(tree);
    CHECK((dump_tree(store.load()) == dump_tree(tree)));
    CHECK(store.private_records() == PrivateRecords{{"ann", "secret"}});
}

TEST_CASE_METHOD(LargeWorldFixture, "the error names an invalid row regardless of the read-ahead") {
    const int row = GENERATE(12, book_count / 2, book_count + 11);
    run_sql(file, fmt::format("UPDATE nodes SET properties = '[' WHERE id = {}", row));

    CHECK_THROWS_CODE(Store::read(file), file_damaged,
                      fmt::format("row {} of nodes: \"[\" is not valid JSON", row));
}

TEST_CASE_METHOD(LargeWorldFixture, "an error on the read-ahead thread propagates to the caller") {
    run_sql(file, "DROP TABLE records");

    CHECK_THROWS_CODE(Store::read(file), file_damaged, "no such table: records");
}

TEST_CASE_METHOD(SavedWorldFixture, "values from a load outlive their tree") {
    constexpr int count = 600;
    const auto make_entry = [&](int number) {
        return Value::List{std::to_string(number), lamp.link()};
    };
    Value::List entries;
    for (int number = 0; number < count; ++number) {
        entries.emplace_back(make_entry(number));
    }
    hero.set("diary", entries);
    save();

    std::map<int, Value> retained_values;
    {
        const Tree loaded_tree = Store::read(file);
        const Value loaded_entries = loaded_tree.find(hero.uuid())->get("diary").value();
        for (const int number : {0, count / 2, count - 1}) {
            retained_values[number] = loaded_entries.as_list().at(static_cast<std::size_t>(number));
        }
    }

    for (const auto& [number, value] : retained_values) {
        CHECK(value == Value(make_entry(number)));
    }
}

TEST_CASE_METHOD(SavedWorldFixture,
                 "long data can be read, cloned and saved again after its file is removed") {
    const Value data = Value::List{lamp.link(), make_long_list()};
    chest.set_data("log", data);
    hero.set_data("log", data);
    save();
    close();
    const Tree loaded_tree = Store::read(file);
    std::filesystem::remove(file);

    const Node copy = loaded_tree.find(chest.uuid())->clone(loaded_tree.find(room.uuid()).value());
    Store::create(file).save(loaded_tree);

    CHECK(copy.data("log") == Value(Value::List{copy.children()[0].link(), make_long_list()}));
    CHECK(Store::read(file).find(hero.uuid())->data("log") == data);
}

TEST_CASE_METHOD(SavedWorldFixture,
                 "long data that was corrupted is rejected when the world is opened") {
    hero.set_data("log", make_long_list());
    save();
    close();
    const Triggers triggers = GENERATE(Triggers::on, Triggers::off);
    run_sql(file, "UPDATE records SET value = value || ']'", triggers);

    CHECK_THROWS_CODE(Store::read(file), file_damaged, R"(row (8, "data", "log") of records)");
}

TEST_CASE_METHOD(SavedWorldFixture,
                 "invalid data with a matching checksum is rejected when read or verified") {
    close();
    const std::string json(1000, '?');
    storage::Checksum checksum;
    checksum.add(8);
    for (const std::string_view cell : {"data", "log", json.c_str()}) {
        checksum.add(cell);
    }
    run_sql(file,
            fmt::format("INSERT INTO records VALUES (8, 'data', 'log', '{}', {})", json,
                        checksum.get_value()),
            Triggers::off);
    const Tree loaded_tree = Store::read(file);

    CHECK_THROWS_CODE(loaded_tree.find(hero.uuid())->data("log"), file_damaged,
                      "is not valid JSON");
    CHECK_THROWS_CODE(Store::verify(file), file_damaged, R"(row (8, "data", "log") of records)");
}

TEST_CASE_METHOD(SavedWorldFixture,
                 "nodes that were saved with equal modifiers change independently") {
    for (const Node& node : std::vector<Node>{chest, lamp}) {
        node.set_modifiers("charm", {{.stat = "luck", .value = 2}});
    }
    save();
    const Tree loaded_tree = Store::read(file);

    loaded_tree.find(chest.uuid())->set_modifiers("charm", {{.stat = "luck", .value = 5}});

    CHECK(loaded_tree.find(chest.uuid())->stat("luck") == Value(5));
    CHECK(loaded_tree.find(lamp.uuid())->stat("luck") == Value(2));
}

}  // namespace worldtree::test
