// The migration from format 1 to format 2.

#include "storage/fault_trials.hpp"
#include "storage/saved_world.hpp"

namespace worldtree::test {
namespace {

std::string read_user_version(const std::filesystem::path& file) {
    return run_sql(file, "PRAGMA user_version");
}

/// A closed file of format 1.
struct Format1FileFixture : SavedWorldFixture {
    Format1FileFixture() {
        close();
        run_sql(file, "PRAGMA user_version = 1");
    }
};

/// The first save to a file of format 1.
class MigrationTrial : public FaultTrial {
public:
    MigrationTrial() {
        tree_.root().set("visits", 1);
        expected_contents_ = dump_tree_and_records(tree_, {});
    }

    [[nodiscard]] std::filesystem::path get_target_path() const override { return fixture_.file; }
    void run_operation() override { store_->save(tree_); }
    [[nodiscard]] bool is_expected_result(const std::string& contents) const override {
        return contents == expected_contents_;
    }
    void close() override { store_.reset(); }

private:
    Format1FileFixture fixture_;
    std::optional<Store> store_ = Store::open(fixture_.file);
    Tree tree_ = store_->load();
    std::string expected_contents_;
};

}  // namespace

TEST_CASE("a new file has format 2") { CHECK(read_user_version(SavedWorldFixture().file) == "2"); }

TEST_CASE("reading, loading and an empty save leave a file of format 1 unchanged") {
    const Format1FileFixture fixture;
    const auto files_before = hash_files(fixture.directory);

    CHECK(fixture.is_on_disk());
    Store::verify(fixture.file);
    {
        Store store = Store::open(fixture.file);
        store.save(store.load());
    }

    CHECK(hash_files(fixture.directory) == files_before);
}

TEST_CASE("a backup of a file of format 1 has format 1") {
    const Format1FileFixture fixture;
    Store::backup(fixture.file, fixture.directory / "copy.db");

    CHECK(read_user_version(fixture.file) == "1");
    CHECK(read_user_version(fixture.directory / "copy.db") == "1");
}

TEST_CASE("a file of format 1 migrates in the transaction of its first save") {
    const Format1FileFixture fixture;
    // The expression fails on the text below, which rolls the save back.
    run_sql(fixture.file, "CREATE INDEX mine ON nodes (json(label))");
    Store store = Store::open(fixture.file);
    const Tree tree = store.load();
    tree.find(fixture.lamp.uuid()).value().set_label("lamp");

    CHECK_THROWS_CODE(store.save(tree), file_damaged, "mine");
    CHECK(read_user_version(fixture.file) == "1");

    run_sql(fixture.file, "DROP INDEX mine");
    store.save(tree);
    CHECK(read_user_version(fixture.file) == "2");
    CHECK(dump_tree(Store::read(fixture.file)) == dump_tree(tree));
}

TEST_CASE("a migration to format 2 survives a fault at every step") {
    run_with_every_fault<MigrationTrial>();
}

}  // namespace worldtree::test
