#include "circle/grammar.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "worldtree/text.hpp"

namespace worldtree::circle {
namespace {

/// CircleMUD writes a set of flags as one word, and tbaMUD as four.
constexpr std::size_t narrow_word_count = 1;
constexpr std::size_t wide_word_count = 4;

/// Whether `line` has tbaMUD's `field_count` fields, not CircleMUD's plus a derived game's extras.
bool has_wide_flags(const CircleTextReader& reader, const DataLine& line, std::size_t field_count) {
    return line.size() == field_count ||
           (line.size() > field_count && reader.get_dialect() == Dialect::tba);
}

FlagBitset read_affects(DataLine& line, std::size_t width) {
    const FlagBitset affects = line.read_flags(width, "the affect flags");
    return width == wide_word_count ? affects : affects << 1;
}

ExtraDescription read_detail(CircleTextReader& reader) {
    return {.keywords = reader.read_name("the keywords of an extra description"),
            .text = reader.read_string("an extra description")};
}

LocatedVnum parse_trigger_reference(const DataLine& line) {
    return {line.drop_first_character().read_number("a trigger's number"), line.get_origin()};
}

void read_attached_triggers(CircleTextReader& reader, std::vector<LocatedVnum>& triggers) {
    while (reader.peek_character() == 'T') {
        triggers.push_back(parse_trigger_reference(reader.read_line("a trigger")));
    }
}

/// Skips a block specific to a derived game: an uppercase character, then lines of numbers.
void skip_unknown_block(CircleTextReader& reader, const DataLine& header_line,
                        std::string_view expected) {
    const std::string_view word = split_words(header_line.get_text()).front();
    if (word.size() > 1 || word.front() < 'A' || word.front() > 'Z') {
        header_line.throw_expected(expected);
    }
    reader.get_report().add_warning_once(
        header_line.get_origin(), fmt::format("unknown block {} is omitted", in_quotes(word)));
    reader.get_report().count_omitted("unknown blocks");
    while (std::string_view("-0123456789").find(reader.peek_character()) != std::string::npos) {
        reader.read_line("the block's numbers");
    }
}

void read_exit(CircleTextReader& reader, const DataLine& header_line, RoomRecord& room) {
    const Number direction =
        header_line.drop_first_character().read_number("a direction's number after \"D\"");
    ExitRecord exit{.description = reader.read_string("an exit's description"),
                    .keywords = reader.read_name("a door's keywords")};
    DataLine line = reader.read_line("an exit's door kind, key and destination");
    exit.origin = line.get_origin();
    exit.door = line.read_number("an exit's door kind");
    exit.key = to_vnum(line.read_number("an exit's key"));
    exit.destination = to_vnum(line.read_number("an exit's destination"));
    line.report_extra_numbers();
    if (exit.destination == 0 && reader.get_dialect() == Dialect::tba) {
        exit.destination = no_vnum;
    }
    if (!room.exits.insert_or_assign(direction, std::move(exit)).second) {
        reader.get_report().add_warning(header_line.get_origin(),
                                        "room {} has a second exit D{}, which replaces the first",
                                        room.vnum, direction);
        reader.get_report().count_omitted("exits replaced by a later one");
    }
}

void read_texts(CircleTextReader& reader, EntityRecord& entity) {
    entity.keywords = reader.read_name("keywords");
    entity.name = reader.read_name("a short description");
    entity.appearance = reader.read_string("a long description");
    entity.text = reader.read_string("an action or detailed description");
}

void read_object_flags(CircleTextReader& reader, ObjectRecord& object) {
    DataLine line = reader.read_line("an object's type and flags");
    const std::size_t width =
        has_wide_flags(reader, line, 1 + 3 * wide_word_count) ? wide_word_count : narrow_word_count;
    object.flags_origin = line.get_origin();
    object.type = line.read_number("an object's type");
    object.flags = line.read_flags(width, "the extra flags");
    object.wear = line.read_flags(width, "the wear flags");
    if (width == wide_word_count || (reader.get_dialect() == Dialect::tba && line.size() > 3)) {
        object.affects = read_affects(line, width);
    }
    line.report_extra_numbers();
}

void read_object_numbers(CircleTextReader& reader, ObjectRecord& object) {
    DataLine values = reader.read_line("an object's four values");
    for (Number& value : object.values) {
        value = values.read_number("an object's four values");
    }
    values.report_extra_numbers();

    DataLine line = reader.read_line("an object's weight, cost and rent");
    object.weight = line.read_number("an object's weight");
    object.cost = line.read_number("an object's cost");
    object.rent = line.read_number("an object's rent");
    if (reader.get_dialect() == Dialect::tba) {
        object.min_level = line.read_number_or(0);
        object.timer = line.read_number_or(0);
    }
    line.report_extra_numbers();
}

ApplyRecord read_apply(CircleTextReader& reader) {
    DataLine line = reader.read_line("an apply's location and modifier");
    const ApplyRecord apply{.origin = line.get_origin(),
                            .location = line.read_number("an apply's location"),
                            .amount = line.read_number("an apply's modifier")};
    line.report_extra_numbers();
    return apply;
}

/// Returns whether the mobile is of the extended kind.
bool read_mobile_flags(CircleTextReader& reader, MobileRecord& mobile) {
    DataLine line = reader.read_line("a mobile's flags, alignment and kind");
    constexpr std::size_t kind_index = 2 * wide_word_count + 1;  // If the flags are wide.
    const bool is_wide =
        line.size() > kind_index && line.is_number(kind_index - 1) && !line.is_number(kind_index);
    const std::size_t width = is_wide ? wide_word_count : narrow_word_count;
    mobile.flags_origin = line.get_origin();
    mobile.flags = line.read_flags(width, "the action flags");
    mobile.affects = read_affects(line, width);
    mobile.alignment = line.read_number("a mobile's alignment");
    constexpr std::string_view expected = "a mobile's kind, S or E";
    const std::string kind = to_ascii_lowercase(line.read_word(expected));
    if (kind != "s" && kind != "e") {
        line.throw_expected(expected);
    }
    line.report_extra_numbers();
    return kind == "e";
}

void read_mobile_numbers(CircleTextReader& reader, MobileRecord& mobile) {
    auto line = reader.read_line("a mobile's level, thac0, armour class, hit points and damage");
    mobile.level = line.read_number("a mobile's level");
    mobile.thac0 = line.read_number("a mobile's thac0");
    mobile.armour_class = line.read_number("a mobile's armour class");
    mobile.hit_points = line.read_dice("hit points such as 2d6+10");
    mobile.damage = line.read_dice("damage such as 1d4+0");
    line.report_extra_numbers();

    line = reader.read_line("a mobile's gold and experience");
    mobile.gold = line.read_number("a mobile's gold");
    mobile.experience = line.read_number("a mobile's experience");
    line.report_extra_numbers();

    line = reader.read_line("a mobile's positions and sex");
    mobile.position = line.read_number("a mobile's position");
    mobile.default_position = line.read_number("a mobile's default position");
    mobile.sex = line.read_number("a mobile's sex");
    line.report_extra_numbers();
}

void read_mobile_keys(CircleTextReader& reader, MobileRecord& mobile) {
    constexpr std::string_view expected = R"("Key: number", or the "E" that ends a mobile)";
    for (DataLine line = reader.read_line(expected); line.get_text() != "E";
         line = reader.read_line(expected)) {
        const std::string_view text = line.get_text();
        const std::size_t colon = std::min(text.find(':'), text.size());
        if (line.get_first_character() == '#' || line.get_first_character() == '$') {
            line.throw_expected(expected);
        } else if (line.get_first_character() == 'T' && line.drop_first_character().is_number(0)) {
            mobile.triggers.push_back(parse_trigger_reference(line));
        } else {
            const std::string key(trim_whitespace(text.substr(0, colon)));
            const std::string value(trim_whitespace(text.substr(std::min(colon + 1, text.size()))));
            mobile.keys.push_back({line.get_origin(), key, value});
        }
    }
}

std::string get_text_before_tilde(const DataLine& line) {
    return std::string(line.get_text().substr(0, line.get_text().find('~')));
}

/// CircleMUD 3.0 writes `top lifespan mode`, after which a derived game may add numbers.
bool is_circle_30_header(const DataLine& line) {
    constexpr Number max_reset_mode = 3;
    const std::vector<std::string_view> words = split_words(line.get_text());
    const auto get_number = [&](std::size_t index) {
        return index < words.size() ? parse_integer(words[index]) : std::nullopt;
    };
    const bool has_range = get_number(0) <= get_number(1) && get_number(3);
    return !has_range && get_number(2) && *get_number(2) <= max_reset_mode;
}

void read_zone_numbers(DataLine line, ZoneRecord& zone) {
    constexpr std::string_view expected = "a zone's bottom room, top room, lifespan and reset mode";
    zone.flags_origin = line.get_origin();
    zone.has_bottom = !is_circle_30_header(line);
    zone.bottom = zone.has_bottom ? line.read_number(expected) : 0;
    zone.top = line.read_number(expected);
    zone.lifespan = line.read_number(expected);
    zone.mode = line.read_number(expected);
    if (constexpr std::size_t level_index = 4 + wide_word_count;
        zone.has_bottom && line.is_number(level_index) && line.is_number(level_index + 1)) {
        zone.flags = line.read_flags(wide_word_count, "the zone flags");
        zone.min_level = line.read_number("a zone's lowest level");
        zone.max_level = line.read_number("a zone's highest level");
    }
    line.report_extra_numbers();
}

void read_reset(CircleTextReader& reader, const DataLine& line, ZoneRecord& zone) {
    const char command = line.get_first_character();
    DataLine fields = line.drop_first_character();
    if (std::string_view("MOGEPDRTV").find(command) == std::string_view::npos ||
        (fields.size() > 0 && !fields.is_number(0))) {
        reader.get_report().add_warning(line.get_origin(), "unknown reset {} is omitted",
                                        in_quotes(line.get_text()));
        reader.get_report().count_omitted("unknown resets");
        return;
    }
    const std::size_t argument_count = command == 'G' || command == 'R' ? 2 : 3;
    const auto expected = fmt::format("{} numbers after \"{}\"", argument_count + 1, command);
    ResetCommand reset{.origin = line.get_origin(),
                       .command = command,
                       .if_previous = fields.read_number(expected) != 0,
                       .line = std::string(line.get_text())};
    for (std::size_t index = 0; index < argument_count; ++index) {
        reset.arguments.at(index) = fields.read_number(expected);
    }
    if (argument_count == 2) {
        fields.read_number_or(0);  // tbaMUD pads these lines to three arguments.
    }
    if (command != 'V') {
        fields.report_extra_numbers();
    }
    zone.resets.push_back(std::move(reset));
}

}  // namespace

void read_room(CircleTextReader& reader, RoomRecord& room) {
    room.name = reader.read_name("a room's name");
    room.description = reader.read_string("a room's description");

    DataLine line = reader.read_line("a room's zone, flags and sector");
    const bool is_wide =
        has_wide_flags(reader, line, wide_word_count + 2) && line.is_number(wide_word_count + 1);
    room.flags_origin = line.get_origin();
    line.read_number("a room's zone, flags and sector");
    room.flags = line.read_flags(is_wide ? wide_word_count : narrow_word_count, "a room's flags");
    room.sector = line.read_number("a room's sector");
    line.report_extra_numbers();

    constexpr std::string_view expected = R"("D", "E", or the "S" that ends a room)";
    for (DataLine block = reader.read_line(expected); block.get_first_character() != 'S';
         block = reader.read_line(expected)) {
        if (block.get_first_character() == 'D') {
            read_exit(reader, block, room);
        } else if (block.get_first_character() == 'E') {
            room.details.push_back(read_detail(reader));
        } else if (block.get_first_character() == 'T') {
            room.triggers.push_back(parse_trigger_reference(block));
        } else {
            skip_unknown_block(reader, block, expected);
        }
    }
    read_attached_triggers(reader, room.triggers);
}

void read_object(CircleTextReader& reader, ObjectRecord& object) {
    read_texts(reader, object);
    read_object_flags(reader, object);
    read_object_numbers(reader, object);

    constexpr std::string_view expected = R"("E", "A", "T" or the next object)";
    while (reader.has_line_before("#$")) {
        const DataLine block = reader.read_line(expected);
        if (block.get_first_character() == 'E') {
            object.details.push_back(read_detail(reader));
        } else if (block.get_first_character() == 'A') {
            object.applies.push_back(read_apply(reader));
        } else if (block.get_first_character() == 'T') {
            object.triggers.push_back(parse_trigger_reference(block));
        } else {
            skip_unknown_block(reader, block, expected);
        }
    }
}

void read_mobile(CircleTextReader& reader, MobileRecord& mobile) {
    read_texts(reader, mobile);
    const bool is_extended = read_mobile_flags(reader, mobile);
    read_mobile_numbers(reader, mobile);
    if (is_extended) {
        read_mobile_keys(reader, mobile);
    }
    read_attached_triggers(reader, mobile.triggers);
}

Dialect read_zone(CircleTextReader& reader, ZoneRecord& zone) {
    zone.name = get_text_before_tilde(reader.read_line("a zone's name"));
    DataLine line = reader.read_line("a zone's numbers");
    const bool has_builders =
        !line.is_number(0) || !line.is_number(1) || line.get_text().ends_with('~');
    if (has_builders) {
        zone.builders = std::exchange(zone.name, get_text_before_tilde(line));
        line = reader.read_line("a zone's numbers");
    }
    read_zone_numbers(line, zone);

    while (reader.has_line_before("S$")) {
        read_reset(reader, reader.read_line("a reset"), zone);
    }
    if (reader.peek_character() == 0) {
        reader.warn_truncated("S");
    }
    return has_builders ? Dialect::tba : Dialect::circle;
}

}  // namespace worldtree::circle
