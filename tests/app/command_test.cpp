// Sweeps of users' own scripts and makefiles.

#include "core/store/database.h"
#include "tests/support/checks.h"
#include "tests/support/sandbox.h"

namespace plateau::test {
namespace {

class Command : public testing::Test {
protected:
    /// A script in which `result KERNEL SHAPE MEDIAN` prints a line.
    void writeBench(const std::string& body) const {
        box.writeScript("bench", R"(result() { printf '%s\t%s\t%s\t0.01\t5\n' "$1" "$2" "$3"; }
printf 'make: Entering directory\ncc\t-O2\t-c\tx.c\t-o\nkernel\tshape\tmedian\tspread\treps\n'
)" + body);
    }

    /// A program that is told its tile by a macro, and a makefile with `rule` for it.
    void writeProject(const std::string& rule, const std::string& median = "BM") const {
        box.write("main.cpp",
                  "extern \"C\" int printf(const char*, ...);\nint main() { "
                  "printf(\"kernel\\tshape\\tmedian\\tspread\\treps\\nk\\t64\\t%d\\t0.1\\t5\\n\", " +
                      median + "); }\n");
        box.write("Makefile", rule + "\n\t$(CXX) -DBM=$(BM) main.cpp -o program\n");
        box.writeScript("bench", "make && ./program");
    }

    std::vector<std::string> statuses(const Sweep& sweep) const {
        std::vector<std::string> names;
        for (const auto& [tile, rows] : rowsByTile(sweep))
            names.emplace_back(statusName(rows.back().status));
        return names;
    }

    Sandbox box;
};

TEST_F(Command, GetsItsTileThreeWaysAndRunsOncePerCell) {
    writeBench(
        "echo \"$BM $BN $TILE $1\" >> ran\nresult fast 64x64 $BM\necho 'a warning'\nresult slow 64x64 9");
    const Sweep sweep =
        box.sweep({"--axis", "bm=2,0.50", "--axis", "bn=4,8", "--", "./bench", "{bm}by{bn}{other}"});
    EXPECT_THAT(box.lines("ran"), testing::UnorderedElementsAre("2 4 2,4 2by4{other}", "2 8 2,8 2by8{other}",
                                                                "0.50 4 0.50,4 0.50by4{other}",
                                                                "0.50 8 0.50,8 0.50by8{other}"));
    EXPECT_EQ(sweep.rows.size(), 8U);
    const Analysis analysis = analyse(sweep);
    ASSERT_EQ(analysis.groups.size(), 2U);
    EXPECT_EQ(analysis.groups[0].grid->group().kernel, "fast");
    EXPECT_EQ(analysis.groups[0].grid->terrain().metric().unit, "");
    EXPECT_EQ(analysis.groups[0].grid->terrain().summary(*analysis.groups[0].reading.best),
              (Summary{0.5, 0.01, SpreadKind::asGiven, 5}));
    EXPECT_THAT(warningCodes(analysis), Contains("build_unverified"));
    EXPECT_THAT(box.plateau({"report", box.database()}).output, HasSubstr("· build unverified"));
}

TEST_F(Command, ExportsAsSweepTsv) {
    writeBench("result k 64 $BM");
    box.sweep({"--axis", "bm=2,4", "--axis", "bn=8", "--axis", "bk=4", "--", "./bench"});
    ASSERT_TRUE(box.plateau({"export", box.database(), "-o", "sweep.tsv"}).exit.succeeded());
    EXPECT_THAT(box.lines("sweep.tsv"),
                ElementsAre("bm\tbn\tbk\tkernel\tshape\tmedian\tspread\treps\toutput_check\tbuild_check",
                            "2\t8\t4\tk\t64\t2\t0.01\t5\tunverified\tunverified",
                            "4\t8\t4\tk\t64\t4\t0.01\t5\tunverified\tunverified"));
}

TEST_F(Command, RoundsAddRepeats) {
    writeBench("result k 64 $X");
    EXPECT_EQ(rowsByTile(box.sweep({"--axis", "x=1,2", "--rounds", "3", "--", "./bench"}))["2"].size(), 3U);
}

TEST_F(Command, FailuresAreRowsOfEveryKernelEvenBeforeTheFirstSuccess) {
    writeBench(R"(case $X in
1) echo 'error: no such tile' >&2; exit 3;;
3) kill -SEGV $$;;
4) sleep 200;;
5) exit 0;;
6) result a 64 nan; result b 64 0;;
*) result a 64 1; result b 64 1;;
esac)");
    const Sweep sweep = box.sweep({"--axis", "x=1..7", "--timeout", "2", "--", "./bench"});
    EXPECT_THAT(statuses(sweep),
                ElementsAre("crashed", "ok", "crashed", "timed out", "launch failed", "launch failed", "ok"));
    EXPECT_THAT(rowsByTile(sweep)["1"].at(0).facts().reason, HasSubstr("status 3: error: no such tile"));
    const Analysis analysis = analyse(sweep);
    EXPECT_EQ(analysis.groups.size(), 2U);
    EXPECT_EQ(analysis.table->configurations(), 14U);
    EXPECT_EQ(analysis.table->failed(), 10U);
    EXPECT_THAT(box.processes(), IsEmpty());
}

TEST_F(Command, ItsOwnStatusCanFailALine) {
    box.writeScript("bench", R"(printf 'kernel\tshape\tmedian\tstatus\nk\t64\t1\t%s\n' $X)");
    EXPECT_THAT(statuses(box.sweep({"--axis", "x=FAILED,mismatch,passed", "--", "./bench"})),
                ElementsAre("failed", "wrong result", "ok"));
}

TEST_F(Command, AnAxisThatCanBreakTheBuildHasAnEffect) {
    writeProject(".PHONY: program\nprogram: main.cpp", "sizeof(char[BM < 8 ? 7 : -1])");
    EXPECT_THAT(
        warningCodes(analyse(box.sweep({"--axis", "bm=2,4,8", "--binary", "program", "--", "./bench"}))),
        Not(Contains("axis_no_effect")));
}

TEST_F(Command, AxisValuesStayText) {
    const std::string nasty = "a; touch pwned $(touch pwned) 'x'";
    writeBench("printf '%s|%s\\n' \"$1\" \"$X\" >> ran; result k 64 1");
    const Sweep sweep = box.sweep({"--axis", "x=" + nasty, "--", "./bench", "{x}"});
    EXPECT_THAT(box.lines("ran"), ElementsAre(nasty + "|" + nasty));
    EXPECT_EQ(sweep.axes[0].values[0].text(), nasty);

    const Finished refused = box.plateau({"run", "--axis", "x=" + nasty, "--", "sh", "-c", "./bench {x}"});
    EXPECT_EQ(refused.exit.status, 2);
    EXPECT_THAT(refused.errors, HasSubstr("\"$X\""));
    EXPECT_FALSE(exists(box / "pwned"));
    EXPECT_THAT(box.plateau({"run", "--axis", "path=a", "--", "./bench"}).errors,
                HasSubstr("replace the variable PATH"));
}

TEST_F(Command, ATileThatDoesOtherWorkIsWrongShapeAndCannotWin) {
    writeBench("result k $((100 / BM * BM)) $((BM == 30 ? 1 : 5))");
    for (const bool stated : {false, true}) {
        std::vector<std::string> arguments{"--axis", "bm=10,20,30,50", "--", "./bench"};
        if (stated)
            arguments.insert(arguments.begin(), {"--shape", "n=100"});
        const Analysis analysis = analyse(box.sweep(arguments));
        ASSERT_EQ(analysis.groups.size(), 1U);
        const Grid& grid = *analysis.groups[0].grid;
        EXPECT_EQ(grid[2].configuration->status, Status::wrongShape);
        EXPECT_EQ(grid.terrain().summary(*analysis.groups[0].reading.best).median, 5);
        EXPECT_EQ(analysis.table->failed(), 1U);
    }
}

TEST_F(Command, AMakefileThatDoesNotRelinkGivesStaleBuilds) {
    writeProject("program: main.cpp");
    const std::vector<std::string> arguments{"--axis", "bm=2,4,8", "--binary", "program", "--", "./bench"};
    const Sweep sweep = box.sweep(arguments);
    EXPECT_THAT(statuses(sweep), ElementsAre("ok", "stale build", "stale build"));
    EXPECT_THAT(rowsByTile(sweep)["8"].at(0).facts().reason, HasSubstr("was built for 2"));
    EXPECT_THAT(warningCodes(analyse(sweep)), Contains("stale_build"));
    // Now the binary is older than the sweep, so not even the first tile can be vouched for.
    EXPECT_THAT(statuses(box.sweep(arguments)), testing::Each("stale build"));
}

TEST_F(Command, AMakefileThatTracksItsTileIsVerifiedEvenWhenTheFirstTileIsBuiltAlready) {
    writeProject("program: main.cpp tile-$(BM)");
    box.write("Makefile", readFile(box / "Makefile") + "tile-%:\n\trm -f tile-* program; touch $@\n");
    box.sweep({"--axis", "bm=2", "--binary", "program", "--", "./bench"});
    const Sweep sweep = box.sweep({"--axis", "bm=2,4,8", "--binary", "program", "--", "./bench"});
    EXPECT_THAT(statuses(sweep), ElementsAre("ok", "ok", "ok"));
    EXPECT_THAT(warningCodes(analyse(sweep)),
                AllOf(Not(Contains("build_unverified")), Not(Contains("axis_no_effect"))));
}

TEST_F(Command, RebuiltButIdenticalCodeMeansThatTheAxisHasNoEffect) {
    writeProject(".PHONY: program\nprogram: main.cpp", "7");
    const Sweep sweep = box.sweep({"--axis", "bm=2,4,8", "--binary", "program", "--", "./bench"});
    EXPECT_THAT(statuses(sweep), ElementsAre("ok", "ok", "ok"));
    EXPECT_THAT(warningCodes(analyse(sweep)),
                AllOf(Contains("axis_no_effect"), Not(Contains("stale_build"))));
}

TEST_F(Command, AProgramThatEchoesAnotherTileIsStale) {
    box.writeScript(
        "bench",
        R"(printf 'kernel\ttile\tshape\tMedian (us)\tspread\treps\r\nk\t2x4\t64\t1500\t2%%\t5\r\n')");
    const Sweep sweep = box.sweep({"--axis", "bm=2,4", "--axis", "bn=4", "--", "./bench"});
    EXPECT_THAT(statuses(sweep), ElementsAre("ok", "stale build"));
    EXPECT_EQ(sweep.groups.at(0).metric.unit, "ms");
    EXPECT_EQ(sweep.rows[0].given, (Summary{1.5, 0.03, SpreadKind::asGiven, 5}));
}

TEST_F(Command, TheTileMayBeEchoedInAnySpelling) {
    box.writeScript(
        "bench",
        R"sh(printf 'kernel\ttile\tshape\tmedian\na\t(2, 4)\t1\t1\nb\tBM=2 BN=4 BK=8\t1\t1\nc\t2x40\t1\t1\n')sh");
    const Sweep sweep = box.sweep({"--axis", "bm=2", "--axis", "bn=4", "--", "./bench"});
    EXPECT_THAT(sweep.rows, ElementsAre(testing::Field(&Row::status, Status::ok),
                                        testing::Field(&Row::status, Status::ok),
                                        testing::Field(&Row::status, Status::staleBuild)));
}

TEST_F(Command, AHeaderIsFoundBehindChatterAndMayNameAThroughput) {
    box.writeScript(
        "bench",
        R"(printf 'building... \033[0mkernel\tshape\ttflops\tspread\treps\na\t64\t%s\t1\t5\nb\t64\t9\t1\t5\nTotal\ttime\twas\t3\ts\n' $BM)");
    const Analysis analysis = analyse(box.sweep({"--axis", "bm=2,8", "--", "./bench"}));
    ASSERT_EQ(analysis.groups.size(), 2U);
    EXPECT_EQ(analysis.groups[0].grid->group().kernel, "a");
    EXPECT_EQ(analysis.groups[0].grid->cellShowing(analysis.groups[0].reading.best), 1U);
}

TEST_F(Command, AnyShapeThatOnlySomeTilesReportIsWrongAndAMissingLineIsNamed) {
    writeBench("result a $((1000 / (2 * BM) * 2 * BM))x8 1\nresult b $((BM == 8 ? 32 : 64)) 1\n[ $BM = 4 ] "
               "|| result c 64 1");
    const Analysis analysis = analyse(box.sweep({"--axis", "bm=2,4,5,8,16,32", "--", "./bench"}));
    ASSERT_EQ(analysis.groups.size(), 3U);
    EXPECT_EQ(analysis.groups[0].grid->group().shape, "1000x8");
    EXPECT_EQ(analysis.table->failed(), 4U);
    EXPECT_THAT(warningCodes(analysis), Contains("missing_rows").Times(1));
}

TEST_F(Command, TilesThatShareTheirCodeAreNamed) {
    writeProject(".PHONY: program\nprogram: main.cpp", "BM / 8 + 1");
    EXPECT_THAT(
        warningCodes(analyse(box.sweep({"--axis", "bm=2,4,8", "--binary", "program", "--", "./bench"}))),
        Contains("identical_code"));
}

TEST_F(Command, ResumeRefusesAProgramThatNowBuildsDifferently) {
    writeProject(".PHONY: program\nprogram: main.cpp");
    // It is not seen to be read.
    box.write("more.txt", "");
    box.write("main.cpp", "#include \"more.txt\"\n" + readFile(box / "main.cpp"));
    box.sweep({"--axis", "bm=2", "--binary", "program", "--", "./bench"});
    EXPECT_EQ(box.sweep({"--axis", "bm=4", "--binary", "program", "--resume", "--", "./bench"}).rows.size(),
              2U);
    box.write("more.txt", "#undef BM\n#define BM 77\n");
    EXPECT_THAT(
        box.plateau({"run", "--axis", "bm=8", "--binary", "program", "--resume", "--", "./bench"}).errors,
        HasSubstr("now has other machine code for the tile 2"));
    EXPECT_EQ(loadSweep(box.database()).rows.size(), 2U);
}

TEST_F(Command, TheMakeExampleBuildsRunsAndPicksOutItsTimes) {
    box.copy("examples/make-bench");
    auto rows = rowsByTile(box.sweep({"bench.toml", "--axis", "bm=16,24", "--axis", "bn=16"}));
    const Row& good = rows["16,16"].at(0);
    EXPECT_EQ(good.samples.size(), 7U);
    EXPECT_TRUE(good.facts().buildVerified && good.facts().measured(fact::compileMs));
    EXPECT_EQ(rows["24,16"].at(0).status, Status::compileFailed);
    EXPECT_THAT(rows["24,16"].at(0).facts().reason, HasSubstr("the tile must divide the matrix"));
}

TEST_F(Command, AxesThatNeedNoRebuildAreNotStale) {
    writeProject("program: main.cpp");
    box.write("spec.toml", "axes = { bm = [2], threads = [1, 2] }\ncommand = { run = ['./bench'], binary = "
                           "'program', build_axes = ['bm'] }");
    const Sweep sweep = box.sweep({"spec.toml"});
    EXPECT_THAT(statuses(sweep), ElementsAre("ok", "ok"));
    EXPECT_THAT(warningCodes(analyse(sweep)), Not(Contains("axis_no_effect")));
}

TEST_F(Command, WhatCannotRunIsRefusedWithItsCause) {
    box.write("plain", "#!/bin/sh\n");
    EXPECT_THAT(box.plateau({"run", "--axis", "x=1", "--", "./absent"}).errors, HasSubstr("no such program"));
    EXPECT_THAT(box.plateau({"run", "--axis", "x=1", "--", "./plain"}).errors, HasSubstr("chmod +x"));
    EXPECT_THAT(listSweeps(box.database()), IsEmpty());
    writeBench("result k 64 1");
    EXPECT_THAT(box.plateau({"run", "--axis", "x=1", "--binary", "typo", "--", "./bench"}).errors,
                HasSubstr("there is no binary"));
}

} // namespace
} // namespace plateau::test
