// Benchmarks of whole-world operations: generation, save, load, build, export, check and import.

#include <fmt/os.h>

#include <cstdlib>
#include <filesystem>
#include <string>

#include "harness.hpp"
#include "workload.hpp"
#include "worldtree/checker.hpp"
#include "worldtree/circle.hpp"
#include "worldtree/generator.hpp"
#include "worldtree/store.hpp"
#include "worldtree/world_files.hpp"

namespace worldtree::bench {
namespace {

using std::filesystem::path;

/// The generator's world, with its exits, prototypes, text and modifiers.
struct RandomWorldFixture {
    explicit RandomWorldFixture(std::size_t size) : options{.min_nodes = size, .max_nodes = size} {}

    RandomWorldOptions options;
    Tree tree = generate_random_world(options);
};

std::size_t measure_generation(const RandomWorldFixture& fixture, State& state) {
    return time_call(state, [&] { return generate_random_world(fixture.options); }).size();
}

std::size_t measure_save(const RandomWorldFixture& fixture, State& state) {
    const ScratchDirectory directory;
    return time_call(state,
                     [&] { return Store::create(directory / "world.db").save(fixture.tree); })
        .written;
}

std::size_t measure_load(const RandomWorldFixture& fixture, State& state) {
    const ScratchDirectory directory;
    Store::create(directory / "world.db").save(fixture.tree);
    return time_call(state, [&] { return Store::open(directory / "world.db").load(); }).size();
}

std::size_t measure_export(const RandomWorldFixture& fixture, State& state) {
    const ScratchDirectory directory;
    return time_call(state, [&] { return export_world(fixture.tree, directory / "source"); }).nodes;
}

std::size_t measure_build(const RandomWorldFixture& fixture, State& state) {
    const ScratchDirectory directory;
    export_world(fixture.tree, directory / "source");
    return time_call(state, [&] { return build_world(directory / "source"); }).tree.size();
}

std::size_t measure_check(const RandomWorldFixture& fixture, State& state) {
    return time_call(state, [&] { return check_world(fixture.tree); }).size();
}

/// A world in tbaMUD's format: a ring of rooms, each with one mobile and one object.
class CircleFilesFixture {
public:
    explicit CircleFilesFixture(std::size_t node_count) : room_count_(node_count / nodes_per_room) {
        write_files("zon", write_zone);
        write_records("wld", [this](fmt::ostream& out, std::size_t room) {
            out.print("Milestone {}~\nThe road runs east and west.\n~\n0 0 0 0 0 1\n", room);
            out.print("D1\n~\n~\n0 -1 {}\nD3\n~\n~\n0 -1 {}\nS\n",
                      first_vnum + (room + 1) % room_count_,
                      first_vnum + (room + room_count_ - 1) % room_count_);
        });
        write_records("obj", [](fmt::ostream& out, std::size_t /*room*/) {
            out.print("cap~\na cap~\nA cap lies here.~\n~\n9 0 0 0 0 ae 0 0 0 0 0 0 0\n");
            out.print("2 0 0 0\n1 10 0 0 0\nA\n18 1\n");
        });
        write_records("mob", [](fmt::ostream& out, std::size_t /*room*/) {
            out.print("pedlar~\na pedlar~\nA pedlar rests here.\n~\nHe looks tired.\n~\n");
            out.print("0 0 0 0 0 0 0 0 0 S\n1 20 9 1d1+10 1d2+0\n10 100\n8 8 1\n");
        });
    }

    [[nodiscard]] path get_directory() const { return directory_ / "world"; }

private:
    static constexpr std::size_t nodes_per_room = 5;
    static constexpr std::size_t rooms_per_zone = 100;
    static constexpr std::size_t first_vnum = rooms_per_zone;

    /// Writes one file per zone with `write_contents(out, first_room)`, and the index file.
    template <class FileWriter>
    void write_files(const char* type, FileWriter write_contents) const {
        std::filesystem::create_directories(get_directory() / type);
        auto index_file = fmt::output_file((get_directory() / type / "index").string());
        for (std::size_t first_room = 0; first_room < room_count_; first_room += rooms_per_zone) {
            const std::string name = fmt::format("{}.{}", first_room, type);
            index_file.print("{}\n", name);
            auto out = fmt::output_file((get_directory() / type / name).string());
            write_contents(out, first_room);
            out.print("$\n");
        }
        index_file.print("$\n");
    }

    template <class RecordPrinter>
    void write_records(const char* type, RecordPrinter write_record) const {
        write_files(type, [&](fmt::ostream& out, std::size_t first_room) {
            for (std::size_t room = first_room; room < first_room + rooms_per_zone; ++room) {
                out.print("#{}\n", first_vnum + room);
                write_record(out, room);
            }
        });
    }

    static void write_zone(fmt::ostream& out, std::size_t first_room) {
        const std::size_t bottom_vnum = first_vnum + first_room;
        out.print("#{}\nNone~\nThe road~\n{} {} 30 2\n", bottom_vnum / rooms_per_zone, bottom_vnum,
                  bottom_vnum + rooms_per_zone - 1);
        for (std::size_t vnum = bottom_vnum; vnum < bottom_vnum + rooms_per_zone; ++vnum) {
            out.print("M 0 {0} 1 {0}\nE 1 {0} 1 6\n", vnum);
        }
        out.print("S\n");
    }

    ScratchDirectory directory_;
    std::size_t room_count_;
};

Tree import_world(const path& directory) {
    Tree tree;
    import_circle(tree, directory);
    return tree;
}

std::size_t measure_import(const CircleFilesFixture& fixture, State& state) {
    return time_call(state, [&] { return import_world(fixture.get_directory()); }).size();
}

/// The stock tbaMUD world, imported and saved.
struct SavedTbamudFixture {
    SavedTbamudFixture(std::size_t /*room_count*/, const path& directory) {
        Store::create(file).save(import_world(directory));
    }
    [[nodiscard]] Tree load_world() const { return Store::open(file).load(); }

    ScratchDirectory output_directory;
    path file = output_directory / "tbamud.db";
};

std::size_t measure_tbamud_open(const SavedTbamudFixture& fixture, State& state) {
    return time_call(state, [&] { return fixture.load_world(); }).size();
}

std::size_t measure_tbamud_memory(const SavedTbamudFixture& fixture, State& state) {
    return measure_memory(state, 1, [&] { return fixture.load_world(); }).size();
}

const RowRegistrar row_registrar([] {
    add_row<RandomWorldFixture>({"random_world_generate", small_world_size}, measure_generation);
    add_row<RandomWorldFixture>({"random_world_save", small_world_size}, measure_save);
    add_row<RandomWorldFixture>({"random_world_load", small_world_size}, measure_load);
    for (const std::size_t size : {small_world_size, 10 * small_world_size}) {
        add_row<RandomWorldFixture>({"build", size, "worldtree", 1, 3}, measure_build);
        add_row<RandomWorldFixture>({"export", size, "worldtree", 1, 3}, measure_export);
        add_row<RandomWorldFixture>({"check", size, "worldtree", 1, 3}, measure_check);
        add_row<CircleFilesFixture>({"import", size, "worldtree", 1, 3}, measure_import);
    }
    const char* directory = std::getenv("WORLDTREE_CIRCLE_WORLD");
    if (directory != nullptr && *directory != '\0') {
        constexpr std::size_t room_count = 12'700;
        add_row<SavedTbamudFixture>({"tbamud_open", room_count}, measure_tbamud_open,
                                    path(directory));
        add_row<SavedTbamudFixture>({"tbamud_memory", room_count, "worldtree", 1, 1},
                                    measure_tbamud_memory, path(directory));
    }
});

}  // namespace
}  // namespace worldtree::bench
