#include "yaml/sources.hpp"

using namespace worldtree;
using namespace worldtree::test;

namespace {

/// A world from whose source `path`, `barn`, `pond` and the barn's key are then removed.
struct RemovedRoomsFixture {
    TemporaryDirectory directory;
    Tree tree = build_from_text(R"(
prototypes: {barn-key: }
rooms:
  yard: {north: "@path", south: "@pond"}
  path: {north: {to: "@barn", closed: true, key: barn-key}}
  barn:
  pond:
  house:
  lane:
  field:
)");
    Node yard = tree.at("@yard");
    Node barn = tree.at("@barn");

    UpdateReport update_source(Prefer prefer = Prefer::neither) {
        return update_world(
            tree, directory.write_file("a.yaml", "rooms: {yard: , house: , lane: , field: }"),
            {.prefer = prefer});
    }
};

Node add_exit(const Node& origin, std::string_view name, const Node& destination) {
    const Node exit = origin.add<Exit>(name);
    exit.set("destination", destination.link());
    return exit;
}

}  // namespace

TEST_CASE("a removed room below a loft keeps its exits, the route to it and its key") {
    RemovedRoomsFixture fixture;
    const Node loft = fixture.barn.parent()->add<Room>("Loft");
    add_exit(fixture.barn, "up", loft);
    add_exit(loft, "down", fixture.barn);
    const Prefer prefer = GENERATE(Prefer::neither, Prefer::source, Prefer::world);

    for (int repetition = 0; repetition < 2; ++repetition) {
        fixture.update_source(prefer);
        const Node path = fixture.tree.at("@path");
        CHECK(fixture.yard.exit("north").value().destination() == path);
        CHECK(path.exit("north").value().destination() == fixture.barn);
        CHECK(fixture.barn.exit("south").value().twin() == path.exit("north"));
        CHECK(path.exit("south").value().twin() == fixture.yard.exit("north"));
        CHECK(fixture.tree.find_prototype("barn-key"));
        CHECK_FALSE(fixture.tree.find("@pond"));
        CHECK_FALSE(fixture.yard.exit("south"));
    }
}

TEST_CASE("a room retained by a conflict is removed with its exits once that is resolved") {
    RemovedRoomsFixture fixture;
    const Node litter = fixture.barn.add<Item>("litter");
    const UpdateReport report = fixture.update_source();
    REQUIRE(report.count(UpdateStep::Type::conflict) == 4);
    CHECK(report.steps[1].detail ==
          R"(removed from the source, but exit "south" in "barn" is retained and links to it)");

    litter.destroy();
    CHECK(fixture.update_source().count(UpdateStep::Type::conflict) == 0);
    CHECK_FALSE(fixture.barn.exists());
    CHECK(fixture.yard.child_count() == 0);
    CHECK(fixture.tree.prototype_count() == 0);
}

TEST_CASE("a builder's one-way exit keeps its destination unless the source is preferred") {
    RemovedRoomsFixture fixture;
    const Node pond = fixture.tree.at("@pond");
    add_exit(fixture.tree.at("@house"), "chute", pond);

    fixture.update_source();
    CHECK(fixture.yard.exit("south").value().destination() == pond);
    fixture.update_source(Prefer::source);
    CHECK_FALSE(pond.exists());
}
