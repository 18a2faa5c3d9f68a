#include "storage/fault_trials.hpp"

#include <fmt/format.h>

#include <random>
#include <set>

#include "storage/faulty_disk.hpp"
#include "support/environment.hpp"

namespace worldtree::test {
namespace {

namespace fs = std::filesystem;
using Fault = FaultyDisk::Fault;
using TrialFactory = std::function<std::unique_ptr<FaultTrial>()>;

bool persist_none() { return false; }
bool persist_all() { return true; }

/// A trial on a faulty disk.
class FaultTrialFixture {
public:
    explicit FaultTrialFixture(const TrialFactory& make_trial) : trial(make_trial()) {
        disk.watch_directory(trial->get_target_path().parent_path());
        old_contents_ = load_image(disk.get_model().simulate_power_failure(persist_all));
        disk.before_write = [](const fs::path& file, std::string_view bytes) {
            const fs::perms non_owner_permissions = fs::perms::group_all | fs::perms::others_all;
            if (bytes.find(secret_value) != std::string_view::npos) {
                CHECK((fs::status(file).permissions() & non_owner_permissions) == fs::perms::none);
            }
        };
    }

    void check_old_or_new_contents(const DirectoryImage& image) const {
        const std::string contents = load_image(image);
        CAPTURE(contents.substr(0, 200));
        CHECK((contents == old_contents_ || trial->is_expected_result(contents)));
    }
    void check_new_contents(const DirectoryImage& image) const {
        const std::string contents = load_image(image);
        CAPTURE(contents.substr(0, 200), contents == old_contents_);
        CHECK(trial->is_expected_result(contents));
    }
    DirectoryImage get_synced_image() {
        return disk.get_model().simulate_power_failure(persist_none);
    }
    /// The directory as the next process reads it, without a power failure.
    [[nodiscard]] DirectoryImage get_cached_image() const {
        DirectoryImage image;
        for (const fs::directory_entry& entry :
             fs::directory_iterator(trial->get_target_path().parent_path())) {
            image[entry.path().filename()] = read_file(entry.path());
        }
        return image;
    }

    FaultyDisk disk;
    std::unique_ptr<FaultTrial> trial;

private:
    /// The dump of the world that a writer loads from `image`, or the error message.
    [[nodiscard]] std::string load_image(const DirectoryImage& image) const {
        const std::string name = trial->get_target_path().filename();
        if (!image.contains(name)) {
            return "no file";
        }
        const TemporaryDirectory directory;
        for (const auto& [file_name, bytes] : image) {
            directory.write_file(file_name, bytes);
        }
        std::string contents;
        const CallOutcome result = capture_outcome([&] {
            Store::verify(directory / name);
            Store store = Store::open(directory / name);
            const Tree tree = store.load();
            contents = dump_tree_and_records(tree, store.private_records());
        });
        return contents + result.message;
    }

    std::string old_contents_;
};

/// Returns false if the operation has no such step.
bool run_with_fault(const TrialFactory& make_trial, Fault fault, int step) {
    CAPTURE(fault, step);
    FaultTrialFixture fixture(make_trial);
    fixture.disk.fail_after(step, fault);
    const CallOutcome result = capture_outcome([&] { fixture.trial->run_operation(); });
    if (result.code) {
        CHECK(result == ExpectedError{fault == Fault::full ? ErrorCode::disk_full : ErrorCode::io,
                                      ".db\": "});
        fixture.check_old_or_new_contents(fixture.get_cached_image());
        fixture.check_old_or_new_contents(fixture.get_synced_image());
        if (fault != Fault::once) {
            capture_outcome(
                [&] { fixture.trial->run_operation(); });  // A retry while the fault persists.
        }
        REQUIRE(fixture.disk.clear_fault());
        CHECK(capture_outcome([&] { fixture.trial->run_operation(); }).message.empty());
    }
    fixture.check_new_contents(fixture.get_synced_image());
    fixture.trial->close();
    const bool was_triggered = fixture.disk.clear_fault() || result.code;
    fixture.check_new_contents(fixture.get_synced_image());
    fixture.check_new_contents(fixture.get_cached_image());
    return was_triggered;
}

/// Returns the number of distinct directory images that were checked.
std::size_t run_with_power_failures(const TrialFactory& make_trial) {
    const int sample_count = get_environment_int("WORLDTREE_POWER_CUTS", 3);
    std::mt19937 rng(1);
    std::set<DirectoryImage> images_during_operation;
    std::set<DirectoryImage> images_after_operation;
    FaultTrialFixture fixture(make_trial);
    const auto sample_images = [&](std::set<DirectoryImage>& images) {
        const DiskModel& model = fixture.disk.get_model();
        images.insert({model.simulate_power_failure(persist_none),
                       model.simulate_power_failure(persist_all)});
        for (int count = 0; count < sample_count; ++count) {
            // With a probability of 0.5 per sector, a complete page would rarely persist.
            std::bernoulli_distribution should_persist(std::array{0.5, 0.9, 0.99}.at(rng() % 3));
            images.insert(model.simulate_power_failure([&] { return should_persist(rng); }));
        }
    };
    fixture.disk.before_step = [&] { sample_images(images_during_operation); };
    fixture.trial->run_operation();
    fixture.disk.before_step = [&] { sample_images(images_after_operation); };
    fixture.trial->close();
    fixture.disk.before_step = nullptr;
    sample_images(images_after_operation);

    for (const DirectoryImage& image : images_during_operation) {
        fixture.check_old_or_new_contents(image);
    }
    for (const DirectoryImage& image : images_after_operation) {
        fixture.check_new_contents(image);
    }
    return images_during_operation.size() + images_after_operation.size();
}

}  // namespace

void run_with_every_fault(const TrialFactory& make_trial) {
    int fault_count = 0;
    for (const Fault fault : {Fault::once, Fault::persistent, Fault::full}) {
        int step = 0;
        while (run_with_fault(make_trial, fault, step)) {
            ++step;
        }
        CHECK(step > 10);
        fault_count += step;
    }
    fmt::print("{} faults, {} power failures\n", fault_count, run_with_power_failures(make_trial));
}

}  // namespace worldtree::test
