#include <flecs.h>

#include <array>
#include <bit>
#include <charconv>
#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "contestants/flecs_world.hpp"
#include "contestants/uuid_index.hpp"
#include "storage_rows.hpp"
#include "tree_rows.hpp"

namespace worldtree::bench {
namespace {

/// The two hierarchy storages of flecs. Both are measured, and the faster one is reported.
enum class Hierarchy : std::uint8_t { child_of, parent };

/// A single component, because each additional component makes flecs build more tables.
struct Identity {
    std::uint64_t high;
    std::uint64_t low;
    std::string title;

    [[nodiscard]] PeerUuid get_uuid() const {
        return std::bit_cast<PeerUuid>(std::array{high, low});
    }
};

/// An entity's flecs name is its hex id, so that flecs's own paths are addresses.
template <Hierarchy hierarchy>
class FlecsContestant {
public:
    using Handle = flecs::entity_t;
    using Uuid = PeerUuid;

    explicit FlecsContestant(std::size_t capacity) {
        register_components();
        world_.dim(static_cast<std::int32_t>(capacity));
        uuid_index_.reserve(capacity);
        world_.component<Identity>().on_remove(
            [this](const Identity& identity) { uuid_index_.erase(identity.get_uuid()); });
    }

    [[nodiscard]] Handle get_root() const { return root_; }
    Handle add_node(Handle parent, const NodeSpec& spec) {
        const auto name = format_hex(spec.id == NodeSpec::unassigned_id ? next_id_++ : spec.id);
        const Uuid uuid = generate_uuid_();
        const flecs::entity node = create_entity(parent, name.data());
        node.insert([&](Identity& identity, NumericProperties& numbers) {
            const auto uuid_halves = std::bit_cast<std::array<std::uint64_t, 2>>(uuid);
            identity = {uuid_halves[0], uuid_halves[1], spec.name};
            numbers = spec.numbers;
        });
        if constexpr (hierarchy == Hierarchy::child_of) {
            node.child_of(parent);  // Last, so that each parent adds one table and not four.
        }
        uuid_index_.emplace(uuid, node);
        return node;
    }

    [[nodiscard]] std::size_t size() const { return uuid_index_.size(); }
    [[nodiscard]] Handle find_node(const Uuid& uuid) const { return uuid_index_.at(uuid); }
    [[nodiscard]] Uuid get_uuid(Handle node) const {
        return node == root_ ? Uuid{} : get_entity(node).template get<Identity>().get_uuid();
    }
    [[nodiscard]] Handle get_parent(Handle node) const { return get_entity(node).parent(); }
    [[nodiscard]] std::int64_t get_serial(Handle node) const {
        return get_entity(node).template get<NumericProperties>().serial;
    }
    [[nodiscard]] Handle resolve_address(const std::string& address) const {
        return ecs_lookup_path_w_sep(world_, root_, address.c_str() + 1, ":", nullptr, false);
    }
    [[nodiscard]] std::string format_address(Handle node) const {
        ecs_strbuf_t path = ECS_STRBUF_INIT;  // Uses stack storage for short paths.
        ecs_strbuf_appendch(&path, ':');
        ecs_get_path_w_sep_buf(world_, root_, node, ":", nullptr, &path, false);
        std::string text(path.content, static_cast<std::size_t>(path.length));
        ecs_strbuf_reset(&path);
        return text;
    }

    [[nodiscard]] std::int64_t sum_child_serials(Handle node) const {
        std::int64_t sum = 0;
        for (ecs_iter_t batch = ecs_children(world_, node); ecs_children_next(&batch);) {
            // With `ChildOf`, siblings share a table and their components are a plain array.
            const NumericProperties* column = nullptr;
            if constexpr (hierarchy == Hierarchy::child_of) {
                column = static_cast<const NumericProperties*>(ecs_table_get_id(
                    world_, batch.table, world_.id<NumericProperties>(), batch.offset));
            }
            for (std::int32_t row = 0; row < batch.count; ++row) {
                sum += column != nullptr ? column[row].serial : get_serial(batch.entities[row]);
            }
        }
        return sum;
    }

    /// Sibling names must be unique. A counter replaces the search for the lowest free id.
    void move_node(Handle node, Handle parent) {
        get_entity(node).set_name(format_hex(next_id_++).data());
        if constexpr (hierarchy == Hierarchy::child_of) {
            get_entity(node).child_of(parent);
        } else {
            get_entity(node).set(flecs::Parent{parent});
        }
    }
    void destroy_node(Handle node) { get_entity(node).destruct(); }
    static void start_tracking() {}

    [[nodiscard]] flecs::string to_json() { return world_.to_json(); }
    void from_json(const char* json) {
        if (world_.from_json(json) == nullptr) {
            throw std::runtime_error("flecs::world::from_json failed on the output of to_json");
        }
        world_.each([this](flecs::entity node, const Identity& identity) {
            uuid_index_.emplace(identity.get_uuid(), node);
        });
    }
    [[nodiscard]] std::int64_t compute_checksum() const {
        std::int64_t sum = 0;
        world_.each([&](const NumericProperties& numbers) { sum += numbers.compute_checksum(); });
        return sum;
    }

private:
    static std::array<char, 9> format_hex(std::uint32_t id) {
        std::array<char, 9> text{};
        std::to_chars(text.begin(), text.end() - 1, id, 16);
        return text;
    }

    [[nodiscard]] flecs::entity get_entity(Handle node) const {
        return flecs::entity(world_, node);
    }

    [[nodiscard]] flecs::entity create_entity(Handle parent, const char* name) const {
        if constexpr (hierarchy == Hierarchy::child_of) {
            return world_.entity().set_name(name);
        } else {
            return get_entity(ecs_new_w_parent(world_, parent, name));
        }
    }

    void register_components() {
        world_.component<std::string>()
            .opaque(flecs::String)
            .serialize([](const flecs::serializer* serializer, const std::string* text) {
                const char* characters = text->c_str();
                return serializer->value(flecs::String, static_cast<const void*>(&characters));
            })
            .assign_string([](std::string* text, const char* value) { *text = value; });
        world_.component<Identity>("Identity")
            .member<std::uint64_t>("high")
            .member<std::uint64_t>("low")
            .member<std::string>("title");
        world_.component<NumericProperties>("Numbers")
            .member<std::int64_t>("serial")
            .member<std::int64_t>("durability")
            .member<std::int64_t>("level")
            .member<double>("weight");
    }

    UuidIndex<Handle> uuid_index_;  // Outlives the world, whose hook erases from it.
    flecs::world world_ = create_world_without_pipeline();
    Handle root_ = world_.entity("root");
    UuidGenerator generate_uuid_;
    std::uint32_t next_id_ = 0x10'0000;
};

/// Serializes to JSON in memory, so no disk I/O is measured. With `Parent` storage, `to_json` in
/// flecs 4.1.6 omits most of this world.
class FlecsJson {
public:
    using World = FlecsContestant<Hierarchy::child_of>;
    using Loaded = std::unique_ptr<World>;

    explicit FlecsJson(const WorldSpec& world_spec) : world_(world_spec.size()) {
        std::vector<flecs::entity_t> handles;
        populate_world(world_, world_spec, handles);
    }

    void save_world(const std::filesystem::path& /*file*/) { json_ = world_.to_json(); }
    [[nodiscard]] Loaded load_world(const std::filesystem::path& /*file*/) const {
        auto loaded_world = std::make_unique<World>(world_.size());
        loaded_world->from_json(json_.c_str());
        return loaded_world;
    }

    static std::int64_t compute_checksum(const Loaded& loaded_world) {
        return loaded_world->compute_checksum();
    }
    [[nodiscard]] std::int64_t compute_file_checksum(const std::filesystem::path& /*file*/) const {
        return sum_member_values(R"("serial":)") + sum_member_values(R"("durability":)");
    }

private:
    /// Sums the values of `member` in the JSON text, which is much faster than loading it.
    [[nodiscard]] std::int64_t sum_member_values(std::string_view member) const {
        const std::string_view text(json_.c_str(), json_.size());
        std::int64_t sum = 0;
        for (auto offset = text.find(member); offset != text.npos;
             offset = text.find(member, offset + 1)) {
            std::int64_t number = 0;
            std::from_chars(&text[offset + member.size()], text.end(), number);
            sum += number;
        }
        return sum;
    }

    World world_;
    flecs::string json_;
};

const RowRegistrar row_registrar([] {
    add_tree_rows<FlecsContestant<Hierarchy::child_of>>("flecs:ChildOf");
    add_tree_rows<FlecsContestant<Hierarchy::parent>>("flecs:Parent");
    add_save_rows<FlecsJson>("flecs", StorageSpeed::slow);
    add_load_rows<FlecsJson>("flecs", StorageSpeed::slow);
});

}  // namespace
}  // namespace worldtree::bench
