// The verbs that manipulate objects, with one player.

#include "game/verbs/verb_fixture.hpp"

namespace worldtree::test {

TEST_CASE_METHOD(VerbFixture, "only portable objects are taken and dropped") {
    const Node lamp = add_item(room, "brass lamp");
    add_item(room, "anvil", {"fixed"});
    add_item(room, "coin");
    add_item(room, "coin");
    room.add<Actor>("cat");
    check_transcript(R"(
        > take lamp
        You take the brass lamp.
        > get lamp
        You already have the brass lamp.
        > pick up anvil
        The anvil is fixed in place.
        > take cat
        The cat would not care for that.
        > take me
        You can't lift yourself.
        > drop coin
        You don't have the coin.
        > take all
        You take the coin.
        You take the coin.
        > i
        You are carrying a brass lamp and two coins.
        > put lamp down
        You drop the brass lamp.
        > pick lamp up
        You take the brass lamp.
        > drop all
        You drop the brass lamp.
        You drop the coin.
        You drop the coin.
        > inventory
        You are carrying nothing.)");
    CHECK(lamp.parent() == room);
    ann.set("capacity", 0);
    CHECK(run_line("take lamp") == "You can't carry that much.\n");
}

TEST_CASE_METHOD(VerbFixture, "objects are put in containers and on supporters") {
    const Node chest = add_container(room, "chest", {"fixed"});
    chest.set("closed", true);
    chest.set("capacity", 2);
    add_container(room, "table", {"supporter", "fixed"});
    add_container(ann, "bag");
    add_item(chest, "map");
    const Node ring = add_item(room, "gold ring");
    check_transcript(R"(
        > look in chest
        The chest is closed.
        > put ring in chest
        (first taking the gold ring)
        (first opening the chest)
        You put the gold ring in the chest.
        > put bag in chest
        There is no room for that.
        > x chest
        The chest is open.
        In the chest you see a map and a gold ring.
        > get ring chest
        You take the gold ring from the chest.
        > put ring bag
        You put the gold ring in the bag.
        > put ring in bag
        The gold ring is already in the bag.
        > put bag in bag
        You can't put something inside itself.
        > put bag in table
        You can't put things in the table.
        > put bag on chest
        You can't put things on the chest.
        > put bag on table
        You put the bag on the table.
        > search table
        On the table you see a bag.
        In the bag you see a gold ring.
        > take ring from chest
        The gold ring isn't there.
        > take all from chest
        You take the map from the chest.
        > look in chest
        The chest is empty.
        > take bag off table
        You take the bag from the table.
        > drop gold ring
        (first taking the gold ring)
        You drop the gold ring.)");
    CHECK(ring.parent() == room);
}

TEST_CASE_METHOD(VerbFixture, "a named compartment is usable as a noun unless it is hidden") {
    const Node desk = add_container(room, "desk", {"supporter"});
    desk.set("compartments/drawer/closed", true);
    add_item(desk, "letter", {}, "drawer").set("text", "Flee [now].");
    desk.set("compartments/drawer/hidden", true);
    const std::string hidden_output =
        run_line("x desk. open desk") + run_line("search desk") + run_line("look");
    CHECK(hidden_output.find("drawer") == std::string::npos);
    CHECK(hidden_output.find("letter") == std::string::npos);
    desk.set("compartments/drawer/hidden", false);
    check_transcript(R"(
        > x desk
        You notice the drawer in the desk, which is closed.
        > take drawer
        That is part of the desk.
        > open desk
        You open the drawer, revealing a letter.
        > read letter
        Flee [now].
        > get letter from drawer
        You take the letter from the drawer.
        > look in drawer
        The drawer is empty.
        > put letter in desk
        You put the letter in the drawer.
        > shut drawer
        You close the drawer.)");
}

TEST_CASE_METHOD(VerbFixture, "take all with no candidates replies without a question") {
    add_item(ann, "coin");
    add_item(ann, "pin");
    for (const char* line : {"take all", "get everything", "pick up all", "take all but coin"}) {
        CHECK(run_line(line) == "There is nothing to do that with.\n");
    }
}

TEST_CASE_METHOD(VerbFixture, "a hidden key is not taken, and no question discloses it") {
    const Node hidden_key = add_item(room, "iron key");
    hidden_key.set("hidden", true);
    add_item(room, "brass key");
    CHECK(run_line("take key") == "You take the brass key.\n");
    const std::string hidden_output =
        run_line("take iron key") + run_line("take all") + run_line("look");
    hidden_key.destroy();
    CHECK(hidden_output == run_line("take iron key") + run_line("take all") + run_line("look"));
}

TEST_CASE_METHOD(VerbFixture, "the contents of a closed transparent container are out of reach") {
    const Node jar = add_container(room, "jar");
    jar.set("closed", true);
    jar.set("transparent", true);
    add_item(jar, "moth");
    check_transcript(R"(
        > take moth
        The jar is closed.
        > open jar
        You open the jar.
        > take moth
        You take the moth from the jar.)");
}

TEST_CASE_METHOD(VerbFixture, "a wearable object occupies its body part's compartment") {
    add_item(room, "velvet cloak", {"wearable"});
    add_item(room, "hook", {"supporter", "scenery"});
    add_item(ann, "cap", {"wear-head"});
    add_item(ann, "helmet", {"wear-head"});
    for (const char* name : {"gold ring", "jet ring", "tin ring"}) {
        add_item(ann, name, {"wear-finger"});
    }
    check_transcript(R"(
        > put on cloak
        (first taking the velvet cloak)
        You put on the velvet cloak.
        > don cloak
        You are already wearing the velvet cloak.
        > hang cloak on hook
        (first taking off the velvet cloak)
        You put the velvet cloak on the hook.
        > wear hook
        You can't wear the hook.
        > put cap on
        You put on the cap.
        > wear helmet
        You can't wear the helmet as well as the cap.
        > take cap off
        You take off the cap.
        > wear helmet on feet
        You can't wear the helmet there.
        > wear helmet on my head
        You put on the helmet.
        > wear all rings
        You put on the gold ring.
        You put on the jet ring.
        You can't wear the tin ring as well as the gold ring and the jet ring.
        > remove cap
        You aren't wearing or holding the cap.
        > eq
        You are wearing a helmet, a gold ring and a jet ring.)");
}

TEST_CASE_METHOD(VerbFixture, "stats includes equipment modifiers") {
    CHECK(run_line("stats") == "You have no stats.\n");
    ann.set("stats/attack", 10);
    add_item(ann, "sword", {"wieldable"})
        .set_modifiers("edge", {{.stat = "stats/attack",
                                 .value = 5,
                                 .reach = Reach::wearer,
                                 .compartments = {"held.weapon"}}});
    add_item(ann, "axe", {"wieldable"});
    add_item(ann, "vest", {"wearable"})
        .set_modifiers("wool",
                       {{.stat = "stats/cold_proof", .value = 1.5, .reach = Reach::wearer}});
    CHECK(run_line("stats") == "  attack  10\n");
    run_line("wield sword. wear vest");
    CHECK(run_line("stats") == "  attack      15 (10)\n  cold proof  1.5\n");
    check_transcript(R"(
        > hold axe
        (first lowering the sword)
        You wield the axe.
        > i
        You are carrying a sword.
        You are wearing a vest.
        You are wielding an axe.
        > take off vest
        You take off the vest.)");
    CHECK(run_line("stats") == "  attack  10\n");
}

TEST_CASE_METHOD(VerbFixture, "food and drink apply their effects and are consumed") {
    ann.set("stats/hp", 8);
    ann.set("stats/max_hp", 10);
    const Node cake = add_item(room, "cake", {"edible"});
    cake.set("effects", Value::List{Value(Value::List{"stats/hp", "inc", 5, "stats/max_hp"})});
    const Node ring = add_item(cake, "ring");
    ring.set("hidden", true);
    const Node flask = add_item(ann, "flask", {"drinkable"});
    flask.set("drinks", 1);
    flask.set("boost_seconds", 100);
    flask.set_modifiers("consumed", {{.stat = "stats/max_hp", .value = 3}});
    const Node spring = add_item(room, "spring", {"drinkable", "fixed"});
    check_transcript(R"(
        > eat flask
        You can't eat the flask.
        > eat cake
        (first taking the cake)
        You eat the cake.
        > drink flask
        You drink from the flask.
        > drink from flask
        The flask is empty.
        > drink from spring
        You drink from the spring.)");
    CHECK(!cake.exists());
    CHECK(ring.parent() == ann);
    CHECK(spring.exists());
    CHECK(run_line("stats") == "  hp      10\n  max hp  13 (10)\nFlask: 70 seconds left.\n");
    game.advance(std::chrono::seconds(70));
    CHECK(ann.stat("stats/max_hp") == Value(10));
}

TEST_CASE_METHOD(VerbFixture, "malformed effects are an error, and the food is not consumed") {
    const Node bun = add_item(ann, "bun", {"edible"});
    bun.set("effects", Value::List{"stats/hp", "inc", 5});
    CHECK(run_line("eat bun").find("error| the effects of \"bun\" must be a list") !=
          std::string::npos);
    CHECK(bun.exists());
}

TEST_CASE_METHOD(VerbFixture, "guards deny with their own message, and protect text") {
    add_item(ann, "ring", {"wearable"}, "worn")
        .set_guard("curse", {.action = "remove", .rule = "false", .message = "It will not budge."});
    add_item(room, "idol").set_guard("taboo", {.action = "take", .rule = "false"});
    const Node scroll = add_item(room, "scroll");
    scroll.set("text", "secret");
    scroll.set("description", "secret");
    scroll.set_guard("runes", {.action = "read", .rule = "false", .message = "The runes swim."});
    check_transcript(R"(
        > drop ring
        It will not budge.
        > take idol
        Something prevents you.
        > read scroll
        The runes swim.
        > x scroll
        You see nothing special about the scroll.
        > take scroll
        You take the scroll.)");
}

TEST_CASE_METHOD(VerbFixture,
                 "a verb guard applies out of reach, to new verbs and before instead hooks") {
    const Node showcase = add_container(room, "showcase");
    showcase.set("closed", true);
    showcase.set("transparent", true);
    const Node bell = add_item(showcase, "bell");
    bell.set("description", "It bears the secret name.");
    for (const char* verb : {"examine", "ring", "attack"}) {
        bell.set_guard(verb, {.action = verb, .rule = "actor has tag priest", .message = "Taboo."});
    }
    game.add_verb({"ring", {"ring [thing]"}, [](Action& action) { action.tell("Dong."); }});
    game.add_hook({Stage::instead, bell.link(), "attack", [](Action& action, const Node&) {
                       action.tell("Clang.");
                       action.finish();
                   }});
    check_transcript(R"(
        > x bell
        Taboo.
        > ring bell
        Taboo.
        > hit bell
        Taboo.)");
    ann.add_tag("priest");
    check_transcript(R"(
        > x bell
        It bears the secret name.
        > ring bell
        Dong.
        > hit bell
        Clang.
        > touch bell
        The showcase is closed.)");
}

TEST_CASE_METHOD(VerbFixture, "an implicit action that destroys the noun ends the action cleanly") {
    const Node bubble = add_item(room, "bubble", {"wearable"});
    game.add_hook({.stage = Stage::after,
                   .owner = bubble.link(),
                   .verb = "take",
                   .run = [](Action&, const Node& owner) { owner.destroy(); }});
    CHECK(run_line("wear bubble").find("error|") == std::string::npos);
    CHECK(!bubble.exists());
}

TEST_CASE_METHOD(VerbFixture, "every verb handles any nouns that a script can pass") {
    const Node box = add_container(room, "box", {"enterable"});
    const std::vector<std::optional<Noun>> nouns{std::nullopt,
                                                 Noun{room},
                                                 Noun{ann},
                                                 Noun{box},
                                                 Noun{add_item(ann, "pea")},
                                                 Noun{room.connect("north", room)},
                                                 Noun{room.add<Actor>("cat")}};
    tree.set_undo_limit(1);
    for (const Verb& verb : game.verbs()) {
        for (const std::optional<Noun>& noun : nouns) {
            for (const std::optional<Noun>& second_noun : nouns) {
                game.perform(
                    ann, {verb.name, noun ? std::vector{*noun} : std::vector<Noun>(), second_noun});
                tree.undo();
                const Output output = game.take_output();
                INFO(verb.name << ' ' << (noun ? noun->node.name() : "") << ' '
                               << (second_noun ? second_noun->node.name() : ""));
                REQUIRE(output.faults == std::vector<std::string>());
                REQUIRE(!output.messages.empty());
                const std::string& text = output.messages.front().text;
                INFO(text);
                // Neither an unexpanded placeholder nor a key with no template.
                REQUIRE((verb.name == "map" || text.find('[') == std::string::npos));
                REQUIRE(!text.starts_with(verb.name + "."));
            }
        }
    }
}

TEST_CASE_METHOD(VerbFixture, "score and help show the score and the available verbs") {
    tree.root().set("max_score", 10);
    ann.set("score", 3);
    check_transcript(R"(
        > z
        Time passes.
        > score
        You have scored 3 out of 10, in 1 turn.
        > help xyzzy
        There is no command called "xyzzy". Type help for a list.)");
    CHECK(run_line("help SHUT") == "Close something.\n  close/shut SOMETHING\n");
    game.add_verb(
        {.name = "smite", .grammar = {"smite"}, .available = [](const Node&) { return false; }});
    const std::string help = run_line("help");
    CHECK(help.find("put in, put on") != std::string::npos);
    CHECK(help.find("smite") == std::string::npos);
}

TEST_CASE_METHOD(VerbFixture, "the manual lists every standard verb and message") {
    const std::string manual = read_file(WORLDTREE_SOURCE_DIR "/docs/actions.md");
    for (const Verb& verb : game.verbs()) {
        INFO(verb.name);
        CHECK(manual.find("`" + verb.name + "`") != std::string::npos);
    }
    for (const auto& [key, text] : game.get_catalog()) {
        const std::size_t dot_offset = key.find('.');
        if (key.starts_with("parser.") || key.starts_with("game.")) {
            continue;
        }
        INFO(key);
        const std::size_t row_offset = manual.find("| `" + key.substr(0, dot_offset + 1) + "` |");
        REQUIRE(row_offset != std::string::npos);
        CHECK(manual.find("`" + key.substr(dot_offset + 1) + "`", row_offset) <
              manual.find('\n', row_offset));
    }
}

TEST_CASE_METHOD(VerbFixture, "read has output for numeric and empty text") {
    add_item(room, "slip").set("text", 4711);
    add_item(room, "page").set("text", "");
    check_transcript(R"(
        > read slip
        4711
        > x slip
        4711
        > read page
        You see nothing special about the page.)");
}

TEST_CASE_METHOD(VerbFixture, "body parts and help topics are case-insensitive") {
    add_item(ann, "ring", {"wear-finger"});
    CHECK(run_line("WEAR RING ON FINGER") == "You put on the ring.\n");

    game.add_verb({.name = "öffne", .grammar = {"öffne|Entkorke"}, .help = "Uncork."});
    CHECK(run_line("help ÖFFNE") == "Uncork.\n  öffne/Entkorke\n");
    CHECK(run_line("help entkorke") == "Uncork.\n  öffne/Entkorke\n");
}

}  // namespace worldtree::test
