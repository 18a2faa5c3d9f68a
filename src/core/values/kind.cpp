#include "worldtree/kind.hpp"

#include "core/values/enum_names.hpp"

namespace worldtree {

constexpr detail::EnumNames<Kind, all_kinds.size()> kind_names{
    {"root", "realm", "world", "area", "room", "item", "container", "actor", "exit"}};

std::string_view to_string(Kind kind) { return kind_names.get_name(kind); }

std::optional<Kind> parse_kind(std::string_view text) { return kind_names.parse_name(text); }

}  // namespace worldtree
