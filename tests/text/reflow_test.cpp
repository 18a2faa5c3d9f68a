#include "support/support.hpp"
#include "worldtree/markup.hpp"

using namespace worldtree;

TEST_CASE("hard-wrapped prose is reflowed to the terminal's width") {
    const std::string text =
        "   The mill stands at the bend of the river, where the water runs fastest and\n"
        "the wheel never stops.  Sacks of flour are stacked against the northern wall.\n"
        "A ladder leads up to the loft, and the road to the village lies south of the\n"
        "Old Bridge.";

    CHECK(for_terminal(text, {.width = 60}) ==
          "   The mill stands at the bend of the river, where the water\n"
          "runs fastest and the wheel never stops.  Sacks of flour are\n"
          "stacked against the northern wall. A ladder leads up to the\n"
          "loft, and the road to the village lies south of the Old\n"
          "Bridge.");
    CHECK(for_terminal(text, {.width = 0}) == text);
}

TEST_CASE("reflow keeps paragraphs, markup and the art between them") {
    CHECK(
        reflow_text(
            "   The {red}first{reset} paragraph is long enough to have been wrapped by a well-\n"
            "meaning editor.\n"
            "   The second paragraph is also long enough to have been wrapped by that\n"
            "{blue}editor{reset}, and it reads:\n"
            "+----------+\n"
            "| KEEP OUT |\n"
            "+----------+\n"
            "\n"
            "That is all.\n") ==
        "   The {red}first{reset} paragraph is long enough to have been wrapped by a well-meaning "
        "editor.\n"
        "   The second paragraph is also long enough to have been wrapped by that "
        "{blue}editor{reset}, and it reads:\n"
        "+----------+\n"
        "| KEEP OUT |\n"
        "+----------+\n"
        "\n"
        "That is all.\n");
}

TEST_CASE("hard-wrapped Chinese is joined without a space") {
    CHECK(
        reflow_text("这是一间很长的房间，墙上挂着一幅画，画里有山有水还有一条小船和一\n个渔夫。") ==
        "这是一间很长的房间，墙上挂着一幅画，画里有山有水还有一条小船和一个渔夫。");
}

TEST_CASE("verse, lists, tables, signs and separate sentences are not reflowed") {
    const std::string text = GENERATE(
        "The miller ground the barley when the morning sun was low,\n"
        "And all the while the river kept on telling him to go,\n"
        "But he had sacks to carry and a dozen fields to sow.",
        "the wheel turns\nthe river runs\nthe miller sleeps.",
        "- a sack of the finest white flour that the mill has ever ground for anyone\n"
        "- a second sack.",
        "1. Pay the miller before you unload your cart, whatever he may tell you\n"
        "2. Mind the wheel.",
        "flour, white, by the sack or by the half sack            12 coins\n"
        "bran, by the bucket                                       2 coins.",
        "              Welcome to the mill of the ancient and worshipful\n"
        "                      company of millers.",
        "*  no carts may be left standing in the yard after the hour of dusk  *\n"
        "*  by order of the miller.                                           *",
        "A tall miller stands here, brushing flour from the sleeves of his old coat.\n"
        "A grey cat is asleep on the highest of the sacks, with one eye left open. (x2)\n"
        "A broom leans on the wall.",
        "", "\n\n");

    CHECK(reflow_text(text) == text);
}
