#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace worldtree {

namespace detail {
struct AddressWriter;
}

/// The id of a child within its parent. A new child gets the lowest free id.
using ChildId = std::uint32_t;

/// The position of a node: absolute (`:0:2:3:3:a8`) or relative (`W:7:2:198`). A value type that is
/// independent of any tree. Addresses change when nodes move, so store a `Link` instead.
class Address {
public:
    /// The root, `:`.
    Address() = default;

    /// Throws `ErrorCode::syntax` with the cause and the column if `text` is malformed.
    static Address parse(std::string_view text);

    /// The address of `to` relative to `from`. Both must be absolute.
    static Address relative(const Address& from, const Address& to);

    /// Resolves `relative` against the absolute address `from`.
    static Address absolute(const Address& from, const Address& relative);

    [[nodiscard]] bool is_absolute() const noexcept { return text_.front() == ':'; }

    /// The ids after the prefix, outermost first.
    [[nodiscard]] std::vector<ChildId> ids() const;

    /// The canonical form: lower-case digits and no leading zeros.
    [[nodiscard]] const std::string& text() const& noexcept { return text_; }
    [[nodiscard]] std::string text() && noexcept { return std::move(text_); }

    friend bool operator==(const Address&, const Address&) = default;

private:
    friend struct detail::AddressWriter;
    explicit Address(std::string_view text) : text_(text) {}

    std::string text_ = ":";
};

std::ostream& operator<<(std::ostream& out, const Address& address);

}  // namespace worldtree
