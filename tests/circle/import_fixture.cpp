#include "circle/import_fixture.hpp"

#include <fmt/format.h>

namespace worldtree::test {
namespace {

// NOLINTNEXTLINE(misc-no-recursion): these worlds are shallow.
std::string format_contents(const Node& node) {
    std::string text;
    for (const Node& child : node.children()) {
        if (const std::optional<Prototype> prototype = child.prototype()) {
            text += (text.empty() ? "" : " ") + prototype->name();
            text += child.compartment() == inside ? "" : "@" + child.compartment();
            text += child.child_count() == 0 ? "" : "(" + format_contents(child) + ")";
        }
    }
    return text;
}

}  // namespace

std::string make_room_record(int vnum, std::string_view extra_blocks) {
    return fmt::format("#{0}\nRoom {0}~\nBare boards.\n~\n1 0 0\n{1}S\n", vnum, extra_blocks);
}

std::string make_exit_record(int direction, std::string_view numbers) {
    return fmt::format("D{}\n~\n~\n{}\n", direction, numbers);
}

std::string make_object_record(int vnum, std::string_view type_and_flags, std::string_view values,
                               std::string_view extra_blocks) {
    return fmt::format("#{}\nthing~\na thing~\nA thing lies here.~\n~\n{}\n{}\n1 2 3\n{}", vnum,
                       type_and_flags, values, extra_blocks);
}

std::string make_mobile_record(int vnum, int alignment, std::string_view extra_blocks) {
    return fmt::format(
        "#{}\nmiller~\nthe miller~\nA miller is here.\n~\nHe is dusty.\n~\n"
        "0 0 {} E\n5 17 6 2d6+10 1d4+2\n30 400\n8 8 1\n{}E\n",
        vnum, alignment, extra_blocks);
}

std::map<std::string, std::string> CircleFileSet::get_files() const {
    std::map<std::string, std::string> files = extra_files;
    const auto add_files = [&](std::string_view kind, const std::string& records) {
        if (!records.empty()) {
            files.emplace(fmt::format("{}/index", kind), fmt::format("1.{}\n$\n", kind));
            files.emplace(fmt::format("{0}/1.{0}", kind), records + "$\n");
        }
    };
    add_files("zon", fmt::format("{}{}S\n", header, resets));
    add_files("wld", rooms);
    add_files("obj", objects);
    add_files("mob", mobiles);
    return files;
}

CircleImportFixture::CircleImportFixture(const CircleFileSet& files, const CircleOptions& options) {
    for (const auto& [name, text] : files.get_files()) {
        static_cast<void>(directory_.write_file(name, text));
    }
    summary = import_circle(tree, directory_.get_path(), options);
}

Node CircleImportFixture::get_room(int vnum) const {
    return tree.at(fmt::format("@room-{}", vnum));
}

Exit CircleImportFixture::get_exit(int vnum, std::string_view name) const {
    return get_room(vnum).exit(name).value();
}

Prototype CircleImportFixture::get_prototype(std::string_view name) const {
    return tree.find_prototype(name).value();
}

std::string CircleImportFixture::format_room_contents(int vnum) const {
    return format_contents(get_room(vnum));
}

Lines CircleImportFixture::get_warnings() const {
    const std::string prefix = directory_.get_path().native() + "/";
    Lines lines;
    for (const CircleWarning& warning : summary.warnings) {
        std::string& line = lines.emplace_back(to_string(warning));
        for (std::size_t position = 0; (position = line.find(prefix)) != std::string::npos;) {
            line.erase(position, prefix.size());
        }
    }
    return lines;
}

}  // namespace worldtree::test
