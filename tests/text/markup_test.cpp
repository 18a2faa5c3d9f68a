#include "worldtree/markup.hpp"

#include "support/support.hpp"

using namespace worldtree;

namespace {

std::string render_wrapped(std::string_view text, std::size_t width) {
    return for_terminal(text, {.width = width, .colours = ColourDepth::none});
}

std::string render_coloured(std::string_view text, ColourDepth depth) {
    return for_terminal(text, {.width = 0, .colours = depth});
}

}  // namespace

TEST_CASE("styles accumulate until a reset") {
    const auto spans = spans_of("a {red}b{red}{{{bold}{on-#0000ff}c{reset}{sic}{green}");

    REQUIRE(spans.size() == 4);
    CHECK(spans[1].text == "b{");
    CHECK(spans[1].style.colour == "red");
    CHECK_FALSE(spans[1].style.bold);
    CHECK(spans[2].style.colour == "red");
    CHECK(spans[2].style.background == "#0000ff");
    CHECK(spans[2].style.bold);
    CHECK(spans[3].text == "{sic}");
    CHECK(spans[3].style == TextStyle{});
}

TEST_CASE("a colour maps to the nearest supported one, and is reset at the end") {
    CHECK(render_coloured("{#ff8700}x", ColourDepth::rgb) == "\x1b[38;2;255;135;0mx\x1b[0m");
    CHECK(render_coloured("{#ff8700}x", ColourDepth::ansi_256) == "\x1b[38;5;208mx\x1b[0m");
    CHECK(render_coloured("{#ff8700}x", ColourDepth::ansi_16) == "\x1b[93mx\x1b[0m");
    CHECK(render_coloured("{#ff8700}x", ColourDepth::none) == "x");
    CHECK(render_coloured("{bold}{on-orange}x{reset}y", ColourDepth::ansi_16) ==
          "\x1b[1;43mx\x1b[0my");
}

TEST_CASE("lines break between words, counting columns") {
    CHECK(render_wrapped("one {red}two{reset} three", 7) == "one two\nthree");
    CHECK(render_wrapped("déjà éé x", 7) == "déjà éé\nx");
    CHECK(render_wrapped("日本 語学", 8) == "日本\n語学");
    CHECK(render_wrapped("a unpronounceable b", 5) == "a\nunpronounceable\nb");
    CHECK(render_wrapped("list:\r\n  a\tb", 0) == "list:\n  a     b");
}

TEST_CASE("escape sequences and invalid bytes in text are escaped") {
    CHECK(render_coloured("a\x1b[2Jb\xff", ColourDepth::rgb) == "a\\x1b[2Jb\\xff");
}
