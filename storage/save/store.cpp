#include "worldtree/store.hpp"

#include <SQLiteCpp/Transaction.h>

#include <mutex>

#include "core/api/state.hpp"
#include "storage/file/connection.hpp"
#include "storage/file/file_errors.hpp"
#include "storage/file/temporary_database.hpp"
#include "storage/load/loader.hpp"
#include "storage/load/snapshot.hpp"
#include "storage/save/database_writer.hpp"
#include "storage/save/pending_batch_queue.hpp"
#include "storage/save/row_encoder.hpp"

namespace worldtree {

using namespace storage;

namespace {

detail::TreeState& get_tree_state(const Tree& tree) {
    return detail::HandleAccess::get_state(tree);
}

Tree read_tree(SQLite::Database& database, LongDataMode long_data_mode = LongDataMode::defer) {
    Tree tree;
    load_rows(database, get_tree_state(tree).graph, long_data_mode);
    return tree;
}

void verify_database(SQLite::Database& database) {
    read_tree(database, LongDataMode::parse);
    load_private_records(database);
    check_schema(database);
    if (const std::optional<std::string> error = find_integrity_error(database)) {
        throw_file_damaged("{}", *error);
    }
}

void check_no_transaction(const detail::TreeState& state) {
    if (state.journal.is_in_transaction()) {
        throw_error(ErrorCode::in_transaction,
                    "the tree is inside a transaction; save after it ends");
    }
}

[[noreturn]] void throw_not_saved() {
    throw_error(ErrorCode::file_missing, "this store has not saved a world yet");
}

/// Returns the result of `read` on a snapshot of `file`.
template <class Read>
auto read_from_snapshot(const Path& file, LogValidation validation, const Read& read) {
    return with_file_context("read", file, [&] {
        std::optional<std::invoke_result_t<Read, SQLite::Database&>> result;
        read_snapshot(
            resolve_real_path(file), [&](SQLite::Database& database) { result = read(database); },
            validation);
        return std::move(result).value();
    });
}

}  // namespace

struct Store::StoreWriter {
    StoreWriter(Path path_argument, const Path& resolved_path, std::optional<IfExists> create_mode)
        : display_path(std::move(path_argument)),
          path(resolved_path),
          lock(resolved_path),
          pending_create_mode(create_mode),
          file(resolved_path, disk_mutex) {}

    Tree load();
    void start_tracking(std::shared_ptr<detail::ChangeSet> change_set, RowEncoder row_encoder);
    SaveSummary save_all(detail::TreeState& state);
    SaveBatch take_changes(const detail::TreeState& state);
    SaveSummary write(const SaveBatch& batch);
    void sync_directory();

    const Path display_path;  ///< The path that the caller passed, for messages.
    const Path path;
    WriterLock lock;

    // Accessed only by the tree's thread.
    std::optional<IfExists> pending_create_mode;  ///< Set until a new file's first save.
    std::shared_ptr<detail::ChangeSet> changes;
    RowEncoder encoder;
    PrivateRecordState private_state;

    /// Guards the members below, except that the tree's thread pushes batches without it.
    std::mutex disk_mutex;
    std::shared_ptr<PendingBatchQueue> pending_batches;
    DatabaseWriter file;
    bool is_directory_synced = true;
};

Tree Store::StoreWriter::load() {
    if (pending_create_mode) {
        throw_not_saved();
    }
    Tree tree;
    detail::TreeState& state = get_tree_state(tree);
    RowIds row_ids;
    PrivateRecords records;
    const std::scoped_lock disk_lock(disk_mutex);
    file.read([&](SQLite::Database& database) {
        row_ids = load_rows(database, state.graph);
        records = load_private_records(database);
        if (!records.empty()) {
            make_private(path);  // A copy made with `cp` may have wider permissions.
        }
    });
    start_tracking(state.journal.create_change_set(), RowEncoder(std::move(row_ids)));
    private_state.records = std::move(records);
    return tree;
}

/// Starts tracking a tree whose state equals the file's.
void Store::StoreWriter::start_tracking(std::shared_ptr<detail::ChangeSet> change_set,
                                        RowEncoder row_encoder) {
    changes = std::move(change_set);
    encoder = std::move(row_encoder);
    private_state.changed_keys.clear();
    pending_batches = std::make_shared<PendingBatchQueue>();
}

SaveSummary Store::StoreWriter::save_all(detail::TreeState& state) {
    check_no_transaction(state);
    const std::scoped_lock disk_lock(disk_mutex);
    TemporaryDatabase temporary(
        path, *pending_create_mode,
        private_state.records.empty() ? FileAccess::default_permissions : FileAccess::owner_only);
    migrate(temporary.get_database());
    RowEncoder new_encoder;
    SaveSummary summary;
    {
        SQLite::Transaction transaction(temporary.get_database());
        RowWriter writer(temporary.get_database());
        new_encoder.encode_all(state.graph, private_state.records,
                               [&](const RowChanges& chunk) { writer.write(chunk, summary); });
        transaction.commit();
    }
    const FileRevision revision = storage::read_revision(temporary.get_database());
    file.set_baseline(temporary.rename_to_destination(), revision);
    start_tracking(state.journal.create_change_set(), std::move(new_encoder));
    pending_create_mode.reset();
    is_directory_synced = false;
    sync_directory();
    return summary;
}

SaveBatch Store::StoreWriter::take_changes(const detail::TreeState& state) {
    check_no_transaction(state);
    if (pending_create_mode) {
        throw_not_saved();
    }
    if (!changes || !state.journal.is_tracking(*changes)) {
        throw_error(
            ErrorCode::conflict,
            "this tree would replace another world; save the tree that this store loaded, or "
            "recreate the file with IfExists::replace");
    }
    SaveBatch batch;
    if (!changes->empty() || !private_state.changed_keys.empty()) {
        RowChanges encoded = encoder.encode_changes(state.graph, *changes, private_state);
        batch.bytes_ = encoded.get_byte_count();
        pending_batches->push_batch(std::move(encoded));
        encoder.record_saved_rows(state.graph, *changes);
        changes->clear();
        private_state.changed_keys.clear();
    }
    batch.queue_ = pending_batches;
    batch.sequence_number_ = pending_batches->get_last_sequence_number();
    return batch;
}

SaveSummary Store::StoreWriter::write(const SaveBatch& batch) {
    const std::scoped_lock disk_lock(disk_mutex);
    if (!pending_batches || batch.queue_.lock() != pending_batches) {
        throw_error(ErrorCode::conflict,
                    "this batch is not from the tree that this store now saves");
    }
    const PendingBatchQueue::BatchList batches =
        pending_batches->get_batches_up_to(batch.sequence_number_);
    SaveSummary summary;
    if (batches.empty()) {
        file.write(nullptr);
    } else {
        file.write([&](RowWriter& writer) {
            for (const std::shared_ptr<const RowChanges>& row_changes : batches) {
                if (!row_changes->private_records.get_cells().empty()) {
                    make_private(path);
                }
                writer.write(*row_changes, summary);
            }
        });
        pending_batches->mark_written(batches);
    }
    sync_directory();
    return summary;
}

void Store::StoreWriter::sync_directory() {
    if (!is_directory_synced) {
        sync_parent_directory(path);
        is_directory_synced = true;
    }
}

Store::Store(std::unique_ptr<StoreWriter> writer) : writer_(std::move(writer)) {}
Store::Store(Store&& other) noexcept = default;
Store& Store::operator=(Store&& other) noexcept = default;
Store::~Store() = default;

Store Store::create(const Path& file, IfExists if_exists) {
    return with_file_context("create", file, [&] {
        const Path path = resolve_real_path(file);
        check_destination(path, if_exists);
        return Store(std::make_unique<StoreWriter>(file, path, if_exists));
    });
}

Store Store::open(const Path& file) {
    return with_file_context("open", file, [&] {
        const Path path = resolve_real_path(file);
        read_snapshot(path, [](SQLite::Database& /*database*/) {});
        require_writable(path);
        return Store(std::make_unique<StoreWriter>(file, path, std::nullopt));
    });
}

Tree Store::read(const Path& file) {
    return read_from_snapshot(file, LogValidation::enabled,
                              [](SQLite::Database& database) { return read_tree(database); });
}

FileSummary Store::read_summary(const Path& file) {
    return read_from_snapshot(file, LogValidation::disabled, &read_file_summary);
}

std::string Store::read_revision(const Path& file) {
    return read_from_snapshot(file, LogValidation::disabled, &storage::read_revision).content;
}

void Store::verify(const Path& file) {
    with_file_context("read", file,
                      [&] { read_snapshot(resolve_real_path(file), verify_database); });
}

void Store::backup(const Path& file, const Path& destination, IfExists if_exists) {
    const auto with_destination_context = [&](const auto& function) {
        return with_file_context("create", destination, function);
    };
    const Path original =
        with_file_context("back up", file, [&] { return resolve_real_path(file); });
    const Path path = with_destination_context([&] { return resolve_real_path(destination); });
    std::optional<WriterLock> lock;
    std::optional<TemporaryDatabase> temporary;
    with_destination_context([&] {
        check_distinct_destination(original, path);
        check_destination(path, if_exists);
        lock.emplace(path);
    });
    with_file_context("back up", file, [&] {
        read_snapshot(original, [&](SQLite::Database& database) {
            verify_database(database);  // A damaged world must not replace a valid backup.
            // Free pages are copied too, and may hold private records that have been erased.
            const FileAccess access = has_private_records(database) || is_private(original)
                                          ? FileAccess::owner_only
                                          : FileAccess::default_permissions;
            with_destination_context([&] {
                temporary.emplace(path, if_exists, access, original);
                temporary->copy_from(database);
            });
        });
    });
    with_destination_context([&] {
        temporary->rename_to_destination();
        sync_parent_directory(path);
    });
}

Tree Store::load() {
    return with_file_context("load", writer_->display_path, [&] { return writer_->load(); });
}

SaveSummary Store::save(const Tree& tree) {
    if (!writer_->pending_create_mode) {
        return write(take_changes(tree));
    }
    return with_file_context("save", writer_->display_path,
                             [&] { return writer_->save_all(get_tree_state(tree)); });
}

SaveBatch Store::take_changes(const Tree& tree) {
    return with_file_context("save", writer_->display_path,
                             [&] { return writer_->take_changes(get_tree_state(tree)); });
}

SaveSummary Store::write(const SaveBatch& batch) {
    return with_file_context("save", writer_->display_path, [&] { return writer_->write(batch); });
}

const PrivateRecords& Store::private_records() const { return writer_->private_state.records; }

void Store::put_private(std::string_view key, std::string_view value) {
    writer_->private_state.changed_keys.emplace(key);
    writer_->private_state.records.insert_or_assign(std::string(key), std::string(value));
}

void Store::erase_private(std::string_view key) {
    PrivateRecordState& private_state = writer_->private_state;
    if (private_state.records.contains(key)) {
        private_state.changed_keys.emplace(key);
        private_state.records.erase(private_state.records.find(key));
    }
}

}  // namespace worldtree
