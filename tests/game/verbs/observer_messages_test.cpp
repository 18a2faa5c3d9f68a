// The messages that other players receive.

#include "game/verbs/verb_fixture.hpp"

namespace worldtree::test {

TEST_CASE_METHOD(VerbFixture, "observers see the noun even if it is carried") {
    const Actor bob = add_player("Bob");
    add_player("Cy");
    const Node apple = add_item(room, "apple");
    check_transcript(R"(
        > take apple
        You take the apple.
        Bob| Ann picks up an apple.
        Cy| Ann picks up an apple.
        > give apple to bob
        You give the apple to Bob.
        Bob| Ann gives you an apple.
        Cy| Ann gives an apple to Bob.)");
    CHECK(apple.parent() == bob);
    CHECK(apple.compartment() == inside);
    for (const char* line : {"give bob apple", "give apple bob"}) {
        apple.move_to(ann);
        CHECK(run_line(line).starts_with("You give the apple to Bob.\n"));
    }
    apple.move_to(ann);
    bob.set("capacity", 0);
    CHECK(run_line("give apple to bob") == "Bob can't carry that much.\n");
}

TEST_CASE_METHOD(VerbFixture,
                 "implicit actions are reported, without concealed or enclosed objects") {
    const Actor bob = add_player("Bob");
    add_item(room, "pear", {"edible"});
    const Node bag = add_container(ann, "bag");
    bag.set("closed", true);
    bob.conceal(add_item(bag, "charm"));
    check_transcript(R"(
        > eat pear
        (first taking the pear)
        You eat the pear.
        Bob| Ann picks up a pear.
        Bob| Ann eats a pear.
        > open bag
        You open the bag, revealing a charm.
        Bob| Ann opens the bag.
        > drop charm
        (first taking the charm)
        You drop the charm.
        Bob| Ann takes out something.
        Bob| Ann drops something.)");
}

TEST_CASE_METHOD(VerbFixture, "another actor's equipment is visible and cannot be taken") {
    const Actor bob = add_player("Bob");
    add_item(bob, "boots", {"plural"}, "worn.feet");
    add_item(bob, "purse");
    check_transcript(R"(
        > look at bob
        Bob is wearing some boots.
        Bob| Ann looks at you.
        > take boots
        Bob has the boots.
        > search bob
        Bob would not care for that.)");
}

TEST_CASE_METHOD(VerbFixture, "door changes and travel are reported in both rooms") {
    const Room hall = area.add<Room>("Hall");
    const Exit stairs = room.connect("up", hall, "down");
    stairs.set("closed", true);
    stairs.twin()->set("closed", true);
    stairs.twin()->set("door", "trapdoor");
    add_player("Bob");
    add_player("Cy").move_to(hall);
    check_transcript(R"(
        > u
        (first opening the door)
        Hall
        Cy is here.
        Exits: down
        Bob| Ann opens the door.
        Cy| The trapdoor below opens.
        Bob| Ann goes up.
        Cy| Ann arrives from below.)");
}

TEST_CASE_METHOD(VerbFixture, "speech is not interpreted as a template or markup") {
    add_player("Bob");
    check_transcript(R"(
        > say Hello. Take [the actor] {red}
        You say, "Hello. Take [the actor] {{red}"
        Bob| Ann says, "Hello. Take [the actor] {{red}"
        > 'hi
        You say, "hi"
        Bob| Ann says, "hi"
        > say "take.done"
        You say, "take.done"
        Bob| Ann says, "take.done"
        > :waves {bold}[a|b].
        Ann waves {{bold}[a|b].
        Bob| Ann waves {{bold}[a|b].)");
    CHECK(run_line("say \x1b[2Jboo").find('\x1b') == std::string::npos);
}

TEST_CASE_METHOD(VerbFixture, "in darkness, observers receive only speech") {
    add_player("Bob");
    room.set("dark", true);
    add_item(ann, "pin");
    check_transcript(R"(
        > say boo
        You say, "boo"
        Bob| Someone says, "boo"
        > emote grins
        Ann grins
        > drop pin
        You drop the pin.)");
}

}  // namespace worldtree::test
