// The sandbox: isolation from the system, time and memory limits, and determinism.

#include <fmt/format.h>

#include "lua/script_fixture.hpp"

using namespace worldtree;
using namespace worldtree::test;
using namespace std::chrono_literals;

namespace {

constexpr std::string_view single_room_source = "rooms: {hall: }";
constexpr std::size_t mebibyte = std::size_t{1} << 20U;

}  // namespace

TEST_CASE("scripts have no files, processes, network or loaders") {
    ScriptFixture fixture;
    CHECK(fixture.run_script(R"(
        local names = {}
        for name in pairs(_G) do names[#names + 1] = name end
        print(table.concat(names, " ")))") ==
          "_G _VERSION assert error find game getmetatable ipairs math next pairs pcall print "
          "rawequal rawget rawlen rawset select self setmetatable string table tonumber tostring "
          "type utf8 xpcall");
    CHECK(fixture.run_script("print(string.dump, ('').dump, string.pack, math.randomseed)") ==
          "nil\tnil\tnil\tnil");
    CHECK(fixture.run_script("\x1bLuaT") == SubstringMatcher{"attempt to load a binary chunk"});
    CHECK(fixture.run_script("print(getmetatable(self))") == "node");
    CHECK(fixture.run_script("setmetatable(self, {})") == SubstringMatcher{"table expected"});
}

TEST_CASE("changes to the library do not persist to the next call") {
    ScriptFixture fixture;
    CHECK(fixture.run_script("getmetatable('').__index.upper = nil; math.pi = 3; leak = 1") == "");
    CHECK(fixture.run_script("print(('a'):upper(), math.pi > 3, leak)") == "A\ttrue\tnil");
}

TEST_CASE("a declared function starts with a reset state, however the previous call ended") {
    ScriptFixture fixture(R"(
        script: |
          function method.corrupt_globals()
            getmetatable("").__index.upper = nil
            math.pi = 3
            table = nil
            for i = 1, 500 do rawset(_G, "leak" .. i, {}) end
            new_global = true
          end
          function method.exhaust_memory()
            math.pi = 3
            local t = {}
            while true do t[#t + 1] = ("x"):rep(100) .. #t end
          end
          function method.create_garbage()
            string, utf8 = nil, nil
            for i = 1, 50 do local s = ("x"):rep(1e5) end
          end
          function method.inspect_globals()
            return ("a"):upper(), math.pi > 3, type(table), utf8.len("é"), leak1
          end
          function method.call_nested()
            math.pi = 3
            local _, is_fresh = self:call("inspect_globals")
            return is_fresh, math.pi
          end
        rooms: {hall: })",
                          {.time = 60s, .memory = mebibyte});
    const std::string inspection_code = "print(self:call('inspect_globals'))";
    const std::string expected_output = "A\ttrue\ttable\t1\tnil";
    CHECK(fixture.run_script("self:call('corrupt_globals')") ==
          SubstringMatcher{"would not persist"});
    CHECK(fixture.run_script(inspection_code) == expected_output);
    CHECK(fixture.run_script("self:call('exhaust_memory')") ==
          SubstringMatcher{"memory limit of 1 MiB"});
    CHECK(fixture.run_script(inspection_code) == expected_output);
    CHECK(fixture.run_script("for i = 1, 20 do self:call('create_garbage') end " +
                             inspection_code) == expected_output);
    CHECK(fixture.run_script("print(self:call('call_nested'))") == "true\t3");
}

TEST_CASE("a non-terminating script is stopped, and its changes are rolled back") {
    const std::string endless_code = GENERATE(
        as<std::string>(), "while true do end", "local function f() return f() end f()",
        "table.move({}, 1, math.maxinteger - 1, 2)",
        "table.insert(setmetatable({}, {__len = function() return 1 << 62 end}), 1, 0)",
        "table.remove(setmetatable({}, {__len = function() return 1 << 62 end}), 1)",
        "table.concat(setmetatable({}, {__index = function() return '' end}), '', 1, 1 << 62)",
        "table.sort({2, 1}, function() while true do end end)",
        "('a'):rep(40):find(('a*'):rep(20) .. 'b')",
        "('a'):rep(40):gsub(('a?'):rep(40) .. ('a'):rep(40) .. 'b', '')",
        "for _ in ('a'):rep(40):gmatch(('a-'):rep(20) .. 'b') do end",
        "local s = ('x'):rep(1 << 22) while true do s:find('y') end",
        "local s = ('x'):rep(1 << 22) while true do s:upper() end",
        "local s = ('x'):rep(1 << 22) while true do utf8.len(s) end",
        "local x <close> = setmetatable({}, {__close = function() while true do end end})",
        "local x <close> = setmetatable({}, {__close = function() while true do end end}) "
        "while true do end",
        "xpcall(error, function() while true do end end)",
        "xpcall(function() while true do end end, function() while true do end end)",
        "while true do pcall(function() while true do end end) end",
        "pcall(function() while true do end end)",
        "error(tostring(setmetatable({}, {__tostring = function() while true do end end})))",
        "string = nil; while true do ('').rep('', 1e15) end");
    CAPTURE(endless_code);
    ScriptFixture fixture(single_room_source, {.time = 30ms});
    CHECK(fixture.run_script("self.begun = true; do " + endless_code + " end") ==
          "test.lua:1: the script exceeds its time limit of 0.03 s");
    CHECK_FALSE(fixture.tree.root().has("begun"));
}

TEST_CASE("a script that exceeds the memory limit is stopped, even inside pcall") {
    const std::string allocating_code = GENERATE(
        as<std::string>(), "local s = ('x'):rep(1e9)", "string = nil; local s = ('').rep('x', 1e9)",
        "local s = 'x' while true do s = s .. s end",
        "local t = {} while true do t[#t + 1] = {} end",
        "local s = ('x'):rep(1e4) for i = 1, 1e9 do self['p' .. i] = s end",
        "local t = {1} for i = 1, 30 do t = {t, t} end self.p = t",
        "while true do find('@hall'):add('item', 'dust') end",
        "local s = ('x'):rep(1e4) while true do find('@hero'):tell(s) end",
        "local s = ('x'):rep(1e4) while true do print(s) end",
        "find('@hero'):tell(('[a]'):rep(1e4), {a = ('x'):rep(1e4)})");
    const std::string code =
        GENERATE(false, true) ? "pcall(function() " + allocating_code + " end)" : allocating_code;
    CAPTURE(code);
    ScriptFixture fixture(single_room_source, {.time = 60s, .memory = mebibyte});
    const std::size_t old_node_count = fixture.tree.size();
    CHECK(fixture.run_script(code) == "test.lua:1: the script exceeds its memory limit of 1 MiB");
    CHECK(fixture.tree.size() == old_node_count);
    CHECK(fixture.game.take_output().messages.empty());
    CHECK(fixture.run_script("print(#('x'):rep(1e5))") == "100000");
}

TEST_CASE("garbage does not count against the memory limit") {
    ScriptFixture fixture(single_room_source, {.time = 60s, .memory = mebibyte});
    CHECK(fixture.run_script("for i = 1, 100 do local s = ('x'):rep(1e5) end print('done')") ==
          "done");
}

TEST_CASE("calls that would hang Lua's own library return immediately") {
    ScriptFixture fixture;
    CHECK(fixture.run_script("print(#(''):rep(1e15))") == "0");
    CHECK(fixture.run_script("table.unpack({}, 1, 1e15)") == SubstringMatcher{"too many results"});
    CHECK(fixture.run_script("setmetatable({}, {__gc = function() while true do end end})") ==
          "test.lua:1: scripts cannot use __gc");
    CHECK(fixture.run_script(R"(
        local meta = {}
        setmetatable({}, meta)
        meta.__gc = function() while true do end end
        print("done"))") == "done");
}

TEST_CASE("pcall does not catch an exception from the host program") {
    Tree tree;
    Game game(tree);
    Scripts scripts(game,
                    {.print = [](std::string_view) { throw std::runtime_error("print failed"); }});
    CHECK_THROWS_CODE(scripts.run({.text = "pcall(print, 1); self.after = true"}, tree.root()),
                      limit, "the script of the root:1: print failed");
    CHECK_FALSE(tree.root().has("after"));
}

TEST_CASE("recursion ends in an error, and not in a crash") {
    ScriptFixture fixture(R"(
        script: |
          function method.recurse(levels)
            local function nest(remaining)
              if remaining == 0 then return self:call("recurse", levels) end
              local _, message = pcall(string.gsub, "a", ".", function() nest(remaining - 1) end)
              error(message, 0)
            end
            nest(levels)
          end
        rooms: {hall: })");
    CHECK(fixture.run_script("self:call('recurse', 0)") ==
          SubstringMatcher{"are nested more than 32 deep"});
    CHECK(fixture.run_script("self:call('recurse', 60)") == SubstringMatcher{" nest"});
    CHECK(fixture.run_script("local function f() return 1 + f() end f()") ==
          SubstringMatcher{"test.lua:1: "});
    CHECK(fixture.run_script("x = " + std::string(1000, '(')) == SubstringMatcher{"overflow"});
    CHECK(fixture.run_script("local t = {} t[1] = t self.p = t") ==
          SubstringMatcher{"list nesting exceeds depth 32"});
}

TEST_CASE("scripts that call each other share one limit") {
    ScriptFixture fixture("script: function method.noop() end\nrooms: {hall: }", {.time = 100ms});
    CHECK(fixture.run_script("while true do pcall(self.call, self, 'noop') end") ==
          SubstringMatcher{"the script exceeds its time limit of 0.1 s"});
}

TEST_CASE("a non-terminating top level is reported on loading") {
    const ScriptFixture fixture("script: while true do end\nrooms: {hall: }", {.time = 30ms});
    CHECK(fixture.load_errors ==
          Lines{"world.yaml:1: the script exceeds its time limit of 0.03 s"});
}

TEST_CASE("a periodic function that exceeds its limits is disabled for 60 seconds") {
    ScriptFixture fixture(
        "script: every(0.01, function() local s = ('x'):rep(1e9) end)\nrooms: {hall: }");
    const Lines errors = fixture.advance_clock(10);
    REQUIRE(errors.size() == 1);
    CHECK(errors.front() == SubstringMatcher{"MiB; it is disabled for 60 s"});
    CHECK(fixture.advance_clock(60).size() == 1);
}

TEST_CASE("a script gives the same result on every run") {
    ScriptFixture fixture;
    CHECK(fixture.run_script(R"(
        local t = {pear = 1, apple = 1, [10] = 1, [2.5] = 1, [true] = 1, [self] = 1, fig = 1}
        local by_pairs, by_next = {}, {}
        for key in pairs(t) do by_pairs[#by_pairs + 1] = key == self and "self" or tostring(key) end
        for key in next, t do by_next[#by_next + 1] = key == self and "self" or tostring(key) end
        print(table.concat(by_pairs, " "))
        print(table.concat(by_next, " ")))") ==
          "true 2.5 10 apple fig pear self\ntrue 2.5 10 apple fig pear self");
    CHECK(fixture.run_script("print({}, print, ('%s'):format({}))") == "table\tfunction\ttable");
    CHECK(fixture.run_script("print(('%p'):format({}))") == SubstringMatcher{"cannot use %p"});
    CHECK(fixture.run_script(R"(
        local words = {"bb", "c", "aa", "b", "a"}
        table.sort(words, function(a, b) return #a < #b end)
        print(table.concat(words, " ")))") == "c b a bb aa");

    fixture.tree.set_undo_limit(1);
    const std::string random_code = "print(math.random(), math.random(1e9), math.random(-1e9, 0))";
    const std::string first_output = fixture.run_script(random_code);
    REQUIRE(fixture.tree.undo());
    CHECK(fixture.run_script(random_code) == first_output);
    CHECK(fixture.run_script(random_code) != first_output);
}

TEST_CASE("the string and table functions return the same results as Lua's") {
    // Each result is what Lua 5.4's own library returns.
    const auto [code, expected] = GENERATE(table<std::string, std::string>({
        {"('hello world'):find('o w')", "5\t7"},
        {"('a.b'):find('.', 1, true)", "2\t2"},
        {"('abc'):find('b', -1)", "nil"},
        {"('abc'):find('', 10)", "nil"},
        {"('key = val'):find('(%w+)%s*=%s*(%w+)')", "1\t9\tkey\tval"},
        {"('  trim  '):match('^%s*(.-)%s*$')", "trim"},
        {"('abc'):match('()b()')", "2\t3"},
        {"('f(a(b)c)d'):match('%b()')", "(a(b)c)"},
        {"('THE (quick) fox'):match('%f[%l]%a+')", "quick"},
        {"('xyzzy'):match('(.)%1')", "z"},
        {"('a]-b'):match('[]%-]+')", "]-"},
        {"('hello world'):gsub('o', '0', 1)", "hell0 world\t1"},
        {"('abc'):gsub('%w*', '<%0>')", "<abc>\t1"},
        {"('abc'):gsub('', '-')", "-a-b-c-\t4"},
        {"('aaa'):gsub('^a', 'b')", "baa\t1"},
        {"('$a $b'):gsub('%$(%w)', {a = 1})", "1 $b\t2"},
        {"('a b'):gsub('%a', string.upper)", "A B\t2"},
        {"('k=v, x=y'):gmatch('(%w)=(%w)', 2)()", "x\ty"},
        {"('ab'):rep(3, '-'), ('%5.1f|%-3d|'):format(2.25, 7)", "ab-ab-ab\t  2.2|7  |"},
        {"table.concat(table.move({1, 2, 3}, 1, 3, 2), ',')", "1,1,2,3"},
        {"table.remove({}), table.remove({1, 2}, 1), table.unpack({1, 2, 3}, 2)", "nil\t1\t2\t3"},
        {"xpcall(error, function(e) return e + 1 end, 1)", "false\t2"},
    }));
    CAPTURE(code);
    CHECK(ScriptFixture().run_script(fmt::format("print({})", code)) == expected);
}
