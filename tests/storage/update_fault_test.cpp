// `worldtree build --update`, with an I/O error or a power failure at every step.

#include "storage/fault_trials.hpp"
#include "worldtree/world_files.hpp"

namespace worldtree::test {
namespace {

struct UpdateTrial : FaultTrial {
    UpdateTrial() {
        source.write_file("castle.yaml",
                          "rooms: {hall: {name: Hall, contents: [lamp]}, crypt: Crypt}");
        Store store = Store::create(directory / "world.db");
        store.put_private("ann", secret_value);
        store.save(build_world(source.get_path()).tree);
        source.write_file("castle.yaml",
                          "rooms: {hall: {name: Great Hall, contents: [lamp, kettle]}}");
    }

    [[nodiscard]] std::filesystem::path get_target_path() const override {
        return directory / "world.db";
    }
    void run_operation() override {
        Store store = Store::open(get_target_path());
        Tree tree = store.load();
        update_world(tree, source.get_path());
        CHECK(tree.at("@hall").child_count() == 2);
        expected_dump = dump_tree_and_records(tree, {{"ann", secret_value}});
        store.save(tree);
    }
    [[nodiscard]] bool is_expected_result(const std::string& contents) const override {
        return contents == expected_dump;
    }

    TemporaryDirectory source;
    TemporaryDirectory directory;
    std::string expected_dump;
};

}  // namespace

TEST_CASE("updating a world from its source survives every fault") {
    run_with_every_fault<UpdateTrial>();
}

}  // namespace worldtree::test
