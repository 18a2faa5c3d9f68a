// Script permissions: scope, exposures, trust, and a builder's guards.

#include "lua/script_fixture.hpp"

using namespace worldtree;
using namespace worldtree::test;

namespace {

constexpr std::string_view castle_source = R"(
    prototypes:
      coin: {}
      wand: {trusted: true, script: 'function method.zap() find("@crown"):destroy() end'}
      kit: {kind: container, contents: [wand]}
    rooms:
      cellar:
        dark: true
        contents:
          - {actor: Hero, label: hero, contents: [{item: purse, label: purse}]}
          - {item: lever, label: lever}
          - {item: rat, label: rat, guards: {write: {rule: actor has tag vet}}}
          - container: chest
            label: chest
            locked: true
            contents: [{item: gem, label: gem}]
      tower:
        north: {to: "@roof", label: gate, locked: true}
        contents: [{item: crown, label: crown}]
      roof:)";

/// Ann owns the workshop, and Bob the hall. Ann is offline.
struct BuilderScriptFixture : ScriptFixture {
    BuilderScriptFixture()
        : ScriptFixture(R"(
            script: verb{name = "pray", grammar = "pray", perform = function() print("amen") end}
            prototypes:
              till: {script: 'function method.total() return "real" end'}
            parked:
              - {actor: Ann, label: ann}
            rooms:
              hall:
                contents:
                  - {actor: Hero, label: hero}
                  - {actor: Bob, label: bob}
                  - {item: robot, label: robot}
                  - {prototype: till, label: till}
                  - item: ledger
                    label: ledger
                    properties: {secret: 1, open_page: 2}
                    guards:
                      write: {rule: not actor is @ann, message: Not Ann's.}
                      read: {path: secret, rule: not actor is @ann}
                      destroy: {rule: not actor is @ann}
                    script: function method.sign() self.signed = true end
              workshop:
                contents: [{item: anvil, label: anvil}])") {}

    [[nodiscard]] Script make_builder_script(std::string_view author, std::string_view code) const {
        return {.text = std::string(code), .file = "built.lua", .author = get_node(author).link()};
    }
    std::string run_builder_script(std::string_view author, std::string_view code) {
        return run_script(make_builder_script(author, code), get_node("@robot"));
    }
    void install_builder_script(std::string_view author, std::string_view node,
                                std::string_view code) {
        scripts.install(get_node(node), make_builder_script(author, code));
    }
};

}  // namespace

TEST_CASE("a script has its object's viewpoint, and needs no light") {
    ScriptFixture fixture(castle_source);
    CHECK(fixture.run_script_as("@lever", R"(
        print(find("@rat"), find("@hero"), self.room)
        print(find("@gem"), find("@purse"), find("@crown"), self.room.parent)
        print(#self.room:children{kind = "item"}, #self.room:descendants()))") ==
          "rat\tHero\tcellar\nnil\tnil\tnil\tnil\n2\t4");
    CHECK(fixture.run_script_as("@cellar", "print(find('@gem'), find('@purse'), find('@crown'))") ==
          "gem\tpurse\tnil");
}

TEST_CASE("locks, guards and engine-only restrictions are enforced for a script") {
    ScriptFixture fixture(castle_source);
    fixture.get_node("@lever").set("far", fixture.get_node("@crown").link());
    const auto [code, expected_error] = GENERATE(table<std::string, std::string>({
        {"find('@chest'):open()", "locked"},
        {"find('@chest').locked = false", "control"},
        {"find('@rat').hp = 1", "guarded"},
        {"self.far.stolen = true", "out of this script's scope"},
        {"self.far:spawn('coin')", "out of this script's scope"},
        {"self:move_to(self.far)", "out of this script's scope"},
        {"find('@hero'):perform('wait')", "does not control"},
        {"self.label = 'crown'", "restricted"},
        {"print(self.address)", "restricted"},
        {"self:clone(self.room)", "only a trusted script can"},
        {"game.advance(1)", "only a trusted script can"},
        {"self:spawn('wand')", "includes a trusted script"},
        {"self:spawn('kit')", "includes a trusted script"},
    }));
    CAPTURE(code);
    CHECK(fixture.run_script_as("@lever", code) == SubstringMatcher{expected_error});
}

TEST_CASE("a script spawns within its scope, and can compare nodes outside it") {
    ScriptFixture fixture(castle_source);
    fixture.get_node("@lever").set("far", fixture.get_node("@crown").link());
    CHECK(fixture.run_script_as("@lever", R"(
        local coin = self.room:spawn("coin")
        print(coin:is("coin"), coin.parent, self.far.exists, self.far == self.far))") ==
          "true\tcellar\tfalse\ttrue");
}

TEST_CASE("exposures widen a script's scope only while it runs") {
    ScriptFixture fixture(castle_source);
    const Node lever = fixture.get_node("@lever");
    Script script{.text = "find('@gate'):unlock(); print(find('@crown').name)",
                  .exposes = {{"gate", Access::control}, {"crown", Access::sight}}};
    CHECK(fixture.run_script(script, lever) == "crown");
    CHECK_FALSE(fixture.get_node("@gate").flag("locked"));
    script.text = "find('@crown').dented = true";
    CHECK(fixture.run_script(script, lever) == SubstringMatcher{"reach"});
    CHECK(fixture.run_script_as("@lever", "print(find('@gate'))") == "nil");
}

TEST_CASE("a hook has reach access to the action's participants and the actor's inventory") {
    ScriptFixture fixture(castle_source);
    fixture.get_node("@cellar").set("dark", false);
    fixture.scripts.install(fixture.get_node("@lever"), {.text = R"(
        function instead.take(action) action.actor:child("purse"):move_to(self.room) end)"});
    fixture.run_command("take lever");
    CHECK(fixture.get_node("@purse").parent() == fixture.get_node("@cellar"));
}

TEST_CASE("trust belongs to one script, and not to its caller or its node's other scripts") {
    ScriptFixture fixture(castle_source);
    const Node wand = fixture.hero.spawn(fixture.tree.find_prototype("wand").value());
    set_script(fixture.tree, wand, {.text = "function method.peek() return find('@crown') end"});
    CHECK(fixture.run_script_as("@hero", "print(self:child('wand'):call('peek'))") == "nil");
    CHECK(fixture.run_script_as("@hero", "self:child('wand'):call('zap')") == "");
    CHECK_FALSE(fixture.tree.find("@crown"));
}

TEST_CASE("a builder's script must pass the guards as its author too") {
    BuilderScriptFixture fixture;
    CHECK(fixture.run_builder_script("@bob", "find('@ledger').ink = find('@ledger').secret") == "");
    CHECK(fixture.run_builder_script("@ann", "print(find('@ledger').open_page)") == "2");
    CHECK(fixture.run_builder_script("@ann", "find('@ledger').ink = 2") ==
          "built.lua:1: Not Ann's.");
    CHECK(fixture.run_builder_script("@ann", "print(find('@ledger').secret)") ==
          SubstringMatcher{"guarded"});
    CHECK(fixture.run_builder_script("@ann", "print(find('@ledger'):properties().secret)") ==
          "nil");
    CHECK(fixture.run_builder_script("@ann", "find('@ledger'):destroy()") ==
          SubstringMatcher{"guarded"});
    CHECK(fixture.run_builder_script("@ann", "find('@ledger'):apply{property = 'ink', inc = 1}") ==
          SubstringMatcher{"Not Ann's."});

    // The game's scripts keep their own rights, and the binding ends with the call.
    CHECK(fixture.run_builder_script("@ann", "find('@ledger'):call('sign')") == "");
    CHECK(fixture.get_node("@ledger").as(fixture.hero).integer("secret") == 1);
}

TEST_CASE("the author's guards apply to actions that a builder's script performs") {
    BuilderScriptFixture fixture;
    fixture.get_node("@ledger").set_guard("move", {.action = "move", .rule = "not actor is @ann"});
    const Node golem = fixture.get_node("@hall").add<Actor>("golem");
    const std::string_view take_code = "print(self:perform('take', find('@ledger')))";
    CHECK(fixture.run_script(fixture.make_builder_script("@ann", take_code), golem) == "false");
    CHECK(fixture.run_script(fixture.make_builder_script("@bob", take_code), golem) == "true");
}

TEST_CASE("interceptors mask the same values for a script as for its author") {
    BuilderScriptFixture fixture;
    fixture.tree.define_interceptor("redact", [&](const Interception& interception) {
        return interception.viewer == fixture.get_node("@ann") ? Value("redacted")
                                                               : interception.value;
    });
    fixture.get_node("@ledger").set_guard(
        "redact", {.action = "read", .path = "open_page", .interceptor = "redact"});
    CHECK(fixture.run_builder_script("@ann", "print(find('@ledger').open_page)") == "redacted");
    CHECK(fixture.run_builder_script("@bob", "print(find('@ledger').open_page)") == "2");
}

TEST_CASE("a script whose author is destroyed passes no rule about the actor") {
    BuilderScriptFixture fixture;
    const Script script =
        fixture.make_builder_script("@bob", "self.idle = true; find('@ledger').ink = 1");
    fixture.get_node("@bob").destroy();
    CHECK(fixture.run_script(script, fixture.get_node("@robot")) == "built.lua:1: Not Ann's.");
}

TEST_CASE("a builder cannot grant trust, or expose more access than the builder has") {
    BuilderScriptFixture fixture;
    Script script = fixture.make_builder_script("@bob", "print(find('@anvil'))");
    script.trusted = true;
    script.exposes = {{"anvil", Access::control}};
    CHECK(fixture.run_script(script, fixture.get_node("@robot")) == "nil");
    fixture.get_node("@bob").expose(fixture.get_node("@anvil"), Access::sight);
    CHECK(fixture.run_script(script, fixture.get_node("@robot")) == "anvil");
    script.text = "find('@anvil').dented = true";
    CHECK(fixture.run_script(script, fixture.get_node("@robot")) == SubstringMatcher{"reach"});
}

TEST_CASE("a builder's script is denied privileged operations that no guard covers") {
    BuilderScriptFixture fixture;
    fixture.get_node("@ledger").destroy();
    const std::string code =
        GENERATE(as<std::string>(), "game.finish('Bye.')", "find('@hero'):perform('wait')",
                 "find('@bob'):perform('score')", "find('@hero'):destroy()", "self:destroy()",
                 "self:set_modifiers('aura', {stat = 'level', inc = 99, reach = 'contents'})");
    CAPTURE(code);
    CHECK(
        fixture.run_script(fixture.make_builder_script("@ann", code), fixture.get_node("@hall")) ==
        SubstringMatcher{"a builder's script cannot"});
}

TEST_CASE("a builder's verbs and methods replace none of the game's or of other builders'") {
    BuilderScriptFixture fixture;
    const std::string_view juggle_code =
        "verb{name = 'juggle', grammar = 'juggle', perform = function() print(self.name) end}";
    fixture.install_builder_script("@bob", "@bob", juggle_code);
    const auto [code, expected_error] = GENERATE_COPY(table<std::string_view, std::string>({
        {juggle_code, "the verb \"juggle\" is the game's or another builder's"},
        {"verb{name = 'take', perform = print}", "the verb \"take\" is the game's"},
        {"verb{name = 'pray', perform = print}", "the verb \"pray\" is the game's"},
        {"understand('drop', 'lose [thing]')", "the verb \"drop\" is the game's"},
        {"verb{name = 'snoop', grammar = 'snoop|SAY [text]'}", "word \"say\" is reserved"},
        {"verb{name = 'toss', grammar = 'juggle [text]'}", "word \"juggle\" is reserved"},
        {"verb{name = 'any', grammar = '[text]'}", "must start with a word"},
        {"verb{name = 'any', grammar = ' (x) [text]'}", "must start with a word"},
        {"function interceptor.mask() end", "cannot declare interceptor.mask"},
        {"function stat_method.cap() end", "cannot declare stat_method.cap"},
        {"function effect_method.heal() end", "cannot declare effect_method.heal"},
    }));
    CAPTURE(code);
    CHECK(capture_outcome([&, text = code] {
              fixture.install_builder_script("@ann", "@hero", text);
          }).message == SubstringMatcher{expected_error});
    CHECK_FALSE(script_of(fixture.hero));

    // The script is also rejected if it is attached without `Scripts::install`.
    set_script(fixture.tree, fixture.get_node("@robot"), fixture.make_builder_script("@ann", code));
    CHECK(fixture.scripts.load().size() == 1);
    set_script(fixture.tree, fixture.get_node("@robot"),
               fixture.make_builder_script("@ann", "verb{name = 'pray', perform = print}"));
    fixture.run_command("pray. juggle");
    CHECK(fixture.take_printed_output() == "amen\nBob");
}

TEST_CASE("a builder's method does not override the method of the node's prototype") {
    BuilderScriptFixture fixture;
    fixture.install_builder_script("@ann", "@till", R"(
        function method.total() return "forged" end
        function method.ring() return "ding" end)");
    CHECK(fixture.run_script("print(find('@till'):call('total'), find('@till'):call('ring'))") ==
          "real\tding");
}

TEST_CASE("installing a script replaces the previous script's declarations") {
    BuilderScriptFixture fixture;
    fixture.install_builder_script("@ann", "@robot", R"(
        verb{name = "dance", grammar = "dance", perform = function() print("twirl") end}
        every(10, function() print("beep") end))");
    fixture.run_command("dance");
    CHECK(fixture.take_printed_output() == "twirl\nbeep");

    CHECK_THROWS_CODE(fixture.install_builder_script("@ann", "@robot", "function ("), syntax,
                      "built.lua:1: ");
    CHECK_THROWS_CODE(
        fixture.install_builder_script("@ann", "@robot", "function after.dance() end"),
        invalid_argument, "is unknown");
    fixture.run_command("dance");
    CHECK(fixture.take_printed_output() == "twirl\nbeep");

    fixture.install_builder_script("@ann", "@robot", "");
    CHECK_FALSE(fixture.game.find_verb("dance"));
    fixture.run_command("pray");
    CHECK(fixture.take_printed_output() == "amen");
    CHECK(fixture.get_node("@robot").timers().empty());
}
