#include "support/support.hpp"

namespace worldtree::test {

TEST_CASE_METHOD(SingleRoomFixture, "the undo history is bounded in bytes by default") {
    const std::size_t text_bytes = limits::undo_bytes / 8;
    tree.set_undo_limit(1000);
    for (const char character : std::string_view("abcdefghijkl")) {
        room.set("text", std::string(text_bytes, character));
    }
    CHECK(tree.undo_steps() == 7);
    while (tree.undo()) {
    }
    CHECK(room.text("text").front() == 'e');
}

TEST_CASE_METHOD(SingleRoomFixture,
                 "timers, data and destroyed nodes count against the undo budget") {
    using namespace std::chrono_literals;
    const auto change_room = GENERATE(
        as<void (*)(const Room&, const std::string&)>(),
        [](const Room& target, const std::string& text) { target.set_data("note", text); },
        [](const Room& target, const std::string& text) { target.set("list", Value::List{text}); },
        [](const Room& target, const std::string& text) {
            target.start_timer({.handler = "tick", .delay = 1s, .data = text});
        },
        [](const Room& target, const std::string& text) {
            const Item scroll = target.add<Item>("scroll");
            scroll.add<Item>("seal").set("text", text);
            scroll.destroy();
        });
    tree.set_undo_limit(1000, 350'000);
    for (int iteration = 0; iteration < 20; ++iteration) {
        tree.transact([&] { change_room(room, std::string(100'000, 'x')); });
    }
    CHECK(tree.undo_steps() == 3);
}

TEST_CASE_METHOD(SingleRoomFixture, "the newest undo step is kept even if it exceeds the budget") {
    room.set("text", std::string(5000, 'a'));
    tree.set_undo_limit(10, 100);
    room.set("text", std::string(5000, 'b'));
    room.set("text", "short");
    CHECK(tree.undo_steps() == 1);
    CHECK(tree.undo());
    CHECK(room.text("text") == std::string(5000, 'b'));
}

}  // namespace worldtree::test
