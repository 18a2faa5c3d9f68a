// The sandbox's library compared with Lua 5.4's. Each expected result is what `lua5.4` prints.

#include <fmt/format.h>

#include "lua/script_fixture.hpp"

using namespace worldtree;
using namespace worldtree::test;

TEST_CASE("patterns, metatables and math.random behave as in Lua 5.4") {
    const auto [code, expected] = GENERATE(table<std::string, std::string>({
        {R"(print(("lazy"):gsub("[%z\1-\31]", "?")))", "lazy\t0"},
        {R"(print(("a\0z"):find("%z"), ("z\0"):match("%Z+")))", "2\tz"},
        {"local s = '' for c in ('acdglpsuwxAW'):gmatch('.') do "
         "s = s .. select(2, ('aF7 !\\t\\200'):gsub('%' .. c, '')) end print(s)",
         "211411213354"},
        {"local C = {} function C:get() return 7 end "
         "function C:new() local o = {} setmetatable(o, self) self.__index = self return o end "
         "print(C:new():get())",
         "7"},
        {"local m = {} local o = setmetatable({}, m) m.__len = function() return 4 end "
         "print(#o, getmetatable(o) == m)",
         "4\ttrue"},
        {"print(pcall(setmetatable, setmetatable({}, {__metatable = 1}), {}))",
         "false\tcannot change a protected metatable"},
        {"print(math.type(math.random(0)), math.random(0) ~= math.random(0))", "integer\ttrue"},
        {"local f = ('a'):gmatch('a') f() print(select('#', f()))", "0"},
        {"print(xpcall(error, function(e) return e, 2 end, 'a'))", "false\ta"},
        {"print(tostring(setmetatable({}, {__name = 'Point'})):match('%a+'))", "Point"},
        {"local t = {3, nil, 1} table.sort(t, function(a, b) return (a or 0) < (b or 0) end) "
         "print(table.unpack(t, 1, 3))",
         "nil\t1\t3"},
        {"print(pcall(math.random, 1, 2, 3))", "false\twrong number of arguments"},
        {"local f, t, k = pairs{5, 6} print(f(t, k), f(t, k), f(t, 1))", "1\t1\t2\t6"},
        {"local n = 0 for _, v in pairs{[{}] = 1, [print] = 2, [type] = 4} do n = n + v end "
         "print(n)",
         "7"},
    }));
    CAPTURE(code);
    CHECK(ScriptFixture().run_script(code) == expected);
}

TEST_CASE("a table with string keys is stored as a map") {
    ScriptFixture fixture;
    CHECK(fixture.run_script(R"(
        self.prices = {oil = 2, bulk = {ten = 15}, empty = {}}
        for key in pairs(self.prices) do print(key) end
        print(self.prices.bulk.ten))") == "bulk\nempty\noil\n15");
    CHECK(
        fixture.tree.root().get("prices") ==
        Value(Value::Map{{"oil", 2}, {"bulk", Value::Map{{"ten", 15}}}, {"empty", Value::List{}}}));
    fixture.run_script("self.prices = {}");
    CHECK(fixture.tree.root().get("prices") == Value(Value::Map()));
    CHECK(fixture.run_script("self.prices = {1, a = 2}") ==
          SubstringMatcher{"got 1 string keys and 1 other keys"});
    CHECK(fixture.run_script("local t = {}; t.t = t; self.prices = t") ==
          SubstringMatcher{"exceeds depth 32"});
}

TEST_CASE("backlinks lists the linking nodes that the script can see") {
    ScriptFixture fixture(R"(
rooms:
  hall: {contents: {charter: , mason: {properties: {guild: "@charter"}}}}
  yard: {contents: {spy: {properties: {notes: !map {about: "@charter"}}}}}
)");
    CHECK(fixture.run_script("print(#find('@charter'):backlinks())") == "2");
    CHECK(fixture.run_script("print(find('@charter'):backlinks('notes')[1].name)") == "spy");
    CHECK(fixture.run_script_as("@charter",
                                "local nodes = self:backlinks() "
                                "print(#nodes, nodes[1].name)") == "1\tmason");
}

TEST_CASE("tables and functions as keys are visited in order of creation") {
    CHECK(ScriptFixture().run_script(R"(
        local set, expected = {}, 0
        for i = 1, 100 do set[i % 2 == 0 and {} or function() return i end] = i end
        for _, i in pairs(set) do expected = expected + 1; assert(i == expected) end
        for _, i in next, set do expected = expected + 1; assert(i == expected - 100) end
        print(expected))") == "200");
}

TEST_CASE("a __mode that is added to a metatable later makes no table weak") {
    ScriptFixture fixture("rooms: {hall: }",
                          {.time = std::chrono::seconds(60), .memory = 1U << 20U});
    CHECK(fixture.run_script(R"(
        local meta = {}
        local cache = setmetatable({{}}, meta)
        meta.__mode = "v"
        for i = 1, 100 do local garbage = ("x"):rep(1e5) end
        print(type(cache[1])))") == "table");
}

// At 40,000 keys, a quadratic `next` needs 800 million steps and exceeds the script's limit.
TEST_CASE("next is linear in traversals, in draining a table and in tests for emptiness") {
    ScriptFixture fixture("rooms: {hall: }", {.time = std::chrono::seconds(20)});
    CHECK(fixture.run_script(R"(
        local t, count, previous = {}, 0, ""
        for i = 1, 40000 do t["k" .. i] = i; assert(next(t)) end
        for key in next, t do count = count + 1 end
        local copy = {}
        for key, value in pairs(t) do copy[key] = value end
        for key in next, copy do assert(key > previous); previous = key; count = count + 1 end
        while next(t) do t[next(t)] = nil; count = count + 1 end
        print(count))") == "120000");
}

TEST_CASE("next visits each key once, however the table changed between traversals") {
    ScriptFixture fixture;
    fixture.tree.seed_random(1);
    CHECK(fixture.run_script(R"(
        local t, traversal_count = {}, 0
        for round = 1, 300 do
          for _ = 1, math.random(40) do
            t[math.random(400)] = math.random(3) > 1 or nil
            for _ = 1, 3 do assert(next(t) == nil or t[next(t)]) end
          end
          local unvisited = {}
          for key in pairs(t) do unvisited[key] = true end
          for key in next, t do
            assert(unvisited[key])
            unvisited[key] = nil
            if math.random(20) == 1 then t[key] = nil; next(t) end
          end
          for key in pairs(unvisited) do error("missed " .. key) end
          traversal_count = traversal_count + 1
        end
        print(traversal_count))") == "300");
}
