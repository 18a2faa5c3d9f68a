#include "yaml/write/emitter.hpp"

#include <new>

#include "worldtree/error.hpp"
#include "yaml/read/document.hpp"
#include "yaml/read/scalars.hpp"

namespace worldtree::yaml {
namespace {

int append_output(void* output, unsigned char* bytes, std::size_t size) noexcept {
    try {
        static_cast<std::string*>(output)->append(reinterpret_cast<const char*>(bytes), size);
        return 1;
    } catch (const std::bad_alloc&) {
        return 0;
    }
}

/// YAML 1.1 treats these characters as line breaks, and preserves them only if they are escaped.
bool has_unicode_break(std::string_view text) {
    return text.find("\u0085") != std::string_view::npos ||
           text.find("\u2028") != std::string_view::npos ||
           text.find("\u2029") != std::string_view::npos;
}

/// libyaml falls back to quotes where the text does not allow the style.
yaml_scalar_style_t select_style(std::string_view text) {
    if (has_unicode_break(text)) {
        return YAML_DOUBLE_QUOTED_SCALAR_STYLE;
    }
    if (text.find('\n') != std::string_view::npos) {
        return YAML_LITERAL_SCALAR_STYLE;
    }
    return needs_quotes(text) ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_PLAIN_SCALAR_STYLE;
}

}  // namespace

Emitter::Emitter() {
    if (yaml_emitter_initialize(&emitter_) == 0) {
        throw std::bad_alloc();
    }
    yaml_emitter_set_output(&emitter_, append_output, &output_);
    yaml_emitter_set_unicode(&emitter_, 1);
    yaml_emitter_set_width(&emitter_, -1);  // Wrapping would turn one edit into many lines.
    emit_event(yaml_stream_start_event_initialize(&event_, YAML_UTF8_ENCODING));
    emit_event(yaml_document_start_event_initialize(&event_, nullptr, nullptr, nullptr, 1));
}

Emitter::~Emitter() { yaml_emitter_delete(&emitter_); }

void Emitter::begin_mapping(bool is_flow_style) {
    const auto style = is_flow_style ? YAML_FLOW_MAPPING_STYLE : YAML_BLOCK_MAPPING_STYLE;
    emit_event(yaml_mapping_start_event_initialize(&event_, nullptr, nullptr, 1, style));
}

void Emitter::begin_map_value() {
    const std::string tag(map_tag);
    emit_event(yaml_mapping_start_event_initialize(
        &event_, nullptr, reinterpret_cast<const yaml_char_t*>(tag.c_str()), /*implicit=*/0,
        YAML_BLOCK_MAPPING_STYLE));
}

void Emitter::end_mapping() { emit_event(yaml_mapping_end_event_initialize(&event_)); }

void Emitter::begin_list(bool is_flow_style) {
    const auto style = is_flow_style ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE;
    emit_event(yaml_sequence_start_event_initialize(&event_, nullptr, nullptr, 1, style));
}

void Emitter::end_list() { emit_event(yaml_sequence_end_event_initialize(&event_)); }

void Emitter::write_text(std::string_view text) { write_scalar(text, select_style(text)); }

void Emitter::write_plain(std::string_view text) { write_scalar(text, YAML_PLAIN_SCALAR_STYLE); }

std::string Emitter::finish_document() {
    emit_event(yaml_document_end_event_initialize(&event_, 1));
    emit_event(yaml_stream_end_event_initialize(&event_));
    return std::move(output_);
}

void Emitter::write_scalar(std::string_view text, yaml_scalar_style_t style) {
    const auto* bytes = reinterpret_cast<const yaml_char_t*>(text.empty() ? "" : text.data());
    emit_event(yaml_scalar_event_initialize(&event_, nullptr, nullptr, bytes,
                                            static_cast<int>(text.size()), 1, 1, style));
}

void Emitter::emit_event(int init_result) {
    if (init_result == 0 || yaml_emitter_emit(&emitter_, &event_) == 0) {
        const char* problem = emitter_.problem != nullptr ? emitter_.problem : "out of memory";
        throw Error(ErrorCode::io, std::string("cannot write YAML: ") + problem);
    }
}

}  // namespace worldtree::yaml
