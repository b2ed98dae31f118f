// Nothing is lost when a sweep is stopped, killed, starved of disk or shares its database.

#include "core/run/resume_check.h"
#include "core/store/database.h"
#include "core/store/reader.h"
#include "tests/app/backend_fixture.h"

#include <csignal>
#include <random>
#include <thread>

namespace plateau::test {
namespace {

std::string integrityOf(const std::filesystem::path& database) {
    sql::Connection db(database, false);
    if (db.query("PRAGMA foreign_key_check").step())
        return "a broken reference";
    auto query = db.query("PRAGMA integrity_check");
    query.step();
    return query.nextText();
}

std::size_t storedRows(const Sandbox& box) {
    return listSweeps(box.database()).empty() ? 0 : loadSweep(box.database()).rows.size();
}

/// Every row of `before` is still there, with its samples at the front.
void expectNothingLost(const Sweep& before, const Sweep& after) {
    ASSERT_GE(after.rows.size(), before.rows.size());
    for (std::size_t i = 0; i < before.rows.size(); ++i) {
        EXPECT_EQ(after.rows[i].at, before.rows[i].at);
        EXPECT_EQ(after.rows[i].samples, before.rows[i].samples);
    }
}

void expectComplete(const Sweep& sweep, std::size_t cells) {
    EXPECT_EQ(sweep.state, SweepState::finished);
    const Analysis analysis = analyse(sweep);
    EXPECT_EQ(analysis.table->configurations(), cells);
    EXPECT_EQ(analysis.table->failed(), 0U);
    for (const auto& configuration : analysis.table->groups().at(0).configurations)
        EXPECT_GE(configuration.summary.reps, 3U);
}

constexpr const char* printsTwoKernels =
    R"(printf 'kernel\tshape\tmedian\tspread\treps\na\t64\t%s\t0.1\t5\nb\t64\t2\t0.1\t5\n' "$X")";

class Interruption : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Signal, Interruption, testing::Values(SIGINT, SIGTERM, SIGKILL));

TEST_P(Interruption, EndsAHangingCommandWithAllThatItStarted) {
    const Sandbox box;
    // `timeout` moves its child into another process group.
    box.writeScript("bench", std::string("echo $X >> ran\nif [ $(wc -l < ran) = 3 ]; then touch again; "
                                         "timeout 200 sleep 200; fi\n") +
                                 printsTwoKernels);
    const std::vector<std::string> arguments{"run", "--axis", "x=1,2,3,4", "--resume", "--", "./bench"};
    Process run(box.invocation(arguments));
    ASSERT_TRUE(eventually([&] { return exists(box / "again") && storedRows(box) == 4; }));
    kill(run.pid(), GetParam());
    const Exit exit = finish(run).exit;
    EXPECT_EQ(GetParam() == SIGKILL ? 130 : exit.status, 130);
    EXPECT_TRUE(eventually([&] { return box.processes().empty(); }))
        << testing::PrintToString(box.processes());
    EXPECT_EQ(loadSweep(box.database()).state,
              GetParam() == SIGKILL ? SweepState::interrupted : SweepState::stopped);

    EXPECT_EQ(listSweeps(box.database()).at(0).configurations, 8U);

    EXPECT_TRUE(box.plateau(arguments).exit.succeeded());
    EXPECT_THAT(box.lines("ran"), testing::UnorderedElementsAre("1", "2", "3", "4", box.lines("ran").at(2)));
    EXPECT_EQ(listSweeps(box.database()).size(), 1U);
    EXPECT_EQ(storedRows(box), 8U);
}

TEST_P(Interruption, EndsAHangingKernel) {
    const Sandbox box;
    addAxpy(box);
    Process run(box.invocation({"run", "axpy.toml", "--axis", "FAULT=hang", "--timeout", "200"}));
    ASSERT_TRUE(eventually([&] { return !listSweeps(box.database()).empty(); }));
    kill(run.pid(), GetParam());
    finish(run);
    EXPECT_TRUE(eventually([&] { return box.processes().empty(); }))
        << testing::PrintToString(box.processes());
}

TEST(Resume, SurvivesKillsAtRandomMoments) {
    const Sandbox box;
    addAxpy(box);
    const std::vector<std::string> arguments{"run",     "axpy.toml", "--axis",  "COPY=1..60",
                                             "--shape", "1000000",   "--resume"};
    std::mt19937 random(20'260);
    Sweep before;
    for (int attempt = 0; attempt < 30; ++attempt) {
        {
            const Process run(box.invocation(arguments));
            std::this_thread::sleep_for(std::chrono::milliseconds(random() % (attempt < 8 ? 80 : 1200)));
        }
        ASSERT_TRUE(eventually([&] { return box.processes().empty(); }))
            << testing::PrintToString(box.processes());
        if (listSweeps(box.database()).empty())
            continue;
        ASSERT_EQ(integrityOf(box.database()), "ok");
        Sweep now = loadSweep(box.database());
        expectNothingLost(before, now);
        before = std::move(now);
    }
    ASSERT_TRUE(box.plateau(arguments).exit.succeeded());
    const Sweep after = loadSweep(box.database());
    EXPECT_EQ(listSweeps(box.database()).size(), 1U);
    expectNothingLost(before, after);
    expectComplete(after, 60);
    for (const auto& [tile, rows] : rowsByTile(before))
        EXPECT_TRUE(rows.back().samples.size() < 7 || rowsByTile(after)[tile].size() == rows.size())
            << tile << " was measured again";
}

TEST(Resume, GoesOnAfterAFullDisk) {
    const Sandbox box;
    box.writeScript("bench",
                    std::string("head -c 6000 /dev/zero | tr '\\0' x >&2; sleep 0.02\n") + printsTwoKernels);
    const std::vector<std::string> arguments{"run", "--axis", "x=1..40", "--resume", "--", "./bench"};
    Invocation cramped = box.invocation(arguments);
    cramped.arguments.insert(cramped.arguments.begin(), {"prlimit", "--fsize=400000"});
    const Finished finished = runProgram(cramped);
    EXPECT_EQ(finished.exit.status, 2);
    EXPECT_THAT(finished.errors, AllOf(HasSubstr("disk"), HasSubstr("--resume")));
    EXPECT_EQ(integrityOf(box.database()), "ok");
    const Sweep before = loadSweep(box.database());
    EXPECT_THAT(before.rows.size(), AllOf(testing::Gt(0U), testing::Lt(80U)));

    EXPECT_TRUE(box.plateau(arguments).exit.succeeded());
    expectNothingLost(before, loadSweep(box.database()));
    EXPECT_EQ(storedRows(box), 80U);
}

TEST(Resume, ExtendsTheGridAndKeepsTheEarlierOverrides) {
    const Sandbox box;
    addAxpy(box);
    box.edit("axpy.toml", "max_samples = 9", "slow_samples = 7");
    const Sweep before = box.sweep({"axpy.toml", "--axis", "COPY=5,6", "--shape", "99"});
    EXPECT_EQ(box.sweep({"axpy.toml", "--resume"}).rows.size(), 2U);
    const Sweep after = box.sweep({"axpy.toml", "--resume", "--axis", "COPY=4,5"});
    EXPECT_EQ(after.id, before.id);
    EXPECT_EQ(after.rows.size(), 3U);
    expectNothingLost(before, after);
    expectComplete(after, 3);
}

TEST(Resume, WarnsWhereTheMachineHasSlowedDownSince) {
    EXPECT_FALSE(speedShift({1, 1.01, 1.02}, {1.02, 1.02, 1.03}));
    EXPECT_FALSE(speedShift({0.8, 1, 1.2}, {1.2, 1.3, 1.4}));
    EXPECT_EQ(speedShift({1, 1, 1}, {0.5, 0.5, 0.5}), -0.5);

    Sandbox box;
    box.write("nap.cpp", R"(#include <stdlib.h>
#include <unistd.h>
void nap(int* out) { *out = usleep(getenv("BUSY") ? 150000 : 10000); })");
    box.write("nap.toml", R"(backend = "cpu"
axes.X = [1]
kernel = { source = "nap.cpp", entry = "nap" }
argument = [{ name = "out", type = "int32", role = "out", size = 1 }]
timing = { max_samples = 7 })");
    const Sweep before = box.sweep({"nap.toml"});
    box.variables["BUSY"] = "yes";
    const Sweep after = box.sweep({"nap.toml", "--resume", "--axis", "X=2"});
    expectNothingLost(before, after);
    EXPECT_EQ(after.rows.size(), 2U);
    EXPECT_THAT(after.warnings,
                Contains(testing::Field(&Warning::message, HasSubstr("when cells were added"))));
}

TEST(Resume, RefusesAChangedBuildAndSaysWhatChanged) {
    const Sandbox box;
    addAxpy(box);
    box.write("extra.h", "// one\n");
    box.edit("axpy.cu", "#define none 0", "#include \"extra.h\"\n#define none 0");
    box.sweep({"axpy.toml"});
    EXPECT_THAT(box.plateau({"run", "axpy.toml", "--resume", "--cache", "warm"}).errors,
                HasSubstr("cache changed from 'cold' to 'warm'"));
    box.write("extra.h", "// two\n");
    box.edit("axpy.toml", "[kernel]", "[kernel]\nflags = [\"-O1\"]");
    const std::string untouched = readFile(box.database());
    const Finished finished = box.plateau({"run", "axpy.toml", "--resume"});
    EXPECT_EQ(finished.exit.status, 2);
    EXPECT_THAT(finished.errors,
                AllOf(HasSubstr("extra.h was edited"), HasSubstr("flags changed from '' to '-O1'"),
                      Not(HasSubstr("axpy.cu"))));
    EXPECT_TRUE(readFile(box.database()) == untouched);
}

TEST(Resume, RefusesASweepThatIsStillRunning) {
    const Sandbox box;
    box.writeScript("bench", "touch begun; sleep 200");
    const Process first(box.invocation({"run", "--axis", "x=1", "--", "./bench"}));
    ASSERT_TRUE(eventually([&] { return exists(box / "begun"); }));
    EXPECT_THAT(box.plateau({"run", "--axis", "x=1", "--resume", "--", "./bench"}).errors,
                HasSubstr("still running"));
}

TEST(Sharing, TwoSweepsWriteToOneDatabaseWhileItIsRead) {
    const Sandbox box;
    box.writeScript("bench", std::string("sleep 0.01\n") + printsTwoKernels);
    Process first(box.invocation({"run", "--axis", "x=1..80", "--", "./bench"}));
    Invocation elsewhere =
        box.invocation({"run", "--axis", "x=101..180", "--device", "91", "--", box / "bench"});
    std::filesystem::create_directory(elsewhere.folder = box / "other");
    Process second(elsewhere);
    ASSERT_TRUE(eventually([&] { return listSweeps(box.database()).size() == 2; }));
    std::array readers{SweepReader(box.database(), 1), SweepReader(box.database(), 2)};
    while (!first.poll() || !second.poll())
        for (auto& reader : readers)
            reader.refresh();
    EXPECT_TRUE(finish(first).exit.succeeded() && finish(second).exit.succeeded());
    for (auto& reader : readers) {
        reader.refresh();
        expectComplete(*reader.snapshot(), 160);
    }
}

TEST(Sharing, ASecondSweepWaitsForTheDevice) {
    const Sandbox box;
    addAxpy(box);
    Process first(box.invocation({"run", "axpy.toml", "--axis", "FAULT=hang", "--timeout", "200"}));
    ASSERT_TRUE(eventually([&] { return !listSweeps(box.database()).empty(); }));
    Process second(box.invocation({"run", "axpy.toml"}));
    EXPECT_TRUE(eventually([&] {
        return second.read(10), second.errors.find("waiting for another sweep") != std::string::npos;
    }));
    first.kill();
    EXPECT_TRUE(finish(second).exit.succeeded());
    expectComplete(loadSweep(box.database()), 2);
}

} // namespace
} // namespace plateau::test
