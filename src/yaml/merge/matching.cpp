#include "yaml/merge/matching.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace worldtree::yaml {
namespace {

/// In descending order of reliability.
enum class MatchMethod : std::uint8_t { label, content_hash, name, parent };

Fingerprint get_match_key(MatchMethod method, const MatchKeys& match_keys) {
    const auto& [label_hash, parent_hash, name_hash, content_hash] = match_keys;
    const std::array<Fingerprint, 4> keys_by_method{
        label_hash, parent_hash + name_hash + content_hash, parent_hash + name_hash,
        label_hash == 0 ? parent_hash : 0};
    return keys_by_method.at(static_cast<std::size_t>(method));
}

/// Objects of the world, each of which can be matched once.
class CandidatePool {
public:
    /// If `can_relabel`, an object that has a label can also be matched by its name.
    CandidatePool(const std::vector<MergeBaseEntry>& objects, bool can_relabel)
        : objects_(objects), is_matched_(objects.size()) {
        for (std::size_t i = objects.size(); i-- > 0;) {
            const MatchKeys& keys = objects[i].match_keys;
            using enum MatchMethod;
            for (const MatchMethod method : {label, content_hash, name, parent}) {
                const Fingerprint key = get_match_key(method, keys);
                if (key != 0 && (method == label || can_relabel || keys.label_hash == 0)) {
                    candidates_[{method, key}].push_back(i);
                }
            }
        }
    }

    const MergeBaseEntry* claim_candidate(MatchMethod method, const MatchKeys& match_keys) {
        const auto iterator = candidates_.find({method, get_match_key(method, match_keys)});
        if (iterator == candidates_.end()) {
            return nullptr;
        }
        std::vector<std::size_t>& indexes = iterator->second;  // In descending order.
        if (method == MatchMethod::parent) {
            std::erase_if(indexes, [&](std::size_t i) { return is_matched_[i]; });
        }
        while (!indexes.empty() && is_matched_[indexes.back()]) {
            indexes.pop_back();
        }
        if (indexes.empty() || (method == MatchMethod::parent && indexes.size() > 1)) {
            return nullptr;
        }
        is_matched_[indexes.back()] = true;
        return &objects_[indexes.back()];
    }

private:
    const std::vector<MergeBaseEntry>& objects_;
    std::vector<bool> is_matched_;
    boost::unordered_flat_map<std::pair<MatchMethod, Fingerprint>, std::vector<std::size_t>>
        candidates_;
};

/// The objects of `world` that are not in `merge_base`.
std::vector<MergeBaseEntry> collect_untracked_objects(
    const Tree& world, const std::vector<MergeBaseEntry>& merge_base) {
    const UuidSet tracked_uuids = collect_uuids(merge_base);
    std::vector<MergeBaseEntry> untracked;
    for (const Uuid& uuid : collect_object_uuids(world)) {
        if (!tracked_uuids.contains(uuid)) {
            untracked.push_back(
                {uuid, ObjectSnapshot::capture(world, uuid)->compute_match_keys(), {}, true});
        }
    }
    return untracked;
}

class ObjectMatcher {
public:
    ObjectMatcher(const Tree& source, const Tree& world,
                  const std::vector<MergeBaseEntry>& merge_base)
        : source_(source),
          untracked_(collect_untracked_objects(world, merge_base)),
          base_pool_(merge_base, true),
          untracked_pool_(untracked_, false) {
        const auto root = std::ranges::find(merge_base, world.root().uuid(), &MergeBaseEntry::uuid);
        matches_.emplace(source.root().uuid(),
                         root != merge_base.end() ? *root : MergeBaseEntry{world.root().uuid()});
    }

    ObjectMatches match_all() {
        for (const Prototype& prototype : source_.prototypes()) {
            match_by_label(ObjectSnapshot::capture(prototype));
        }
        const std::vector<Node> nodes = collect_all_nodes(source_);
        for (const Node& node : nodes) {
            if (node.label()) {
                match_by_label(ObjectSnapshot::capture(source_, node));
            }
        }
        match_siblings(source_.parked(), {});
        for (const Node& node : nodes) {
            const auto iterator = matches_.find(node.uuid());
            if (iterator != matches_.end() && node.child_count() != 0) {
                match_siblings(node.children(), iterator->second.uuid);
            }
        }
        return std::move(matches_);
    }

private:
    struct MatchQuery {
        Uuid uuid;
        MatchKeys match_keys;
    };

    bool try_match(CandidatePool& pool, MatchMethod method, const MatchQuery& query) {
        const MergeBaseEntry* entry = matches_.contains(query.uuid)
                                          ? nullptr
                                          : pool.claim_candidate(method, query.match_keys);
        return entry != nullptr && matches_.emplace(query.uuid, *entry).second;
    }

    void match_by_label(const ObjectSnapshot& snapshot) {
        const MatchQuery query{snapshot.object.uuid(), snapshot.compute_match_keys()};
        try_match(base_pool_, MatchMethod::label, query);
        try_match(untracked_pool_, MatchMethod::label, query);
    }

    void match_siblings(const NodeList& siblings, Uuid parent) {
        std::vector<MatchQuery> queries;
        for (const Node node : siblings) {
            if (!matches_.contains(node.uuid())) {
                const ObjectSnapshot snapshot = ObjectSnapshot::capture(source_, node);
                queries.push_back({node.uuid(), snapshot.compute_match_keys(parent)});
            }
        }
        for (CandidatePool* pool : {&base_pool_, &untracked_pool_}) {
            for (const MatchMethod method : {MatchMethod::content_hash, MatchMethod::name}) {
                std::erase_if(queries, [&](const MatchQuery& query) {
                    return try_match(*pool, method, query);
                });
            }
        }
        // Exactly one realm, world, area or room was removed and one added: treat it as a rename.
        if (queries.size() == 1 && source_.find(queries[0].uuid)->is<WorldObject>()) {
            try_match(base_pool_, MatchMethod::parent, queries[0]);
        }
    }

    const Tree& source_;
    std::vector<MergeBaseEntry> untracked_;
    CandidatePool base_pool_;
    CandidatePool untracked_pool_;
    ObjectMatches matches_;
};

}  // namespace

ObjectMatches match_objects(const Tree& source, const Tree& world,
                            const std::vector<MergeBaseEntry>& merge_base) {
    return ObjectMatcher(source, world, merge_base).match_all();
}

}  // namespace worldtree::yaml
