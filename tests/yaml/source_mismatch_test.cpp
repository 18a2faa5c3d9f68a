#include <fmt/format.h>

#include "yaml/sources.hpp"

using namespace worldtree;
using namespace worldtree::test;

namespace {

/// A world built from a directory with one large file and two small ones.
struct SplitSourceFixture {
    TemporaryDirectory directory;
    std::filesystem::path main_file =
        directory.write_file("town.yaml", "rooms: {square: , inn: , forge: , well: }");
    std::filesystem::path extra_file = directory.write_file("annex.yaml", "rooms: {shed: }");
    std::filesystem::path prototype_file =
        directory.write_file("things.yaml", "prototypes: {mug: }");
    Tree tree = build_world(directory.get_path()).tree;
};

}  // namespace

TEST_CASE("an update from one file of a directory is rejected, regardless of that file's size") {
    SplitSourceFixture fixture;

    CHECK_THROWS_CODE(update_world(fixture.tree, fixture.prototype_file), conflict, "5 of 5 rooms");
    CHECK_THROWS_CODE(update_world(fixture.tree, fixture.main_file), conflict,
                      R"(1 of 5 rooms, and the file "annex.yaml" and 1 more)");
    CHECK(fixture.tree.count(Kind::room) == 5);
}

TEST_CASE("an update from another world's source is rejected, for every value of `prefer`") {
    Tree tree = build_from_text("rooms: {hall: {north: '@vault'}, vault: }");
    const TemporaryDirectory directory;
    const auto source = directory.write_file("other.yaml", "rooms: {beach: , cave: , cliff: }");
    const Prefer prefer = GENERATE(Prefer::neither, Prefer::source, Prefer::world);

    CHECK_THROWS_AS(update_world(tree, source, {.prefer = prefer}), SourceMismatchError);
    CHECK(tree.find("@hall"));
    CHECK_FALSE(tree.find("@beach"));
}

TEST_CASE("a source that keeps the rooms but lacks most other objects is rejected") {
    Tree tree = build_from_text("rooms: {hall: {contents: [a, b, c, d, e, f, g, h, i, j]}}");
    const TemporaryDirectory directory;

    CHECK_THROWS_CODE(update_world(tree, directory.write_file("a.yaml", "rooms: {hall: }")),
                      conflict, "lacks 10 of the 12");
}

TEST_CASE("a dry run of a partial source gives the plan and the reason for rejecting it") {
    SplitSourceFixture fixture;
    const UpdateReport report = update_world(fixture.tree, fixture.main_file, {.dry_run = true});

    CHECK(report.count(UpdateStep::Type::remove) == 2);
    CHECK(report.source_mismatch.value().find("partial source") != std::string::npos);
}

TEST_CASE("a confirmed removal needs no second confirmation while a conflict delays it") {
    SplitSourceFixture fixture;
    for (const char* label : {"@square", "@inn", "@forge", "@well"}) {
        fixture.tree.at(label).add<Item>("litter");
    }
    update_world(fixture.tree, fixture.extra_file, {.allow_removals = true});

    CHECK(fixture.tree.prototype_count() == 0);
    CHECK(update_world(fixture.tree, fixture.extra_file).count(UpdateStep::Type::conflict) == 4);
}

TEST_CASE("renaming or merging files and removing a room need no confirmation") {
    SplitSourceFixture fixture;
    std::filesystem::remove(fixture.main_file);
    fixture.directory.write_file("areas/city.yaml", "rooms: {square: , inn: , forge: }");
    CHECK(update_world(fixture.tree, fixture.directory.get_path()).steps.size() == 1);

    std::filesystem::remove(fixture.prototype_file);
    fixture.directory.write_file("annex.yaml", "{rooms: {shed: }, prototypes: {mug: }}");
    CHECK(update_world(fixture.tree, fixture.directory.get_path()).steps.empty());
}

TEST_CASE("lowering a count needs no confirmation") {
    const auto format_source = [](int count) {
        return fmt::format("rooms: {{hall: {{contents: [{{item: coin, count: {}}}]}}}}", count);
    };
    Tree tree = build_from_text(format_source(100));
    const TemporaryDirectory directory;
    update_world(tree, directory.write_file("a.yaml", format_source(2)));

    CHECK(tree.at("@hall").child_count() == 2);
}
