#include "circle/importer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "circle/colour.hpp"
#include "circle/reader.hpp"
#include "worldtree/markup.hpp"

namespace worldtree::circle {
namespace {

/// Trims each line's trailing whitespace. Leading whitespace is indentation or ASCII art.
std::string convert_text(const Importer& importer, std::string_view text) {
    std::string trimmed;
    trimmed.reserve(text.size());
    for (const char character : text) {
        if (character == '\n') {
            trimmed.erase(trimmed.find_last_not_of(" \t") + 1);
        }
        trimmed += character;
    }
    trimmed.erase(trimmed.find_last_not_of(" \t\n") + 1);
    return to_markup(trimmed, importer.records.dialect, importer.report);
}

Value::List parse_keywords(const Importer& importer, std::string_view keywords) {
    const std::string plain = importer.convert_name(keywords, "");
    const std::vector<std::string_view> words = split_words(plain);
    return {words.begin(), words.end()};
}

}  // namespace

std::string Importer::convert_name(std::string_view text, std::string_view fallback) const {
    const std::string markup = to_markup(text, records.dialect, report);
    std::string plain = strip_markup(markup);
    const auto brace_count = static_cast<std::size_t>(std::ranges::count(plain, '{'));
    if (plain.size() + brace_count < markup.size()) {
        report.count_omitted("names' colours");
    }
    std::ranges::replace_if(
        plain, [](char character) { return character == '\n' || character == '\t'; }, ' ');
    return std::string(trim_whitespace(plain).empty() ? fallback : trim_whitespace(plain));
}

std::string Importer::get_enum_name(const NameTable& table, Number number,
                                    const FileLocation& origin) const {
    if (const std::optional<std::string_view> known_name = table.find_name(number)) {
        return std::string(*known_name);
    }
    std::string generated_name = fmt::format("{}-{}", table.fallback_prefix, number);
    report.add_warning_once(origin, fmt::format("{} has no known meaning and is kept as \"{}\"",
                                                number, generated_name));
    return generated_name;
}

void Importer::set_text(const Object& object, const Key& key, std::string_view text) const {
    if (std::string markup = convert_text(*this, text); !markup.empty()) {
        object.set(key, std::move(markup));
    }
}

void Importer::set_keywords(const Object& object, std::string_view keywords) const {
    if (Value::List words = parse_keywords(*this, keywords); !words.empty()) {
        object.set("keywords", std::move(words));
    }
}

void Importer::set_details(const Object& object,
                           const std::vector<ExtraDescription>& details) const {
    Value::List list;
    for (const ExtraDescription& detail : details) {
        list.emplace_back(
            Value::List{parse_keywords(*this, detail.keywords), convert_text(*this, detail.text)});
    }
    if (!list.empty()) {
        object.set("details", std::move(list));
    }
}

void Importer::add_tags(const Object& object, const FlagBitset& flags, const NameTable& table,
                        const FileLocation& origin, std::string_view prefix) const {
    for (std::size_t bit = 0, remaining_count = flags.count(); remaining_count > 0; ++bit) {
        if (flags[bit]) {
            object.add_tag(std::string(prefix) +
                           get_enum_name(table, static_cast<Number>(bit), origin));
            --remaining_count;
        }
    }
}

void Importer::attach_triggers(const Object& object,
                               const std::vector<LocatedVnum>& triggers) const {
    Value::List vnums;
    for (const LocatedVnum& trigger : triggers) {
        if (records.triggers.by_vnum.contains(trigger.vnum)) {
            vnums.emplace_back(trigger.vnum);
            continue;
        }
        report.count_omitted("uses of triggers that do not exist");
        if (records.triggers.has_files) {
            report.add_warning(trigger.origin, "trigger {} does not exist and is omitted",
                               trigger.vnum);
        }
    }
    if (!vnums.empty()) {
        object.set_data("circle/attached_triggers", std::move(vnums));
    }
}

bool Importer::set_key(const Object& door, Number vnum) const {
    if (const auto key = objects.find(vnum); key != objects.end()) {
        door.set("key", key->second.link());
    } else if (vnum != no_vnum) {
        report.count_omitted("keys that name no object");
        return false;
    }
    return true;
}

}  // namespace worldtree::circle
