#include "contestants/worldtree.hpp"

#include <filesystem>
#include <vector>

#include "storage_rows.hpp"
#include "tree_rows.hpp"

namespace worldtree::bench {
namespace {

/// Defines the four properties as a component, and reads them through it.
class ComponentContestant : public WorldtreeContestant {
public:
    explicit ComponentContestant(std::size_t capacity) : WorldtreeContestant(capacity) {
        tree.define_component<NumericProperties>(
            "", field("serial", &NumericProperties::serial),
            field("durability", &NumericProperties::durability),
            field("level", &NumericProperties::level), field("weight", &NumericProperties::weight));
    }

    [[nodiscard]] std::int64_t sum_child_serials(const Node& node) const {
        std::int64_t sum = 0;
        tree.for_each<const NumericProperties>(
            {.parent = node}, [&](const NumericProperties& numbers) { sum += numbers.serial; });
        return sum;
    }
};

class WorldtreeStorage {
public:
    explicit WorldtreeStorage(const WorldSpec& world_spec) : world_(world_spec.size()) {
        populate_world(world_, world_spec, nodes_);
    }

    void save_world(const std::filesystem::path& file) const {
        Store::create(file).save(world_.tree);
    }
    static Tree load_world(const std::filesystem::path& file) { return Store::open(file).load(); }

    void open_file(const std::filesystem::path& file) {
        store_ = Store::create(file);
        store_->save(world_.tree);
    }
    void commit_edits(const std::vector<DurabilityEdit>& edits) {
        for (const DurabilityEdit& edit : edits) {
            nodes_[edit.node_index].set(world_.durability_key, edit.durability);
        }
        store_->save(world_.tree);
    }

    static std::int64_t compute_checksum(const Tree& tree) {
        std::int64_t sum = 0;
        for (const Node node : tree.root().descendants()) {
            sum += node.integer("serial") + node.integer("durability");
        }
        return sum;
    }
    static std::int64_t compute_file_checksum(const std::filesystem::path& file) {
        return compute_checksum(Store::read(file));
    }

private:
    WorldtreeContestant world_;
    std::vector<Node> nodes_;
    std::optional<Store> store_;
};

const RowRegistrar row_registrar([] {
    add_tree_rows<WorldtreeContestant, ComponentContestant>("worldtree");
    for (const std::size_t size : world_sizes) {
        add_row<WorldtreeFixture>({"iterate_room", size, "properties", fast_iteration_count},
                                  measure_room_iteration<WorldtreeContestant>);
        add_row<GenerationFixture<ComponentContestant>>(
            {"component_generate", size, "worldtree", 1, 3},
            measure_generation<ComponentContestant>);
        add_row<GenerationFixture<ComponentContestant>>(
            {"component_memory", size, "worldtree", 1, 1},
            measure_world_memory<ComponentContestant>);
        add_row<WorldtreeFixture>({"move_subtree", size, "leaf", fast_iteration_count},
                                  measure_subtree_move<WorldtreeContestant, 1>);
    }
    add_save_rows<WorldtreeStorage>("worldtree");
    add_load_rows<WorldtreeStorage>("worldtree");
    add_commit_rows<WorldtreeStorage>("worldtree");
});

}  // namespace
}  // namespace worldtree::bench
