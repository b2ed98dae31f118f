// What the one driver gives every backend.

#include "core/model/json.h"
#include "core/report/command_words.h"
#include "core/store/database.h"
#include "core/store/sqlite.h"
#include "core/support/text.h"
#include "tests/app/backend_fixture.h"

#include <csignal>
#include <thread>

namespace plateau::test {
namespace {

class Pipeline : public testing::Test {
protected:
    /// A script in which `result KERNEL SHAPE MEDIAN` prints a line.
    void writeBench(const std::string& body) const {
        box.writeScript("bench", R"(result() { printf '%s\t%s\t%s\t0.001\t5\n' "$1" "$2" "$3"; }
printf 'kernel\tshape\tmedian\tspread\treps\n'
)" + body);
    }

    Json report(std::vector<std::string> more = {}, const std::string& source = "sweeps.db") const {
        more.insert(more.begin(), {"report", source, "--json"});
        const Finished finished = box.plateau(more);
        EXPECT_TRUE(finished.exit.succeeded()) << finished.errors;
        return Json::parse(finished.output);
    }

    std::int64_t count(const char* query) const {
        return sql::Connection(box.database(), false).integer(query);
    }

    static bool waits(Process& run) {
        return eventually(
            [&] { return run.read(10), run.errors.find("waiting for another sweep") != std::string::npos; });
    }

    Sandbox box;
};

TEST_F(Pipeline, ACommandWaitsForItsFolderAndItsDeviceButNotForOthers) {
    addAxpy(box);
    writeBench("touch \"$0.$X\"; [ $X = 1 ] && sleep 200; result k 8 1");
    const auto start = [&](const std::string& folder, std::vector<std::string> words) {
        std::filesystem::create_directories(box / folder);
        words.insert(words.begin(), "run");
        words.insert(words.end(), {"--", box / "bench"});
        Invocation invocation = box.invocation(words);
        invocation.folder = box / folder;
        return std::make_unique<Process>(invocation);
    };
    auto first = start("a", {"--axis", "x=1"});
    ASSERT_TRUE(eventually([&] { return exists(box / "bench.1"); }));
    const auto sameFolder = start("a", {"--axis", "x=2", "--device", "91"});
    const auto sameDevice = start("b", {"--axis", "x=3"});
    Process kernel(box.invocation({"run", "axpy.toml"}));
    EXPECT_TRUE(waits(*sameFolder) && waits(*sameDevice) && waits(kernel));
    EXPECT_TRUE(finish(*start("c", {"--axis", "x=4", "--device", "92"})).exit.succeeded());
    EXPECT_FALSE(exists(box / "bench.2") || exists(box / "bench.3"));
    first.reset();
    for (Process* run : {sameFolder.get(), sameDevice.get(), &kernel})
        EXPECT_TRUE(finish(*run).exit.succeeded());
}

TEST_F(Pipeline, ACommandIsShownItsCardAndEachShape) {
    writeBench("echo $CUDA_VISIBLE_DEVICES $SHAPE $M $1 >> ran; result k $SHAPE $M");
    box.variables["CUDA_VISIBLE_DEVICES"] = "5,7";
    box.sweep({"--axis", "x=1", "--device", "1", "--shape", "m=2,n=3", "--shape", "m=4,n=3", "--", "./bench",
               "{shape}/{n}"});
    const Sweep sweep =
        box.sweep({"--axis", "x=1", "--resume", "--shape", "m=8,n=3", "--", "./bench", "{shape}/{n}"});
    EXPECT_THAT(box.lines("ran"),
                ElementsAre("7 m=2,n=3 2 m=2,n=3/3", "7 m=4,n=3 4 m=4,n=3/3", "7 m=8,n=3 8 m=8,n=3/3"));
    EXPECT_EQ(analyse(sweep).groups.size(), 3U);
    EXPECT_EQ(analyse(sweep).table->failed(), 0U);

    box.write("spec.toml", "axes.x = [1, 2]\nshape = [{ m = 2 }, { m = 4 }]\nconstraints = ['x < "
                           "m']\ncommand.run = ['./bench']");
    EXPECT_EQ(analyse(box.sweep({"spec.toml"})).table->pruned(), 1U);
    EXPECT_EQ(report()["groups"][1]["best"]["median"], 4);
}

TEST_F(Pipeline, AMachineThatWarmsUpYieldsNoPlateau) {
    writeBench("echo $BM >> ran; result k 8 $((1000 + 9 * $(wc -l < ran)))");
    const Sweep sweep = box.sweep({"--axis", "bm=1..6", "--axis", "bn=1..6", "--", "./bench"});
    EXPECT_EQ(sweep.rows.size(), 36U);
    EXPECT_GT(count("SELECT count(*) FROM samples WHERE sentinel"), 3);
    EXPECT_EQ(report()["groups"][0]["verdict"], "flat");

    // The cells that are added later find it slower still.
    box.write("ran", std::string(200, '\n'));
    box.sweep({"--axis", "bm=7", "--axis", "bn=1", "--resume", "--", "./bench"});
    EXPECT_GT(report()["groups"][0]["noise"], 1);
}

TEST_F(Pipeline, FailuresAreStoredBeforeAnyCellHasWorked) {
    writeBench(
        "[ $X = 4 ] && [ ! -e mended ] && sleep 200; [ $X -lt 4 ] && exit 1; result a 8 1; result b 8 1");
    {
        const Process run(box.invocation({"run", "--axis", "x=1..4", "--", "./bench"}));
        ASSERT_TRUE(eventually(
            [&] { return !listSweeps(box.database()).empty() && count("SELECT count(*) FROM rows") == 3; }));
    }
    EXPECT_EQ(report()["failed"], 3);
    box.write("mended", "");
    box.sweep({"--axis", "x=1..4", "--resume", "--", "./bench"});
    EXPECT_EQ(report()["failed"], 6);
    EXPECT_EQ(count("SELECT count(*) FROM results WHERE kernel IN ('a', 'b') AND status = 'crashed'"), 6);
    EXPECT_EQ(listSweeps(box.database()).at(0).configurations, 8U);
}

class Retry : public Pipeline, public testing::WithParamInterface<const char*> {};
INSTANTIATE_TEST_SUITE_P(By, Retry,
                         testing::Values("next sweeps.db --at x=3",
                                         "run --axis x=1 --resume --retry-failed -- ./bench",
                                         "run --axis x=1 --resume --timeout 30 -- ./bench",
                                         "run --axis x=1 --resume --retry-failed --devices 0,1 -- ./bench"));

TEST_P(Retry, ACellThatThenWorksIsMeasuredMarkedAndNotPicked) {
    box.writeScript("bench", R"([ $X = 3 ] && [ ! -e once ] && touch once && sleep 200
[ $X = 6 ] && [ ! -e wrong ] && touch wrong && s=mismatch
printf 'kernel\tshape\tmedian\tspread\tstatus\nk\t8\t%s\t0.1\t%s\n' $((X == 3 ? 99 : X == 1 || X == 5 ? 102 : 100)) ${s:-ok})");
    box.sweep({"--axis", "x=1..6", "--timeout", "1.5", "--", "./bench"});
    box.sweep({"--axis", "x=1..6", "--resume", "--", "./bench"});
    ASSERT_EQ(report()["failed"], 2);

    ASSERT_TRUE(box.plateau(splitWords(GetParam())).exit.succeeded());
    box.plateau({"next", "sweeps.db", "--at", "x=6"});
    ASSERT_TRUE(box.plateau({"export", "sweeps.db", "-o", "rows.csv"}).exit.succeeded());
    for (const char* source : {"sweeps.db", "rows.csv"}) {
        const Json group = report({}, source)["groups"][0];
        EXPECT_EQ(group["failures"], (Json{{"wrong result", 1}}));
        EXPECT_EQ(group["best"]["at"][0], 3);
        EXPECT_EQ(group["best"]["failed_once"], true);
        EXPECT_EQ(group["recommended"][0], 2);
    }
    EXPECT_EQ(count("SELECT count(*) FROM results WHERE status != 'ok'"), 1);
    EXPECT_EQ(count("SELECT count(*) FROM rows WHERE status = 'timed out'"), 1);
    EXPECT_EQ(listSweeps(box.database()).at(0).measured, 5U);
}

TEST_F(Pipeline, AKernelThatCrashedOnceIsRetriedToo) {
    box.write("k.cpp", "#include <stdlib.h>\nvoid k(int* out) { if (X == 2 && !getenv(\"MENDED\")) abort(); "
                       "for (volatile int i = 0; i < 999; i = i + 1) *out = 1; }");
    box.write("k.toml", R"(backend = "cpu"
axes.X = [1, 2]
kernel = { source = "k.cpp", entry = "k" }
argument = [{ name = "out", type = "int32", role = "out", size = 1 }])");
    box.sweep({"k.toml"});
    box.sweep({"k.toml", "--resume", "--retry-failed"});
    EXPECT_EQ(report()["failed"], 1);
    box.variables["MENDED"] = "yes";
    const Analysis analysis = analyse(box.sweep({"k.toml", "--resume", "--retry-failed"}));
    const Configuration& mended = analysis.table->groups().at(0).configurations.at(1);
    EXPECT_TRUE(mended.status == Status::ok && mended.failedOnce() && mended.summary.reps >= 3);
    EXPECT_THAT(warningCodes(analysis), Contains("failed_once"));
    EXPECT_THAT(box.plateau({"run", "k.toml", "--retry-failed"}).errors, HasSubstr("goes with --resume"));
}

TEST_F(Pipeline, ResumingNeverRenamesABuild) {
    writeBench("result k 8 1");
    box.sweep({"--axis", "x=1", "--label", "before", "--", "./bench"});
    EXPECT_THAT(box.plateau({"run", "--axis", "x=2", "--resume", "--label", "after", "--", "./bench"}).errors,
                HasSubstr("measured as 'before'"));
    EXPECT_EQ(box.sweep({"--axis", "x=2", "--resume", "--", "./bench"}).builds.at(0).label, "before");
}

TEST_F(Pipeline, MergingLosesNoLineHoweverOftenAndWhereverItIsKilled) {
    writeBench("for t in 9 1 1; do result naive 8 $t; result tiled 8 $t; done");
    std::size_t rows = 0;
    for (const std::string shard : {"1", "2"}) {
        box.plateau(
            {"run", "--axis", "x=1..8", "--shard", shard + "/2", "--db", shard + ".db", "--", "./bench"});
        rows += loadSweep(box / (shard + ".db")).rows.size();
    }
    ASSERT_EQ(rows, 10U * 6);
    for (int microseconds = 0; microseconds < 40'000; microseconds += 1500) {
        std::filesystem::remove(box.database());
        {
            const Process merging(box.invocation({"merge", "2.db", "1.db"}));
            std::this_thread::sleep_for(std::chrono::microseconds(microseconds));
        }
        for (const char* shard : {"1.db", "2.db", "1.db"})
            ASSERT_TRUE(box.plateau({"merge", shard}).exit.succeeded());
        ASSERT_EQ(listSweeps(box.database()).size(), 1U);
        ASSERT_EQ(loadSweep(box.database()).rows.size(), rows);
        ASSERT_EQ(loadSweep(box.database()).state, SweepState::finished);
    }
    EXPECT_EQ(box.sweep({"--axis", "x=1..8", "--devices", "0,1", "--", "./bench"}).rows.size(), rows);
}

TEST_F(Pipeline, AHeaderOutlastsAnyAmountOfChatter) {
    box.writeScript("bench", R"sh(printf 'kernel\tshape\tgflops\tspread\treps\n'
yes chatter-chatter-chatter-chatter-chatter-chatter-chatter | head -n 1400000
yes "$(printf '\033[32m.\033[0m')" | head -n 500000 | tr -d '\n'
printf '\nk\t8\t%s00\t0.1\t7\n' $X)sh");
    box.sweep({"--axis", "x=1,2", "--", "./bench"});
    EXPECT_EQ(report()["groups"][0]["best"]["median"], 200);
}

TEST_F(Pipeline, EndlessOutputEndsAtTheTimeOutOrASignal) {
    box.writeScript("bench", "touch begun; exec yes \"$(printf 'k\\t8\\t1\\t0.1\\t7')\"");
    EXPECT_EQ(box.sweep({"--axis", "x=1", "--timeout", "0.5", "--", "./bench"}).rows.at(0).status,
              Status::timedOut);
    std::filesystem::remove(box / "begun");
    Process run(box.invocation({"run", "--axis", "x=1", "--", "./bench"}));
    ASSERT_TRUE(eventually([&] { return exists(box / "begun"); }));
    kill(run.pid(), SIGINT);
    EXPECT_EQ(finish(run).exit.status, 130);
}

TEST_F(Pipeline, AHeaderThatIsNotUnderstoodEndsTheSweep) {
    box.writeScript("bench", R"(printf 'kernel\tshape\twidgets\tspread\treps\nk\t8\t1.5\t0.1\t7\n')");
    const Finished finished = box.plateau({"run", "--axis", "x=1..9", "--", "./bench"});
    EXPECT_EQ(finished.exit.status, 2);
    EXPECT_THAT(finished.errors, HasSubstr("widgets is not known"));
}

TEST_F(Pipeline, AScriptsOwnColumnsAreMetricsAsInAFile) {
    box.writeScript(
        "bench",
        R"(printf 'kernel\tshape\ttime_us\tenergy_j\ttokens/s\nk\t8\t%s00\t%s.5\t%s\n' $X $((9 - X)) $((X == 2 ? 70 : 50)))");
    box.sweep({"--axis", "x=1..3", "--", "./bench"});
    box.write("same.tsv", "x\tkernel\tshape\ttime_us\tenergy_j\ttokens/"
                          "s\n1\tk\t8\t100\t8.5\t50\n2\tk\t8\t200\t7.5\t70\n3\tk\t8\t300\t6.5\t50\n");
    ASSERT_TRUE(box.plateau({"export", "sweeps.db", "-o", "rows.json"}).exit.succeeded());
    for (const auto& [metric, best] : {std::pair("time_us", 1), {"tokens/s", 2}, {"energy_j", 3}}) {
        const Json imported = report({"--metric", metric}, "same.tsv")["groups"][0];
        EXPECT_EQ(imported["best"]["at"][0], best);
        for (const char* source : {"sweeps.db", "rows.json"})
            for (const char* field : {"best", "metric", "unit", "higher_is_better"})
                EXPECT_EQ(report({"--metric", metric}, source)["groups"][0][field], imported[field])
                    << metric;
    }
    EXPECT_THAT(box.plateau({"report", "sweeps.db", "--metric", "joules"}).errors, HasSubstr("energy_j"));
}

TEST_F(Pipeline, WhatIsPrunedIsCountedNotStored) {
    writeBench("result a 8 1; result b 8 1");
    box.write("spec.toml", "constraints = ['x + y <= 4', 'z <= 2']\ncommand.run = ['./bench']\naxes = { x = "
                           "[1, 2, 3], y = [1, 2, 3], z = [1, 2, 3] }");
    EXPECT_EQ(box.sweep({"spec.toml"}).rows.size(), 24U);
    EXPECT_EQ((*analyse(loadSweep(box.database())).groups.at(1).grid)[26].configuration->status,
              Status::pruned);
    ASSERT_TRUE(box.plateau({"export", "sweeps.db", "-o", "rows.tsv"}).exit.succeeded());
    ASSERT_TRUE(box.plateau({"export", "sweeps.db", "-o", "rows.json"}).exit.succeeded());
    for (const char* source : {"sweeps.db", "rows.tsv", "rows.json"})
        for (const auto& [field, expected] :
             {std::pair("configurations", 54), {"failed", 30}, {"pruned", 30}})
            EXPECT_EQ(report({}, source)[field], expected) << source;

    box.sweep({"spec.toml", "--resume", "--axis", "x=1..100", "--axis", "y=1..100", "--axis", "z=1..30"});
    const Json large = report();
    EXPECT_EQ(large["pruned"], 2 * (300'000 - 12));
    EXPECT_EQ(large["groups"][0]["failure_reasons"][1],
              (Json{{"status", "pruned"}, {"reason", "breaks the constraint z <= 2"}, {"count", 6 * 28}}));
    EXPECT_EQ(listSweeps(box.database()).at(0).configurations, 600'000U);
    EXPECT_LT(std::filesystem::file_size(box.database()), 200'000U);
}

TEST_F(Pipeline, TheCommandToReproduceAsksForTheSame) {
    addAxpy(box);
    writeBench("result k 8 1; date +%N > $1");
    for (const char* line :
         {"axpy.toml --axis FAULT=none --axis COPY=3 --shape 64 --timeout 7 --cache warm --scope end-to-end "
          "--against-flags=-O1 --label 'a b' --jobs 1 --shard 1/1",
          "--axis x=0.50,2 --axis y=a,b --at x=2,y=a --at x=0.50,y=b --shape n=8 --rounds 2 --binary "
          "'out{x}{y}' --devices 0,1 -- ./bench 'out{x}{y}'"}) {
        const Sweep first = box.sweep(splitWords(line));
        const std::string again = runCommand(first);
        EXPECT_THAT(box.plateau({"report", "sweeps.db"}).output, HasSubstr(again));
        const auto words = splitWords(again);
        EXPECT_EQ(box.sweep({words.begin() + 2, words.end()}).request, first.request) << again;
    }
}

} // namespace

} // namespace plateau::test
