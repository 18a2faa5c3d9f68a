#include <utility>

#include "circle/grammar.hpp"
#include "circle/importer.hpp"
#include "worldtree/circle.hpp"

namespace worldtree {
namespace circle {
namespace {

constexpr Number start_room_vnum = 3001;

std::size_t store_as_data(const Realm& realm, std::string_view name,
                          const RecordTable<AuxiliaryRecord>& records) {
    Value::List list;
    for (const auto& [vnum, record] : records.by_vnum) {
        list.emplace_back(record.fields);
    }
    if (!list.empty()) {
        realm.set_data(name, std::move(list));
    }
    return records.by_vnum.size();
}

void run_initial_respawn(Importer& importer, const World& world, CircleSummary& summary) {
    Tree& tree = importer.tree;
    const std::size_t initial_node_count = tree.size();
    const std::size_t initial_actor_count = tree.count(Kind::actor);
    const RespawnSummary respawn_summary = respawn(tree, world);
    summary.creatures = tree.count(Kind::actor) - initial_actor_count;
    summary.objects = tree.size() - initial_node_count - summary.creatures;
    importer.report.count_omitted("objects equipped where another already is",
                                  respawn_summary.wasted);
}

CircleSummary import_records(Importer importer) {
    const WorldRecords& records = importer.records;
    const Root root = importer.tree.root();
    CircleSummary summary;
    summary.format = importer.is_tba() ? "tbaMUD" : "CircleMUD";
    const Realm realm = root.add<Realm>(summary.format);
    const World world = realm.add<World>("World");

    define_objects(importer);
    define_mobiles(importer);
    const std::vector<Area> areas = add_areas(importer, world);
    for (std::size_t index = 0; index < areas.size(); ++index) {
        const ZoneRecord& zone = records.zones.by_vnum.at(records.zones.order[index]);
        summary.respawn_rules += convert_resets(importer, zone, areas[index]);
    }
    run_initial_respawn(importer, world, summary);
    if (importer.rooms.contains(start_room_vnum) && !root.has("start")) {
        root.set("start", importer.rooms.at(start_room_vnum).link());
    }

    summary.shops = store_as_data(realm, "circle/shops", records.shops);
    summary.triggers = store_as_data(realm, "circle/triggers", records.triggers);
    summary.quests = store_as_data(realm, "circle/quests", records.quests);
    summary.areas = world.child_count();
    summary.rooms = importer.rooms.size();
    for (const auto& [vnum, room] : records.rooms.by_vnum) {
        summary.exits += room.exits.size();
    }
    summary.object_prototypes = importer.objects.size();
    summary.mobile_prototypes = importer.mobiles.size();
    return summary;
}

}  // namespace
}  // namespace circle

CircleSummary import_circle(Tree& tree, const std::filesystem::path& directory,
                            const CircleOptions& options) {
    circle::ImportReport report;
    const circle::WorldRecords records = circle::read_world(directory, options, report);
    CircleSummary summary =
        tree.transact([&] { return circle::import_records({tree, records, report}); });
    std::move(report).move_into(summary);
    return summary;
}

}  // namespace worldtree
