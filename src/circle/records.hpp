#pragma once

// The parsed records of a world, before conversion to nodes. Text still has its colour codes.

#include <array>
#include <bitset>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "circle/report.hpp"

namespace worldtree::circle {

enum class Dialect : std::uint8_t { circle, tba };

using Number = std::int64_t;
using FlagBitset = std::bitset<128>;

/// The null value of a room or object number.
inline constexpr Number no_vnum = -1;

/// tbaMUD's numbers are unsigned and have 16 bits, so it also writes "none" as 65535.
constexpr Number to_vnum(Number number) {
    return number < 0 || number == UINT16_MAX ? no_vnum : number;
}

/// A record's number, or a reference to one, with its file and line.
struct LocatedVnum {
    Number vnum = 0;
    FileLocation origin{};
};

struct ExtraDescription {
    std::string keywords;
    std::string text;
};

struct ExitRecord {
    FileLocation origin{};
    std::string description{};
    std::string keywords{};
    Number door = 0;
    Number key = no_vnum;
    Number destination = no_vnum;
};

/// Kind 1 is a door and 2 a pickproof one. tbaMUD adds 3 and 4, which are those two hidden.
constexpr bool has_door(const ExitRecord& exit, Dialect dialect) {
    return exit.door >= 1 && exit.door <= (dialect == Dialect::tba ? 4 : 2);
}

struct RoomRecord : LocatedVnum {
    std::string name;
    std::string description;
    FileLocation flags_origin;
    FlagBitset flags;
    Number sector = 0;
    std::map<Number, ExitRecord> exits;  ///< By direction.
    std::vector<ExtraDescription> details;
    std::vector<LocatedVnum> triggers;
};

/// The fields common to objects and mobiles.
struct EntityRecord : LocatedVnum {
    std::string keywords;
    std::string name;
    std::string appearance;
    std::string text;  ///< An object's action text, or a mobile's description.
    FileLocation flags_origin;
    FlagBitset flags;
    FlagBitset affects;  ///< In tbaMUD's numbering.
    std::vector<LocatedVnum> triggers;
};

struct ApplyRecord {
    FileLocation origin;
    Number location = 0;
    Number amount = 0;
};

struct ObjectRecord : EntityRecord {
    Number type = 0;
    FlagBitset wear;
    std::array<Number, 4> values{};
    Number weight = 0;
    Number cost = 0;
    Number rent = 0;
    Number min_level = 0;
    Number timer = 0;
    std::vector<ExtraDescription> details;
    std::vector<ApplyRecord> applies;
};

/// `2d6+3`.
struct DiceExpression {
    Number count = 0;
    Number sides = 0;
    Number bonus = 0;
};

/// A `Key: value` line of an extended mobile.
struct MobileKey {
    FileLocation origin;
    std::string key;
    std::string value;
};

struct MobileRecord : EntityRecord {
    Number alignment = 0;
    Number level = 0;
    Number thac0 = 0;
    Number armour_class = 0;
    DiceExpression hit_points;
    DiceExpression damage;
    Number gold = 0;
    Number experience = 0;
    Number position = 0;
    Number default_position = 0;
    Number sex = 0;
    std::vector<MobileKey> keys;
};

/// A line of a zone's reset list: `M 0 3000 1 3033`.
struct ResetCommand {
    FileLocation origin;
    char command = 0;
    bool if_previous = false;
    std::array<Number, 3> arguments{};
    std::string line;
};

struct ZoneRecord : LocatedVnum {
    std::string builders;
    std::string name;
    Number bottom = 0;
    bool has_bottom = true;  ///< False for a CircleMUD 3.0 header, whose `bottom` is derived.
    Number top = 0;
    Number lifespan = 0;
    Number mode = 0;
    FileLocation flags_origin;
    FlagBitset flags;
    Number min_level = -1;
    Number max_level = -1;
    std::vector<ResetCommand> resets;
};

/// A shop, trigger or quest. Its fields are `[name, value]` pairs.
struct AuxiliaryRecord : LocatedVnum {
    Value::List fields;
};

template <class Record>
struct RecordTable {
    std::map<Number, Record> by_vnum;
    std::vector<Number> order;  ///< The vnums in file order.
    bool has_files = false;     ///< False if the world has no files of this kind.
};

struct WorldRecords {
    Dialect dialect = Dialect::circle;
    RecordTable<ZoneRecord> zones;
    RecordTable<RoomRecord> rooms;
    RecordTable<ObjectRecord> objects;
    RecordTable<MobileRecord> mobiles;
    RecordTable<AuxiliaryRecord> shops;
    RecordTable<AuxiliaryRecord> triggers;
    RecordTable<AuxiliaryRecord> quests;
};

}  // namespace worldtree::circle
