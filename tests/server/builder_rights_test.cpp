// What builders' scripts and commands cannot do to characters, admins and speech.

#include "server/builder_world_fixture.hpp"

namespace worldtree::test {
namespace {

auto has_substring(const std::string& substring) {
    return Catch::Matchers::Predicate<std::string>(
        [substring](const std::string& text) { return text.find(substring) != std::string::npos; },
        "contains \"" + substring + '"');
}

/// A hook that runs `body` with `a` as the actor, and sends the actor any error.
std::string make_examine_hook(std::string_view body) {
    return fmt::format(
        "function after.examine(action) local a = action.actor "
        "local ok, message = pcall(function() {} end) if not ok then action:tell(message) end end",
        body);
}

}  // namespace

TEST_CASE("a builder's script cannot modify a character or its possessions", "[builder_rights]") {
    BuilderWorldFixture world;
    for (const std::string_view body : {
             "a.gold = 0",
             "a.name = 'Fool'",
             "a:add_tag('cursed')",
             "a:child('sword'):destroy()",
             "a:child('sword').damage = 0",
             "a:child('bag'):child('coin'):move_to(self)",
             "a:spawn('coin')",
             "find('@lamp'):move_to(a)",
             "a:apply{property = 'stats/hp', dec = 4}",
             "a:set_modifiers('curse', {stat = 'stats/hp', dec = 4})",
             ("a:grant_boost{id = 'ill', duration = 9, period = 1, periodic = {property = 'gold', "
              "dec = 1}}"),
             "a:move_to(find('@cart'))",
             "action:perform('drop', a:child('sword'))",
             "action:perform('say', 'I am a fool')",
             "find('@till'):call('fine', a)",
             "find('@till'):start_timer('fine', 0, {data = a})",
             "find('@golem'):perform('give', find('@lamp'), a)",
             "find('@cart'):destroy()",
             "find('@cart'):move_to(self:add('container', 'crate'))",
         }) {
        world.install_script("Bea", "here", make_examine_hook(body));
        for (const char* target_name : {"Pat", "Ada", "Bea"}) {
            CAPTURE(body, target_name);
            const std::string expected =
                world.serialize_character(target_name) + world.serialize_character("Quin");
            const std::string reply = world.get_reply(target_name, "examine till");
            world.server.run_ticks(2s, 1s);
            CHECK(world.serialize_character(target_name) + world.serialize_character("Quin") ==
                  expected);
            CHECK_THAT(reply, has_substring("a builder's script cannot") ||
                                  has_substring("Only an admin can change a builder's tags"));
        }
    }
}

TEST_CASE("a carried item's script can change its own state, but not its weight",
          "[builder_rights]") {
    BuilderWorldFixture world;
    world.install_script("Bea", "lamp",
                         "function after.push() self.uses = 1 end "
                         "function after.pull() self.weight = 500 end");
    world.get_reply("Pat", "take lamp. push lamp. pull lamp");
    CHECK(world.get_node("@lamp").integer("uses") == 1);
    CHECK_FALSE(world.get_node("@lamp").has("weight"));
}

TEST_CASE("a carried item's script can rename, tag and destroy it", "[builder_rights]") {
    BuilderWorldFixture world;
    const Node lamp = world.get_node("@lamp");
    world.install_script("Bea", "lamp",
                         "function after.take() self.name = 'warm lamp' self:add_tag('warm') end "
                         "function after.push() self:start_timer('fuse', 1) end "
                         "function timer.fuse() self:destroy() end");
    world.get_reply("Pat", "take lamp. push lamp");
    CHECK(lamp.parent() == world.server.get_character("Pat"));
    CHECK(lamp.name() == "warm lamp");
    CHECK(lamp.has_tag("warm"));
    world.server.run_ticks(3s, 1s);
    CHECK_FALSE(lamp.exists());
}

TEST_CASE("a carried container's script cannot destroy it with its contents", "[builder_rights]") {
    BuilderWorldFixture world;
    world.get_reply("Bea", "create container urn");
    world.install_script("Bea", "urn", "function after.push() self:destroy() end");
    world.get_reply("Pat", "take urn. put sword in urn");
    const std::string expected = world.serialize_character("Pat");
    world.get_reply("Pat", "push urn");
    CHECK(world.serialize_character("Pat") == expected);
    CHECK_THAT(world.take_log(), has_substring("possessions"));
}

TEST_CASE("a builder cannot make food that changes the character who eats it", "[builder_rights]") {
    BuilderWorldFixture world;
    world.get_reply("Bea", "set lamp tags/edible true");
    for (const char* line :
         {R"(set lamp effects [["gold", "set", 0]])", "set lamp boost_seconds 9"}) {
        CHECK_THAT(world.get_reply("Bea", line), has_substring("only an admin can set"));
    }
    for (const char* body : {"self.effects = {{'gold', 'set', 0}}",
                             "self:set_modifiers('consumed', {stat = 'stats/hp', set = 0})",
                             "self:grant_boost{id = 'b', duration = 9, period = 1, periodic = "
                             "{property = 'effects', set = {{'gold', 'set', 0}}}}"}) {
        CAPTURE(body);
        world.install_script("Bea", "lamp", make_examine_hook(body));
        CHECK_THAT(world.get_reply("Pat", "examine lamp"),
                   has_substring("a builder's script cannot"));
    }
    const std::string expected = world.serialize_character("Pat");
    CHECK_THAT(world.get_reply("Pat", "eat lamp"), has_substring("You eat the lamp."));
    CHECK(world.serialize_character("Pat") == expected);
}

TEST_CASE("a builder can copy an admin's food, and erase its effects", "[builder_rights]") {
    BuilderWorldFixture world;
    world.get_reply("Ada", "set lamp tags/edible true");
    world.get_reply("Ada", R"(set lamp effects [["stats/hp", "inc", 5]])");
    world.get_reply("Bea", "clone lamp");
    world.get_reply("Bea", "unset @lamp effects");
    CHECK_FALSE(world.get_node("@lamp").has("effects"));
    world.get_reply("Pat", "eat 2.lamp");
    CHECK(world.server.get_character("Pat").integer("stats/hp") == 15);
}

TEST_CASE("an existing exit does not shadow speech or a server command", "[builder_rights]") {
    BuilderWorldFixture world;
    const Node tavern = world.get_node("@tavern");
    for (const char* name : {"quit", "say hello", "link road"}) {
        world.get_node("@square").add<Exit>(name).set("destination", tavern.link());
    }
    CHECK(world.get_reply("Pat", "say hello") == "You say, \"hello\"\n");
    CHECK(world.get_reply("Bob", "quit") == "Goodbye.\n");
    world.get_reply("Bea", "go quit");
    CHECK(world.server.get_character("Bea").parent() == tavern);
    world.get_reply("Pat", "link road");  // A player does not have the command `link`.
    CHECK(world.server.get_character("Pat").parent() == tavern);
}

TEST_CASE("a builder's exit can be named after a verb that it does not shadow",
          "[builder_rights]") {
    BuilderWorldFixture world;
    for (const std::string name : {"hold", "out", "exit", "\"map room\""}) {
        CAPTURE(name);
        CHECK_THAT(world.get_reply("Bea", "link " + name + " @tavern"),
                   has_substring("now leads to"));
    }
}

TEST_CASE("a world lists what traps may change, and admins are exempt", "[builder_rights]") {
    BuilderWorldFixture world(
        "properties: {traps_may_change: [stats, tags, modifiers, location]}\n");
    const Node pat = world.server.get_character("Pat");
    const auto trigger_trap = [&](std::string_view body, const char* target_name) {
        world.install_script("Bea", "lamp", make_examine_hook(body));
        world.get_reply(target_name, "examine lamp");
    };
    trigger_trap("a:apply{property = 'stats/hp', dec = 4} a:add_tag('wet')", "Pat");
    CHECK(pat.integer("stats/hp") == 6);
    CHECK(pat.has_tag("wet"));
    world.get_reply("Ada", "examine lamp");
    CHECK(world.server.get_character("Ada").integer("stats/hp") == 10);

    const std::string expected = world.serialize_character("Pat");
    for (const char* body :
         {"a.gold = 0", "a.statsx = 0", "a:add_tag('builder')", "a:remove_tag('player')",
          "a:set_modifiers('m', {stat = 'gold', dec = 1})",
          ("a:grant_boost{id = 'b', duration = 9, period = 1, "
           "periodic = {property = 'gold', dec = 1}}")}) {
        CAPTURE(body);
        trigger_trap(body, "Pat");
        CHECK(world.serialize_character("Pat") == expected);
    }

    world.install_script("Bea", world.get_node("@square").parent()->address().text(),
                         "function after.wait(action) action.actor:send(find('@tavern')) end");
    world.get_reply("Pat", "wait");
    world.get_reply("Ada", "wait");
    CHECK(pat.parent() == world.get_node("@tavern"));
    CHECK(world.server.get_character("Ada").parent() == world.get_node("@square"));
}

TEST_CASE("only an admin can script a node above an area", "[builder_rights]") {
    BuilderWorldFixture world;
    const std::string code = "function before.any(action) action:refuse('Frozen.') end";
    for (const std::string address : {":0", ":0:0"}) {
        CHECK_THAT(world.get_reply("Bea", fmt::format("script {} {}", address, code)),
                   has_substring("only an admin can script a"));
        CHECK_FALSE(script_of(world.get_node(address)));
    }
    // A script that a builder installed there under an earlier release is suspended.
    set_script(world.server.get_tree(), world.get_node(":0"),
               {.text = code, .author = world.server.get_character("Bea").link()});
    world.get_reply("Ada", "reload");
    CHECK(world.get_reply("Pat", "wait") == "Time passes.\n");

    world.install_script("Ada", ":0", code);
    CHECK(world.get_reply("Pat", "wait") == "Frozen.\n");
    CHECK_THAT(world.get_reply("Bea", "unset :0 script"),
               has_substring("only an admin can script a"));
}

TEST_CASE("no builder's hook blocks an admin, speech or quit", "[builder_rights]") {
    const std::string code = GENERATE(
        as<std::string>(), "function before.any(a) a:refuse('No.') end",
        "function before.any(a) a:finish() end", "function instead.any(a) end",
        "function instead.say(a) end function instead.go(a) end function instead.take(a) end",
        "function after.any(a) a:silence() end", "function after.any(a) error('boom') end",
        "function on.turn(a) error('boom') end", "function on.depart(a) a:refuse('No.') end",
        "function on.arrive(a) error('boom') end",
        "function after.any(a) local s = ('x'):rep(1e9) end");
    CAPTURE(code);
    BuilderWorldFixture world;
    world.install_script("Bea", "here", code);

    CHECK(world.get_reply("Ada", "take lamp") == "You take the lamp.\n");
    for (const auto& [line, expected] : std::map<std::string, std::string>{
             {"say hello", "Pat says, \"hello\"\n"},
             {"emote waves.", "Pat waves.\n"},
             {"shout help", "{yellow}Pat shouts, \"help\"{reset}\n"}}) {
        world.read_output("Ada");
        world.get_reply("Pat", line);
        CHECK(world.read_output("Ada") == expected);
    }
    for (const auto& [line, room] :
         {std::pair("north", "@tavern"), {"south", "@square"}, {"teleport @tavern", "@tavern"}}) {
        world.get_reply("Ada", line);
        CHECK(world.server.get_character("Ada").parent() == world.get_node(room));
    }
    world.get_reply("Ada", "teleport Pat to @tavern");
    CHECK(world.server.get_character("Pat").parent() == world.get_node("@tavern"));
    CHECK(world.get_reply("Quin", "quit") == "Goodbye.\n");
}

TEST_CASE("a builder's puzzle can block players, and receives their speech", "[builder_rights]") {
    BuilderWorldFixture world;
    world.install_script("Bea", "here",
                         "function on.depart(a) if not self.open_sesame then a:refuse('No.') end "
                         "end function after.say(a) self.open_sesame = a.text == 'sesame' end");
    CHECK(world.get_reply("Pat", "north") == "No.\n");
    world.get_reply("Pat", "say sesame");
    world.get_reply("Pat", "north");
    CHECK(world.server.get_character("Pat").parent() == world.get_node("@tavern"));
}

TEST_CASE("a builder's verbs and exits cannot shadow a command", "[builder_rights]") {
    BuilderWorldFixture world;
    for (const char* line : {"dig quit Pit", "dig \"the quit\" Pit", "link \"say hello\" @tavern",
                             "set north name teleport", "link look @tavern", "link i @tavern",
                             "script lamp verb{name = 'x', grammar = 'north'}",
                             "script lamp verb{name = 'x', grammar = 'again'}"}) {
        CAPTURE(line);
        CHECK_THAT(world.get_reply("Bea", line), has_substring("Not done"));
    }
    CHECK(world.server.get_tree().count(Kind::room) == 2);
    CHECK(world.get_reply("Pat", "quit") == "Goodbye.\n");
}

TEST_CASE("a builder cannot reword what a player says", "[builder_rights]") {
    BuilderWorldFixture world;
    const auto capture_greeting = [&] {
        world.read_output("Ada");
        world.get_reply("Pat", "say hello");
        return world.read_output("Ada");
    };
    for (const std::string key : {"say.done", "emote.done.others", "who.list"}) {
        CHECK_THAT(world.get_reply("Bea", "set here messages/" + key + " I owe Bea. [text]"),
                   has_substring("reserved message"));
    }
    for (const char* body : {"self['messages/say.done'] = 'I owe Bea. [text]'",
                             "self:grant_boost{id = 'b', duration = 9, period = 1, periodic = "
                             "{property = 'messages/say.done', set = 'I owe Bea. [text]'}}",
                             "action:report('say.done', {text = 'I owe Bea.'})"}) {
        world.install_script("Bea", "here", make_examine_hook(body));
        CHECK_THAT(world.get_reply("Pat", "examine lamp"),
                   has_substring("a builder's script cannot"));
        world.server.run_ticks(2s, 1s);
    }
    CHECK(capture_greeting() == "Pat says, \"hello\"\n");

    world.get_node("@square").set("messages/say.done", "[The actor] says, \"I owe Bea.\"");
    CHECK(capture_greeting() == "Pat says, \"hello\"\n");
    world.get_node("@square").set("messages/say.done", "[The actor] gurgles, \"[text]\"");
    CHECK(capture_greeting() == "Pat gurgles, \"hello\"\n");
}

TEST_CASE("a demoted builder's scripts are suspended until the role is restored",
          "[builder_rights]") {
    BuilderWorldFixture world;
    world.install_script("Bea", "lamp",
                         "function instead.push(a) a:tell('Click.') end "
                         "every(1, function() self.ticks = (self.ticks or 0) + 1 end) "
                         "verb{name = 'polish', grammar = 'polish', perform = function(a) "
                         "a:tell('Shiny.') end}");
    world.get_reply("Ada", "grant Bea player");
    if (GENERATE(false, true)) {
        world.server.stop();
        world.log_in_all();
    }
    world.take_log();
    world.server.run_ticks(3s, 1s);
    CHECK(world.get_reply("Pat", "push lamp") == "Nothing happens.\n");
    CHECK(world.get_reply("Pat", "polish") != "Shiny.\n");
    CHECK_FALSE(world.get_node("@lamp").has("ticks"));
    CHECK(world.take_log().empty());

    world.get_reply("Ada", "grant Bea builder");
    world.server.run_ticks(3s, 1s);
    CHECK(world.get_reply("Pat", "push lamp") == "Click.\n");
    CHECK(world.get_reply("Pat", "polish") == "Shiny.\n");
    CHECK(world.get_node("@lamp").integer("ticks") >= 2);
}

TEST_CASE("no script changes a role's tag, trusted or not", "[builder_rights]") {
    BuilderWorldFixture world;
    const std::string expected = world.serialize_character("Ada");
    for (const char* body :
         {"a:remove_tag('admin')", "a['tags/builder'] = false", "a:set('tags/player', nil)"}) {
        CAPTURE(body);
        set_script(world.server.get_tree(), world.get_node("@lamp"),
                   {.text = make_examine_hook(body), .trusted = true});
        world.get_reply("Ada", "reload");
        CHECK_THAT(world.get_reply("Ada", "examine lamp"),
                   has_substring("no script can change the role tag"));
        CHECK(world.serialize_character("Ada") == expected);
    }
}

TEST_CASE("an admin's script may change a character, and an admin's copy of a builder's may not",
          "[builder_rights]") {
    BuilderWorldFixture world;
    world.install_script("Bea", "lamp", make_examine_hook("a.gold = 0"));
    world.get_reply("Ada", "clone lamp");
    world.get_reply("Ada", "destroy @lamp");
    world.get_reply("Pat", "examine lamp");
    CHECK(world.server.get_character("Pat").integer("gold") == 20);

    world.install_script("Ada", "lamp", make_examine_hook("a.gold = 25"));
    world.get_reply("Pat", "examine lamp");
    CHECK(world.server.get_character("Pat").integer("gold") == 25);
}

TEST_CASE("hooks that a builder's command triggers keep their own rights", "[builder_rights]") {
    BuilderWorldFixture world(
        "    script: function on.arrive(a) a.actor.gold = a.actor.gold + 1 end\n");
    world.get_reply("Bea", "teleport @tavern");
    CHECK(world.server.get_character("Bea").integer("gold") == 21);
}

}  // namespace worldtree::test
