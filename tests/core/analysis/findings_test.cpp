#include "core/analysis/data/cell_names.h"
#include "core/analysis/plateau/next_steps.h"
#include "core/formats/export.h"
#include "core/formats/import.h"
#include "core/model/known_facts.h"
#include "core/report/copy_text.h"
#include "core/report/findings.h"
#include "core/report/json_report.h"
#include "core/report/sweep_document.h"
#include "core/support/files.h"
#include "tests/support/checks.h"
#include "tests/support/made_up.h"
#include "tests/support/paths.h"
#include "tests/support/sandbox.h"

namespace plateau::test {
namespace {

GroupAnalysis firstGroup(Sweep sweep, const View& view = {}) {
    return analyse(std::move(sweep), view).groups.at(0);
}

Analysis analyseCsv(const std::string& text, const View& view = {}) {
    return analyse(importBytes(text, "made-up.csv"), view);
}

/// Fast from 3 threads on with 3 or 4 blocks. Its kernel suggests 2 blocks of 4 threads.
Sweep launchSweep() {
    Sweep sweep =
        madeUpSweep({countingAxis("threads", 1, 5), countingAxis("blocks", 1, 4)}, [](const auto& at) {
            return at[0] == 1 && at[1] == 1 ? failedCell : at[0] > 2 && at[1] > 2 ? 1 : 1.5;
        });
    setDeviceProperties(sweep, {{"warp_size", 2}});
    const Facts facts =
        factsOf({{fact::suggestedGrids, 2}, {fact::suggestedBlocks, 4}, {fact::elements, 1e6}});
    for (Row& row : sweep.rows)
        row.details = std::make_shared<const Facts>(facts);
    return sweep;
}

TEST(BlockCurve, TheH100sBandStaysOpenAndHasPeriod32) {
    const Sweep sweep = importFile(projectFile("tests/data/h100/block-sizes.csv"));
    const BlockCurve curve = blockCurve(firstGroup(sweep, {.elements = 1 << 24})).value();
    EXPECT_EQ(curve.points.size(), 297U);
    EXPECT_FALSE(curve.closes);
    EXPECT_EQ(curve.grid->terrain().metric().unit, "ps/element");
    EXPECT_THAT(blockCurveSentences(curve),
                AllOf(Contains(HasSubstr("does not close")),
                      Contains(HasSubstr("period 32: it jumps by 8.6 % to 34 % just past 7"))));
    EXPECT_EQ(blockCurve(firstGroup(sweep)).value().grid->terrain().metric().unit, "ms");
    EXPECT_FALSE(blockCurve(firstGroup(madeUpLine({1, 2}))));
}

TEST(BlockCurve, ClosesWhereItStaysClosed) {
    const std::vector<double> worst{2, 1.01, 1.5, 1.04, 1.02};
    const BlockCurve curve =
        blockCurve(firstGroup(madeUpSweep({countingAxis("threads", 1, 5), countingAxis("blocks", 1, 2)},
                                          [&](const auto& at) {
                                              return at[1] == 1
                                                         ? worst.at(static_cast<std::size_t>(at[0]) - 1)
                                                         : 1;
                                          })))
            .value();
    EXPECT_THAT(blockCurveSentences(curve).at(0), HasSubstr("closes at 4 threads"));
    EXPECT_NEAR(curve.points.at(2).width, 0.5, 1e-12);
}

TEST(Rules, LandOnMeasuredPointsOnly) {
    Sweep sweep = launchSweep();
    storeRules(sweep, {parseRule("warps: threads = blocks, blocks = grids * (blocks / warp_size)")});
    const GroupAnalysis group = firstGroup(sweep);
    const auto checks =
        checkRules(group, {parseRule("blocks = grids * 64"), parseRule("threads = 1, blocks = 1"),
                           parseRule("blocks = 3"), parseRule("blocks = nope"), parseRule("warps = 3")});
    std::vector<std::string> outcomes;
    std::ranges::transform(checks, std::back_inserter(outcomes), ruleOutcome);
    EXPECT_THAT(outcomes,
                ElementsAre("on the plateau, +0 %", "off the plateau, +50 %", "not measured", "crashed",
                            "on the plateau, +0 %", "cannot be worked out", "cannot be worked out"));
    EXPECT_THAT(
        ruleSentence(*group.grid, checks[1]),
        HasSubstr("calculator suggests threads = 4, blocks = 2, which misses the plateau and loses 50 %"));
    EXPECT_FALSE(checks[2].loss);
    EXPECT_THAT(checks[2].toAdd.at(0).values, ElementsAre(Value(128)));
    EXPECT_THAT(formatPins(checks[2].toMeasure), HasSubstr("blocks = 128"));
    EXPECT_EQ(checks[4].measured, 5U);
    EXPECT_EQ(checks[4].worstLoss, 0.5);
    EXPECT_THAT(checks[6].problem, HasSubstr("no axis 'warps'"));
}

TEST(Rules, ASlowRowBehindAPlateausCellIsNotOnThePlateau) {
    const GroupAnalysis group = firstGroup(launchSweep(), {.axes = {"threads"}});
    EXPECT_EQ(checkRules(group).at(0).landing, Landing::off);
}

TEST(Metrics, CostPerElementAndShareOfABaseline) {
    Sweep sweep = launchSweep();
    EXPECT_EQ(firstGroup(sweep, {.metric = "per-element"}).grid->summary(19).median, 1000);
    EXPECT_EQ(firstGroup(sweep, {.metric = "per-element", .elements = 2e6}).grid->summary(19).median, 500);
    EXPECT_THAT(errorOf([] {
                    firstGroup(madeUpLine({1, 2}), {.metric = "per-element"});
                }),
                HasSubstr("--elements"));

    for (const auto& [name, ms] : {std::pair("slow", 2.0), std::pair("cuBLAS", 0.8)})
        sweep.rows.push_back({.at = {noValue, noValue},
                              .samples = {ms, ms},
                              .details = std::make_shared<const Facts>(Facts{.baseline = name})});
    const GroupAnalysis group = firstGroup(sweep, {.metric = "share"});
    EXPECT_EQ(group.grid->summary(19).median, 80);
    const GroupAnalysis timed = firstGroup(sweep);
    EXPECT_EQ(placesOf(*group.grid, group.reading.plateaus.at(0)),
              placesOf(*timed.grid, timed.reading.plateaus.at(0)));
    EXPECT_EQ(firstGroup(sweep, {.metric = "share:slow"}).grid->summary(19).median, 200);
    EXPECT_THAT(doc::text(sweepDocument(analyse(sweep))),
                HasSubstr("reaches 80 % of the speed of cuBLAS (0.800 ms, spread 0"));
}

TEST(Metrics, AxesRankByEffectAndSwitchesAreShownLast) {
    const auto grid = firstGroup(madeUpSweep({countingAxis("flag", 0, 1), countingAxis("a", 1, 3),
                                              countingAxis("b", 1, 3), countingAxis("c", 1, 3)},
                                             [](const auto& at) {
                                                 return (1 + 99 * at[0]) * (9 + at[1]) * at[2] * (3 + at[3]);
                                             }))
                          .grid;
    std::vector<std::size_t> order;
    for (const AxisEffect& effect : rankAxes(grid->terrain()))
        order.push_back(effect.axis);
    EXPECT_THAT(order, ElementsAre(0, 2, 3, 1));
    EXPECT_THAT(grid->hiddenAxes(), ElementsAre(0));
}

/// A plateau at 1.6, and a spike at x = 6 whose second attempt takes `again`.
GroupAnalysis remeasuredSpike(double again, std::size_t samples) {
    Sweep sweep = madeUpLine({1.6, 1.6, 1.6, 2, 1.8, 1, 1.8}, 0.01);
    sweep.rows[5].samples = {1, 1, 1, 1, 1};
    sweep.rows.push_back({.at = {5}, .samples = std::vector(samples, again)});
    return firstGroup(sweep);
}

TEST(OpenEdges, AreWarnedOfExactlyWhereThereIsAStepToTake) {
    for (const auto& [values, extensible] :
         std::vector<std::pair<std::vector<double>, bool>>{{{0, 1}, false},
                                                           {{1, 2, 3}, false},
                                                           {{3, 6, 12}, false},
                                                           {{0, 2, 4}, false},
                                                           {{4, 8, 16}, true}}) {
        Axis axis{"x", {values.begin(), values.end()}};
        const Analysis analysis = analyse(madeUpSweep({axis}, [](const auto& at) { return 1 + at[0]; }));
        EXPECT_EQ(std::ranges::count(nextSteps(analysis.groups.at(0)), StepKind::extend, &Step::kind),
                  extensible);
        EXPECT_EQ(std::ranges::count(warningCodes(analysis), "open_edge"), extensible);
    }
}

TEST(Spikes, MeasuredAgainTheyAreConfirmedOrLuck) {
    EXPECT_THAT(warningCodes({.groups = {remeasuredSpike(1.01, 5)}}),
                AllOf(Contains("peak"), Not(Contains("luck"))));
    // Pooled, the cell is still a spike; leads without being isolated; or is slow.
    for (const std::size_t samples : {3, 5, 9}) {
        const GroupAnalysis group = remeasuredSpike(1.9, samples);
        EXPECT_THAT(warningCodes({.groups = {group}}),
                    AllOf(Contains("luck"), Not(Contains("peak")), Not(Contains("spike"))));
        EXPECT_NEAR(group.reading.lucky.at(0).firstLead, 0.375, 1e-12);
        EXPECT_NEAR(group.reading.lucky.at(0).laterLoss, 0.1875, 1e-12);
        EXPECT_THAT(placesOf(*group.grid, group.reading.plateaus.at(0)), ElementsAre("1", "2", "3"));
    }
}

TEST(Spikes, WithNoPlateauTheirEdgesAreAgainstThemselves) {
    const GroupAnalysis group = firstGroup(madeUpLine({4, 2, 1, 3, 6}));
    EXPECT_THAT(edgesOf(group), ElementsAre("x low cliff", "x high cliff"));
    EXPECT_EQ(group.reading.edges[0].loss, 1);
}

TEST(AcrossShapes, FindsTheTilesThatAreAlwaysOnThePlateauAndEachWorstLoss) {
    const Analysis analysis = analyseCsv("shape,bm,time_ms\n"
                                         "64x64,1,1\n64x64,2,1.01\n64x64,3,1.02\n64x64,4,2\n64x64,5,1.5\n"
                                         "32x32,1,3\n32x32,2,1.04\n32x32,3,1\n32x32,4,1\n");
    const AcrossShapes across = acrossShapes(analysis.table, {}).at(0);
    std::vector<std::string> tiles;
    for (const ShapeRecord& tile : across.records)
        tiles.push_back(fmt::format("{} {} {:.2f}",
                                    placeOf(*across.shapes[tile.worstShape].grid, &tile.worst()),
                                    across.isAlwaysOnPlateau(tile), tile.worstLoss));
    EXPECT_THAT(tiles,
                ElementsAre("3 true 0.02", "2 true 0.04", "4 false 1.00", "1 false 2.00", "5 false 0.50"));
    EXPECT_THAT(acrossShapesSentences(across), AllOf(Contains("2 cells stay on the plateau for both shapes."),
                                                     Contains(HasSubstr("+2 % at 64×64"))));
}

TEST(SizeCurves, OneOvertakesAnotherOnlyBeyondTheirSpreads) {
    const auto chartOf = [](const std::string& last) {
        const Analysis analysis = analyseCsv("kernel,n,median_ms,iqr_ms,status\na,64,1,0.1,ok\na,128,2,0.1,"
                                             "ok\na,256,4,0.1,ok\na,512,,,timed out\n"
                                             "b,64,1.5,0.1,ok\nb,128,1.95,0.1,ok\nb,256," +
                                             last + ",0.1,ok\nb,512,5,0.1,ok\n");
        return sizeCharts(analysis.table, {}).at(0);
    };
    const Sentences sentences = sizeChartSentences(chartOf("3.2"));
    EXPECT_EQ(sentences.at(0), "b overtakes a between n = 64 and 256: from 50 % slower to 25 % faster.");
    EXPECT_THAT(sentences, AllOf(Contains(HasSubstr("tie at n = 128")),
                                 Contains(HasSubstr("a has no result at n = 512: timed out"))));
    EXPECT_THAT(chartOf("3.95").crossovers, IsEmpty());
}

TEST(SizeCurves, TheSizeMayBeAnAxis) {
    const Analysis analysis = analyse(madeUpSweep({countingAxis("rows", 1, 3), countingAxis("bm", 1, 2)},
                                                  [](const auto& at) { return at[0] / at[1]; }));
    EXPECT_THAT(sizeCharts(analysis.table, {}), IsEmpty());
    const SizeChart chart = sizeCharts(analysis.table, {.sizeAxis = "rows"}).at(0);
    EXPECT_EQ(chart.curves.at(0).points.at(2).summary.median, 1.5);
    EXPECT_EQ(chart.curves.at(0).points.at(2).setting, "bm = 2");
}

TEST(SizeCurves, ABaselineIsNeverPooledOverSizes) {
    const auto table = [](const std::string& size) {
        std::string text = "kernel,bm,bn," + size + ",time_ms\n";
        for (const int n : {1, 4, 16})
            text +=
                fmt::format("mine,16,16,{0},{1}\nmine,32,16,{0},{2}\ncublas,0,0,{0},{0}\n", n, 4 * n, 2 * n);
        return importBytes(text, "made-up.csv", {.roles = {{size, ColumnRole::axis}}});
    };
    for (const std::string size : {"elements", "images"}) {
        const Analysis analysis = analyse(table(size));
        const SizeChart chart = sizeCharts(analysis.table, {.sizeAxis = size}).at(0);
        ASSERT_EQ(chart.curves.size(), 2U);
        ASSERT_TRUE(chart.curves[1].baseline);
        EXPECT_EQ(chart.curves[1].points.at(2).summary.median, 16);
        EXPECT_THAT(baselineShares(analysis.groups[0].reading), IsEmpty());

        const GroupAnalysis pinned = firstGroup(table(size), {.pins = {{size, Value(16)}}});
        const auto shares = baselineShares(pinned.reading);
        ASSERT_EQ(shares.size(), 1U);
        EXPECT_EQ(shares[0].share, 0.5);

        const TemporaryFolder folder;
        for (const char* name : {"out.tsv", "out.csv"}) {
            exportSweep(table(size), folder.path() / name);
            EXPECT_EQ(analyse(importFile(folder.path() / name)).table->groups().at(0).baselines.size(), 3U)
                << name;
        }
    }
}

TEST(Times, BuffersCountOnceAndCompilationsEach) {
    Sweep sweep = madeUpLine({1, 3});
    EXPECT_THAT(groupTimes(firstGroup(sweep).grid->terrain()), IsEmpty());
    for (Row& row : sweep.rows)
        row.details = std::make_shared<const Facts>(
            factsOf({{fact::compileMs, 6}, {fact::allocateMs, 1}, {fact::copyMs, 2}}));
    const GroupAnalysis group = firstGroup(sweep);
    EXPECT_THAT(timeSentences(*group.grid, group.reading),
                ElementsAre(AllOf(HasSubstr("6.000 ms compiling (60 %)"), HasSubstr("in the kernel (10 %)")),
                            AllOf(HasSubstr("12.00 ms compiling"), HasSubstr("2.000 ms copying"),
                                  HasSubstr("4.000 ms in the kernel"))));
}

TEST(Times, CellsWithOneBinaryShareItsCompilation) {
    Sweep sweep = madeUpLine({1, 3});
    for (Row& row : sweep.rows)
        row.details = std::make_shared<const Facts>(
            Facts{.codeHash = "same", .measurements = factsOf({{fact::compileMs, 6}}).measurements});
    EXPECT_EQ(groupTimes(firstGroup(sweep).grid->terrain()).at(0).ms, 6);
}

TEST(Sides, AreTitledAsBuildsAndTheControlIsNotRead) {
    Sweep sweep = madeUpLine({1});
    sweep.groups.clear();
    sweep.rows.clear();
    sweep.builds = {{"aaaa", "old"}, {"bbbb", "new"}};
    for (const char* which : {side::first, side::second, side::control}) {
        sweep.rows.push_back(
            {.at = {0}, .group = static_cast<std::uint32_t>(sweep.groups.size()), .samples = {1}});
        sweep.groups.push_back({.build = which == side::second ? "bbbb" : "aaaa",
                                .kernel = "gemm",
                                .other = {{side::key, which}}});
    }
    const Analysis analysis = analyse(sweep);
    EXPECT_EQ(analysis.groups.size(), 2U);
    EXPECT_EQ(groupTitle(*analysis.table, 1), "gemm · second build (new)");
    EXPECT_TRUE(
        isControl(firstGroup(sweep, {.pins = {{side::key, Value::word(side::control)}}}).grid->group()));
}

TEST(CopyText, ThePlateauAsATableAndAsTritonConfigs) {
    const GroupAnalysis group = firstGroup(madeUpSweep(
        {countingAxis("block_m", 1, 4), countingAxis("num_warps", 4, 4), {"mode", {Value::word("=a\"b")}}},
        [](const auto& at) { return at[0] == 4 ? 2 : 1 + at[0] / 100; }, 0.01));
    EXPECT_THAT(plateauAsTable(group.reading),
                testing::StartsWith("block_m\tnum_warps\tmode\tmedian ms\tspread ms\treps\tloss "
                                    "%\tstanding\n1\t4\t\"'=a\"\"b\"\t1.01"));
    EXPECT_THAT(
        plateauAsTriton(group.reading),
        AllOf(
            HasSubstr(R"(triton.Config({"BLOCK_M": 3, "mode": "=a\"b"}, num_warps=4),  # 1.030 ms, spread)"),
            Not(HasSubstr("\"BLOCK_M\": 4"))));
}

} // namespace
} // namespace plateau::test
