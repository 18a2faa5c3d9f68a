#include "worldtree/game/parser.hpp"

namespace worldtree {

MessageCatalog Parser::make_catalog() {
    return {
        {"parser.which", "Which do you mean, [choices]?"},
        {"parser.not_a_choice", R"(None of those is "[words]". Which do you mean?)"},
        {"parser.what", "What do you want to [action]?"},
        {"parser.whom", "Whom do you want to [action]?"},
        {"parser.how_many", "How many?"},
        {"parser.which_way", "Which way do you want to [action]?"},

        {"parser.unknown_verb", R"(I don't know the verb "[words]".)"},
        {"parser.not_understood", R"(I don't understand "[words]" there.)"},
        {"parser.unfinished", R"(That needs another word, as in "[example]".)"},
        {"parser.not_a_number", R"(That needs a number, not "[words]".)"},

        {"parser.not_here", R"(You can't see any "[words]" here.)"},
        {"parser.no_way", R"(I don't know which way "[words]" is. Name one of the exits.)"},
        {"parser.vague", R"(You need to name something after "[words]".)"},
        {"parser.scenery", "That's just part of the scenery."},
        {"parser.pronoun_unset", R"(I'm not sure what "[words]" refers to.)"},
        {"parser.pronoun_gone", R"(You can no longer see what "[words]" referred to.)"},
        {"parser.only_one", "You can name only one thing there."},
        {"parser.just_one", "There is only one of those."},
        {"parser.too_few", "There are only [count] of those."},
        {"parser.nothing", "There is nothing to do that with."},
        {"parser.empty", "You find nothing to take from [holder]."},
        {"parser.closed", "You would have to open [holder] first."},

        {"parser.nothing_to_repeat", "There is no command to repeat."},
        {"parser.nothing_to_correct", "There is no word to correct."},
        {"parser.too_long", "That line is too long: the limit is [limit] bytes."},
        {"parser.too_many_words", "That command is too long: the limit is [limit] words."},
        {"parser.too_many_commands", "A line may have [limit] commands. The rest were dropped."},
        {"parser.too_involved", "That could mean too many things. Try it in smaller steps."},
        {"parser.not_utf8", "That line isn't UTF-8. Check your terminal's character encoding."},
    };
}

}  // namespace worldtree
