#pragma once

#include <SQLiteCpp/Database.h>

#include <algorithm>
#include <array>
#include <boost/endian/conversion.hpp>
#include <cstdint>
#include <string_view>

#include "storage/file/connection.hpp"

namespace worldtree::storage {

/// The first 100 bytes of a database file, ignoring its logs. Reading them runs no SQL.
class DatabaseHeader {
public:
    static constexpr std::int64_t size = 100;

    explicit DatabaseHeader(SQLite::Database& database) {
        sqlite3_file& file = get_main_file(database);
        check_result(file.pMethods->xRead(&file, bytes_.data(), size, 0));
    }

    /// Whether the first `file_size` bytes match SQLite's magic string.
    [[nodiscard]] bool is_sqlite(std::int64_t file_size) const {
        constexpr std::string_view magic = "SQLite format 3";
        const auto length = std::min<std::int64_t>(std::ssize(magic), file_size);
        return std::equal(magic.begin(), magic.begin() + length, bytes_.begin());
    }
    [[nodiscard]] bool is_wal_mode() const { return bytes_[19] == 2; }
    [[nodiscard]] bool has_auto_vacuum() const {
        return boost::endian::load_big_u32(&bytes_[52]) != 0;
    }
    [[nodiscard]] std::int32_t get_application_id() const {
        return boost::endian::load_big_s32(&bytes_[68]);
    }
    [[nodiscard]] std::int64_t get_page_size() const {
        const std::int64_t encoded_size = boost::endian::load_big_u16(&bytes_[16]);
        return encoded_size == 1 ? 65536 : encoded_size;
    }
    [[nodiscard]] std::int64_t get_file_size() const {
        return get_page_size() * boost::endian::load_big_u32(&bytes_[28]);
    }

private:
    std::array<unsigned char, size> bytes_{};
};

}  // namespace worldtree::storage
