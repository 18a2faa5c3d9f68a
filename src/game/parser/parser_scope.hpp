#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "game/parser/grammar.hpp"
#include "game/parser/step_budget.hpp"
#include "game/parser/vocabulary.hpp"
#include "game/parser/words.hpp"
#include "worldtree/game/parser.hpp"

namespace worldtree::parsing {

/// An object, compartment or detail that a phrase can refer to.
struct Referent {
    /// If a phrase matches several types, the later enumerator takes precedence.
    enum class Type : std::uint8_t { scenery, compartment, object };

    Noun noun;
    Type type;
    Vocabulary vocabulary;
    /// A guessable door, which only a slot for doors accepts. `noun` is then an engine handle.
    bool is_hidden = false;
};

struct NounMatch {
    const Referent* referent;
    VocabularyMatch match;
};

/// A snapshot of what an actor can refer to. It returns the actor's restricted handles, and is
/// evaluated lazily, so that the cost of `north` is independent of the room's contents.
class ParserScope {
public:
    /// `tree` supplies the account names, and may be null. `typed_initials` must include the
    /// `get_initial_bit` of every word that is looked up.
    ParserScope(const Node& engine_actor, const Tree* tree, std::span<const VerbPattern> patterns,
                std::uint64_t typed_initials)
        : tree_(tree),
          patterns_(patterns),
          typed_initials_(typed_initials),
          engine_actor_(engine_actor) {}

    [[nodiscard]] const Node& get_actor() const { return actor_; }
    [[nodiscard]] StepBudget& get_budget() { return budget_; }
    /// The objects in scope, in address order.
    [[nodiscard]] const std::vector<Node>& get_objects();
    /// The matches for `name`, which has no articles, among the objects, their compartments and
    /// details, and the room and its details.
    [[nodiscard]] const std::vector<NounMatch>& find_matches(WordSpan name);
    /// Whether the vocabulary of any visible referent contains `word`.
    [[nodiscard]] bool is_known_word(const std::string& word);

    /// The exit with the name or direction `name`, including one that is open but hidden.
    [[nodiscard]] std::optional<Node> find_exit(WordSpan name) const;
    /// Whether the word at `index` belongs to a name, like "and" in "salt and pepper".
    [[nodiscard]] bool is_part_of_name(WordSpan words, std::size_t index);

    /// Whether `words` are consecutive in some name, as in "iron box".
    [[nodiscard]] bool has_word_sequence(std::initializer_list<std::string_view> words);

    /// Whether `engine_node` is a hidden door that the actor can use by its keyword.
    [[nodiscard]] bool is_guessable(const Node& engine_node) const;
    /// Converts `noun` from an engine handle to the actor's. `nullopt` if it is not visible.
    [[nodiscard]] std::optional<Noun> to_restricted(const Noun& noun) const;
    /// The inverse of `to_restricted`.
    [[nodiscard]] Noun to_unrestricted(const Noun& noun) const;

private:
    const std::vector<Referent>& get_referents();
    void add_referents(const Node& object);
    void add_details(const Node& owner, const Vocabulary& owner_vocabulary);
    void add_guessable_doors();
    [[nodiscard]] bool is_reserved_word(const std::string& word);
    [[nodiscard]] bool is_account_name(const std::string& word);
    [[nodiscard]] bool is_overridden(const NounMatch& noun_match, WordSpan name);

    const Tree* tree_;
    std::span<const VerbPattern> patterns_;
    std::uint64_t typed_initials_;
    Node engine_actor_;
    Node actor_ = engine_actor_.as(engine_actor_);
    std::optional<std::vector<Node>> objects_;
    std::vector<Referent> referents_;
    StepBudget budget_;

    // The candidate parses of a command repeat the same queries.
    std::map<std::string, std::vector<NounMatch>> match_cache_;
    std::map<std::string, bool> known_word_cache_;
    std::map<std::string, bool> reserved_word_cache_;
    std::map<std::string, bool> word_sequence_cache_;
    std::optional<std::unordered_set<std::string>> account_names_;
};

/// The name of `noun` in a question: "the brass key", "the north door", "the drawer of the desk".
[[nodiscard]] std::string format_title(const Noun& noun);
/// The title with its `adjectives`, and "(player)" after an account's character. Nouns with equal
/// full titles are indistinguishable.
[[nodiscard]] std::string format_full_title(const Noun& noun);

}  // namespace worldtree::parsing
