#include "yaml/merge/merge_base.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>

#include "worldtree/text.hpp"
#include "yaml/merge/source_check.hpp"
#include "yaml/read/builder.hpp"

namespace worldtree {
namespace yaml {
namespace {

/// FNV-1a. Saved worlds store its results, so they must be identical on every machine and version.
class FingerprintHasher {
public:
    explicit FingerprintHasher(bool ignores_links = false) : ignores_links_(ignores_links) {}

    FingerprintHasher& add_number(std::uint64_t number) {
        for (unsigned shift = 0; shift < 64; shift += 8) {
            add_code(number >> shift);
        }
        return *this;
    }
    /// Hashes the low byte of `code`.
    FingerprintHasher& add_code(auto code) {
        state_ = (state_ ^ static_cast<std::uint8_t>(code)) * 0x100000001b3;
        return *this;
    }
    FingerprintHasher& add_text(std::string_view text) {
        for (const char character : text) {
            add_code(character);
        }
        return add_code(0xff);  // No UTF-8 text has this byte.
    }
    FingerprintHasher& add_uuid(const Uuid& uuid) {
        std::ranges::for_each(uuid.bytes, [&](std::uint8_t byte) { add_code(byte); });
        return *this;
    }
    FingerprintHasher& add_value(const Value& value) {
        add_code(value.type());
        switch (value.type()) {
            case Value::Type::none:
                return *this;
            case Value::Type::boolean:
                return add_code(value.as_bool());
            case Value::Type::integer:
                return add_number(std::bit_cast<std::uint64_t>(value.as_integer()));
            case Value::Type::real:
                return add_number(std::bit_cast<std::uint64_t>(value.as_number()));
            case Value::Type::text:
                return add_text(value.as_text());
            case Value::Type::link:
                return ignores_links_ ? *this : add_uuid(value.as_link().target);
            case Value::Type::map:
                for (const auto& [key, item] : value.as_map()) {
                    add_text(key).add_value(item);
                }
                return add_number(value.as_map().size());
            case Value::Type::list:
                break;
        }
        for (const Value& item : value.as_list()) {
            add_value(item);
        }
        return add_number(value.as_list().size());
    }
    [[nodiscard]] Fingerprint get_hash() const { return state_; }

private:
    Fingerprint state_ = 0xcbf29ce484222325;
    bool ignores_links_;
};

Fingerprint compute_content_hash(const ObjectFields& fields, const std::optional<Node>& node) {
    Fingerprint sum = 0;
    if (node) {
        for (const Node child : node->children()) {
            sum += FingerprintHasher().add_text(child.name()).get_hash();
        }
    }
    for (const auto& [section, name, value] : fields) {
        const std::string_view key = section == FieldSection::exposure ? std::string_view() : name;
        sum += FingerprintHasher(true).add_code(section).add_text(key).add_value(value).get_hash();
    }
    return sum;
}

// The merge base is stored as text pages with a line for each object: its UUID, then its numbers.
// Most numbers recur, so each is written once, as ` HEX`, and after that as `,INDEX`.
constexpr std::size_t page_bytes = std::size_t{1} << 20U;
constexpr std::size_t uuid_length = 36;
constexpr std::size_t numbers_before_fields = 5;
// The bits of a line's first number.
constexpr Fingerprint adopted_flag = 1;
constexpr Fingerprint removal_pending_flag = 2;

class MergeBaseWriter {
public:
    void append(const MergeBaseEntry& entry) {
        page_ += entry.uuid.text();
        const auto& [label_hash, parent_hash, name_hash, content_hash] = entry.match_keys;
        const Fingerprint flags = (entry.is_adopted ? adopted_flag : 0) |
                                  (entry.is_removal_pending ? removal_pending_flag : 0);
        for (const Fingerprint number : {flags, label_hash, parent_hash, name_hash, content_hash}) {
            append(number);
        }
        for (const auto& [field_id, fingerprint] : entry.fields) {
            append(field_id);
            append(fingerprint);
        }
        page_ += '\n';
        if (page_.size() > page_bytes) {
            pages_.emplace_back(std::exchange(page_, {}));
        }
    }

    Value finish_pages() {
        pages_.emplace_back(std::move(page_));
        return std::move(pages_);
    }

private:
    void append(Fingerprint number) {
        const auto [iterator, is_new] = indexes_.emplace(number, indexes_.size());
        page_ += fmt::format("{}{:x}", is_new ? ' ' : ',', is_new ? number : iterator->second);
    }

    Value::List pages_;
    std::string page_;
    boost::unordered_flat_map<Fingerprint, std::uint64_t> indexes_;
};

[[noreturn]] void throw_damaged_merge_base() {
    throw Error(ErrorCode::file_damaged,
                fmt::format("the root's data \"{}\" is not a valid merge base", merge_base_data));
}

/// `known_numbers` accumulates the numbers read so far, which `,INDEX` refers to.
MergeBaseEntry parse_line(std::string_view line, std::vector<Fingerprint>& known_numbers) {
    const auto uuid = Uuid::parse(line.substr(0, uuid_length));
    std::vector<Fingerprint> numbers;
    const char* const end = line.data() + line.size();
    for (const char* cursor = line.data() + std::min(uuid_length, line.size()); cursor != end;) {
        std::uint64_t number = 0;
        const auto result = std::from_chars(cursor + 1, end, number, 16);
        if (result.ec != std::errc{} || (*cursor != ' ' && number >= known_numbers.size())) {
            throw_damaged_merge_base();
        }
        numbers.push_back(*cursor == ' ' ? known_numbers.emplace_back(number)
                                         : known_numbers[number]);
        cursor = result.ptr;
    }
    if (!uuid || numbers.size() < numbers_before_fields || numbers.size() % 2 == 0) {
        throw_damaged_merge_base();
    }
    MergeBaseEntry entry{.uuid = *uuid,
                         .match_keys = {numbers[1], numbers[2], numbers[3], numbers[4]},
                         .is_adopted = (numbers[0] & adopted_flag) != 0,
                         .is_removal_pending = (numbers[0] & removal_pending_flag) != 0};
    for (std::size_t i = numbers_before_fields; i < numbers.size(); i += 2) {
        entry.fields.emplace_back(numbers[i], numbers[i + 1]);
    }
    return entry;
}

}  // namespace

Fingerprint get_field_id(const ObjectField& field) {
    return FingerprintHasher().add_code(field.section).add_text(field.name).get_hash();
}

Fingerprint compute_fingerprint(const Value& value) {
    return FingerprintHasher().add_value(value).get_hash();
}

ObjectSnapshot ObjectSnapshot::capture(const Tree& tree, const Node& node) {
    ObjectFields fields = get_fields(tree, node);
    fields.insert(fields.begin(), get_placement_field(node));
    return {node, node, std::move(fields)};
}

ObjectSnapshot ObjectSnapshot::capture(const Prototype& prototype) {
    return {prototype, std::nullopt, get_fields(prototype), prototype.name()};
}

std::optional<ObjectSnapshot> ObjectSnapshot::capture(const Tree& tree, const Uuid& uuid) {
    if (const auto node = tree.find(uuid)) {
        return capture(tree, *node);
    }
    const auto prototype = tree.find_prototype(uuid);
    return prototype ? std::optional(capture(*prototype)) : std::nullopt;
}

MatchKeys ObjectSnapshot::compute_match_keys(const Uuid& parent) const {
    FingerprintHasher parent_hasher;
    parent_hasher.add_code(object.kind()).add_uuid(parent);
    FingerprintHasher name_hasher;
    if (const ObjectField* name_field = find_field(fields, FieldSection::name)) {
        name_hasher.add_value(name_field->value);
    } else if (const auto prototype = object.prototype()) {
        name_hasher.add_text(prototype->name());
    }
    const ObjectField* label = find_field(fields, FieldSection::label);
    FingerprintHasher label_hasher;
    label_hasher.add_code(object.kind()).add_code(node.has_value());
    label_hasher.add_value(label != nullptr ? label->value : Value(prototype_name));
    return {label != nullptr || !node ? label_hasher.get_hash() : 0, parent_hasher.get_hash(),
            name_hasher.get_hash(), compute_content_hash(fields, node)};
}

MatchKeys ObjectSnapshot::compute_match_keys() const {
    const auto parent = node ? node->parent() : std::nullopt;
    return compute_match_keys(parent ? parent->uuid() : Uuid{});
}

std::string ObjectSnapshot::format_description() const {
    return node ? yaml::format_description(*node) : "prototype " + in_quotes(prototype_name);
}

FieldFingerprints compute_fingerprints(const ObjectFields& fields) {
    FieldFingerprints fingerprints;
    fingerprints.reserve(fields.size());
    for (const ObjectField& field : fields) {
        fingerprints.emplace_back(get_field_id(field), compute_fingerprint(field.value));
    }
    std::ranges::sort(fingerprints);
    return fingerprints;
}

std::optional<Fingerprint> find_fingerprint(const FieldFingerprints& fingerprints,
                                            Fingerprint field_id) {
    const auto entry = std::ranges::lower_bound(fingerprints, std::pair(field_id, Fingerprint{0}));
    const bool is_found = entry != fingerprints.end() && entry->first == field_id;
    return is_found ? std::optional(entry->second) : std::nullopt;
}

std::optional<std::vector<MergeBaseEntry>> load_merge_base(const Tree& tree) {
    const auto pages = tree.root().data(merge_base_data);
    if (!pages) {
        return std::nullopt;
    }
    if (!pages->is_list() || !std::ranges::all_of(pages->as_list(), &Value::is_text)) {
        throw_damaged_merge_base();
    }
    std::vector<MergeBaseEntry> entries;
    std::vector<Fingerprint> known_numbers;
    for (const Value& page : pages->as_list()) {
        for (std::string_view remaining = page.as_text(); !remaining.empty();) {
            const std::string_view line = remaining.substr(0, remaining.find('\n'));
            entries.push_back(parse_line(line, known_numbers));
            remaining.remove_prefix(std::min(line.size() + 1, remaining.size()));
        }
    }
    return entries;
}

void store_merge_base(const Tree& tree, const std::vector<MergeBaseEntry>& entries) {
    MergeBaseWriter writer;
    std::ranges::for_each(entries, [&](const MergeBaseEntry& entry) { writer.append(entry); });
    const Value record = writer.finish_pages();
    if (tree.root().data(merge_base_data) != record) {
        tree.root().set_data(merge_base_data, record);
    }
}

std::vector<Node> collect_all_nodes(const Tree& tree) {
    std::vector<Node> nodes = collect_subtree(tree.root());
    for (const Node subtree_root : tree.parked()) {
        std::ranges::copy(collect_subtree(subtree_root), std::back_inserter(nodes));
    }
    return nodes;
}

std::vector<Uuid> collect_object_uuids(const Tree& tree) {
    std::vector<Uuid> uuids;
    std::ranges::transform(tree.prototypes(), std::back_inserter(uuids), &Prototype::uuid);
    std::ranges::transform(collect_all_nodes(tree), std::back_inserter(uuids), &Node::uuid);
    return uuids;
}

UuidSet collect_uuids(const std::vector<MergeBaseEntry>& entries) {
    UuidSet uuids;
    std::ranges::transform(entries, std::inserter(uuids, uuids.end()), &MergeBaseEntry::uuid);
    return uuids;
}

}  // namespace yaml

BuiltWorld build_world(const std::filesystem::path& source) {
    BuiltWorld world = yaml::build_source(source);
    std::vector<yaml::MergeBaseEntry> entries;
    for (const Uuid& uuid : yaml::collect_object_uuids(world.tree)) {
        const auto snapshot = yaml::ObjectSnapshot::capture(world.tree, uuid).value();
        entries.push_back(
            {uuid, snapshot.compute_match_keys(), yaml::compute_fingerprints(snapshot.fields)});
    }
    yaml::store_merge_base(world.tree, entries);
    yaml::store_source_names(world.tree, yaml::list_source_names(source));
    return world;
}

}  // namespace worldtree
