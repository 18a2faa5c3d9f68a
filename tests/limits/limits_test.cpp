// Tests the limits of docs/limits.md at and above each bound, with limited memory and CPU time.

#include <fmt/format.h>
#include <sys/resource.h>

#include <csignal>

#include "support/support.hpp"
#include "worldtree/game/scripts.hpp"
#include "worldtree/generator.hpp"
#include "worldtree/limits.hpp"
#include "worldtree/store.hpp"
#include "worldtree/world_files.hpp"

extern "C" [[gnu::weak]] void __sanitizer_print_stack_trace();  // NOLINT: the sanitizers' name.

namespace worldtree::test {
namespace {

/// Limits the process's use of `resource` to `max_value` until destruction.
template <auto resource>
class ScopedResourceLimit {
public:
    explicit ScopedResourceLimit(rlim_t max_value) {
        getrlimit(resource, &old_limit_);
        const rlimit new_limit{std::min(max_value, old_limit_.rlim_cur), old_limit_.rlim_max};
        // A sanitizer reserves terabytes, and is many times slower.
        if (&__sanitizer_print_stack_trace == nullptr) {
            setrlimit(resource, &new_limit);
        }
    }
    ScopedResourceLimit(const ScopedResourceLimit&) = delete;
    ScopedResourceLimit& operator=(const ScopedResourceLimit&) = delete;
    ~ScopedResourceLimit() { setrlimit(resource, &old_limit_); }

private:
    rlimit old_limit_{};
};

/// Limits a test to 2 GiB and 30 s of CPU time. A passing test needs a few seconds.
struct ResourceLimitFixture : SingleRoomFixture {
    ScopedResourceLimit<RLIMIT_DATA> memory_limit{rlim_t{2} << 30U};
    ScopedResourceLimit<RLIMIT_CPU> cpu_time_limit{
        static_cast<rlim_t>(std::clock() / CLOCKS_PER_SEC + 30)};
    TemporaryDirectory directory;

    /// Checks that `operation` accepts `limit`, and rejects `limit + 1` with an error naming it.
    static void check_limit(std::size_t limit, const std::function<void(std::size_t)>& operation) {
        CHECK(capture_outcome([&] { operation(limit); }).message.empty());
        CHECK_THROWS_CODE(operation(limit + 1), limit, std::to_string(limit));
    }

    Node reload_room() {
        Store::create(directory / "world.db").save(tree);
        loaded_tree = Store::read(directory / "world.db");
        return loaded_tree.find(room.uuid()).value();
    }

    std::string get_build_error(const std::string& yaml) const {
        return capture_outcome([&] {
                   static_cast<void>(build_world(directory.write_file("world.yaml", yaml)));
               })
            .message;
    }

    Tree loaded_tree;
};

std::string make_nested_text(std::size_t depth, std::string_view prefix,
                             std::string_view innermost_text, char closing_character) {
    std::string text;
    for (std::size_t level = 0; level < depth; ++level) {
        text += prefix;
    }
    return text.append(innermost_text).append(depth, closing_character);
}

bool contains_text(std::string_view text, std::string_view fragment) {
    UNSCOPED_INFO(text.substr(0, 300));
    return text.find(fragment) != std::string_view::npos;
}

}  // namespace

TEST_CASE_METHOD(ResourceLimitFixture, "identifiers and names of the maximum length are saved") {
    const auto make_identifier = [](std::size_t byte_count) {
        return std::string(byte_count, 'w');
    };
    check_limit(limits::word_bytes,
                [&](std::size_t byte_count) { room.set(make_identifier(byte_count), 1); });
    check_limit(limits::word_bytes,
                [&](std::size_t byte_count) { room.add_tag(make_identifier(byte_count)); });
    check_limit(limits::word_bytes,
                [&](std::size_t byte_count) { room.set_label(make_identifier(byte_count)); });
    check_limit(limits::word_bytes,
                [&](std::size_t byte_count) { room.add<Item>("x", make_identifier(byte_count)); });
    check_limit(limits::name_bytes,
                [&](std::size_t byte_count) { room.rename(make_identifier(byte_count)); });

    CHECK(reload_room().overrides() == room.overrides());
}

TEST_CASE_METHOD(ResourceLimitFixture, "text of the maximum length is saved") {
    check_limit(limits::text_bytes,
                [&](std::size_t byte_count) { room.set("saga", std::string(byte_count, 's')); });

    CHECK(reload_room().get("saga").value().as_text().size() == limits::text_bytes);
}

TEST_CASE_METHOD(ResourceLimitFixture, "the maximum list depth and property count are saved") {
    check_limit(limits::list_depth, [&](std::size_t depth) {
        Value list = 1;
        for (std::size_t level = 0; level < depth; ++level) {
            list = Value::List{list};
        }
        room.set("0", list);
    });
    check_limit(limits::properties, [&](std::size_t count) {
        for (std::size_t index = 1; index < count; ++index) {
            room.set(std::to_string(index), 1);
        }
    });

    CHECK((reload_room().properties() == room.properties()));
}

TEST_CASE_METHOD(ResourceLimitFixture, "prototypes inherit and spawn up to their limits") {
    std::vector chain{tree.define_prototype("0")};
    check_limit(limits::prototype_depth, [&](std::size_t depth) {
        while (chain.size() <= depth) {
            chain.push_back(tree.define_prototype(std::to_string(chain.size()), chain.back()));
        }
    });
    const Prototype container_prototype = tree.define_prototype("hoard");
    check_limit(limits::spawned_nodes, [&](std::size_t node_count) {
        container_prototype.set_contents(
            {{chain.front(), static_cast<std::uint32_t>(node_count - 1)}});
        room.spawn(container_prototype);
    });

    CHECK(tree.count(Kind::item) == limits::spawned_nodes);
    CHECK_THROWS_CODE(tree.reserve(limits::nodes + 1), limit, std::to_string(limits::nodes));
    CHECK_THROWS_CODE(
        generate_random_world({.min_nodes = limits::nodes, .max_nodes = limits::nodes}), limit,
        "the limit is");
}

TEST_CASE_METHOD(SingleRoomFixture, "a room accepts the maximum child count, and no more",
                 "[.large]") {
    const ScopedResourceLimit<RLIMIT_DATA> memory_limit(rlim_t{16} << 30U);
    tree.reserve(limits::children + 8);
    ResourceLimitFixture::check_limit(limits::children, [&](std::size_t count) {
        while (room.child_count() < count) {
            room.add<Item>("");
        }
    });
    const Item coin = area.add<Room>("Attic").add<Item>("coin");

    CHECK_THROWS_CODE(coin.move_to(room), limit, "children");
    room.child(7)->destroy();
    coin.move_to(room);
    CHECK(coin.address().ids().back() == 7);
}

TEST_CASE_METHOD(SingleRoomFixture, "an object too large for a row is not saved, until it shrinks",
                 "[.large]") {
    const ScopedResourceLimit<RLIMIT_DATA> memory_limit(rlim_t{16} << 30U);
    const TemporaryDirectory directory;
    Store store = Store::create(directory / "world.db");
    store.save(tree);
    constexpr std::size_t megabyte = 1'000'000;
    const Value long_text = std::string(249 * megabyte, 's');
    room.set("sagas", Value::List(4, long_text));
    room.set("postscript", std::string(5 * megabyte, 'p'));

    CHECK_THROWS_CODE(store.save(tree), limit, "more than SQLite can keep in a row");
    CHECK_FALSE(Store::read(directory / "world.db").find(room.uuid())->has("sagas"));
    room.erase("postscript");
    store.save(tree);
    CHECK(
        (Store::read(directory / "world.db").find(room.uuid())->get("sagas") == room.get("sagas")));
}

TEST_CASE_METHOD(ResourceLimitFixture, "a rule is limited in length and depth") {
    const auto run_query = [&](const std::string& rule) { static_cast<void>(tree.query(rule)); };
    check_limit(limits::rule_bytes, [&](std::size_t byte_count) {
        run_query("true" + std::string(byte_count - 4, ' '));
    });
    check_limit(limits::rule_depth,
                [&](std::size_t depth) { run_query(make_nested_text(depth, "(", "true", ')')); });
    CHECK_THROWS_CODE(run_query(make_nested_text(10'000'000, "(", "true", ')')), limit, "");
}

TEST_CASE_METHOD(ResourceLimitFixture, "a listener that triggers itself infinitely is stopped") {
    const Subscription subscription =
        tree.listen([&](const std::vector<Change>&) { room.set("n", room.integer("n") + 1); });

    CHECK_THROWS_CODE(room.set("n", 0), listener_failed, "more than 1000000 commits");
}

TEST_CASE_METHOD(ResourceLimitFixture,
                 "a source that exceeds a depth, size or expansion limit is rejected") {
    CHECK(contains_text(
        get_build_error("data: {a: " + make_nested_text(1'000'000, "[", "1", ']') + "}"), "128"));

    std::string alias_bomb = "data:\n  a0: &a0 [ha, ha]\n";
    for (int level = 1; level < 30; ++level) {
        alias_bomb += fmt::format("  a{0}: &a{0} [*a{1}, *a{1}, *a{1}]\n", level, level - 1);
    }
    CHECK(contains_text(get_build_error(alias_bomb), "aliases"));

    const auto make_coin_source = [](std::size_t count) {
        return fmt::format("rooms: {{vault: {{contents: [{{item: coin, count: {}}}]}}}}", count);
    };
    CHECK(contains_text(get_build_error(make_coin_source(limits::unlisted_nodes + 2)), "1000000"));
    CHECK(get_build_error(make_coin_source(limits::unlisted_nodes / 10)).empty());

    std::filesystem::resize_file(directory / "world.yaml", limits::source_file_bytes + 1);
    CHECK(contains_text(
        capture_outcome([&] { static_cast<void>(build_world(directory.get_path())); }).message,
        "GiB"));
}

TEST_CASE_METHOD(ResourceLimitFixture, "an input line that exceeds a limit is rejected") {
    Game game(tree);
    const Actor ann = room.add<Actor>("Ann");
    game.join(ann);
    const auto get_reply = [&](const std::string& line) {
        game.run(ann, line);
        return game.take_output().messages.back().text;
    };

    CHECK(
        contains_text(get_reply("say " + std::string(Parser::max_line_bytes - 4, 'a')), "You say"));
    CHECK(contains_text(get_reply("say " + std::string(5'000'000, 'a')), "too long"));
    CHECK(contains_text(get_reply(make_nested_text(Parser::max_command_count, "z. ", "", ' ')),
                        "Time passes"));
    CHECK(contains_text(get_reply(make_nested_text(Parser::max_command_count + 1, "z. ", "", ' ')),
                        "were dropped"));
    CHECK(contains_text(get_reply(make_nested_text(1000, "x a ", "", ' ').substr(0, 4000)),
                        "too long"));
}

TEST_CASE_METHOD(ResourceLimitFixture,
                 "a non-terminating script is stopped at the default limits") {
    Game game(tree);
    const auto run_script = [&](const char* code, const ScriptOptions& options = {}) {
        Scripts(game, options).run({.text = code}, room);
    };

    CHECK_THROWS_CODE(run_script("while true do end"), limit, "time limit of 1 s");
    CHECK_THROWS_CODE(run_script("local s = 'x' while true do s = s .. s end"), limit, "64 MiB");
    // An unoptimised build reaches the default time limit before it has created 64 MiB of nodes.
    CHECK_THROWS_CODE(
        run_script("while true do self:add('item', 'dust') end", {.time = std::chrono::minutes(1)}),
        limit, "exceeds its memory limit of 64 MiB");
    CHECK(room.child_count() == 0);
}

}  // namespace worldtree::test
