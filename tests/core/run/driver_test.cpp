#include "core/run/driver.h"
#include "core/run/remote/gpu_request.h"
#include "core/search/list_search.h"
#include "core/search/plateau_search.h"
#include "core/store/database.h"
#include "core/support/text.h"
#include "tests/support/checks.h"
#include "tests/support/made_up.h"
#include "tests/support/sandbox.h"

namespace plateau::test {
namespace {

/// Its times are made up by a function, which fails a sample by giving none.
class MockExecutor final : public Executor {
public:
    using Time = std::function<std::optional<double>(const Point&)>;
    MockExecutor(Backend backend, Time time) : backend_(backend), time_(std::move(time)) {}

    Abilities abilities() const override { return abilitiesOf(backend_); }
    std::size_t lookahead() const override { return abilities().timesLaunches ? 8 : 1; }
    Group groupOf(std::size_t /*variant*/, std::size_t /*shape*/) override { return {}; }
    std::vector<TrialResult> sample(const std::vector<Trial*>& trials) override {
        const auto ms = time_(trials.front()->at);
        ++samples;
        if (!ms)
            return {{.status = Status::crashed}};
        if (abilities().timesLaunches)
            return {{.ms = *ms}};
        return {{.rows = {{Group(), Row{.at = trials.front()->at, .given = Summary{*ms, *ms / 1000}}}}}};
    }

    std::size_t samples = 0;

private:
    Backend backend_;
    Time time_;
};

Sweep drive(Executor& executor, Search& search, Space space, int samples) {
    const Sandbox box;
    SweepWriter writer(box.database(), {.axes = space.axes(), .planned = true});
    ProgressReporter reporter({}, {});
    ShapeTask task{.timing = {.samples = samples, .slowSamples = samples, .maxSamples = samples}};
    task.spaces.push_back(std::move(space));
    Driver driver(executor, search, std::move(task), {}, reporter);
    if (driver.prepare())
        driver.run(writer);
    writer.finish(SweepState::finished);
    return loadSweep(box.database());
}

TEST(Driver, SearchesASpaceOfATrillionPoints) {
    std::vector<Axis> axes;
    for (char name = 'a'; name < 'a' + 12; ++name)
        axes.push_back(countingAxis(std::string(1, name), 1, 10));
    const Constraints constraints{.conditions = {{"a + b <= 12"}}};
    const Space space(axes, constraints);
    ASSERT_EQ(space.size(), 1e12);
    const Point peak{3, 5, 0, 9, 2, 7, 4, 4, 8, 1, 6, 3};
    MockExecutor executor(Backend::cpu, [&](const Point& at) -> std::optional<double> {
        double ms = 1;
        for (std::size_t axis = 0; axis < at.size(); ++axis)
            ms += std::abs(static_cast<double>(at[axis]) - peak[axis]);
        return at[2] == 1 && ms < 3 ? std::nullopt : std::optional(at[2] == 0 ? ms : ms + 50);
    });
    PlateauSearch search({.spaces = {{space, std::make_shared<const Survey>(surveyOf(space))}}, .seed = 7});
    const Sweep sweep = drive(executor, search, space, 3);

    EXPECT_EQ(search.ranking().front().first, peak);
    EXPECT_EQ(search.stop(), SearchStop::settled);
    EXPECT_LT(sweep.rows.size(), 2000U);
    for (const Row& row : sweep.rows) {
        EXPECT_TRUE(space.allows(row.at));
        EXPECT_EQ(row.samples.size(), row.status == Status::ok ? 3U : 0U);
    }
    EXPECT_THAT(sweep.rows, Contains(testing::Field(&Row::status, Status::crashed)));
}

/// A command over `cells` values of one axis, whose time follows the number of the run and the value.
Analysis afterRuns(std::uint32_t cells, const std::function<double(double, double)>& time,
                   std::size_t* runs = nullptr) {
    std::vector<Point> points;
    while (points.size() < cells)
        points.push_back({static_cast<std::uint32_t>(points.size())});
    ListSearch search(std::make_shared<const std::vector<Point>>(points), 1);
    double run = 0;
    MockExecutor executor(Backend::command, [&](const Point& at) { return time(run++, at[0]); });
    const Sweep sweep = drive(executor, search, Space({countingAxis("x", 1, static_cast<int>(cells))}), 1);
    if (runs != nullptr)
        *runs = executor.samples;
    return analyse(sweep);
}

TEST(Driver, DriftCountsAsNoiseSoAnIdleAxisIsFlat) {
    for (const std::uint32_t cells : {6, 12, 36, 200}) {
        const std::vector<std::function<double(double, double)>> machines{
            [=](double run, double) { return 1 + 0.3 * run / cells; },
            [=](double run, double) { return 2 - 0.6 * run / (cells + 12); },
            [=](double run, double) { return 1.4 - 0.4 * std::exp(-2 * run / cells); },
            [=](double run, double) { return run < 3 + cells / 2.0 ? 1 : 1.5; }};
        for (const auto& machine : machines) {
            const Analysis analysis = afterRuns(cells, machine);
            EXPECT_EQ(analysis.groups.at(0).reading.verdict, Verdict::flat)
                << cells << " on " << &machine - machines.data();
            EXPECT_THAT(warningCodes(analysis), AllOf(Contains("drift"), Not(Contains("flat"))));
        }
    }
}

TEST(Driver, ACliffOutlastsDrift) {
    const Reading reading =
        afterRuns(30, [](double run, double x) { return (x < 10 ? 1 : 2) * (1 + 0.003 * run); })
            .groups.at(0)
            .reading;
    EXPECT_EQ(reading.plateaus.at(0).size(), 10U);
}

TEST(Driver, AColdFirstRunOrAHiccupIsNoDriftAndASteadyCommandRunsAtMostFourTimesMore) {
    std::size_t runs = 0;
    for (const double odd : {0, 1, 13})
        EXPECT_THAT(
            afterRuns(12, [=](double run, double) { return run == odd ? 1.5 : 1; }).table->sweep().drift,
            IsEmpty());
    for (const auto& [cells, more] : {std::pair(4U, 0U), {5U, 2U}, {23U, 2U}, {24U, 4U}, {100U, 4U}}) {
        afterRuns(
            cells, [](double, double) { return 1; }, &runs);
        EXPECT_EQ(runs, cells + more);
    }
}

TEST(Slurm, AGpuJoinsTheUsersOtherResources) {
    const auto asked = [](const std::string& options, const std::string& inherited = "") {
        return shellLine(withGpuRequest(splitWords(options), inherited));
    };
    EXPECT_EQ(asked("-p gpu"), "-p gpu --gres=gpu:1");
    EXPECT_EQ(asked("--gres-flags=enforce-binding"), "--gres-flags=enforce-binding --gres=gpu:1");
    EXPECT_EQ(asked("--gres scratch:10G"), "--gres scratch:10G --gres=scratch:10G,gpu:1");
    EXPECT_EQ(asked("--gres=gpumem:20g"), "--gres=gpumem:20g --gres=gpumem:20g,gpu:1");
    EXPECT_EQ(asked("", "nvme:1"), "--gres=nvme:1,gpu:1");
    for (const char* own : {"--gres=nvme:1,gpu:a100:2", "--gres gpu", "-G 1", "--gpus-per-node=1",
                            "--gres=shard:1", "--gres=none"})
        EXPECT_EQ(asked(own), own);
}

} // namespace

} // namespace plateau::test
