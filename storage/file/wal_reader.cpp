#include "storage/file/wal_reader.hpp"

#include <fcntl.h>

#include <boost/endian/conversion.hpp>

namespace worldtree::storage {
namespace {

using boost::endian::load_big_u32;
using boost::endian::load_big_u64;
using boost::endian::load_little_u32;

constexpr std::uint32_t wal_magic = 0x377f0682;  // Plus 1 if checksums are big-endian.
constexpr std::size_t wal_header_size = 32;
constexpr std::size_t frame_header_size = 24;
constexpr std::size_t min_sector_size = 512;

}  // namespace

WalReader::WalReader(const Path& wal_file, std::size_t default_page_size)
    : descriptor_(wal_file, O_RDONLY | O_NONBLOCK, "opening its -wal file"),
      offset_(wal_header_size) {
    std::array<unsigned char, wal_header_size> header{};
    const bool is_complete = descriptor_.read_bytes(0, header);
    const std::uint32_t magic = load_big_u32(header.data());
    const std::uint32_t page_size = load_big_u32(&header[8]);
    is_big_endian_ = (magic & 1U) != 0;
    stored_checksum_ = {load_big_u32(&header[24]), load_big_u32(&header[28])};
    computed_checksum_ = extend_checksum({}, std::span(header).first(24));
    if (is_complete && (magic & ~1U) == wal_magic && is_valid_page_size(page_size) &&
        stored_checksum_ == computed_checksum_) {
        salt_ = load_big_u64(&header[16]);
    } else {
        is_big_endian_ = std::endian::native == std::endian::big;
    }
    frame_.resize(frame_header_size + (salt_ ? page_size : default_page_size));
}

std::optional<WalFrame> WalReader::read_frame() {
    if (!descriptor_.read_bytes(offset_, frame_)) {
        return std::nullopt;
    }
    const RunningChecksum stored{load_big_u32(&frame_[16]), load_big_u32(&frame_[20])};
    const RunningChecksum computed = compute_frame_checksum(stored_checksum_);
    const bool is_valid =
        stored == computed || (computed_checksum_ != stored_checksum_ &&
                               stored == compute_frame_checksum(computed_checksum_));
    const std::uint32_t page_number = load_big_u32(frame_.data());
    const WalFrame frame{.page_number = page_number,
                         .is_commit = load_big_u32(&frame_[4]) != 0,
                         .salt = load_big_u64(&frame_[8]),
                         .has_valid_checksum = is_valid && page_number != 0,
                         .can_commit_flag_tear = offset_ % min_sector_size == min_sector_size - 8,
                         .page = std::span(frame_).subspan(frame_header_size)};
    stored_checksum_ = stored;
    computed_checksum_ = is_valid ? stored : computed;
    offset_ += frame_.size();
    return frame;
}

WalReader::RunningChecksum WalReader::compute_frame_checksum(RunningChecksum initial) const {
    const std::span frame(frame_);
    return extend_checksum(extend_checksum(initial, frame.first(8)),
                           frame.subspan(frame_header_size));
}

WalReader::RunningChecksum WalReader::extend_checksum(RunningChecksum checksum,
                                                      std::span<const unsigned char> bytes) const {
    const auto load_word = [&](std::size_t offset) {
        return is_big_endian_ ? load_big_u32(&bytes[offset]) : load_little_u32(&bytes[offset]);
    };
    for (std::size_t offset = 0; offset < bytes.size(); offset += 8) {
        checksum[0] += load_word(offset) + checksum[1];
        checksum[1] += load_word(offset + 4) + checksum[0];
    }
    return checksum;
}

}  // namespace worldtree::storage
