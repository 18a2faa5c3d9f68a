// The standard verbs and their grammar. Of equally good patterns, the later takes precedence.

#include "game/engine/standard_verbs.hpp"

#include <algorithm>
#include <array>

#include "game/verbs/actions.hpp"
#include "worldtree/game/typed_text.hpp"

namespace worldtree::verbs {
namespace {

enum class RequiredNouns : std::uint8_t { none, one, two };
using enum RequiredNouns;

struct VerbDefinition {
    using Handler = void (*)(const VerbContext&);
    using Patterns = std::array<const char*, 7>;  ///< Unused entries are null.

    const char* name;
    RequiredNouns required_nouns;
    Handler handler;
    const char* help;
    Patterns patterns;
    VerbKind kind;

    /// The grammar provides the nouns, but a script's `perform` may not.
    void operator()(Action& action) const {
        const VerbContext context(action);
        const bool is_complete =
            (context.noun || required_nouns == none) && (context.second || required_nouns != two);
        if (context.require_condition(is_complete && !context.actor.is_parked(), "refusal.other")) {
            handler(context);
        }
    }
};

constexpr VerbDefinition define_verb(const char* name, RequiredNouns required_nouns,
                                     VerbDefinition::Handler handler, const char* help,
                                     VerbDefinition::Patterns patterns,
                                     VerbKind kind = VerbKind::in_world) {
    return {name, required_nouns, handler, help, patterns, kind};
}

/// Sends the text to every player in the room, whether or not the actor is visible to them.
void perform_say(const VerbContext& context) {
    // The message has its own quotation marks.
    const std::string_view speech = strip_double_quotes(context.action.text());
    context.game.tell_around(context.actor.enclosing(Kind::room).value(), "say.done",
                             {{"actor", context.actor}, {"text", as_plain_text(speech)}});
}

void perform_emote(const VerbContext& context) {
    context.action.report("emote.done",
                          {{"name", name_of(context.get_viewer(), Article::definite)}});
}

/// For the verbs that have no effect unless a hook implements one.
void send_default_reply(const VerbContext& context) {
    context.send_message(context.action.verb() + ".reply");
}

bool is_noun_another_actor(const VerbContext& context) {
    return context.get_noun_node().is<Actor>() && context.get_noun_node() != context.actor;
}

void perform_touch(const VerbContext& context) {
    if (context.require_reach(context.get_noun_node())) {
        const bool is_actor = context.noun->detail.empty() && is_noun_another_actor(context);
        context.send_message(is_actor ? "touch.actor" : context.action.verb() + ".reply");
    }
}

void perform_talk(const VerbContext& context) {
    context.send_message(is_noun_another_actor(context) ? "talk.reply" : "talk.cannot");
}

constexpr std::array verb_definitions{
    define_verb("push", one, perform_touch, "Push something.",
                {"push|press|shove|move [anything]"}),
    define_verb("pull", one, perform_touch, "Pull something.", {"pull|tug|drag [anything]"}),
    define_verb("twist", one, perform_touch, "Turn something.", {"turn|twist|rotate [anything]"}),
    define_verb("touch", one, perform_touch, "Touch something.", {"touch|feel|rub [anything]"}),
    define_verb("listen", none, send_default_reply, "Listen.",
                {"listen", "listen (to) [anything]"}),
    define_verb("smell", none, send_default_reply, "Smell.",
                {"smell|sniff", "smell|sniff [anything]"}),
    define_verb("use", one, send_default_reply, "Use something, if there is no better word for it.",
                {"use [anything]", "use [thing] on|with [thing]"}),
    define_verb("attack", one, send_default_reply, "Attack someone.",
                {"attack|hit|kill|fight|break [thing:actor]",
                 "attack|hit|kill|fight|break [thing:actor] with [thing:wieldable]"}),
    define_verb("talk", one, perform_talk, "Talk to someone.",
                {"talk|speak (to|with) [thing:actor]", "greet|ask [thing:actor]",
                 "ask|tell [thing:actor] about [text]"}),
    define_verb("wait", none, send_default_reply, "Let time pass.", {"wait|z"}),
    define_verb("look", none, perform_look, "Describe where you are.", {"look|l (around)"}),
    define_verb("look_under", one, send_default_reply, "Look under or behind something.",
                {"look|l|search under|underneath|beneath|behind [anything]"}),
    define_verb("search", none, perform_search, "See what is in or on something.",
                {"search", "search [anything]", "look|l in|inside|into|on|through [anything]"}),
    define_verb("examine", none, perform_examine, "Look closely at something, or in a direction.",
                {"examine|x|inspect|check|watch [anything:detail]", "look|l (at) [anything:detail]",
                 "look|l (to) [direction]"}),
    define_verb("read", one, perform_read, "Read something.", {"read [anything:readable]"}),
    define_verb("inventory", none, perform_inventory, "List what you have.",
                {"inventory|inv|i", "take inventory"}),
    define_verb(
        "leave", none, perform_leave, "Get out of something, or off it.",
        {"leave|exit", "leave|exit [anything:enterable]", "get|climb|step out|off|down",
         "get|climb|step out (of) [thing:enterable]", "get|climb|step off (of) [thing:enterable]",
         "get|climb|stand down|up from [thing:enterable]"}),
    define_verb("stand", none, perform_stand, "Get to your feet.", {"stand (up)", "get up"}),
    define_verb("enter", none, perform_enter, "Get into something, or onto it.",
                {"enter", "enter|board|climb [thing:enterable]",
                 "get|go|climb|step|hide in|into|inside|on|onto [thing:enterable]",
                 "sit|lie (down) on|in|at [thing:enterable]", "sit (on) [thing:enterable]",
                 "stand on|in [thing:enterable]", "climb|go up|down [thing:enterable]"}),
    define_verb("go", none, perform_go,
                "Take an exit. The direction alone will do, as will n, s, e, w, u and d.",
                {"go|walk|run through [thing:door]", "climb [direction]",
                 "go|walk|run|head (to) [direction]", "[direction]"}),
    define_verb(
        "take", one, perform_take, "Pick something up, or take it out of something.",
        {"pick up [things:loose]", "pick [things:loose] up", "take|get|grab|carry [things:loose]",
         "take|get|grab|remove [things:within] from|off [thing:container]",
         "take|get [things:within] out of [thing:container]",
         "take|get [things:within] [thing:container]"}),
    define_verb("drop", one, perform_drop, "Put something down.",
                {"drop|discard [things:carried]", "put|set|lay down [things:carried]",
                 "put|set|lay [things:carried] down"}),
    define_verb("put_on", two, perform_put_on, "Put something on something.",
                {"put|place|set|lay|drop (down) [things:carried] on|onto|upon [thing:supporter]",
                 "hang (up) [things:carried] on|onto|upon|from [thing:supporter]",
                 "hang [things:carried] up on [thing:supporter]"}),
    define_verb("put_in", two, perform_put_in, "Put something in something.",
                {"put [things:carried] [thing:container]",
                 "put|place|insert|drop [things:carried] in|into|inside [thing:container]"}),
    define_verb(
        "give", two, perform_give, "Give something to someone.",
        {"give|offer|hand [second:actor] [things:carried]", "give [things:carried] [thing:actor]",
         "give|offer|hand [things:carried] to [thing:actor]"}),
    define_verb("open", one, perform_open,
                "Open a door or a container, with your key if it is locked.",
                {"open (up) [thing:closed]", "open [thing:locked] with [thing:key]"}),
    define_verb("close", one, perform_close, "Close something.", {"close|shut [thing:open]"}),
    define_verb("lock", one, perform_lock, "Lock something.",
                {"lock [thing:door]", "lock [thing:door] with [thing:key]"}),
    define_verb("unlock", one, perform_unlock, "Unlock something.",
                {"unlock [thing:locked]", "unlock [thing:locked] with [thing:key]"}),
    define_verb("switch_off", one, perform_switch_off, "Switch something off.",
                {"switch|turn off [thing:switched_on]", "switch|turn [thing:switched_on] off",
                 "extinguish|douse [thing:switched_on]", "put|blow out [thing:switched_on]"}),
    define_verb("switch_on", one, perform_switch_on, "Switch something on, or light it.",
                {"switch|turn on [thing:switchable]", "switch|turn [thing:switchable] on",
                 "light [thing:switchable]"}),
    define_verb("wear", one, perform_wear, "Put on clothes or armour.",
                {"wear|don|equip [things:wearable]", "put on [things:wearable]",
                 "put [things:wearable] on", "wear [thing:wearable] on (my|the) [word]"}),
    define_verb("wield", one, perform_wield, "Ready a weapon.", {"wield|draw [thing:wieldable]"}),
    define_verb("hold", one, perform_hold, "Hold something in your hand.",
                {"hold [thing:holdable]"}),
    define_verb("remove", one, perform_remove, "Take off what you wear, or put away what you hold.",
                {"remove|doff|unequip|unwield|sheathe [things:worn]", "take off [things:worn]",
                 "take [things:worn] off", "put away [things:worn]"}),
    define_verb("eat", one, perform_eat, "Eat something.", {"eat [thing:edible]"}),
    define_verb("drink", one, perform_drink, "Drink something, or from it.",
                {"drink|sip|quaff (from) [thing:drinkable]"}),
    define_verb("say", none, perform_say, "Speak to all in the room.", {"say|'|\" [text]"}),
    define_verb("emote", none, perform_emote, "Act something out, as in: emote waves.",
                {"emote|pose|: [text]"}),
    define_verb("exits", none, perform_exits, "List the ways out, and where you know they lead.",
                {"exits|ex"}, VerbKind::out_of_world),
    define_verb("map", none, perform_map, "Draw the rooms that you have seen in this area.",
                {"map"}, VerbKind::out_of_world),
    define_verb("equipment", none, perform_equipment, "List what you wear and hold.",
                {"equipment|eq"}, VerbKind::out_of_world),
    define_verb("stats", none, perform_stats,
                "Show your stats. In brackets is what they would be with nothing affecting them.",
                {"stats|status|st"}, VerbKind::out_of_world),
    define_verb("score", none, perform_score, "Show your score.", {"score|sc"},
                VerbKind::out_of_world),
    define_verb("help", none, perform_help, "List the commands, or explain one.",
                {"help|commands|?", "help|? [text]"}, VerbKind::out_of_world),
};

}  // namespace

std::vector<Verb> make_standard_verbs() {
    std::vector<Verb> verbs;
    for (const VerbDefinition& definition : verb_definitions) {
        const auto& [name, required_nouns, handler, help, patterns, kind] = definition;
        std::vector<std::string> grammar(patterns.begin(), std::ranges::find(patterns, nullptr));
        verbs.push_back({name, std::move(grammar), std::cref(definition), help, kind});
    }
    return verbs;
}

}  // namespace worldtree::verbs
