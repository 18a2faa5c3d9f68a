#include "support/support.hpp"
#include "worldtree/markup.hpp"

using namespace worldtree;

namespace {

std::string wrap_text(std::string_view text, std::size_t width) {
    return for_terminal(text, {.width = width});
}

}  // namespace

TEST_CASE("text without spaces is wrapped by display width") {
    CHECK(wrap_text("这是一间很长的房间没有窗户", 10) == "这是一间很\n长的房间没\n有窗户");
    CHECK(wrap_text("これはとてもながいへやです", 11) == "これはとて\nもながいへ\nやです");
    CHECK(wrap_text("See: 这是一间很长的房间", 10) == "See: 这是\n一间很长的\n房间");
}

TEST_CASE("a wrapped line never starts with closing punctuation") {
    CHECK(wrap_text("房间很大。门开着，风很冷。", 8) == "房间很\n大。门开\n着，风很\n冷。");
}

TEST_CASE("Thai is wrapped between its words") {
    CHECK(wrap_text("ภาษาไทยภาษาไทยภาษาไทย", 8) == "ภาษาไทย\nภาษาไทย\nภาษาไทย");
}

TEST_CASE("a run without a break opportunity is split between grapheme clusters") {
    CHECK(wrap_text("！！！！！", 4) == "！！\n！！\n！");
    CHECK(wrap_text("e\u0301e\u0301e\u0301", 2) == "e\u0301e\u0301\ne\u0301");
}

TEST_CASE("colour codes inside a wrapped word keep their position and have no width") {
    CHECK(for_terminal("一二{red}三四{reset}五六", {.width = 6, .colours = ColourDepth::ansi_16}) ==
          "一二\x1b[31m三\n四\x1b[0m五六");
}

TEST_CASE("display width counts terminal columns") {
    CHECK(get_display_width("Søren") == 5);
    CHECK(get_display_width("e\u0301") == 1);
    CHECK(get_display_width("日本a") == 5);
    CHECK(get_display_width("\u1112\u1161\u11ab") == 2);  // One Hangul syllable, decomposed.
    CHECK(get_display_width("👩\u200d👩\u200d👧") == 2);
    CHECK(get_display_width("👍🏽") == 2);
    CHECK(get_display_width("\u2764\ufe0f") == 2);
    CHECK(get_display_width("a\xff") == 2);
}

TEST_CASE("padding and truncation use display width") {
    CHECK(pad_to_width("日本", 6) == "日本  ");
    CHECK(pad_to_width("日本", 3) == "日本");
    CHECK(truncate_to_width("日本語", 5) == "日本");
    CHECK(truncate_to_width("a👩\u200d👧b", 3) == "a👩\u200d👧");
    CHECK(truncate_to_width("abc", 2) == "ab");
}
