#include <fstream>
#include <vector>

#include "support/support.hpp"

using namespace worldtree;

namespace {

struct AddressVector {
    std::string from, to, relative;
};

/// Returns the quoted string after the key `name` in `line`. Addresses contain no escapes.
std::string read_field(const std::string& line, const std::string& name) {
    const std::size_t key_offset = line.find('"' + name + '"');
    REQUIRE(key_offset != std::string::npos);
    const std::size_t value_offset = line.find('"', key_offset + name.size() + 2) + 1;
    return line.substr(value_offset, line.find('"', value_offset) - value_offset);
}

std::vector<AddressVector> read_address_vectors() {
    std::ifstream stream(
        test::get_environment_directory("WORLDTREE_VECTORS").value_or(WORLDTREE_VECTORS) /
        "addresses.jsonl");
    std::vector<AddressVector> vectors;
    for (std::string line; std::getline(stream, line);) {
        if (line.find('{') != std::string::npos) {
            vectors.push_back(
                {read_field(line, "from"), read_field(line, "to"), read_field(line, "relative")});
        }
    }
    REQUIRE_FALSE(vectors.empty());
    return vectors;
}

/// Adds nodes until there is one at `address`.
Node create_node_at_address(const Tree& tree, const std::string& address) {
    Node node = tree.root();
    for (const ChildId id : Address::parse(address).ids()) {
        const auto child_kind = static_cast<Kind>(static_cast<int>(node.kind()) + 1);
        while (!node.child(id)) {
            node.add(std::min(child_kind, Kind::item), "");
        }
        node = node.child(id).value();
    }
    return node;
}

}  // namespace

TEST_CASE("address conformance: the vectors hold in both directions, with no tree") {
    for (const auto& [from, to, relative] : read_address_vectors()) {
        CAPTURE(from, to);
        CHECK(Address::relative(Address::parse(from), Address::parse(to)).text() == relative);
        CHECK(Address::absolute(Address::parse(from), Address::parse(relative)).text() == to);
    }
}

TEST_CASE("address conformance: the vectors hold between real nodes") {
    const Tree tree;
    for (const auto& [from, to, relative] : read_address_vectors()) {
        CAPTURE(from, to);
        const Node origin = create_node_at_address(tree, from);
        const Node target = create_node_at_address(tree, to);
        CHECK(target.address().text() == to);
        CHECK(target.address_from(origin).text() == relative);
        CHECK(origin.find(relative) == target);
    }
}

TEST_CASE("an address has one canonical form") {
    CHECK(Address::parse(":00:A8:fF").text() == ":0:a8:ff");
    CHECK(Address::parse("A:0A").text() == "A:a");
    CHECK(Address::parse("cc").text() == "cc");
    CHECK(Address::parse(":").text() == ":");
    CHECK(Address::parse(":ffffffff").ids() == std::vector<ChildId>{0xffffffff});
    CHECK(Address() == Address::parse(":"));
}

TEST_CASE("a dot starts from the node itself, and is never printed for a pair of nodes") {
    const Address room = Address::parse(":0:1:2:3");
    CHECK(Address::absolute(room, Address::parse(".:4")).text() == ":0:1:2:3:4");
    CHECK(Address::absolute(room, Address::parse(".")) == room);
    CHECK(Address::relative(room, room).text() == "r");
    CHECK(Address::relative(Address(), Address()).text() == ":");
}

TEST_CASE("a malformed address is rejected with the cause") {
    CHECK_THROWS_CODE(Address::parse(""), syntax, "must start with");
    CHECK_THROWS_CODE(Address::parse("0:1"), syntax, "must start with");
    CHECK_THROWS_CODE(Address::parse("w:1"), syntax, "must start with");
    CHECK_THROWS_CODE(Address::parse("RW:1"), syntax, "must start with");
    CHECK_THROWS_CODE(Address::parse("::"), syntax, "column 2: an id is missing");
    CHECK_THROWS_CODE(Address::parse(":0:"), syntax, "column 4: an id is missing");
    CHECK_THROWS_CODE(Address::parse("W:"), syntax, "an id is missing");
    CHECK_THROWS_CODE(Address::parse(":0:g"), syntax, "column 4: expected one of the hex digits");
    CHECK_THROWS_CODE(Address::parse(":-1"), syntax, "hex digits");
    CHECK_THROWS_CODE(Address::parse(":100000000"), syntax, "too large");
    CHECK_THROWS_CODE(Address::parse(":\x1b[2J"), syntax, "\\x1b[2J");
}

TEST_CASE("a relative address needs an absolute start that is deep enough") {
    CHECK_THROWS_CODE(Address::absolute(Address::parse(":0:1"), Address::parse("r:1")), not_found,
                      "above its prefix");
    CHECK_THROWS_CODE(Address::relative(Address::parse("W:1"), Address()), invalid_argument,
                      "relative");
}
