// String conversion for the enumerations of effects and modifiers.

#include "core/values/enum_names.hpp"
#include "utilities/errors.hpp"
#include "worldtree/modifier.hpp"
#include "worldtree/text.hpp"

namespace worldtree {

constexpr detail::EnumNames<Op, 8> op_names{
    {"inc", "dec", "mul", "div", "inc_p", "dec_p", "set", "method"}};
constexpr detail::EnumNames<Reach, 4> reach_names{{"self", "holder", "wearer", "contents"}};
constexpr detail::EnumNames<Stacking, 3> stacking_names{{"refresh", "extend", "stack"}};

std::string_view to_string(Op op) { return op_names.get_name(op); }

Op parse_op(std::string_view text) {
    if (const auto op = op_names.parse_name(text)) {
        return *op;
    }
    for (const auto& [alias, op] :
         {std::pair{"set_n", Op::set}, {"add", Op::inc}, {"mult", Op::mul}}) {
        if (text == alias) {
            return op;
        }
    }
    detail::throw_error(ErrorCode::invalid_argument,
                        "unknown operation {}: use inc, dec, mul, div, inc_p, dec_p, set or method",
                        in_quotes(text));
}

std::string_view to_string(Reach reach) { return reach_names.get_name(reach); }

std::optional<Reach> parse_reach(std::string_view text) { return reach_names.parse_name(text); }

std::string_view to_string(Stacking stacking) { return stacking_names.get_name(stacking); }

std::optional<Stacking> parse_stacking(std::string_view text) {
    return stacking_names.parse_name(text);
}

}  // namespace worldtree
