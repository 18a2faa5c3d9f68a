#pragma once

// Converts records to prototypes, nodes and respawn rules.

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "circle/name_tables.hpp"
#include "circle/records.hpp"
#include "worldtree/respawn.hpp"

namespace worldtree::circle {

/// The state of one import: the objects created so far, and conversions common to all records.
struct Importer {
    Tree& tree;
    const WorldRecords& records;
    ImportReport& report;
    std::unordered_map<Number, Prototype> objects{};
    std::unordered_map<Number, Prototype> mobiles{};
    std::unordered_map<Number, Room> rooms{};

    [[nodiscard]] bool is_tba() const { return records.dialect == Dialect::tba; }

    /// Returns `text` as one line without markup, or `fallback` if that is empty.
    [[nodiscard]] std::string convert_name(std::string_view text, std::string_view fallback) const;
    /// Returns the name of `number` in `table`. An unknown one gets a generated name and a warning.
    [[nodiscard]] std::string get_enum_name(const NameTable& table, Number number,
                                            const FileLocation& origin) const;

    // These do not modify `object` if their input is empty.
    void set_text(const Object& object, const Key& key, std::string_view text) const;
    void set_keywords(const Object& object, std::string_view keywords) const;
    void set_details(const Object& object, const std::vector<ExtraDescription>& details) const;
    void add_tags(const Object& object, const FlagBitset& flags, const NameTable& table,
                  const FileLocation& origin, std::string_view prefix = {}) const;
    void attach_triggers(const Object& object, const std::vector<LocatedVnum>& triggers) const;
    /// Returns false if `vnum` is neither `no_vnum` nor an existing object.
    bool set_key(const Object& door, Number vnum) const;
};

/// Calls `function`, and prefixes any `Error` that it throws with the location of `record`.
void with_record_context(const LocatedVnum& record, const auto& function) {
    try {
        function();
    } catch (const Error& error) {
        throw_located_error(record.origin, error.what(), error.code());
    }
}

std::string get_exit_name(Number direction);

void define_objects(Importer& importer);
void define_mobiles(Importer& importer);
/// Call after `define_objects`, for door keys. Returns the zones' areas in index order.
std::vector<Area> add_areas(Importer& importer, const World& world);
/// Call after all prototypes and areas exist. Returns the number of rules set on `area`.
std::size_t convert_resets(const Importer& importer, const ZoneRecord& zone, const Area& area);

}  // namespace worldtree::circle
