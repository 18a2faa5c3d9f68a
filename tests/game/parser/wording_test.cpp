#include "worldtree/game/wording.hpp"

#include "game/parser/parser_fixture.hpp"
#include "worldtree/game/traits.hpp"
#include "worldtree/markup.hpp"

namespace worldtree::test {

TEST_CASE_METHOD(ParserFixture, "a name has the correct articles and plural") {
    const auto format_forms = [&](std::string_view name) {
        const Item object = add_item(name);
        return name_of(object, Article::indefinite) + "; " + name_of(object, Article::definite) +
               "; " + plural_of(object);
    };
    CHECK(format_forms("iron key") == "an iron key; the iron key; iron keys");
    CHECK(format_forms("a long sword") == "a long sword; the long sword; long swords");
    CHECK(format_forms("A Torch") == "a Torch; the Torch; Torches");
    CHECK(format_forms("the cityguard") == "the cityguard; the cityguard; cityguards");
    CHECK(format_forms("some water") == "some water; the water; water");
    CHECK(format_forms("Émile") == "Émile; Émile; Émiles");
    CHECK(format_forms("épée") == "an épée; the épée; épées");
    CHECK(format_forms("hourglass") == "an hourglass; the hourglass; hourglasses");
    CHECK(format_forms("unicorn") == "a unicorn; the unicorn; unicorns");
    CHECK(format_forms("loaf of bread") == "a loaf of bread; the loaf of bread; loaves of bread");
    CHECK(format_forms("swordsman (asleep)").ends_with("; swordsmen (asleep)"));
    CHECK(format_forms("{red}a ruby{reset}") ==
          "a {red}ruby{reset}; the {red}ruby{reset}; {red}rubies{reset}");
    CHECK(format_forms("{blue}opal").starts_with("an {blue}opal"));

    const Item boots = add_item("boots");
    boots.add_tag("plural");
    CHECK(name_of(boots, Article::indefinite) == "some boots");
    CHECK(list_of({boots, boots}) == "two lots of boots");
    boots.set("article", "your");
    boots.set("plural_name", "pairs of boots");
    CHECK(name_of(boots, Article::definite) == "your boots");
    CHECK(list_of({boots, boots}) == "two pairs of boots");
    CHECK(name_of(area.add<Room>("The Temple")) == "The Temple");
}

TEST_CASE_METHOD(ParserFixture, "an exit is named by its door") {
    const Exit exit = room.connect("north", area.add<Room>("Yard"));
    CHECK(name_of(exit, Article::definite) == "the way north");
    exit.set("closed", true);
    CHECK(name_of(exit, Article::definite) == "the door");
    exit.set("keywords", Value::List{"gate", "iron"});
    CHECK(name_of(exit, Article::definite) == "the gate");
    exit.set("door", "oak door");
    CHECK(name_of(exit, Article::indefinite) == "an oak door");
}

TEST_CASE_METHOD(ParserFixture, "a list counts objects of the same name") {
    std::vector<Node> objects{add_item("coin"), add_item("lamp"), add_item("coin"),
                              room.add<Actor>("Bob")};
    CHECK(list_of({}) == "nothing");
    CHECK(list_of(objects) == "two coins, a lamp and Bob");
    CHECK(list_of(objects, Article::definite, "or") == "the two coins, the lamp or Bob");
    objects.insert(objects.end(), 100, objects.front());
    CHECK(list_of(objects) == "102 coins, a lamp and Bob");
}

TEST_CASE_METHOD(ParserFixture, "a template is rendered for its recipient") {
    const Actor guard = room.add<Actor>("the cityguard");
    const Item apple = add_item("{red}apple{reset}");
    const TemplateArguments arguments{{"actor", hero}, {"noun", apple}, {"text", "[noun]"}};
    const std::string_view take_template = "[The actor] [takes|take] [a noun].";

    CHECK(fill(take_template, arguments, hero) == "You take an {red}apple{reset}.");
    CHECK(fill(take_template, arguments, guard) == "The hero takes an {red}apple{reset}.");
    CHECK(fill(take_template, {{"actor", hero.as(hero)}, {"noun", apple.as(hero)}},
               guard.as(guard)) == "The hero takes an {red}apple{reset}.");
    CHECK(fill(take_template, {{"actor", hero}, {"noun", hero}}, hero) == "You take yourself.");
    CHECK(fill("[Noun] [[noun] [text] [other] [ [", arguments, hero) ==
          "{red}Apple{reset} [noun] [noun] [other] [ [");
    CHECK(fill("[The all:or] [is|are] here.", {{"all", std::vector<Node>{guard, hero}}}, hero) ==
          "The cityguard or you are here.");

    room.set("dark", true);
    CHECK(fill(take_template, arguments, guard) == "Someone takes something.");
    apple.destroy();
    CHECK(fill(take_template, arguments, hero) == "You take something.");
}

TEST_CASE("as_plain_text escapes markup and removes control characters") {
    CHECK(strip_markup(as_plain_text("{red}{{x} [noun]")) == "{red}{{x} [noun]");
    CHECK(as_plain_text("a\x1b[31m\r\nb\a\xff") == "a[31m  b\uFFFD");
}

TEST_CASE_METHOD(ParserFixture, "a trait is a tag or a property, unless it is guarded") {
    const Item helm = add_item("helm");
    helm.add_tag("wear-head");
    helm.set("cursed", true);
    CHECK(matches_slot_kind(helm, "wearable", hero));
    CHECK(matches_slot_kind(helm, "cursed", hero));
    CHECK_FALSE(matches_slot_kind(helm, "edible", hero));

    helm.set_guard("secret", {.action = "read", .rule = "false"});
    CHECK_FALSE(has_trait(helm.as(hero), "cursed"));
    CHECK(name_of(helm.as(hero), Article::indefinite) == "a helm");
}

}  // namespace worldtree::test
