// Hooks, verbs, timers, methods and interceptors.

#include "lua/script_fixture.hpp"
#include "worldtree/store.hpp"

using namespace worldtree;
using namespace worldtree::test;

TEST_CASE("a before hook refuses, an instead hook replaces, and an after hook follows") {
    ScriptFixture fixture(R"(
        contents:
          - item: idol
            label: idol
            script: |
              function before.take(action)
                if not action.actor:has_tag("priest") then
                  action:refuse("[The self] is too hot to touch.")
                end
              end
              function instead.take(action)
                if action.actor.has_gloves then return false end
                action:tell("It slips [times] times.", {times = 3})
              end
              function after.take(action)
                action:silence()
                action:report("[The actor] [lifts|lift] [the noun].")
              end)");
    REQUIRE(fixture.load_errors == Lines{});
    CHECK(fixture.run_command("take idol") == "The idol is too hot to touch.");
    fixture.hero.add_tag("priest");
    CHECK(fixture.run_command("take idol") == "It slips 3 times.\nYou lift the idol.");
    CHECK(fixture.get_node("@idol").parent() != fixture.hero);
    fixture.hero.set("has_gloves", 1);
    CHECK(fixture.run_command("take idol") == "You lift the idol.");
    CHECK(fixture.get_node("@idol").parent() == fixture.hero);
}

TEST_CASE("hooks run for the noun, its prototypes, the actor, observers and enclosing nodes") {
    ScriptFixture fixture(R"(
        script: function before.any(action) print("root", action.verb) end
        prototypes:
          thing: {script: 'function before.take() print("thing", self.name) end'}
          gem: {prototype: thing, script: 'function before.take() print("gem") end'}
        rooms:
          hall:
            script: function before.take() print("hall") end
            contents:
              - actor: Hero
                label: hero
                script: function after.doing.take() print("doing") end
              - actor: guard
                script: function after.seeing.take(action) print("saw", action.noun.name) end
              - {prototype: gem, name: ruby, script: 'function before.take() print("own") end'}
              - {item: bell, script: 'function before.take() print("bell") end'})");
    fixture.run_command("take ruby");
    CHECK(fixture.take_printed_output() ==
          "root\ttake\nhall\nown\ngem\nthing\truby\ndoing\nsaw\truby");
}

TEST_CASE("departure, arrival and turn hooks run, and a departure can be refused") {
    ScriptFixture fixture(R"(
        rooms:
          hall:
            north: "@yard"
            script: |
              function on.depart(action)
                if not action.actor.ready then action:refuse("Not yet.") end
              end
          yard:
            script: function on.arrive(action) print("arrived", action.actor.name) end
            contents: [{item: clock, script: 'function on.turn() print("tick") end'}])");
    CHECK(fixture.run_command("north") == "Not yet.");
    fixture.hero.set("ready", true);
    fixture.run_command("north");
    CHECK(fixture.take_printed_output() == "arrived\tHero\ntick");
}

TEST_CASE("a failing hook names its line, and rolls back the command with its messages") {
    ScriptFixture fixture(R"(contents:
          - item: vase
            label: vase
            script: |
              function after.take(action)
                self.cracked = true
                action:tell("Crack.")
                return self.missing + 1
              end)");
    CHECK(fixture.game.run(fixture.hero, "take vase") == worldtree::Outcome::failed);
    const Output output = fixture.game.take_output();
    REQUIRE(output.faults.size() == 1);
    CHECK(output.faults.front() == SubstringMatcher{"world.yaml:8: attempt to perform arithmetic"});
    CHECK(output.messages.size() == 1);
    CHECK_FALSE(fixture.get_node("@vase").has("cracked"));
    CHECK(fixture.get_node("@vase").parent() != fixture.hero);
}

TEST_CASE("pcall rolls back the changes and messages of the failed function") {
    ScriptFixture fixture;
    CHECK(fixture.run_script(R"(
        self.kept = 1
        print(pcall(function()
          self.lost = 1
          find("@hero"):tell("Never heard.")
          error("no", 0)
        end))
        print(self.kept, self.lost))") == "false\tno\n1\tnil");
    CHECK(fixture.game.take_output().messages.empty());
}

TEST_CASE("pcall also rolls back action:refuse and action:finish") {
    ScriptFixture fixture(R"(
        script: |
          function before.wait(action) pcall(function() action:refuse("No.") error() end) end
          function before.listen(action) pcall(function() action:finish() error() end) end
          function before.smell(action) pcall(function() action:refuse("No.") end) end
        rooms: {hall: })");
    CHECK(fixture.run_command("wait") == "Time passes.");
    CHECK(fixture.run_command("listen") == "You hear nothing unexpected.");
    CHECK(fixture.run_command("smell") == "No.");
}

TEST_CASE("errors in declarations are reported on loading") {
    const auto [code, expected_error] = GENERATE(table<std::string, std::string>({
        {"function before.tkae() end",
         "before.tkae will never run, since the verb \"tkae\" is unknown"},
        {"function on.enter() end", "unknown hook on.enter"},
        {"before.take = 1", "before.take must be a function"},
        {"function timer.a() end function timer.a() end", "timer.a is declared twice"},
        {"verb{name = 'x', gramar = 'x'}", "a verb has no key \"gramar\""},
        {"verb{name = 'x', grammar = 'x [thing'}", "[thing"},
        {"understand('fly', 'soar')", "unknown verb \"fly\""},
        {"every(0, print)", "at least 0.01 seconds"},
        {"local hall = find('@hall')", "cannot be used at a script's top level"},
    }));
    const ScriptFixture fixture("rooms: {hall: }\nscript: |\n  " + code);
    REQUIRE(fixture.load_errors.size() == 1);
    CHECK(fixture.load_errors.front().starts_with("world.yaml:3: "));
    CHECK(fixture.load_errors.front() == SubstringMatcher{expected_error});
}

TEST_CASE("a verb is available only where its node is in scope") {
    ScriptFixture fixture(R"(
        prototypes:
          apple: {}
        rooms:
          shop:
            north: "@street"
            contents:
              - {actor: Hero, label: hero, properties: {gold: 7}}
              - actor: grocer
                properties: {prices: {apple: 5}}
                script: |
                  verb {
                    name = "buy",
                    grammar = {"buy|purchase [text]"},
                    perform = function(action)
                      local price = self["prices/" .. action.text]
                      if action.actor.gold < price then return action:refuse("Too dear.") end
                      action.actor.gold = action.actor.gold - price
                      local goods = action.actor:spawn(action.text)
                      action:report("[The actor] [buys|buy] [a goods].", {goods = goods})
                    end,
                  }
          street:)");
    CHECK(fixture.run_command("purchase apple") == "You buy an apple.");
    CHECK(fixture.hero.child_named("apple"));
    CHECK(fixture.run_command("buy apple") == "Too dear.");
    fixture.hero.set("gold", 5);
    fixture.run_command("north");
    CHECK(fixture.game.run(fixture.hero, "buy apple") == worldtree::Outcome::refused);
    CHECK(fixture.hero.integer("gold") == 5);
}

TEST_CASE("a script replaces a standard verb where its node is in scope, and adds patterns") {
    ScriptFixture fixture(R"(
        script: |
          understand("take", "pinch [thing]")
          verb{name = "pull", grammar = "pull [thing]"}
          verb{name = "about", grammar = "about", out_of_world = true,
               perform = function(action) action:tell("A test.") end}
        rooms:
          chapel:
            north: "@yard"
            script: verb{name = "wait", perform = function(action) action:tell("Amen.") end}
            contents:
              - {item: candle, label: candle}
              - {item: rope, script: 'function instead.pull(action) action:tell("Dong.") end'}
          yard:)");
    CHECK(fixture.run_command("about") == "A test.");
    CHECK(fixture.tree.now() == Duration{});
    CHECK(fixture.run_command("pull rope") == "Dong.");
    CHECK(fixture.run_command("pull candle") == "Nothing happens.");
    fixture.run_command("pinch candle");
    CHECK(fixture.get_node("@candle").parent() == fixture.hero);
    CHECK(fixture.run_command("wait") == "Amen.");
    fixture.run_command("north");
    CHECK(fixture.game.run(fixture.hero, "wait") == worldtree::Outcome::done);
    CHECK(fixture.run_command("wait") != "Amen.");
}

TEST_CASE("a script performs actions for actors, moves them, and ends the game") {
    ScriptFixture fixture(R"(
        rooms:
          hall:
            script_exposes: {"@cell": sight}
            script: |
              function before.wait(action) action:first("take", self:child("coin")) end
              function after.drop(action) action.actor:send(find("@cell")) end
            contents: [{item: coin, label: coin}]
          cell:
            script: function on.arrive() game.finish("Caught.") end)");
    fixture.run_command("wait");
    CHECK(fixture.get_node("@coin").parent() == fixture.hero);
    CHECK(fixture.run_command("drop coin") == SubstringMatcher{"Caught."});
    CHECK(fixture.hero.parent() == fixture.get_node("@cell"));
    CHECK(fixture.run_script("print(game.ending())") == "Caught.");
}

TEST_CASE("every runs for each instance, however it was created, and each fails independently") {
    ScriptFixture fixture(R"(
        prototypes:
          plant: {script: 'every(30, function() self.height = self.height + 1 end)'}
          fern: {prototype: plant, properties: {height: 0}}
        rooms:
          hall:
            script: every(20, function() self.hours = (self.hours or 0) + 1 end)
            contents: [{prototype: plant}, {prototype: fern, label: old}])");
    CHECK(fixture.advance_clock(29) == Lines{});
    CHECK(fixture.advance_clock(1).size() == 1);
    const Node new_fern =
        fixture.get_node("@hall").spawn(fixture.tree.find_prototype("fern").value());
    fixture.scripts.start();
    fixture.advance_clock(30);
    CHECK(fixture.get_node("@old").integer("height") == 2);
    CHECK(new_fern.integer("height") == 1);
    CHECK(fixture.get_node("@hall").integer("hours") == 3);
}

TEST_CASE("timers call the script later, with their data") {
    ScriptFixture fixture(R"(
        contents:
          - item: bomb
            label: bomb
            timers: {drip: {handler: script, delay: 1s, data: plop}}
            script: |
              function timer.drip(data) print(data) end
              function timer.fuse(data)
                print(game.now(), data[2])
                self:destroy()
              end)");
    CHECK(fixture.run_script_as("@bomb", R"(
        self:start_timer("fuse", 2.5, {data = {1, "bang"}})
        print(self:timer_left("fuse"), self:timer_left("other")))") == "2.5\tnil");
    CHECK(fixture.run_script_as("@bomb", "self:start_timer('fuze', 1)") ==
          "test.lua:1: no script of @bomb declares timer.fuze");
    CHECK(fixture.advance_clock(3) == Lines{});
    CHECK(fixture.take_printed_output() == "plop\n2.5\tbang");
    CHECK_FALSE(fixture.tree.find("@bomb"));
}

TEST_CASE("methods run with their own self, and implement effects and modifiers") {
    ScriptFixture fixture(R"(
        script: |
          function effect_method.halve(current, node) return current // 2 + #node.name end
          function stat_method.square(current) return current * current end
          function stat_method.impure() return math.random(6) end
        contents:
          - actor: Hero
            label: hero
            stats: {hp: 20, luck: 3}
          - container: safe
            label: safe
            closed: true
            properties: {sum: 5}
            script: |
              function method.deposit(amount)
                self.sum = self.sum + amount
                if amount < 0 then error("no withdrawals") end
                return self.sum, self
              end)");
    CHECK(fixture.run_script_as("@hero", "print(find('@safe'):call('deposit', 2))") == "7\tsafe");
    CHECK(fixture.run_script_as("@hero", "find('@safe'):call('deposit', -1)") ==
          "test.lua:1: world.yaml:17: no withdrawals");
    CHECK(fixture.run_script_as(
              "@hero", "print(self:apply{property = 'stats/hp', method = 'halve'})") == "14\t20");
    CHECK(fixture.run_script_as("@hero", R"(
        self:grant_boost{id = "luck", duration = 60,
                         modifiers = {{stat = "stats/luck", method = "square"}}}
        print(self:stat("stats/luck"), self:boost_left("luck")))") == "9\t60");
    CHECK(fixture.run_script_as("@hero", R"(
        self:set_modifiers("dice", {stat = "stats/hp", method = "impure"}))") == "");
    CHECK_THROWS_CODE(fixture.tree.at("@hero").stat("stats/hp"), invalid_argument,
                      "cannot be used in a stat method");
}

TEST_CASE("interceptors adjust, veto and mask, and cannot change the world") {
    ScriptFixture fixture(R"(
        contents:
          - item: dial
            label: dial
            properties: {level: 1, code: "1234"}
            guards:
              level: {action: write, path: level, interceptor: clamp}
              code: {action: read, path: code, interceptor: mask}
              trap: {action: write, path: trap, interceptor: mutate}
            script: |
              function interceptor.clamp(value)
                if pcall(math.abs, value) then return math.min(value, 10) end
              end
              function interceptor.mask(value, path, viewer, node)
                return viewer:has_tag("spy") and node[path] or "****"
              end
              function interceptor.mutate(value) self.mutated = true return value end)");
    const Node dial = fixture.get_node("@dial");
    dial.set("level", 99);
    CHECK(dial.integer("level") == 10);
    CHECK_THROWS_CODE(dial.set("level", "high"), denied, "");
    CHECK(dial.as(fixture.hero).text("code") == "****");
    fixture.hero.add_tag("spy");
    CHECK(dial.as(fixture.hero).text("code") == "1234");
    CHECK_THROWS_CODE(dial.set("trap", 1), denied, "world.yaml:17: ");
    CHECK_FALSE(dial.has("mutated"));
}

TEST_CASE("persistent script state is in properties, so it is undone and saved") {
    ScriptFixture fixture(R"(
        script: |
          local calls = 0
          function after.wait(action)
            calls = calls + 1
            self.waits = (self.waits or 0) + 1
            print(calls, self.waits)
          end
          function after.look() total = 1 end
          every(100, function() self.rung = true end)
        rooms: {hall: })");
    fixture.tree.set_undo_limit(5);
    fixture.run_command("wait. wait");
    REQUIRE(fixture.tree.undo());
    fixture.run_command("wait");
    CHECK(fixture.take_printed_output() == "1\t1\n1\t2\n1\t2");
    CHECK(fixture.run_command("look") ==
          SubstringMatcher{"world.yaml:9: the global \"total\" would not persist"});

    Store::create(fixture.directory / "saved.db").save(fixture.tree);
    Tree tree = Store::open(fixture.directory / "saved.db").load();
    Game game(tree);
    Scripts scripts(game);
    CHECK(scripts.load() == Lines{});
    game.perform(tree.at("@hero"), {.verb = "wait"});
    game.advance(std::chrono::seconds(80));
    CHECK(tree.root().integer("waits") == 3);
    CHECK(tree.root().flag("rung"));
}

TEST_CASE("properties keep their types in a round trip through Lua") {
    ScriptFixture fixture;
    fixture.run_script(
        R"(self.list = {1, 2.0, "three", true, find("@hall"), {}}; self:set("kind", "x"))");
    const Value list = fixture.tree.root().get("list").value();
    CHECK(list == Value(Value::List{1, 2.0, "three", true, fixture.get_node("@hall").link(),
                                    Value::List{}}));
    CHECK(fixture.run_script("print(table.unpack(self.list))") ==
          "1\t2.0\tthree\ttrue\thall\ttable");
    CHECK(fixture.run_script("print(self.kind, self:get('kind'))") == "root\tx");
    CHECK(fixture.run_script("self.list = nil; print(self.list)") == "nil");
    for (const std::string value : {"{1, a = 1}", "{1, nil, 3}", "print", "0/0", "'\\xff'"}) {
        CHECK(fixture.run_script("self.p = " + value).starts_with("test.lua:1: "));
    }
    CHECK(fixture.run_script("self.destroy()") == SubstringMatcher{"methods take a colon"});
}

TEST_CASE("the reply of a verb without a perform function can be overridden") {
    ScriptFixture fixture("script: verb{name = 'pray', grammar = 'pray'}\nrooms: {hall: }");
    CHECK(fixture.run_command("pray") == "Nothing happens.");
    fixture.tree.root().set("messages/game.no_effect", "Nobody listens.");
    CHECK(fixture.run_command("pray") == "Nobody listens.");
}

TEST_CASE("the village's give verb transfers only integer amounts of gold") {
    ScriptFixture fixture("rooms: {hall: {contents: [{actor: Bob, label: bob}]}}");
    fixture.scripts.install(fixture.tree.root(),
                            read_script(WORLDTREE_SOURCE_DIR "/examples/village/customs.lua"));
    fixture.game.join(fixture.get_node("@bob"));
    fixture.hero.set("gold", 20);
    CHECK(fixture.run_command("give 1.5 gold to bob") == "Gold comes in whole coins.");
    CHECK(fixture.run_command("give 5 gold to bob") == "You give 5 gold to Bob.");
    CHECK(fixture.hero.integer("gold") == 15);
}

TEST_CASE("a verb installed on an object takes priority over the same verb on an ancestor") {
    const auto make_pray_script = [](const std::string& reply) {
        return Script{.text =
                          "verb{name = 'pray', grammar = 'pray', perform = function(action) "
                          "action:tell('" +
                          reply + "') end}"};
    };
    ScriptFixture fixture("rooms: {hall: {contents: [{item: idol, label: idol}]}}");
    fixture.scripts.install(fixture.tree.root(), make_pray_script("Silence."));
    CHECK(fixture.run_command("pray") == "Silence.");
    fixture.scripts.install(fixture.get_node("@idol"), make_pray_script("It nods."));
    CHECK(fixture.run_command("pray") == "It nods.");
}
