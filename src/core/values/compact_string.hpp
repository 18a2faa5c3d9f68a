#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>

namespace worldtree::detail {

/// An immutable string in half the size of `std::string`, with up to 15 bytes inline. It is
/// move-only, and moving never allocates.
class CompactString {
public:
    CompactString() = default;
    /// `text` must be shorter than 4 GiB.
    explicit CompactString(std::string_view text) {
        if (text.size() <= bytes_.size()) {
            text.copy(bytes_.data(), text.size());
            inline_size_ = static_cast<std::uint8_t>(text.size());
        } else {
            const HeapText heap_text{new char[text.size()],
                                     static_cast<std::uint32_t>(text.size())};
            text.copy(heap_text.data, text.size());
            std::memcpy(bytes_.data(), &heap_text, heap_text_bytes);
            inline_size_ = on_heap;
        }
    }
    CompactString(CompactString&& other) noexcept
        : bytes_(other.bytes_), inline_size_(std::exchange(other.inline_size_, 0)) {}
    CompactString& operator=(CompactString&& other) noexcept {
        other.bytes_ = std::exchange(bytes_, other.bytes_);  // Swapping arrays goes byte by byte.
        std::swap(inline_size_, other.inline_size_);
        return *this;
    }
    ~CompactString() {
        if (inline_size_ == on_heap) {
            delete[] get_heap_text().data;  // NOLINT(*-owning-memory)
        }
    }

    /// Valid until this string is moved or destroyed.
    [[nodiscard]] std::string_view get_view() const noexcept {
        return inline_size_ == on_heap
                   ? std::string_view(get_heap_text().data, get_heap_text().size)
                   : std::string_view(bytes_.data(), inline_size_);
    }

private:
    struct HeapText {
        char* data;
        std::uint32_t size;
    };

    static constexpr std::size_t heap_text_bytes = sizeof(char*) + sizeof(std::uint32_t);
    static constexpr std::uint8_t on_heap = 0xff;

    [[nodiscard]] HeapText get_heap_text() const noexcept {
        HeapText heap_text{};
        std::memcpy(&heap_text, bytes_.data(), heap_text_bytes);
        return heap_text;
    }

    std::array<char, 15> bytes_{};  ///< The text, or a `HeapText` if `inline_size_` is `on_heap`.
    std::uint8_t inline_size_ = 0;
};

static_assert(sizeof(CompactString) == 16);

}  // namespace worldtree::detail
