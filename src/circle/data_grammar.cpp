// Parses shops, triggers and quests. They are not executed, so their fields are stored unchanged.

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "circle/grammar.hpp"

namespace worldtree::circle {
namespace {

using FieldNames = std::initializer_list<std::string_view>;

void add_field(AuxiliaryRecord& record, std::string_view name, Value value) {
    record.fields.emplace_back(Value::List{name, std::move(value)});
}

void add_strings(CircleTextReader& reader, AuxiliaryRecord& record, FieldNames names) {
    for (const std::string_view name : names) {
        add_field(record, name, reader.read_string(name));
    }
}

/// Returns `word` as a number if it parses as one, otherwise as text (such as alphabetic flags).
Value parse_number_or_word(std::string_view word) {
    return parse_number(word).value_or(Value(word));
}

void add_line(CircleTextReader& reader, AuxiliaryRecord& record, FieldNames names) {
    DataLine line = reader.read_line(*names.begin());
    for (const std::string_view name : names) {
        add_field(record, name, parse_number_or_word(line.read_word(name)));
    }
    line.report_extra_numbers();
}

void add_lines(CircleTextReader& reader, AuxiliaryRecord& record, FieldNames names) {
    for (const std::string_view name : names) {
        add_line(reader, record, {name});
    }
}

/// Reads one item per line: `length` lines padded with -1, or without `length` up to a -1.
void add_list(CircleTextReader& reader, AuxiliaryRecord& shop, std::string_view name,
              std::optional<int> length) {
    Value::List items;
    for (int count = 0; !length || count < *length; ++count) {
        const DataLine line = reader.read_line(name);
        if (line.get_first_character() != '-') {
            items.push_back(parse_number_or_word(
                trim_whitespace(line.get_text().substr(0, line.get_text().find(';')))));
        } else if (!length) {
            break;
        }
    }
    add_field(shop, name, std::move(items));
}

/// Returns the lines up to the next record.
std::vector<DataLine> skip_to_record(CircleTextReader& reader) {
    std::vector<DataLine> skipped_lines;
    while (reader.has_line_before("#$")) {
        skipped_lines.push_back(reader.read_line("a record"));
    }
    return skipped_lines;
}

}  // namespace

bool read_shop_header(CircleTextReader& reader) {
    return std::ranges::any_of(skip_to_record(reader), [](const DataLine& line) {
        return line.get_text().find("v3.0") != std::string_view::npos;
    });
}

void read_shop(CircleTextReader& reader, AuxiliaryRecord& shop, bool has_terminated_lists) {
    const auto get_list_length = [&](int fixed_length) {
        return has_terminated_lists ? std::nullopt : std::optional(fixed_length);
    };
    add_field(shop, "number", shop.vnum);
    add_list(reader, shop, "products", get_list_length(5));
    add_lines(reader, shop, {"buy_factor", "sell_factor"});
    add_list(reader, shop, "buys", get_list_length(5));
    add_strings(reader, shop,
                {"shop_lacks_it", "player_lacks_it", "shop_does_not_buy", "shop_cannot_pay",
                 "player_cannot_pay", "sold", "bought"});
    add_lines(reader, shop, {"temper", "flags", "keeper", "refuses"});
    add_list(reader, shop, "rooms", get_list_length(1));
    add_lines(reader, shop, {"opens", "closes", "opens_again", "closes_again"});
    reader.get_report().count_omitted("shops' extra lines", skip_to_record(reader).size());
}

void read_trigger(CircleTextReader& reader, AuxiliaryRecord& trigger) {
    add_field(trigger, "number", trigger.vnum);
    add_field(trigger, "name", reader.read_name("a trigger's name"));
    DataLine line = reader.read_line("a trigger's kind and events");
    add_field(trigger, "kind", line.read_number("a trigger's kind"));
    add_field(trigger, "events", parse_number_or_word(line.read_word("a trigger's events")));
    add_field(trigger, "numeric_argument", line.read_number_or(0));
    line.report_extra_numbers();
    add_strings(reader, trigger, {"argument", "script"});
}

void read_quest(CircleTextReader& reader, AuxiliaryRecord& quest) {
    add_field(quest, "number", quest.vnum);
    add_strings(reader, quest,
                {"name", "description", "on_accepting", "on_completing", "on_quitting"});
    add_line(reader, quest,
             {"type", "giver", "flags", "target", "previous", "next", "required_object"});
    add_line(
        reader, quest,
        {"points", "penalty", "min_level", "max_level", "time_limit", "return_to", "quantity"});
    add_line(reader, quest, {"gold", "experience", "reward"});
    constexpr std::string_view expected = "the \"S\" that ends a quest";
    if (const DataLine end = reader.read_line(expected); end.get_first_character() != 'S') {
        end.throw_expected(expected);
    }
}

}  // namespace worldtree::circle
