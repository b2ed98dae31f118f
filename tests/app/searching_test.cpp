// `plateau run --search` and `plateau replay`, with a script whose figures are made up.

#include "core/model/json.h"
#include "core/store/database.h"
#include "core/support/text.h"
#include "tests/app/backend_fixture.h"
#include "tests/support/servers.h"

#include <csignal>

namespace plateau::test {
namespace {

/// 2,048 allowed of 4,096. It is fastest at a = 5, b = 3, c = 6 and d = 2, and hangs while there is a file
/// `hold` once it has run 30 times.
class Searching : public testing::Test {
protected:
    void SetUp() override {
        box.writeScript("bench", R"sh(cd "$(dirname "$0")"
echo "$A,$B,$C,$D" >> log
while [ -e hold ] && [ "$(wc -l < log)" -gt 30 ]; do sleep 0.01; done
[ "$C" = 1 ] && exit 1
printf 'kernel\tshape\tmedian\tspread\treps\nk\t%s\t%s\t0.1\t7\n' "${SHAPE:-8}" \
    $((100 + 9 * (A - ${1:-5}) * (A - ${1:-5}) + 9 * (B - 3) * (B - 3) + 9 * (C - 6) * (C - 6) + (D - 2) * (D - 2))))sh");
        box.write("bench.toml", R"(backend = "command"
constraints = ["(a + b) % 2 == 0"]
command.run = ["./bench"]
[axes]
a = { from = 1, to = 8 }
b = { from = 1, to = 8 }
c = { from = 1, to = 8 }
d = { from = 1, to = 8 }
)");
    }

    Json printed(const std::string& words) const {
        auto arguments = splitWords(words);
        arguments.insert(arguments.begin() + 1, "--json");
        const Finished finished = box.plateau(arguments);
        if (finished.exit.status != 0)
            throw Error("{}", finished.errors);
        return Json::parse(finished.output);
    }
    std::string refusal(const std::string& words) const {
        const Finished finished = box.plateau(splitWords(words));
        return finished.exit.status == 2 ? finished.errors : "it was not refused";
    }

    static void expectSettled(const Json& report) {
        EXPECT_EQ(report["search"]["stopped"], "settled");
        EXPECT_LT(report["search"]["measured"], 400);
        for (const Json& group : report["groups"]) {
            EXPECT_EQ(group["best"]["median"], 100);
            for (const Json& neighbour : group["pick"]["neighbours"])
                EXPECT_EQ(neighbour["status"], "ok") << neighbour;
        }
    }

    Sandbox box;
};

TEST_F(Searching, SaysHowMuchItTriedAndWhyItStopped) {
    const Json report = printed("run bench.toml --search --seed 1");
    expectSettled(report);
    EXPECT_EQ(report["search"]["space"], 2048);
    EXPECT_EQ(report["search"]["space_estimated"], false);
    EXPECT_EQ(report["search"]["measured"], report["configurations"]);
    EXPECT_THAT(box.plateau({"report", box.database()}).output,
                AllOf(HasSubstr("of 2,048 configurations, and stopped when the plateau was settled"),
                      HasSubstr("may be among the rest"), HasSubstr("--search --seed 1")));

    const auto runs = box.lines("log");
    EXPECT_EQ(printed("run bench.toml --search --resume")["search"], report["search"]);
    EXPECT_EQ(box.lines("log"), runs);
    box.plateau({"export", box.database(), "-o", "rows.json"});
    EXPECT_EQ(printed("report rows.json")["groups"][0]["pick"], report["groups"][0]["pick"]);
    EXPECT_GT(printed("next sweeps.db --do search")["search"]["measured"], report["search"]["measured"]);
}

TEST_F(Searching, ABudgetHoldsOverResumesUntilItIsLifted) {
    const Json first = printed("run bench.toml --budget 40 --seed 1")["search"];
    EXPECT_EQ(first,
              (Json{{"measured", 40}, {"space", 2048}, {"space_estimated", false}, {"stopped", "budget"}}));
    EXPECT_EQ(printed("run bench.toml --resume")["search"], first);
    EXPECT_EQ(printed("run bench.toml --resume --budget 55")["search"]["measured"], 55);
    const int planar = printed("next sweeps.db --axes a,c --do plane")["search"]["measured"];
    EXPECT_GT(planar, 55);
    EXPECT_LE(planar, 55 + 32);
    expectSettled(printed("run bench.toml --resume --search"));
    EXPECT_EQ(printed("run bench.toml --budget 0.001s")["search"]["stopped"], "budget");
}

TEST_F(Searching, AnInterruptedOneSaysSoAndResumes) {
    box.write("hold", "");
    Process run(box.invocation({"run", "bench.toml", "--search"}));
    ASSERT_TRUE(eventually([&] { return exists(box / "log") && box.lines("log").size() > 30; }));
    kill(run.pid(), SIGINT);
    EXPECT_EQ(finish(run).exit.status, 130);
    EXPECT_EQ(printed("report sweeps.db")["search"]["stopped"], "interrupted");
    std::filesystem::remove(box / "hold");
    const Json report = printed("run bench.toml --resume");
    expectSettled(report);
    EXPECT_EQ(report["search"]["measured"], loadSweep(box.database()).rows.size());
}

TEST_F(Searching, HintsGoFirstAndAreNoRows) {
    box.write(
        "old.csv",
        "A,b,c,d,time_ms\n5,3,6,2,0.001\n5,3,6,20,0.002\n1,3,6,2,0.003\n5,1,6,2,0.003\n5,3,2,2,0.003\n");
    const Json report = printed("run bench.toml --budget 30 --from old.csv");
    EXPECT_EQ(box.lines("log").front(), "5,3,6,2");
    EXPECT_THAT(box.lines("log"), Contains("5,3,6,8"));
    EXPECT_EQ(report["groups"][0]["best"]["median"], 100);
    std::filesystem::remove(box / "old.csv");
    EXPECT_EQ(printed("run bench.toml --resume --budget 35")["configurations"], 35);
    box.write("other.csv", "x,time_ms\n1,1\n2,2\n");
    EXPECT_THAT(refusal("run bench.toml --search --from other.csv"),
                HasSubstr("nothing on the axes a, b, c and d"));
}

TEST_F(Searching, EachShapeStartsFromTheLastAndTheyShareTheBudget) {
    const Json report = printed("run bench.toml --budget 160 --seed 1 --shape 8 --shape 16");
    EXPECT_EQ(report["search"]["measured"], 160);
    EXPECT_EQ(report["search"]["space"], 4096);
    const Sweep sweep = loadSweep(box.database());
    const auto second = std::ranges::find(sweep.rows, "16",
                                          [&](const Row& row) { return sweep.groups[row.group].askedShape; });
    EXPECT_EQ(second - sweep.rows.begin(), 80);
    EXPECT_EQ(second->at, (Point{4, 2, 5, 1}));
}

TEST_F(Searching, TheBestOfEachBuildIsMeasuredOnBoth) {
    box.write("other.toml", replaceAll(readFile(box / "bench.toml"), "\"./bench\"", "\"./bench\", \"1\""));
    EXPECT_EQ(printed("run bench.toml --against other.toml --budget 120 --seed 1")["search"]["measured"],
              120);
    const auto rows = rowsByTile(loadSweep(box.database()));
    EXPECT_EQ(rows.size(), 120U);
    for (const char* best : {"5,3,6,2", "1,3,6,2"})
        EXPECT_GE(rows.at(best).size(), 9U) << best;
}

TEST_F(Searching, DevicesShareOneSearchAndItsBudget) {
    EXPECT_EQ(printed("run bench.toml --devices 0,1 --budget 50")["search"]["measured"], 50);
    expectSettled(printed("run bench.toml --resume --search"));
    const auto runs = box.lines("log");
    expectSettled(printed("run bench.toml --resume"));
    EXPECT_EQ(box.lines("log"), runs);
}

TEST_F(Searching, SlurmTasksShareOneSearchThoughTheyRunAtOtherTimes) {
    if (const std::string obstacle = SlurmCluster::obstacle(); !obstacle.empty())
        GTEST_SKIP() << obstacle;
    const SlurmCluster cluster(box);
    expectSettled(printed("run bench.toml --slurm --tasks 3 --search"));
}

TEST_F(Searching, CompiledKernelsAreSearchedOverSsh) {
    if (const std::string obstacle = SshServer::obstacle(); !obstacle.empty())
        GTEST_SKIP() << obstacle;
    const SshServer server(box);
    addAxpy(box);
    const Json report = printed(
        "run axpy.toml --axis FAULT=none --axis COPY=1..99 --budget 4 --host gpu-box --remote-program " +
        (programFolder() / "plateau").string());
    EXPECT_EQ(report["configurations"], 4);
    EXPECT_EQ(report["failed"], 0);
}

TEST_F(Searching, PythonCallablesAreSearched) {
    box.plateau({"init", "python"});
    const Json report = printed("run sweep.py --budget 3");
    EXPECT_EQ(report["search"]["measured"], 3);
    EXPECT_EQ(report["failed"], 0);
}

TEST_F(Searching, AHugeOrThinSpaceIsSearchedUnaskedAndAnEmptyOneNamesItsConstraint) {
    std::string more;
    for (char name = 'e'; name < 'm'; ++name)
        more += fmt::format(" --axis {}=1..11", name);
    EXPECT_EQ(printed("run --axis a=1..8 --axis b=3 --axis c=6 --axis d=2" + more +
                      " -- ./bench")["search"]["stopped"],
              "settled");

    box.edit("bench.toml", "(a + b) % 2 == 0", "(a + 1000 * b + 1000000 * d) % 100003 == 7");
    const std::string thin = "run bench.toml --axis a=1..1000 --axis b=1..1000 --axis d=1..1000 --budget 20";
    const Json search = printed(thin)["search"];
    EXPECT_EQ(search["measured"], 20);
    EXPECT_EQ(search["space_estimated"], true);
    box.edit("bench.toml", "(a + 1000 * b + 1000000 * d) % 100003 == 7", "a < 3\", \"a + b > 2000");
    for (const std::string& words : {thin, std::string("run bench.toml")})
        EXPECT_THAT(refusal(words),
                    AllOf(HasSubstr("no configuration is allowed"), HasSubstr("a + b > 2000")));
}

TEST_F(Searching, WhatMakesNoSenseIsRefused) {
    for (const char* budget : {"0", "1.5", "-3", "5x", "s", "nan", "inf"})
        EXPECT_THAT(refusal(std::string("run bench.toml --budget=") + budget), HasSubstr("a budget is"))
            << budget;
    EXPECT_THAT(refusal("run bench.toml --search --seed 1.5"), HasSubstr("whole number"));
    EXPECT_THAT(refusal("run bench.toml --search --shard 1/2"), HasSubstr("--devices or --slurm"));
    EXPECT_THAT(refusal("run bench.toml --search --at a=1,b=1,c=1,d=1"), HasSubstr("nothing to search for"));
    EXPECT_THAT(refusal("run bench.toml --search --from nowhere.csv"), HasSubstr("nowhere.csv"));
    EXPECT_THAT(refusal("replay rows.csv --budget 30s"), HasSubstr("number of configurations"));
    EXPECT_FALSE(exists(box.database()));
}

TEST_F(Searching, AReplayIsRepeatableAndStoresNothing) {
    const std::string words =
        "replay " + projectFile("tests/data/h100/padded-run2.csv").string() + " --budget 60 --seed ";
    const Json report = printed(words + "1");
    EXPECT_EQ(report, printed(words + "1"));
    EXPECT_NE(report, printed(words + "2"));
    EXPECT_EQ(report["search"]["space"], 320);
    EXPECT_EQ(report["configurations"], report["search"]["measured"]);
    EXPECT_LE(report["configurations"], 60);
    EXPECT_LT(report["replay"]["loss"], 0.02);
    EXPECT_EQ(report["replay"]["near_best"], 4);
    EXPECT_FALSE(exists(box.database()));
}

} // namespace
} // namespace plateau::test
