// Two hand-written SQLite schemas for a world, both with worldtree's durability settings.

#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <boost/json/monotonic_resource.hpp>
#include <boost/json/parser.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "contestants/uuid_index.hpp"
#include "storage_rows.hpp"

namespace worldtree::bench {
namespace {

using std::filesystem::path;

SQLite::Database create_database(const path& file, const char* schema) {
    SQLite::Database database(file.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
    database.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
    database.exec(schema);
    return database;
}

std::int64_t query_number(const path& file, const char* sql) {
    return SQLite::Database(file.string()).execAndGet(sql).getInt64();
}

void execute_statement(SQLite::Statement& statement) {
    statement.exec();
    statement.reset();
}

/// The baseline: a row per node with an integer key, properties as JSON, and multi-row `INSERT`s.
class RawSqlite {
public:
    struct SqliteNodeRow {
        std::int64_t parent;
        std::int64_t child_id;
        int kind;
        PeerUuid uuid;
        std::string name;
        NumericProperties numbers;
    };

    explicit RawSqlite(const WorldSpec& world_spec)
        : specs_(world_spec.specs), uuids_(specs_.size()) {
        std::generate(uuids_.begin(), uuids_.end(), UuidGenerator());
    }

    SQLite::Database save_world(const path& file) const {
        SQLite::Database database = create_database(file, R"(
            CREATE TABLE nodes(id INTEGER PRIMARY KEY, parent INTEGER, child_id INTEGER,
                               kind INTEGER, uuid BLOB, name TEXT, properties TEXT))");
        SQLite::Transaction transaction(database);
        std::span<const NodeSpec> remaining_specs = std::span(specs_).subspan(1);
        for (const std::size_t batch_size : {max_batch_size, std::size_t{1}}) {
            SQLite::Statement insert(database, make_insert_sql(batch_size));
            for (; remaining_specs.size() >= batch_size;
                 remaining_specs = remaining_specs.subspan(batch_size)) {
                insert_rows(insert, remaining_specs.first(batch_size));
            }
        }
        transaction.commit();
        return database;
    }

    /// Reads and parses the rows, and builds no tree or index from them.
    [[nodiscard]] std::vector<SqliteNodeRow> load_world(const path& file) const {
        const SQLite::Database database(file.string());
        SQLite::Statement row(database,
                              "SELECT parent, child_id, kind, uuid, name, properties FROM nodes");
        std::vector<SqliteNodeRow> records;
        records.reserve(specs_.size());
        boost::json::parser parser;
        while (row.executeStep()) {
            SqliteNodeRow& record = records.emplace_back();
            record.parent = row.getColumn(0).getInt64();
            record.child_id = row.getColumn(1).getInt64();
            record.kind = row.getColumn(2).getInt();
            std::memcpy(record.uuid.begin(), row.getColumn(3).getBlob(), record.uuid.size());
            record.name = row.getColumn(4).getText();
            record.numbers = parse_json(parser, row.getColumn(5).getText());
        }
        return records;
    }

    void open_file(const path& file) { database_ = save_world(file); }
    void commit_edits(const std::vector<DurabilityEdit>& edits) {
        SQLite::Transaction transaction(*database_);
        SQLite::Statement update(*database_, "UPDATE nodes SET properties = ? WHERE id = ?");
        JsonBuffer json;
        for (const DurabilityEdit& edit : edits) {
            NumericProperties numbers = specs_[edit.node_index].numbers;
            numbers.durability = edit.durability;
            update.bindNoCopy(1, format_json(numbers, json));
            update.bind(2, edit.node_index);
            execute_statement(update);
        }
        transaction.commit();
    }

    static std::int64_t compute_checksum(const std::vector<SqliteNodeRow>& records) {
        std::int64_t sum = 0;
        for (const SqliteNodeRow& record : records) {
            sum += record.numbers.compute_checksum();
        }
        return sum;
    }
    [[nodiscard]] std::int64_t compute_file_checksum(const path& file) const {
        return compute_checksum(load_world(file));
    }

private:
    static constexpr std::size_t max_batch_size = 64;
    using JsonBuffer = std::array<char, 160>;

    static std::string make_insert_sql(std::size_t row_count) {
        std::string sql = "INSERT INTO nodes VALUES (?,?,?,?,?,?,?)";
        for (; row_count > 1; --row_count) {
            sql += ",(?,?,?,?,?,?,?)";
        }
        return sql;
    }

    void insert_rows(SQLite::Statement& insert, std::span<const NodeSpec> specs) const {
        std::array<JsonBuffer, max_batch_size> texts;
        JsonBuffer* json = texts.data();
        int column = 0;
        for (const NodeSpec& spec : specs) {
            const PeerUuid& uuid = uuids_[static_cast<std::size_t>(spec.numbers.serial)];
            insert.bind(++column, spec.numbers.serial);
            insert.bind(++column, spec.parent);
            insert.bind(++column, spec.id);
            insert.bind(++column, static_cast<int>(spec.kind));
            insert.bindNoCopy(++column, uuid.begin(), sizeof uuid);
            insert.bindNoCopy(++column, spec.name);
            insert.bindNoCopy(++column, format_json(spec.numbers, *json++));
        }
        execute_statement(insert);
    }

    static const char* format_json(const NumericProperties& numbers, JsonBuffer& json) {
        *fmt::format_to(json.data(),
                        FMT_COMPILE(R"({{"serial":{},"durability":{},"level":{},"weight":{}}})"),
                        numbers.serial, numbers.durability, numbers.level, numbers.weight) = '\0';
        return json.data();
    }

    static NumericProperties parse_json(boost::json::parser& parser, const char* json) {
        std::array<unsigned char, 1024> buffer;
        boost::json::monotonic_resource memory(buffer.data(), buffer.size());
        parser.reset(&memory);
        parser.write(json);
        const boost::json::value value = parser.release();
        return {.serial = value.at("serial").as_int64(),
                .durability = value.at("durability").as_int64(),
                .level = value.at("level").as_int64(),
                .weight = value.at("weight").to_number<double>()};
    }

    const std::vector<NodeSpec>& specs_;
    std::vector<PeerUuid> uuids_;
    std::optional<SQLite::Database> database_;
};

/// An entity-attribute-value schema: a row per property, keyed by UUIDs as text.
class EavSqlite {
public:
    explicit EavSqlite(const WorldSpec& world_spec)
        : specs_(world_spec.specs), uuids_(specs_.size()) {
        UuidGenerator generate_uuid;
        std::ranges::generate(uuids_, [&] { return boost::uuids::to_string(generate_uuid()); });
    }

    SQLite::Database save_world(const path& file) const {
        SQLite::Database database = create_database(file, R"(
            CREATE TABLE nodes(uuid TEXT PRIMARY KEY, parent TEXT, child_id INTEGER, kind INTEGER,
                               name TEXT);
            CREATE TABLE properties(node TEXT, key TEXT, value, PRIMARY KEY(node, key)))");
        SQLite::Transaction transaction(database);
        SQLite::Statement add_node(database, "INSERT INTO nodes VALUES (?,?,?,?,?)");
        SQLite::Statement add_properties(database, R"(
            INSERT INTO properties VALUES
                (?1, 'serial', ?2), (?1, 'durability', ?3), (?1, 'level', ?4), (?1, 'weight', ?5))");
        for (std::size_t node_index = 1; node_index < specs_.size(); ++node_index) {
            const NodeSpec& spec = specs_[node_index];
            add_node.bindNoCopy(1, uuids_[node_index]);
            add_node.bindNoCopy(2, uuids_[spec.parent]);
            add_node.bind(3, spec.id);
            add_node.bind(4, static_cast<int>(spec.kind));
            add_node.bindNoCopy(5, spec.name);
            execute_statement(add_node);
            add_properties.bindNoCopy(1, uuids_[node_index]);
            add_properties.bind(2, spec.numbers.serial);
            add_properties.bind(3, spec.numbers.durability);
            add_properties.bind(4, spec.numbers.level);
            add_properties.bind(5, spec.numbers.weight);
            execute_statement(add_properties);
        }
        transaction.commit();
        return database;
    }

    void open_file(const path& file) { database_ = save_world(file); }
    void commit_edits(const std::vector<DurabilityEdit>& edits) {
        SQLite::Transaction transaction(*database_);
        SQLite::Statement update(
            *database_, "UPDATE properties SET value = ? WHERE node = ? AND key = 'durability'");
        for (const DurabilityEdit& edit : edits) {
            update.bind(1, edit.durability);
            update.bindNoCopy(2, uuids_[edit.node_index]);
            execute_statement(update);
        }
        transaction.commit();
    }

    static std::int64_t compute_file_checksum(const path& file) {
        return query_number(
            file, "SELECT sum(value) FROM properties WHERE key IN ('serial', 'durability')");
    }

private:
    const std::vector<NodeSpec>& specs_;
    std::vector<std::string> uuids_;
    std::optional<SQLite::Database> database_;
};

const RowRegistrar row_registrar([] {
    add_save_rows<RawSqlite>("sqlite");
    add_load_rows<RawSqlite>("sqlite");
    add_commit_rows<RawSqlite>("sqlite");
    add_save_rows<EavSqlite>("eav", StorageSpeed::slow);
    add_commit_rows<EavSqlite>("eav");
});

}  // namespace
}  // namespace worldtree::bench
