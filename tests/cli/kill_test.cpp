// Each command that writes a world, killed after a random delay.

#include <fmt/format.h>

#include <chrono>
#include <random>

#include "cli/shell_fixture.hpp"
#include "support/environment.hpp"
#include "worldtree/store.hpp"

namespace worldtree::test {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

constexpr std::string_view password_input = "open sesame\n";

std::string make_castle_yaml(std::string_view room_name) {
    std::string yaml = "rooms:\n";
    for (int room_index = 0; room_index < 20; ++room_index) {
        yaml += fmt::format("  room-{}: {{name: {}, description: {}, contents: [lamp]}}\n",
                            room_index, room_name, std::string(2000, room_name[0]));
    }
    return yaml;
}

/// Creates the source files, `old.db` with an account, and `other.db`.
void create_input_files(const ShellFixture& shell) {
    const TemporaryDirectory& directory = shell.get_directory();
    directory.write_file("old.yaml", make_castle_yaml("granite"));
    directory.write_file("new.yaml", make_castle_yaml("marble"));
    directory.write_file("mill/zon/index", "1.zon\n$\n");
    directory.write_file("mill/zon/1.zon", "#1\nMill~\n100 199 15 2\nS\n$\n");
    directory.write_file("mill/wld/index", "1.wld\n$\n");
    directory.write_file("mill/wld/1.wld", "#100\nLoft~\n~\n1 0 0\nS\n$\n");
    directory.write_file("dim.lua",
                         "for _, room in ipairs(self:descendants()) do room.dim = true end");
    shell.capture_output({"build", "new.yaml", "other.db"});
    shell.capture_output({"build", "old.yaml", "old.db"});
    Store store = Store::open(directory / "old.db");
    const Tree tree = store.load();
    store.put_private("account/ann", "Ann player " + Uuid().text() + " $argon2id$old");
    store.save(tree);
}

/// Returns the contents of `file` without UUIDs and salts, which differ between runs. Reads a copy,
/// so that the next command runs on the unrecovered files of the killed process.
std::string summarize_file(const fs::path& file) {
    if (!fs::exists(file)) {
        return "no file";
    }
    const TemporaryDirectory directory;
    for (const char* suffix : {"", "-wal", "-shm"}) {
        if (const fs::path file_path = fs::path(file) += suffix; fs::exists(file_path)) {
            fs::copy_file(file_path, directory / "copy.db" += suffix);
        }
    }
    Store::verify(directory / "copy.db");
    Store store = Store::open(directory / "copy.db");
    const Tree tree = store.load();
    std::string summary;
    for (const auto& [key, record] : store.private_records()) {
        summary += record.substr(0, record.find("m="));
    }
    for (const Node node : tree.root().descendants()) {
        summary += fmt::format("\n{} {}", node.address().text(), node.name());
        for (const auto& [path, value] : node.properties()) {
            summary += fmt::format(" {}={}", path,
                                   value.is_link() || value.is_list() ? "" : to_string(value));
        }
    }
    return summary;
}

/// One command that writes `world.db`, which is initially a copy of `old.db` or absent.
class KillTarget {
public:
    KillTarget(const ShellFixture& shell, StringList command, bool has_old_file)
        : shell_(shell), command_(std::move(command)), has_old_file_(has_old_file) {
        CAPTURE(command_);
        reset_files();
        old_summary_ = summarize_file(file_);
        const ProcessResult complete_run = run_with_kill_delay(Clock::duration::max(), false);
        CAPTURE(complete_run);
        REQUIRE(complete_run.status == 0);
        run_duration_ = last_write_time_ - start_time_;
        write_duration_ = last_write_time_ - first_write_time_.value_or(start_time_);
        new_summary_ = summarize_file(file_);
        REQUIRE((new_summary_ != old_summary_));
    }

    /// Returns whether the file contains the new world after the kill.
    bool kill_and_verify(std::mt19937& rng) {
        CAPTURE(command_);
        while (!try_kill_process(rng)) {
            CHECK((summarize_file(file_) == new_summary_));
        }
        const std::string actual_summary = summarize_file(file_);
        if (actual_summary == new_summary_) {
            return true;
        }
        CHECK((actual_summary == old_summary_));
        CHECK(shell_.run_program(command_, password_input).status == 0);
        CHECK((summarize_file(file_) == new_summary_));
        CHECK(list_database_files() == std::vector{file_});
        return false;
    }

private:
    /// A run mostly reads, so three attempts in four start the delay at the first write.
    bool try_kill_process(std::mt19937& rng) {
        reset_files();
        const bool waits_for_write = rng() % 4 != 0;
        const Clock::duration max_delay = waits_for_write ? write_duration_ : run_duration_;
        const int status =
            run_with_kill_delay(max_delay * static_cast<int>(rng() % 100) / 100, waits_for_write)
                .status;
        CHECK(status <= 0);
        if (status == 0) {  // The measured duration may be an overestimate.
            (waits_for_write ? write_duration_ : run_duration_) -= max_delay / 8;
        }
        return status == -1;
    }

    [[nodiscard]] std::vector<fs::path> list_database_files() const {
        std::vector<fs::path> paths;
        for (const fs::directory_entry& entry : fs::directory_iterator(file_.parent_path())) {
            if (entry.path().native().starts_with(file_.native())) {
                paths.push_back(entry.path());
            }
        }
        return paths;
    }

    void reset_files() const {
        for (const fs::path& file_path : list_database_files()) {
            fs::remove(file_path);
        }
        if (has_old_file_) {
            fs::copy_file(shell_.get_directory() / "old.db", file_);
        }
    }

    [[nodiscard]] bool is_being_written() const {
        std::error_code size_error;
        const bool has_wal =
            fs::file_size(fs::path(file_) += "-wal", size_error) > 0 && !size_error;
        return has_wal || fs::exists(fs::path(file_) += "-unfinished");
    }

    ProcessResult run_with_kill_delay(Clock::duration delay, bool waits_for_write) {
        start_time_ = last_write_time_ = Clock::now();
        first_write_time_.reset();
        return shell_.run_program(command_, password_input, [&] {
            const Clock::time_point now = Clock::now();
            if (is_being_written()) {
                first_write_time_ = first_write_time_.value_or(now);
                last_write_time_ = now + std::chrono::milliseconds(1);
            }
            return now - (waits_for_write ? first_write_time_.value_or(now) : start_time_) > delay;
        });
    }

    const ShellFixture& shell_;
    StringList command_;
    bool has_old_file_;
    fs::path file_ = shell_.get_directory() / "world.db";
    std::string old_summary_;
    std::string new_summary_;
    Clock::time_point start_time_;
    std::optional<Clock::time_point> first_write_time_;
    Clock::time_point last_write_time_;
    Clock::duration run_duration_{};
    Clock::duration write_duration_{};
};

}  // namespace

TEST_CASE("a command that is killed leaves the old or the new world, and can be rerun") {
    const ShellFixture shell;
    create_input_files(shell);
    std::vector<KillTarget> targets;
    for (StringList command :
         {StringList{"generate", "world.db", "--objects", "300", "--seed", "1"},
          StringList{"build", "new.yaml", "world.db"},
          StringList{"import", "circle", "mill", "world.db"},
          StringList{"backup", "other.db", "world.db"}}) {
        targets.emplace_back(shell, command, false);
        command.insert(command.end(), {"--force", "--discard-accounts"});
        targets.emplace_back(shell, command, true);
    }
    for (const StringList& command :
         {StringList{"build", "new.yaml", "world.db", "--update"},
          StringList{"add", "world.db", "@room-3", "item", "bell"},
          StringList{"mv", "world.db", ":0:0:0:1:0", "@room-19"},
          StringList{"rm", "world.db", ":0:0:0"},
          StringList{"set", "world.db", "@room-3", "dark", "true"},
          StringList{"run", "world.db", "dim.lua"}, StringList{"account", "add", "world.db", "Bob"},
          StringList{"account", "role", "world.db", "Ann", "admin"},
          StringList{"account", "password", "world.db", "Ann"}}) {
        targets.emplace_back(shell, command, true);
    }

    std::mt19937 rng(1);
    int kill_count = 0;
    int new_state_count = 0;
    for (int remaining_rounds = get_environment_int("WORLDTREE_KILLS", 1); remaining_rounds > 0;
         --remaining_rounds) {
        for (KillTarget& target : targets) {
            ++kill_count;
            new_state_count += target.kill_and_verify(rng) ? 1 : 0;
        }
    }
    fmt::print("{} kills of {} commands, of which {} left the new world\n", kill_count,
               targets.size(), new_state_count);
}

}  // namespace worldtree::test
