#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "worldtree/game/wording.hpp"
#include "worldtree/node.hpp"

// Parses typed lines into commands. Part of `worldtree::game`.
namespace worldtree {

class Tree;

/// The object that a noun phrase resolves to.
struct Noun {
    Node node;
    std::string compartment{};  ///< Set if the phrase names one of its `named_compartments`.
    std::string detail{};       ///< The text of one of its `details`, if the phrase names that.
};

/// A parsed command, with engine handles.
struct Command {
    std::string verb{};         ///< The name of a `Verb`.
    std::vector<Noun> nouns{};  ///< The action is performed once for each.
    std::optional<Noun> second{};
    std::string text{};  ///< From `[text]`, `[word]`, `[number]` or `[direction]`, as typed.
};

/// The command patterns of a game, such as `put [things:carried] in|into [thing:container]`.
///
///     in|into         one of these words          (up)     an optional word
///     [thing]         one object in scope         [things] one or more, or `all`
///     [thing:KIND]    prefers objects that pass `matches_slot_kind`, which `all` also selects
///     [things:within] prefers what is in or on the second noun
///     [second:KIND]   the second noun, where it comes first: `give [second:actor] [things]`
///     [anything]      an object, or a detail of an object or of the room
///     [anything:detail] prefers an object's detail to the object, for a keyword that they share
///     [direction]     a direction, or an exit's name. After a verb, any words for an exit. `text`
///                     is the full name, and the noun is the exit if there is one
///     [text]          the rest of the line, including full stops
///     [word] [number] one of these, as `text`
///
/// The first noun slot is the noun, and the next is the second noun. Of patterns that match
/// equally well, the one added last takes precedence.
class Grammar {
public:
    Grammar();
    Grammar(Grammar&& other) noexcept;
    Grammar& operator=(Grammar&& other) noexcept;
    ~Grammar();

    /// Throws `ErrorCode::syntax` if `pattern` is malformed.
    void add(std::string_view verb, std::string_view pattern);
    /// Removes all patterns of `verb`.
    void remove(std::string_view verb);
    /// The words that patterns start with, in alphabetical order.
    [[nodiscard]] std::vector<std::string> first_words() const;

private:
    friend class Parser;
    struct Patterns;
    std::unique_ptr<Patterns> patterns_;
};

/// A parse error or a question. The rest of the line is discarded, or deferred until the answer.
struct ParserReply {
    UnformattedMessage phrase{};
    bool is_question = false;  ///< The next line may answer it.
};

/// A parser with one actor's state: pronouns, the command for `again`, and a pending question.
/// It reads only the actor's scope, and never changes the world.
class Parser {
public:
    /// Whether the actor may use `verb`. Other verbs are treated as unknown.
    using VerbFilter = std::function<bool(std::string_view verb)>;

    /// A longer line is rejected entirely.
    static constexpr std::size_t max_line_bytes = 4096;
    /// Per command with noun phrases. Words consumed by `[text]` are not counted.
    static constexpr std::size_t max_word_count = 64;
    /// Per line. Further commands are discarded, with a reply.
    static constexpr std::size_t max_command_count = 32;

    /// `actor` is an engine handle.
    explicit Parser(const Node& actor);
    /// With the actor's `tree`, which must outlive it, the name of any account's character, even a
    /// parked one, never matches a part of another actor's name.
    Parser(const Node& actor, const Tree& tree);
    Parser(Parser&& other) noexcept;
    Parser& operator=(Parser&& other) noexcept;
    ~Parser();

    /// Starts parsing `line`, and discards the remainder of the previous line.
    void feed(std::string_view line);
    /// The line's next command, resolved against the current world. `nullopt` at the end.
    [[nodiscard]] std::optional<std::variant<Command, ParserReply>> next(
        const Grammar& grammar, const VerbFilter& verb_filter = {});

    /// The templates of its replies. Every key starts with `parser.`.
    [[nodiscard]] static MessageCatalog make_catalog();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace worldtree
