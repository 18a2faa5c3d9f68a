#include "fuzz/targets.hpp"
#include "worldtree/generator.hpp"
#include "worldtree/worldtree.hpp"

namespace worldtree::fuzz {
namespace {

const Tree& get_showcase() {
    static const Tree tree = generate_showcase();
    return tree;
}

}  // namespace

/// Two lines: an address or any other reference, and an absolute address to resolve it from.
bool fuzz_address(std::string_view input) {
    const std::size_t line_end = std::min(input.find('\n'), input.size());
    const std::string_view text = input.substr(0, line_end);
    const Node hero = get_showcase().at("@hero");
    static_cast<void>(try_call([&] { return hero.as(hero).find(text); }));
    const auto resolved_node = try_call([&] { return hero.find(text); });

    const auto parsed_address = try_call([&] { return Address::parse(text); });
    if (!parsed_address) {
        return false;
    }
    check_invariant(Address::parse(parsed_address->text()) == parsed_address,
                    "an address round-trips through its text");
    check_invariant(resolved_node.value() == hero.find(parsed_address->text()),
                    "both forms resolve to the same node");

    const auto origin = try_call(
        [&] { return Address::parse(input.substr(std::min(line_end + 1, input.size()))); });
    const auto target =
        try_call([&] { return Address::absolute(origin.value_or(Address()), *parsed_address); });
    if (origin && origin->is_absolute() && target) {
        check_invariant(Address::absolute(*origin, Address::relative(*origin, *target)) == target,
                        "a relative address resolves to its target");
    }
    return true;
}

bool fuzz_rule(std::string_view input) {
    const Node hero = get_showcase().at("@hero");
    const Node table = get_showcase().at("@table");
    static_cast<void>(try_call([&] { return get_showcase().query(input).size(); }));
    if (const auto visible_nodes = try_call([&] { return hero.query_scope(input).to_vector(); })) {
        for (const Node& node : *visible_nodes) {
            check_invariant(hero.scope().contains(node), "a query stays in scope");
        }
    }
    const auto guard_result = try_call([&] {
        table.set_guard("fuzz", {.action = "polish", .rule = std::string(input)});
        return true;
    });
    static_cast<void>(table.as(hero).can("polish"));
    return guard_result.has_value();
}

}  // namespace worldtree::fuzz
