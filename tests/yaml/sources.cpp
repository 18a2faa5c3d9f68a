#include "yaml/sources.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <unordered_map>

namespace worldtree::test {
namespace {

/// A world serialized as one line per field, with objects identified by their traversal index.
class WorldDump {
public:
    explicit WorldDump(const Tree& tree) {
        std::vector<Node> subtree_roots = tree.parked().to_vector();
        std::ranges::sort(subtree_roots, {}, &Node::name);
        subtree_roots.insert(subtree_roots.begin(), tree.root());
        for (const Node& subtree_root : subtree_roots) {
            objects.push_back(subtree_root);
            nodes_.push_back(subtree_root);
            for (const Node node : subtree_root.descendants()) {
                objects.push_back(node);
                nodes_.push_back(node);
            }
        }
        const std::vector<Prototype> prototypes = tree.prototypes();
        objects.insert(objects.end(), prototypes.begin(), prototypes.end());
        for (const Object& object : objects) {
            indexes_.emplace(object.uuid(), indexes_.size());
        }
        add_line("clock {}", tree.now().count());
        std::ranges::for_each(nodes_, [&](const Node& node) { dump_object(node); });
        std::ranges::for_each(prototypes,
                              [&](const Prototype& prototype) { dump_object(prototype); });
    }

    std::vector<Object> objects;
    Lines lines;

private:
    template <class... Values>
    void add_line(fmt::format_string<Values...> format, Values&&... values) {
        lines.push_back(subject_ + fmt::format(format, std::forward<Values>(values)...));
    }

    [[nodiscard]] std::string format_value(const Value& value) const {
        if (value.is_link()) {
            const auto iterator = indexes_.find(value.as_link().target);
            return iterator == indexes_.end() ? "gone" : fmt::format("#{}", iterator->second);
        }
        if (value.is_list()) {
            std::string text = "[";
            for (const Value& item : value.as_list()) {
                text += format_value(item) + ',';
            }
            return text + ']';
        }
        if (value.is_map()) {
            std::string text = "{";
            for (const auto& [key, item] : value.as_map()) {
                text += key + ':' + format_value(item) + ',';
            }
            return text + '}';
        }
        if (value.is_real()) {
            return fmt::format("{:a}", value.as_number());
        }
        return value.is_text() ? '"' + value.as_text() + '"' : to_string(value);
    }

    void dump_common_fields(const Object& object) {
        const Overrides overrides = object.overrides();
        add_line("{} {} of {}", to_string(object.kind()), overrides.name,
                 object.prototype() ? object.prototype()->name() : "nothing");
        add_line("tags {} without {} and {}", fmt::join(overrides.tags, "|"),
                 fmt::join(overrides.masked_tags, "|"),
                 fmt::join(overrides.masked_properties, "|"));
        for (const auto& [path, value] : overrides.properties) {
            add_line("{} = {}", path, format_value(value));
        }
        for (const auto& [name, value] : object.all_data()) {
            if (!name.starts_with("last_build")) {
                add_line("data {} = {}", name, format_value(value));
            }
        }
    }

    void dump_object(const Node& node) {
        subject_ = node.name() + ": ";
        dump_common_fields(node);
        add_line("label {}, parked {}", node.label().value_or(""), node.is_parked());
        if (const auto parent = node.parent()) {
            ChildId& id = next_ids_[parent->uuid()];
            while (parent->child(id) != node) {
                ++id;
            }
            add_line("child {} in {} of {}", id, node.compartment(), format_value(parent->link()));
        }
        Lines exposures;
        for (const auto& [target, access] : node.exposures()) {
            exposures.push_back(format_value(Link{target}).append(to_string(access)));
        }
        std::ranges::sort(exposures);
        add_line("exposes {}", fmt::join(exposures, " "));
        for (const auto& [label, target] : node.aliases()) {
            add_line("alias {} {}", label, format_value(Link{target}));
        }
        for (const Timer& timer : node.timers()) {
            add_line("timer {} {} {} {} {}", timer.name, timer.handler, timer.delay.count(),
                     timer.period.value_or(Duration{}).count(), format_value(timer.data));
        }
        for (const auto& [boost, stacks, remaining] : node.boosts()) {
            add_line("boost {} {} {}", boost.id, stacks, remaining.count());
        }
    }

    void dump_object(const Prototype& prototype) {
        subject_ = prototype.name() + ": ";
        dump_common_fields(prototype);
        for (const Content& content : prototype.contents()) {
            add_line("{} {} in {}", content.count, content.prototype.name(), content.compartment);
        }
    }

    std::vector<Node> nodes_;
    std::unordered_map<Uuid, std::size_t> indexes_;
    std::unordered_map<Uuid, ChildId> next_ids_;
    std::string subject_;
};

}  // namespace

Tree build_from_text(std::string_view text) {
    const TemporaryDirectory directory;
    return build_world(directory.write_file("world.yaml", text)).tree;
}

Lines collect_errors(const TemporaryDirectory& directory) {
    Lines lines;
    try {
        static_cast<void>(build_world(directory.get_path()));
    } catch (const SourceError& error) {
        const std::string prefix = (directory / "").string();
        for (const SourceMessage& message : error.diagnostics()) {
            std::string& line = lines.emplace_back(to_string(message));
            while (line.find(prefix) != std::string::npos) {
                line = replace_first(line, prefix, "");
            }
        }
    }
    return lines;
}

Lines collect_errors(std::string_view text) {
    const TemporaryDirectory directory;
    directory.write_file("w.yaml", text);
    Lines lines = collect_errors(directory);
    for (std::string& line : lines) {
        line = replace_first(line, "w.yaml:", "");
    }
    return lines;
}

std::string replace_first(std::string text, std::string_view old_text, std::string_view new_text) {
    return text.replace(text.find(old_text), old_text.size(), new_text);
}

std::string find_difference(const Tree& left, const Tree& right) {
    const WorldDump left_dump(left);
    const WorldDump right_dump(right);
    const auto [left_line, right_line] = std::ranges::mismatch(left_dump.lines, right_dump.lines);
    if (left_line != left_dump.lines.end() || right_line != right_dump.lines.end()) {
        return fmt::format("{} against {}",
                           left_line != left_dump.lines.end() ? *left_line : "the end",
                           right_line != right_dump.lines.end() ? *right_line : "the end");
    }
    const auto have_equal_records = [](const Object& left_object, const Object& right_object) {
        return left_object.guards() == right_object.guards() &&
               left_object.modifiers() == right_object.modifiers() &&
               left_object.collectibles() == right_object.collectibles();
    };
    return std::ranges::equal(left_dump.objects, right_dump.objects, have_equal_records)
               ? ""
               : "guards, modifiers or collectibles";
}

std::map<std::string, std::string> read_files(const std::filesystem::path& directory) {
    std::map<std::string, std::string> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(directory)) {
        if (entry.is_regular_file()) {
            files[entry.path().lexically_relative(directory).string()] = read_file(entry.path());
        }
    }
    return files;
}

}  // namespace worldtree::test
