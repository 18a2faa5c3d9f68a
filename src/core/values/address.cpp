#include "worldtree/address.hpp"

#include <algorithm>
#include <ostream>
#include <span>

#include "core/values/address_syntax.hpp"
#include "utilities/errors.hpp"
#include "worldtree/text.hpp"

namespace worldtree {
namespace {

using detail::AddressReader;
using detail::AddressWriter;
using detail::throw_error;

/// The prefixes of levels 1 to 4. Each `c` is one level below the room.
constexpr std::string_view world_prefixes = "RWAr";

Address build_address(std::optional<std::size_t> level, std::span<const ChildId> ids) {
    std::string buffer(ids.size() * AddressWriter::max_id_length, ' ');
    char* const end = buffer.data() + buffer.size();
    char* start = end;
    std::for_each(ids.rbegin(), ids.rend(),
                  [&](ChildId id) { start = AddressWriter::prepend_id(start, id); });
    return AddressWriter::make_address(level, {start, end});
}

std::vector<ChildId> read_ids(AddressReader reader) {
    std::vector<ChildId> ids;
    while (!reader.is_at_end()) {
        ids.push_back(reader.read_id());
    }
    return ids;
}

std::vector<ChildId> get_absolute_ids(const Address& address) {
    if (!address.is_absolute()) {
        throw_error(ErrorCode::invalid_argument,
                    "{} is a relative address; expected an absolute one, such as :0:2:3",
                    in_quotes(address.text()));
    }
    return address.ids();
}

}  // namespace

AddressReader::AddressPrefix AddressReader::parse_prefix(std::string_view text) {
    if (text == ":") {
        return {0, 1};
    }
    const std::string_view prefix = text.substr(0, text.find(':'));
    if (prefix == ".") {
        return {start_node_level, 1};
    }
    if (prefix.size() == 1 && world_prefixes.find(prefix) != std::string_view::npos) {
        return {world_prefixes.find(prefix) + 1, 1};
    }
    if (!prefix.empty() && prefix.find_first_not_of('c') == std::string_view::npos) {
        return {world_prefixes.size() + prefix.size(), prefix.size()};
    }
    throw_error(
        ErrorCode::syntax,
        "malformed address {}: it must start with \":\", or with one of the prefixes R, W, A, r, "
        "c, cc (and so on) or \".\"",
        in_quotes(text));
}

void AddressReader::throw_invalid_id(std::string_view text, std::size_t position) {
    std::string_view reason = "the id is too large";
    if (position == text.size() || text[position] == ':') {
        reason = "an id is missing after the colon";
    } else if (detail::get_hex_value(text[position]) == detail::invalid_hex_digit) {
        reason = "expected one of the hex digits 0-9 and a-f";
    }
    throw_error(ErrorCode::syntax, "malformed address {} at column {}: {}", in_quotes(text),
                position + 1, reason);
}

Address AddressWriter::make_prefixed_address(std::optional<std::size_t> level,
                                             std::string_view ids) {
    std::string text;
    if (!level) {
        text = ".";
    } else if (*level == 0) {
        text = ":";
    } else if (*level <= world_prefixes.size()) {
        text = world_prefixes[*level - 1];
    } else {
        text.assign(*level - world_prefixes.size(), 'c');
    }
    return Address(text.append(ids));
}

Address Address::parse(std::string_view text) {
    const AddressReader reader(text);
    return build_address(reader.get_level(), read_ids(reader));
}

std::vector<ChildId> Address::ids() const { return read_ids(AddressReader(text_)); }

Address Address::relative(const Address& from, const Address& to) {
    const std::vector<ChildId> start = get_absolute_ids(from);
    const std::vector<ChildId> target = get_absolute_ids(to);
    const auto first_difference = std::ranges::mismatch(start, target).in2;
    return build_address(static_cast<std::size_t>(first_difference - target.begin()),
                         {first_difference, target.end()});
}

Address Address::absolute(const Address& from, const Address& relative) {
    std::vector<ChildId> ids = get_absolute_ids(from);
    const AddressReader reader(relative.text());
    const std::size_t level = reader.get_level().value_or(ids.size());
    if (level > ids.size()) {
        throw_error(ErrorCode::not_found,
                    "{} cannot be resolved from {}, which is above its prefix's level",
                    in_quotes(relative.text()), in_quotes(from.text()));
    }
    ids.resize(level);
    std::ranges::copy(read_ids(reader), std::back_inserter(ids));
    return build_address(0, ids);
}

std::ostream& operator<<(std::ostream& out, const Address& address) {
    return out << address.text();
}

}  // namespace worldtree
