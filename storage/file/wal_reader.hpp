#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "storage/file/files.hpp"

// Reads a `-wal` file as https://sqlite.org/fileformat2.html specifies it. SQLite's own recovery
// stops silently at the first invalid frame, and has no interface that reports what follows it.
namespace worldtree::storage {

using WalSalt = std::uint64_t;

constexpr bool is_valid_page_size(std::size_t size) {
    return size >= 512 && size <= 65536 && std::has_single_bit(size);
}

struct WalFrame {
    std::uint32_t page_number = 0;
    bool is_commit = false;
    WalSalt salt = 0;  ///< Equal in all frames written since the log last restarted.
    /// Whether its checksum continues that of the preceding frame, which may itself be invalid.
    bool has_valid_checksum = false;
    /// Whether a torn write can leave `is_commit` from an older frame at this offset.
    bool can_commit_flag_tear = false;
    std::span<const unsigned char> page;  ///< Valid until the next `read_frame`.
};

/// SQLite holds no lock on a `-wal` file, so this may open it while a connection is open.
class WalReader {
public:
    /// `default_page_size` applies if the header is invalid.
    WalReader(const Path& wal_file, std::size_t default_page_size);

    /// `nullopt` if the header is invalid, in which case SQLite ignores every frame.
    [[nodiscard]] std::optional<WalSalt> get_salt() const { return salt_; }
    /// `nullopt` after the last complete frame.
    std::optional<WalFrame> read_frame();

private:
    using RunningChecksum = std::array<std::uint32_t, 2>;

    [[nodiscard]] RunningChecksum extend_checksum(RunningChecksum checksum,
                                                  std::span<const unsigned char> bytes) const;
    [[nodiscard]] RunningChecksum compute_frame_checksum(RunningChecksum initial) const;

    FileDescriptor descriptor_;
    std::optional<WalSalt> salt_;
    bool is_big_endian_ = false;
    std::vector<unsigned char> frame_;
    std::size_t offset_;
    // Of the preceding frame or the header. They differ if it is damaged; either may be intact.
    RunningChecksum stored_checksum_{};
    RunningChecksum computed_checksum_{};
};

}  // namespace worldtree::storage
