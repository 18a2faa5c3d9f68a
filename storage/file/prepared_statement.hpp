#pragma once

#include <SQLiteCpp/Database.h>
#include <sqlite3.h>

#include <memory>
#include <string>

// Statements for per-row loops. SQLiteCpp cannot bind a string view, and updates a reference count
// for each cell that it reads, which doubles the cost.
namespace worldtree::storage {

struct StatementFinalizer {
    void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
};
using PreparedStatement = std::unique_ptr<sqlite3_stmt, StatementFinalizer>;

inline PreparedStatement prepare_statement(SQLite::Database& database, const std::string& sql) {
    sqlite3_stmt* statement = nullptr;
    database.check(sqlite3_prepare_v2(database.getHandle(), sql.c_str(), -1, &statement, nullptr));
    return PreparedStatement(statement);
}

/// Whether a row is available. After the last row or an error, `statement` is reset.
inline bool step_statement(sqlite3_stmt* statement) {
    if (sqlite3_step(statement) == SQLITE_ROW) {
        return true;
    }
    if (const int result = sqlite3_reset(statement); result != SQLITE_OK) {
        throw SQLite::Exception(sqlite3_db_handle(statement), result);
    }
    return false;
}

}  // namespace worldtree::storage
