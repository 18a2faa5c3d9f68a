#pragma once

// Small worlds in CircleMUD's format, written for one test each.

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "support/support.hpp"
#include "worldtree/circle.hpp"

namespace worldtree::test {

inline constexpr std::string_view circle_header = "#1\nMill~\n0 199 15 2\n";
inline constexpr std::string_view tba_header = "#1\nMiller~\nMill~\n0 199 15 2 d 0 0 0 3 -1\n";

// Minimal records. `extra_blocks` is appended to the record.
std::string make_room_record(int vnum, std::string_view extra_blocks = {});
/// `numbers` is the door kind, the key and the destination.
std::string make_exit_record(int direction, std::string_view numbers);
std::string make_object_record(int vnum, std::string_view type_and_flags = "12 0 a",
                               std::string_view values = "0 0 0 0",
                               std::string_view extra_blocks = {});
std::string make_mobile_record(int vnum, int alignment = 0, std::string_view extra_blocks = {});

/// One zone. Each kind of record is written to a file such as `wld/1.wld`; empty kinds are omitted.
struct CircleFileSet {
    std::string_view header = circle_header;
    std::string resets{};
    std::string rooms = make_room_record(100);
    std::string objects{};
    std::string mobiles{};
    std::map<std::string, std::string> extra_files{};  ///< By path. These replace the above.

    [[nodiscard]] std::map<std::string, std::string> get_files() const;
};

class CircleImportFixture {
public:
    explicit CircleImportFixture(const CircleFileSet& files, const CircleOptions& options = {});

    [[nodiscard]] Node get_room(int vnum) const;
    [[nodiscard]] Exit get_exit(int vnum, std::string_view name) const;
    [[nodiscard]] Prototype get_prototype(std::string_view name) const;
    /// The room's children except exits: `mobile-1(object-2@worn.head) object-3`.
    [[nodiscard]] std::string format_room_contents(int vnum) const;
    /// With paths relative to the world's directory.
    [[nodiscard]] Lines get_warnings() const;

    Tree tree;
    CircleSummary summary;

private:
    TemporaryDirectory directory_;
};

}  // namespace worldtree::test
