#pragma once

// One function for each kind of record. Each starts after the record's `#vnum` line.

#include "circle/reader.hpp"
#include "circle/records.hpp"

namespace worldtree::circle {

void read_room(CircleTextReader& reader, RoomRecord& room);
void read_object(CircleTextReader& reader, ObjectRecord& object);
void read_mobile(CircleTextReader& reader, MobileRecord& mobile);
/// Returns the dialect that the zone's header is written in.
Dialect read_zone(CircleTextReader& reader, ZoneRecord& zone);

/// Consumes the text before a file's first shop. Returns whether the file's lists end with -1.
bool read_shop_header(CircleTextReader& reader);
void read_shop(CircleTextReader& reader, AuxiliaryRecord& shop, bool has_terminated_lists);
void read_trigger(CircleTextReader& reader, AuxiliaryRecord& trigger);
void read_quest(CircleTextReader& reader, AuxiliaryRecord& quest);

/// Reads every file that the world's indexes list, or all its files if it has no index.
WorldRecords read_world(const std::filesystem::path& directory, const CircleOptions& options,
                        ImportReport& report);

}  // namespace worldtree::circle
