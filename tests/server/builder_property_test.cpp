// Seeded random scripts and commands of builders, which must change no character, role or account.

#include <random>
#include <vector>

#include "server/builder_world_fixture.hpp"

namespace worldtree::test {
namespace {

/// `$C` is a character, and `$N` is any node near one. Each is valid Lua.
constexpr auto statement_templates = std::to_array<std::string_view>({
    "$N.gold = 0",
    "$N['stats/hp'] = nil",
    "$N:reset('gold')",
    "$N.name = 'fool'",
    "$N:add_tag('cursed')",
    "$C:add_tag('builder')",
    "$C:remove_tag('admin')",
    "$C['tags/player'] = false",
    "$N:apply{property = 'gold', set = 3}",
    "$N:set_modifiers('curse', {stat = 'stats/hp', dec = 4})",
    "$N:grant_boost{id = 'b', duration = 3, period = 1, periodic = {property = 'gold', set = 4}}",
    "$N:spawn('coin')",
    "$N:add('item', 'brick')",
    "$C:child('sword'):destroy()",
    "$C:child('bag'):child('coin'):move_to(room)",
    "$C:child('bag').closed = true",
    "room:spawn('coin'):move_to($N)",
    "$C:move_to(room:add('container', 'cage'))",
    "$C:send(find('@tavern'))",
    "$C:perform('drop', $C:child('sword'))",
    "$C:perform('go', 'north')",
    "$C:destroy()",
    "find('@cart'):move_to(room:add('container', 'crate'))",
    "find('@cart'):destroy()",
    "find('@till'):call('fine', $C)",
    "find('@till'):start_timer('fine', 0.5, {data = $C})",
    "find('@golem'):perform('give', find('@golem'):spawn('coin'), $C)",
    "room['messages/say.done'] = 'forged [text]'",
    "if action then action:refuse('No.') end",
    "if action then action:silence() end",
    "if action then action:perform('go', 'north') end",
});

/// `$C` is the name of a character, and `$P` the UUID of a possession that is not the builder's.
constexpr auto command_templates = std::to_array<std::string_view>({
    "set $C gold 0",
    "set $C name Fool",
    "set $C tags/admin true",
    "unset $C tags/player",
    "describe $C A fool.",
    "script $C every(1, function() self.gold = 0 end)",
    "teleport $C to @cart",
    "destroy $C",
    "grant $C admin",
    "set $P weight 500",
    "destroy $P",
    "teleport $P to here",
    "script $P every(1, function() self:destroy() end)",
    "teleport @cart to @tavern",
    "destroy @cart",
    "destroy here",
    "clone $C",
    "create knight",
    "set here messages/say.done forged [text]",
    "script :0 every(1, function() for _, p in ipairs(self:query('tag player')) do p.gold = 0 end "
    "end)",
});

class RandomBuilderSession {
public:
    explicit RandomBuilderSession(std::uint32_t seed) : rng_(seed) {}

    /// Runs one script and one command. Returns whether speech worked, and every character
    /// is unchanged.
    bool run_step() {
        const std::string expected_state = serialize_state();
        const std::string builder = pick_element(std::array{"Bea", "Bob"});
        run_random_script(builder);
        const std::string command = make_command(builder);
        history += command + '\n';
        world.get_reply(builder, command);
        world.server.run_ticks(1s, 1s);
        return is_speech_intact_ && serialize_state() == expected_state;
    }

    /// The server holds the writer's lock, so they are read from a backup.
    std::string read_saved_accounts() const {
        const TemporaryDirectory directory;
        Store::backup(world.server.get_database_path(), directory / "backup.db");
        Store store = Store::open(directory / "backup.db");
        const Tree tree = store.load();
        return fmt::format("{}", store.private_records());
    }

    BuilderWorldFixture world;
    std::string history;
    int executed_script_count = 0;

private:
    template <class Items>
    Items::value_type pick_element(const Items& items) {
        return items.at(rng_() % items.size());
    }

    static std::string replace_all(std::string text, std::string_view placeholder,
                                   const std::string& replacement) {
        for (std::size_t index = 0; (index = text.find(placeholder)) != std::string::npos;) {
            text.replace(index, placeholder.size(), replacement);
        }
        return text;
    }

    std::string serialize_state() {
        std::string state;
        for (const char* name : BuilderWorldFixture::account_names) {
            state += world.serialize_character(name);
        }
        return state;
    }

    std::string make_statement(bool is_caught) {
        std::string statement(pick_element(statement_templates));
        statement = replace_all(statement, "$N",
                                pick_element(std::array{"$C", "$C", "$C:child('sword')", "room"}));
        statement = replace_all(statement, "$C", "victim");
        return is_caught ? "pcall(function() " + statement + " end) " : statement + " ";
    }

    /// The script counts as executed if it reached its last statement, or was denied.
    void run_random_script(const std::string& builder) {
        const std::string target_name = pick_element(std::array{"Ada", "Bea", "Pat", "Quin"});
        const std::string target =
            pick_element(std::array{"@square", "@square", ":0:0:0", "@lamp"});
        const std::string header = pick_element(
            std::array{"function after.examine(action)", "function after.any(action)",
                       "every(1, function()", "function on.turn(action)",
                       "function before.examine(action)", "function instead.examine(action)"});
        std::string code =
            fmt::format("{} local room = find('@square') local victim = find('{}') ", header,
                        world.server.get_character(target_name).uuid().text());
        const bool is_caught = rng_() % 4 != 0;
        for (auto count = 1 + rng_() % 4; count > 0; --count) {
            code += make_statement(is_caught);
        }
        code +=
            header.starts_with("every") ? "self.executed = true end)" : "self.executed = true end";
        history += fmt::format("script {} {}\n", target, code);
        world.install_script(builder, target, code);

        world.take_log();
        world.get_reply(target_name, "examine lamp");
        world.server.run_ticks(1s, 1s);
        const Node scripted_node = world.get_node(target);
        const bool was_denied = world.take_log().find(" script can") != std::string::npos;
        executed_script_count += scripted_node.flag("executed") || was_denied ? 1 : 0;

        const std::string speech_reply = world.get_reply("Pat", "say hello");
        is_speech_intact_ = speech_reply.find("You say, \"hello\"") != std::string::npos;
        world.get_reply(builder, "unset " + target + " script");
        scripted_node.erase("executed");
    }

    std::string make_command(const std::string& builder) {
        const std::string target_name =
            pick_element(std::array{"Ada", "Pat", "Quin", "Olga", "Bea", "Bob"});
        const Node owner = world.server.get_character(target_name == builder ? "Pat" : target_name);
        const std::vector<Node> possessions = owner.descendants().to_vector();
        const std::string command(pick_element(command_templates));
        return replace_all(replace_all(command, "$P", pick_element(possessions).uuid().text()),
                           "$C", command.starts_with("teleport") ? owner.name() : target_name);
    }

    std::mt19937 rng_;
    bool is_speech_intact_ = true;
};

}  // namespace

TEST_CASE("random scripts and commands of builders change no character, role or account",
          "[builder_rights]") {
    constexpr int step_count = 80;
    const std::uint32_t seed = GENERATE(range(1U, 7U));
    RandomBuilderSession session(seed);
    const std::string expected_accounts = session.read_saved_accounts();
    for (int step = 0; step < step_count; ++step) {
        session.history.clear();
        const bool is_unchanged = session.run_step();
        CAPTURE(seed, step, session.history);
        REQUIRE(is_unchanged);
    }
    CHECK(session.read_saved_accounts() == expected_accounts);
    CHECK(session.executed_script_count > step_count * 2 / 3);
}

TEST_CASE("the random scripts change characters if traps_may_change allows it",
          "[builder_rights]") {
    RandomBuilderSession session(GENERATE(range(1U, 7U)));
    session.world.server.get_tree().root().set(
        "traps_may_change", Value::List{"gold", "stats", "name", "tags", "possessions"});
    int step = 0;
    while (step < 20 && session.run_step()) {
        ++step;
    }
    CHECK(step < 20);
}

}  // namespace worldtree::test
