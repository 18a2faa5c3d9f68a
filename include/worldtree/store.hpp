#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "worldtree/tree.hpp"

namespace worldtree {

/// The behaviour of `Store::create` if the file already exists.
enum class IfExists : std::uint8_t {
    reject,
    replace,  ///< The old file is unchanged until the first save succeeds.
};

/// The numbers of objects that one save wrote and deleted.
struct SaveSummary {
    std::size_t written = 0;  ///< Nodes and prototypes, the root included.
    std::size_t deleted = 0;
};

/// Data that a file stores outside the tree, such as accounts. Keys and values are arbitrary bytes.
using PrivateRecords = std::map<std::string, std::string, std::less<>>;

/// The identity of a file, read without loading its world.
struct FileSummary {
    Uuid root_uuid;  ///< Equal in every save and backup of one world.
    std::vector<std::string> private_keys;
};

/// A handle to the encoded rows that `Store::take_changes` queued in its store. It does not refer
/// to the tree, is cheap to copy, and may be passed to any thread.
class SaveBatch {
public:
    /// Whether nothing, including the clock, has changed since the previous batch.
    [[nodiscard]] bool empty() const { return bytes_ == 0; }
    /// The approximate memory that the store uses for this batch until it is written.
    [[nodiscard]] std::size_t bytes() const { return bytes_; }

private:
    friend class Store;
    std::weak_ptr<const void> queue_;
    std::uint64_t sequence_number_ = 0;
    std::size_t bytes_ = 0;
};

/// One world in one SQLite file. A file has one writer at a time and any number of readers.
/// A store and its tree may be destroyed in either order. Only `write` may be called from a thread
/// other than the tree's. A background thread checkpoints the write-ahead log into the file within
/// 3 seconds of a save.
class Store {
public:
    /// Acquires the writer lock for a new `file`, which the first save creates.
    static Store create(const std::filesystem::path& file, IfExists if_exists = IfExists::reject);
    /// Acquires the writer lock for an existing `file`. `load` returns its world.
    static Store open(const std::filesystem::path& file);
    /// Reads the latest save in `file`. Safe with a concurrent writer, and modifies nothing.
    static Tree read(const std::filesystem::path& file);
    /// Reads only the root's UUID and the private records' keys, so it also works on a file whose
    /// other rows or write-ahead log `read` rejects.
    static FileSummary read_summary(const std::filesystem::path& file);
    /// An opaque value that changes whenever the world in `file` does. Reads one row. To keep a
    /// tree current, call it before each `read`, and read again when it differs.
    static std::string read_revision(const std::filesystem::path& file);
    /// Atomically writes a snapshot of `file` to `destination`. Safe with a concurrent writer.
    /// A file that `verify` rejects is not copied.
    static void backup(const std::filesystem::path& file, const std::filesystem::path& destination,
                       IfExists if_exists = IfExists::reject);
    /// Reads all of `file`, and throws `ErrorCode::file_damaged` at the first error.
    static void verify(const std::filesystem::path& file);

    Store(Store&& other) noexcept;
    Store& operator=(Store&& other) noexcept;
    ~Store();

    /// Loads the saved world and tracks its changes instead of any previous tree's. Discards
    /// unwritten batches, and reloads the private records.
    [[nodiscard]] Tree load();

    /// Writes the changes since this store last saved or loaded `tree`, or all of it to a new file.
    /// On return the changes are durable; after an exception the file has the old world or the new
    /// one, and the call can be retried. Throws inside a transaction, if `tree` is not the one that
    /// this store first saved or last loaded, and if another program has changed the world's rows
    /// or tables, or replaced or removed the file.
    SaveSummary save(const Tree& tree);

    /// The first phase of `save`: encodes the changes since the last batch, with private records.
    /// Never blocks on the disk or on `write`. A new file needs a `save` first.
    SaveBatch take_changes(const Tree& tree);
    /// The second phase, which may run on any thread while the tree changes. Writes `batch` and all
    /// earlier unwritten batches, in order and in one transaction, so a batch may be skipped or
    /// repeated. After a failure, retry with the same batch or a later one.
    SaveSummary write(const SaveBatch& batch);

    /// The loaded private records, with all later puts and erases. They are outside the tree:
    /// scripts, `read` and exports cannot access them, and rollback and undo do not affect them.
    [[nodiscard]] const PrivateRecords& private_records() const;
    /// The next save or batch writes the record, in one transaction with the world's changes. The
    /// file, and every backup of it, first gets owner-only permissions.
    void put_private(std::string_view key, std::string_view value);
    void erase_private(std::string_view key);

private:
    struct StoreWriter;
    explicit Store(std::unique_ptr<StoreWriter> writer);

    std::unique_ptr<StoreWriter> writer_;
};

}  // namespace worldtree
