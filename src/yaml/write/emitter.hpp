#pragma once

#include <yaml.h>

#include <string>
#include <string_view>

namespace worldtree::yaml {

/// Writes one YAML document.
class Emitter {
public:
    Emitter();
    Emitter(const Emitter&) = delete;
    Emitter& operator=(const Emitter&) = delete;
    ~Emitter();

    void begin_mapping(bool is_flow_style = false);
    /// Begins a mapping with the tag `!map`. `end_mapping` ends it.
    void begin_map_value();
    void end_mapping();
    void begin_list(bool is_flow_style = false);
    void end_list();

    /// Writes a scalar that parses as exactly `text`, with quotes if necessary.
    void write_text(std::string_view text);
    /// For a number, a bool or null.
    void write_plain(std::string_view text);
    void write_pair(std::string_view key, std::string_view value) {
        write_text(key);
        write_text(value);
    }

    std::string finish_document();

private:
    void write_scalar(std::string_view text, yaml_scalar_style_t style);
    /// Emits `event_`. `init_result` is the result of the libyaml call that initialized it.
    void emit_event(int init_result);

    yaml_emitter_t emitter_{};
    yaml_event_t event_{};
    std::string output_;
};

}  // namespace worldtree::yaml
