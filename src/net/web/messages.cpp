#include "net/web/messages.hpp"

#include <algorithm>

#include "storage/json/json_writer.hpp"
#include "worldtree/markup.hpp"
#include "worldtree/text.hpp"

namespace worldtree::net {
namespace {

std::string_view get_type_name(Message::Type type) {
    switch (type) {
        case Message::Type::heading:
            return "heading";
        case Message::Type::preformatted:
            return "preformatted";
        case Message::Type::refusal:
            return "refusal";
        case Message::Type::question:
            return "question";
        default:
            return "prose";
    }
}

/// Keeps line breaks and tabs, drops carriage returns, and escapes other control characters.
std::string escape_control_characters(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find_first_of("\t\n\r"), text.size());
        result += printable(text.substr(0, end));
        if (end < text.size() && text[end] != '\r') {
            result += text[end];
        }
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return result;
}

std::vector<TextSpan> split_into_spans(const Paragraph& paragraph, ColourMode colour_mode) {
    const bool is_preformatted = paragraph.type == Message::Type::preformatted;
    auto spans = spans_of(is_preformatted ? paragraph.text : reflow_text(paragraph.text));
    if (colour_mode == ColourMode::off) {
        for (TextSpan& span : spans) {
            span.style = {};
        }
    }
    return spans;
}

void write_span(JsonWriter& json, const TextSpan& span) {
    const auto write_colour = [&](std::string_view key, const std::string& name) {
        if (!name.empty()) {
            json.add_text(key, name);
        }
    };
    json.add_text("text", escape_control_characters(span.text));
    write_colour("colour", span.style.colour);
    write_colour("background", span.style.background);
    json.add_flag("bold", span.style.bold).add_flag("underline", span.style.underline);
    json.add_flag("blink", span.style.blink).add_flag("reverse", span.style.reverse);
}

void write_exit(JsonWriter& json, const RoomExit& exit) {
    json.add_text("name", printable(exit.name));
    json.add_number("to", exit.destination_number).add_flag("closed", exit.is_closed);
}

void write_nearby_room(JsonWriter& json, const NearbyRoom& room) {
    json.add_number("num", room.number).add_number("x", room.x).add_number("y", room.y);
    json.add_object_array("exits", room.exits, write_exit);
}

void write_room(JsonWriter& json, const RoomInfo& room) {
    json.add_number("num", room.number);
    json.add_text("name", printable(room.name)).add_text("area", printable(room.area));
    json.add_object_array("exits", room.exits, write_exit);
    json.add_object_array("map", room.map, write_nearby_room);
}

void write_vital(JsonWriter& json, const Vital& vital) {
    json.add_text("name", printable(vital.name)).add_number("value", vital.value);
    if (vital.max) {
        json.add_number("max", *vital.max);
    }
}

void write_prompt(JsonWriter& json, const Prompt& prompt, std::size_t line_count) {
    json.add_text("text", printable(prompt.text));
    json.add_flag("secret", prompt.is_secret).add_flag("command", prompt.text == command_prompt);
    if (line_count != 0) {
        json.add_number("lines", static_cast<double>(line_count));
    }
}

}  // namespace

void append_message(std::string& out, const Delivery& delivery, ColourMode colour_mode) {
    const auto write_paragraph = [&](JsonWriter& json, const Paragraph& paragraph) {
        json.add_text("type", get_type_name(paragraph.type));
        json.add_object_array("spans", split_into_spans(paragraph, colour_mode), write_span);
    };
    JsonWriter(out).write_object([&](JsonWriter& json) {
        json.add_object_array("paragraphs", delivery.paragraphs, write_paragraph);
        if (delivery.room) {
            json.add_object("room", write_room, *delivery.room);
        }
        if (delivery.vitals) {
            json.add_object_array("vitals", *delivery.vitals, write_vital);
        }
        if (delivery.prompt) {
            json.add_object("prompt", write_prompt, *delivery.prompt, delivery.line_count);
        }
    });
    out += '\n';
}

}  // namespace worldtree::net
