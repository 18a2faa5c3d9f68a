#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "lua/bindings/script_host.hpp"

namespace worldtree::lua {

/// The verbs and patterns that scripts add to a game.
///
/// A verb name or a pattern's first word is reserved for its first user: the game or one builder.
class ScriptVerbRegistry {
public:
    explicit ScriptVerbRegistry(ScriptHost& host) : host_(&host) {}

    /// Records the verbs that game objects may declare. Only those require a search of the scope.
    void record_object_verbs(const OwnedScripts& scripts);
    void add_verb(const Verb& declared_verb, const std::optional<Link>& author);
    /// Adds an `understand` pattern. `name` may be a verb of another script.
    void add_pattern(const std::string& name, const std::string& pattern,
                     const std::optional<Link>& author);
    /// The builder who declared the verb, if one did.
    [[nodiscard]] std::optional<Link> find_author(const std::string& name) const;
    /// Restores the verbs that the game had without scripts.
    void clear();

private:
    struct ScriptVerbEntry {
        std::optional<Verb> original;
        std::optional<Link> author;
    };

    /// Throws if `name` or a first word of `patterns` is reserved for anyone other than `author`.
    const ScriptVerbEntry& reserve_verb(const std::string& name,
                                        const std::vector<std::string>& patterns,
                                        const std::optional<Link>& author);
    [[nodiscard]] bool is_verb_available(const Node& actor, const std::string& name,
                                         const std::optional<Link>& author) const;
    /// Tests the nodes that may provide verb `name` to `actor`, in order, until `predicate` holds.
    bool has_matching_provider(const Node& actor, const std::string& name,
                               const NodePredicate& predicate) const;
    void perform_verb(Action& action, const ScriptVerbEntry& entry) const;

    ScriptHost* host_;
    std::map<std::string, ScriptVerbEntry> entries_;
    std::map<std::string, Link> first_word_authors_;
    /// Never cleared, since clones keep a copy of a script, and undo can restore a removed one.
    std::set<std::string> object_verb_names_;
};

}  // namespace worldtree::lua
