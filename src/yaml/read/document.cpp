#include "yaml/read/document.hpp"

#include <yaml.h>

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <map>
#include <new>
#include <utility>

#include "worldtree/text.hpp"
#include "yaml/read/scalars.hpp"

namespace worldtree::yaml {
namespace {

constexpr std::size_t bytes_per_value = 64;  // Long text counts as several values.

std::string_view to_string_view(const yaml_char_t* text) {
    return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

struct YamlEvent : yaml_event_t {
    YamlEvent() : yaml_event_t{} {}
    YamlEvent(const YamlEvent&) = delete;
    YamlEvent& operator=(const YamlEvent&) = delete;
    ~YamlEvent() { yaml_event_delete(this); }
};

/// An element and its size with all aliases expanded.
struct SizedElement {
    Element* element = nullptr;
    std::size_t value_count = 1;
    std::size_t depth = 0;
    std::string anchor{};
};

class YamlParser {
public:
    YamlParser(std::string_view text, std::uint32_t file, std::size_t& aliased_count,
               DiagnosticCollector& diagnostics)
        : text_(text), file_(file), aliased_count_(aliased_count), diagnostics_(diagnostics) {
        if (yaml_parser_initialize(&parser_) == 0) {
            throw std::bad_alloc();
        }
        yaml_parser_set_input_string(&parser_, reinterpret_cast<const yaml_char_t*>(text.data()),
                                     text.size());
    }
    YamlParser(const YamlParser&) = delete;
    YamlParser& operator=(const YamlParser&) = delete;
    ~YamlParser() { yaml_parser_delete(&parser_); }

    YamlDocuments parse() {
        while (documents_.is_complete && parser_.stream_end_produced == 0) {
            YamlEvent event;
            if (yaml_parser_parse(&parser_, &event) == 0) {
                report_syntax_error();
            } else {
                handle_event(event);
            }
        }
        while (!open_collections_.empty()) {
            open_collections_.back().element->is_truncated = true;
            close_collection();
        }
        return std::move(documents_);
    }

private:
    [[nodiscard]] SourcePosition to_position(const yaml_mark_t& mark) const {
        return {file_, static_cast<std::uint32_t>(mark.line + 1),
                static_cast<std::uint32_t>(mark.column + 1)};
    }

    [[nodiscard]] SourcePosition get_byte_position(std::size_t offset) const {
        const std::string_view prefix = text_.substr(0, offset);
        const std::string_view line = prefix.substr(prefix.rfind('\n') + 1);
        const auto is_character_start = [](char byte) { return (byte & 0xc0) != 0x80; };
        return {file_, static_cast<std::uint32_t>(std::ranges::count(prefix, '\n') + 1),
                static_cast<std::uint32_t>(std::ranges::count_if(line, is_character_start) + 1)};
    }

    template <class... Values>
    void stop_with_error(SourcePosition position, fmt::format_string<Values...> format,
                         Values&&... values) {
        diagnostics_.add_error(position, format, std::forward<Values>(values)...);
        documents_.is_complete = false;
    }

    /// Returns advice for the most common syntax errors, or "".
    [[nodiscard]] std::string_view get_syntax_hint() const {
        const std::string_view problem = parser_.problem;
        if (problem.starts_with("found character that cannot start")) {
            if (*parser_.buffer.pointer == '`') {
                return "; remove a Markdown fence, or put the text in quotes";
            }
            return *parser_.buffer.pointer == '\t' ? "; indent with spaces, not tabs"
                                                   : "; put it in quotes, as in \"@kitchen\"";
        }
        if (problem.starts_with("mapping values are not allowed")) {
            return "; check the indentation, and put text that contains \": \" in quotes";
        }
        return problem.starts_with("did not find expected") ? "; check indentation and quotes" : "";
    }

    void report_syntax_error() {
        if (parser_.error == YAML_MEMORY_ERROR) {
            throw std::bad_alloc();
        }
        if (parser_.error == YAML_READER_ERROR) {
            return stop_with_error(get_byte_position(parser_.problem_offset),
                                   "{}; save the file as plain UTF-8 text", parser_.problem);
        }
        std::string reason = parser_.problem;
        if (parser_.context != nullptr && parser_.context_mark.line != parser_.problem_mark.line) {
            reason += fmt::format(" {} from line {}", parser_.context,
                                  to_position(parser_.context_mark).line);
        }
        stop_with_error(to_position(parser_.problem_mark), "{}{}", reason, get_syntax_hint());
    }

    void handle_event(const YamlEvent& event) {
        const SourcePosition position = to_position(event.start_mark);
        switch (event.type) {
            case YAML_SCALAR_EVENT:
                return add_scalar(event, position);
            case YAML_ALIAS_EVENT:
                return add_alias(to_string_view(event.data.alias.anchor), position);
            case YAML_SEQUENCE_START_EVENT:
                return open_collection(Element::Type::list, event.data.sequence_start, position);
            case YAML_MAPPING_START_EVENT:
                return open_collection(Element::Type::mapping, event.data.mapping_start, position);
            case YAML_SEQUENCE_END_EVENT:
            case YAML_MAPPING_END_EVENT:
                return close_collection();
            default:
                return;
        }
    }

    void check_tag(std::string_view tag, std::string_view allowed_tag, SourcePosition position) {
        if (tag == map_tag) {
            diagnostics_.add_error(position,
                                   "the tag !map requires a mapping, as in !map {{a: 1}}");
        } else if (!tag.empty() && tag != allowed_tag) {
            diagnostics_.add_error(position, "unsupported tag {}; quote text that starts with !",
                                   in_quotes(tag));
        }
    }

    void add_scalar(const YamlEvent& event, SourcePosition position) {
        const auto& scalar = event.data.scalar;
        check_tag(to_string_view(scalar.tag), YAML_STR_TAG, position);
        Element& element = documents_.elements.emplace_back();
        element.is_plain = scalar.style == YAML_PLAIN_SCALAR_STYLE && scalar.tag == nullptr;
        element.is_block =
            scalar.style == YAML_LITERAL_SCALAR_STYLE || scalar.style == YAML_FOLDED_SCALAR_STYLE;
        element.position = position;
        element.text.assign(reinterpret_cast<const char*>(scalar.value), scalar.length);
        if (element.is_plain && has_misplaced_nbsp(element.text)) {
            return stop_with_error(
                position,
                "a no-break space (U+00A0) is used as a separator; replace it with a space");
        }
        attach_element({&element, 1 + (scalar.length / bytes_per_value), 0,
                        std::string(to_string_view(scalar.anchor))});
    }

    void add_alias(std::string_view anchor, SourcePosition position) {
        const auto iterator = anchors_.find(anchor);
        if (iterator == anchors_.end()) {
            return stop_with_error(position, "no anchor {} ends before this alias",
                                   in_quotes(anchor));
        }
        aliased_count_ += iterator->second.value_count;
        if (aliased_count_ > limits::aliased_values) {
            stop_with_error(position, "aliases repeat more than {} values; use a prototype instead",
                            limits::aliased_values);
        } else if (check_depth(iterator->second.depth, position)) {
            attach_element(iterator->second);
        }
    }

    bool check_depth(std::size_t depth, SourcePosition position) {
        if (open_collections_.size() + depth > limits::source_depth) {
            stop_with_error(position,
                            "lists and mappings nest more than {} deep; list deep nodes at "
                            "the top level, with a \"parent\"",
                            limits::source_depth);
        }
        return documents_.is_complete;
    }

    void open_collection(Element::Type type, const auto& start_event, SourcePosition position) {
        const std::string_view tag = to_string_view(start_event.tag);
        const bool is_map_value = type == Element::Type::mapping && tag == map_tag;
        if (!is_map_value) {
            check_tag(tag, type == Element::Type::list ? YAML_SEQ_TAG : YAML_MAP_TAG, position);
        }
        if (check_depth(1, position)) {
            documents_.elements.push_back(
                {.type = type, .is_map_value = is_map_value, .position = position});
            open_collections_.push_back({&documents_.elements.back(), 1, 1,
                                         std::string(to_string_view(start_event.anchor))});
        }
    }

    void close_collection() {
        SizedElement sized_element = std::move(open_collections_.back());
        open_collections_.pop_back();
        if (sized_element.element->is_mapping()) {
            build_pairs(*sized_element.element);
        }
        attach_element(std::move(sized_element));
    }

    void attach_element(SizedElement sized_element) {
        if (!sized_element.anchor.empty()) {
            const std::string anchor = std::exchange(sized_element.anchor, {});
            anchors_.insert_or_assign(anchor, sized_element);
        }
        if (open_collections_.empty()) {
            documents_.roots.push_back(sized_element.element);
            return;
        }
        SizedElement& parent = open_collections_.back();
        parent.element->items.push_back(sized_element.element);
        parent.value_count += sized_element.value_count;
        parent.depth = std::max(parent.depth, sized_element.depth + 1);
    }

    /// Turns a mapping's alternating items into pairs.
    void build_pairs(Element& mapping) {
        const std::vector<const Element*> items = std::exchange(mapping.items, {});
        boost::unordered_flat_map<std::string_view, SourcePosition> key_positions;
        const Element* merge_value = nullptr;
        for (std::size_t i = 0; i + 1 < items.size(); i += 2) {
            const Element& key = *items[i];
            if (!key.is_scalar()) {
                diagnostics_.add_error(key.position, "a key must be text, not a list or a mapping");
            } else if (const auto [existing, is_new] =
                           key_positions.emplace(key.text, key.position);
                       !is_new) {
                diagnostics_.add_error(key.position, "duplicate key {}, first defined on line {}",
                                       in_quotes(key.text), existing->second.line);
            } else if (key.is_plain && key.text == "<<") {
                merge_value = items[i + 1];
            } else {
                mapping.pairs.push_back({&key, items[i + 1]});
            }
        }
        if (merge_value == nullptr) {
            return;
        }
        for (const Element* merged_mapping :
             merge_value->is_list() ? merge_value->items : std::vector{merge_value}) {
            if (!merged_mapping->is_mapping()) {
                diagnostics_.add_error(merged_mapping->position,
                                       "\"<<\" must be a mapping or a list of mappings");
            }
            for (const ElementPair& pair : merged_mapping->pairs) {
                if (key_positions.emplace(pair.key->text, pair.key->position).second) {
                    mapping.pairs.push_back(pair);
                }
            }
        }
    }

    std::string_view text_;
    std::uint32_t file_;
    std::size_t& aliased_count_;
    DiagnosticCollector& diagnostics_;
    yaml_parser_t parser_{};
    YamlDocuments documents_;
    std::vector<SizedElement> open_collections_;
    std::map<std::string, SizedElement, std::less<>> anchors_;
};

}  // namespace

bool Element::is_null() const { return is_plain && is_null_scalar(text); }

const Element* Element::find_value(std::string_view key) const {
    const auto iterator =
        std::ranges::find_if(pairs, [&](const ElementPair& pair) { return pair.key->text == key; });
    return iterator == pairs.end() ? nullptr : iterator->value;
}

YamlDocuments parse_documents(std::string text, std::uint32_t file, std::size_t& aliased_count,
                              DiagnosticCollector& diagnostics) {
    // Without this, a block of text that ends the file would lose its last line break.
    if (!text.ends_with('\n') && is_utf8(text)) {
        text += '\n';
    }
    return YamlParser(text, file, aliased_count, diagnostics).parse();
}

}  // namespace worldtree::yaml
