// Reading a file on a full disk, and reading its summary and revision.

#include <sqlite3.h>
#include <unistd.h>

#include <bit>
#include <cerrno>

#include "storage/saved_world.hpp"

namespace worldtree::test {
namespace {

/// Makes SQLite's writes to `-shm` files fail with ENOSPC, as on a full disk.
class FullSharedMemoryDisk {
public:
    FullSharedMemoryDisk() {
        for (const char* name : {"pwrite", "pwrite64"}) {
            if (vfs_->xGetSystemCall(vfs_, name) != nullptr) {
                vfs_->xSetSystemCall(vfs_, name, std::bit_cast<sqlite3_syscall_ptr>(&write_bytes));
            }
        }
    }
    FullSharedMemoryDisk(const FullSharedMemoryDisk&) = delete;
    FullSharedMemoryDisk& operator=(const FullSharedMemoryDisk&) = delete;
    ~FullSharedMemoryDisk() { vfs_->xSetSystemCall(vfs_, nullptr, nullptr); }

private:
    static ssize_t write_bytes(int descriptor, const void* bytes, std::size_t size, off_t offset) {
        if (size == 1) {  // SQLite extends a `-shm` by writing the last byte of each page.
            errno = ENOSPC;
            return -1;
        }
        return ::pwrite(descriptor, bytes, size, offset);
    }

    sqlite3_vfs* vfs_ = sqlite3_vfs_find("unix");
};

}  // namespace

TEST_CASE("a world on a full disk can be backed up to another disk") {
    SavedWorldFixture fixture;
    fixture.hero.set("gold", 5);
    fixture.save();
    const TemporaryDirectory full_directory;
    const TemporaryDirectory backup_directory;
    if (GENERATE(false, true)) {
        full_directory.write_file("world.db-wal", read_file(fixture.directory / "world.db-wal"));
    } else {
        fixture.close();
    }
    const std::filesystem::path file =
        full_directory.write_file("world.db", read_file(fixture.file));
    const FullSharedMemoryDisk disk;

    Store::backup(file, backup_directory / "copy.db");

    CHECK(dump_tree(Store::read(backup_directory / "copy.db")) == dump_tree(fixture.tree));
    CHECK_THROWS_CODE(Store::open(file).load(), disk_full, "the disk is full");
    CHECK(dump_tree(Store::read(file)) == dump_tree(fixture.tree));
}

TEST_CASE("a summary has the root's UUID and the private keys, even if another row is damaged") {
    SavedWorldFixture fixture;
    fixture.store->put_private("bob", "2");
    fixture.store->put_private("ann", "1");
    fixture.save();
    run_sql(fixture.file, "UPDATE nodes SET parent = 99 WHERE id = 7");

    const FileSummary summary = Store::read_summary(fixture.file);

    CHECK(summary.root_uuid == fixture.tree.root().uuid());
    CHECK(summary.private_keys == NameList{"ann", "bob"});
}

TEST_CASE("the revision changes with each save and SQL edit, and with nothing else") {
    SavedWorldFixture fixture;
    const std::string first_revision = Store::read_revision(fixture.file);
    fixture.save();
    run_sql(fixture.file, "ANALYZE");
    CHECK(Store::read_revision(fixture.file) == first_revision);

    fixture.lamp.move_to(fixture.hero);
    fixture.save();
    const std::string second_revision = Store::read_revision(fixture.file);
    CHECK(second_revision != first_revision);

    run_sql(fixture.file, "UPDATE nodes SET name = 'lantern' WHERE id = 7");
    CHECK(Store::read_revision(fixture.file) != second_revision);
}

}  // namespace worldtree::test
