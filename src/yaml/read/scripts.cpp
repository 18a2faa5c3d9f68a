#include "yaml/read/scripts.hpp"

#include <algorithm>
#include <array>

#include "text/text_utils.hpp"
#include "worldtree/text.hpp"
#include "yaml/read/records.hpp"
#include "yaml/read/source_files.hpp"

namespace worldtree {

Script read_script(const std::filesystem::path& file) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    const std::string bytes = yaml::read_file(file);
    Script script{.file = printable(file.string())};
    if (!is_utf8(bytes) || bytes.find('\0') != std::string::npos) {
        throw Error(ErrorCode::invalid_argument,
                    fmt::format("cannot read {}: save it as plain UTF-8 text", script.file));
    }
    char previous = 0;
    for (const char character :
         std::string_view(bytes).substr(bytes.starts_with(byte_order_mark) ? 3 : 0)) {
        if (character != '\n' || previous != '\r') {
            script.text += character == '\r' ? '\n' : character;
        }
        previous = character;
    }
    return script;
}

namespace yaml {

void ScriptReader::read_script_fields(const Element& body, Entity& entity) {
    const Element* text = body.find_value("script");
    std::optional<Script> script = text != nullptr ? read_text(*text) : std::nullopt;
    for (const ElementPair& pair : body.pairs) {
        const std::string& key = pair.key->text;
        if (text == nullptr && !body.is_truncated &&
            get_script_schema().find_field(key) != nullptr) {
            diagnostics_.add_error(pair.key->position, R"("{}" requires "script")", key);
        } else if (script && key == "trusted") {
            script->trusted =
                field_reader_.read_field_value(pair, FieldType::flag).value_or(false).is_on();
        } else if (script && key == "script_exposes") {
            script->exposes = read_exposures(*pair.value);
        } else if (script && key == "script_author") {
            script->author =
                field_reader_.read_field_value(pair, FieldType::node).value_or(Link{}).as_link();
        }
    }
    if (script && !script->text.empty()) {
        entity.fields.push_back({{FieldSection::script, {}, pack_value(*script)}, text->position});
        entity.script_file = script->file;
        entity.script_line = script->first_line;
    }
}

std::optional<Script> ScriptReader::read_text(const Element& element) {
    if (!field_reader_.read_field_value({"script", FieldType::text}, element)) {
        return std::nullopt;
    }
    std::filesystem::path file = diagnostics_.get_file(element.position);
    Script script{.text = element.text,
                  .first_line = element.position.line + (element.is_block ? 1U : 0U)};
    if (is_script_path(element.text)) {
        file = file.parent_path() / element.text;
        try {
            script = read_script(file);
        } catch (const Error& error) {
            diagnostics_.add_error(element.position, "{}", error.what());
            return std::nullopt;
        }
    }
    script.file = printable(file.lexically_normal()
                                .lexically_proximate(directory_.lexically_normal())
                                .generic_string());
    return script;
}

std::vector<ScriptExposure> ScriptReader::read_exposures(const Element& element) {
    constexpr std::array<std::string_view, 3> accesses{"sight", "reach", "control"};
    std::vector<ScriptExposure> exposures;
    field_reader_.expect_mapping(element, "\"script_exposes\"");
    for (const auto& [key, value] : element.pairs) {
        const std::string& label = key->text;
        if (const auto access = field_reader_.read_field_value(
                {.key = label, .type = FieldType::choice, .choices = accesses}, *value)) {
            exposures.push_back({label.substr(label.starts_with('@') ? 1 : 0),
                                 parse_access(access->as_text()).value()});
        }
    }
    return exposures;
}

bool is_script_path(std::string_view text) {
    return text.ends_with(".lua") && text.find('\n') == std::string_view::npos;
}

std::optional<Script> find_valid_script(const Object& object) {
    try {
        std::optional<Script> script = script_of(object);
        const bool is_valid =
            script && !script->text.empty() &&
            std::ranges::count(script->exposes, Access::none, &ScriptExposure::access) == 0;
        return is_valid ? script : std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

bool is_script_data(std::string_view name) {
    return content::is_one_of(name, {script_data::text, script_data::origin, script_data::trusted,
                                     script_data::exposes, script_data::author});
}

void set_script_location(Tree& tree, const Object& object, const std::string& file,
                         std::size_t line) {
    std::optional<Script> script = find_valid_script(object);
    if (script && (script->file != file || script->first_line != line)) {
        script->file = file;
        script->first_line = line;
        set_script(tree, object, *script);
    }
}

}  // namespace yaml
}  // namespace worldtree
