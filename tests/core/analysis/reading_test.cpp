#include "core/formats/import.h"
#include "tests/support/checks.h"
#include "tests/support/made_up.h"
#include "tests/support/paths.h"
#include "tests/support/sandbox.h"

#include <cmath>

namespace plateau::test {
namespace {

GroupAnalysis readOnly(Sweep sweep, const View& view = {}) {
    return analyse(std::move(sweep), view).groups.at(0);
}

GroupAnalysis readH100(const std::string& name) {
    return readOnly(importFile(projectFile("tests/data/h100/" + name)));
}

std::vector<std::string> firstPlateau(const GroupAnalysis& group) {
    return placesOf(*group.grid, group.reading.plateaus.at(0));
}

std::vector<std::string> placesWith(const GroupAnalysis& group, Role role) {
    return placesOf(*group.grid, group.reading.withRole(role));
}

std::vector<std::string> codesOf(const GroupAnalysis& group) {
    return warningCodes({.groups = {group}});
}

TEST(Reading, PaddedRunOneHasAPlateauOfFive) {
    const auto group = readH100("padded-run1.csv");
    EXPECT_EQ(group.reading.verdict, Verdict::plateau);
    EXPECT_THAT(firstPlateau(group),
                ElementsAre("64,128,32", "96,128,32", "128,64,32", "128,96,32", "128,128,32"));
    EXPECT_THAT(placesOf(*group.grid, {group.reading.pick}), ElementsAre("64,128,32"));
    EXPECT_THAT(edgesOf(group),
                AllOf(Contains("bk high wall"), Contains("bk low cliff"), Contains("bn high slope")));
}

TEST(Reading, PaddedRunTwoAddsBorderlineCells) {
    const auto group = readH100("padded-run2.csv");
    EXPECT_EQ(firstPlateau(group).size(), 7U);
    EXPECT_THAT(placesWith(group, Role::firm),
                ElementsAre("64,128,32", "128,64,32", "128,96,32", "128,128,32"));
    EXPECT_THAT(placesWith(group, Role::borderline), ElementsAre("64,64,32", "64,96,32", "96,128,32"));
}

TEST(Reading, BlockSizesHaveASawtoothOfThirtyTwo) {
    const auto group = readH100("block-sizes.csv");
    ASSERT_TRUE(group.reading.sawtooth);
    EXPECT_EQ(group.grid->terrain().axis(group.reading.sawtooth->axis).name, "threads");
    EXPECT_EQ(group.reading.sawtooth->period, 32);
    for (const Configuration* one : group.reading.plateaus.at(0))
        EXPECT_EQ(std::fmod(group.grid->at(group.grid->cellOf(*one))[0].number(), 32), 0);
}

TEST(Reading, TwoSpikesDoNotHideThePlateau) {
    const auto group = readOnly(madeUpLine({3, 2, 2, 2, 2, 3, 1, 3, 1.02, 3}));
    EXPECT_THAT(placesWith(group, Role::spike), ElementsAre("7", "9"));
    EXPECT_THAT(firstPlateau(group), ElementsAre("2", "3", "4", "5"));
    EXPECT_EQ(group.grid->cellShowing(group.reading.best), 6U);
    EXPECT_EQ(group.grid->cellShowing(group.reading.pick), 2U);
    EXPECT_THAT(codesOf(group), Contains("spike").Times(2));
}

TEST(Reading, AFallingLineHasNoPlateauAndAnOpenEdge) {
    const auto group = readOnly(madeUpLine({8, 4, 2, 1}));
    EXPECT_EQ(group.reading.verdict, Verdict::none);
    EXPECT_FALSE(group.reading.pick);
    EXPECT_THAT(edgesOf(group), ElementsAre("x low cliff", "x high open"));
}

TEST(Reading, ARidgeIsOnePlateau) {
    const auto group = readOnly(madeUpSweep({countingAxis("bm", 1, 5), countingAxis("bn", 1, 5)},
                                            [](const auto& at) { return at[0] + at[1] == 6 ? 1 : 2; }));
    EXPECT_EQ(group.reading.plateaus.size(), 1U);
    EXPECT_THAT(firstPlateau(group), ElementsAre("1,5", "2,4", "3,3", "4,2", "5,1"));
    // The other diagonal is no ridge.
    EXPECT_EQ(readOnly(madeUpSweep({countingAxis("bm", 1, 5), countingAxis("bn", 1, 5)},
                                   [](const auto& at) { return at[0] == at[1] ? 1 : 2; }))
                  .reading.verdict,
              Verdict::none);
}

TEST(Reading, FlatNeedsEveryCellFirmNoFailureAndLittleNoise) {
    EXPECT_EQ(readOnly(madeUpLine({1, 1.05, 1.02})).reading.verdict, Verdict::flat);
    EXPECT_EQ(readOnly(madeUpLine({1, 1.05, 1.02, failedCell})).reading.verdict, Verdict::plateau);
    EXPECT_EQ(readOnly(madeUpLine({1, 1})).reading.verdict, Verdict::none);
    const auto noisy = readOnly(madeUpLine({1, 1.05, 1.08, 1.12, 1.13}, 0.1));
    EXPECT_EQ(noisy.reading.verdict, Verdict::plateau);
    EXPECT_NEAR(noisy.reading.level, 0.1, 1e-12);
    EXPECT_DOUBLE_EQ(noisy.reading.margin, 0.025);
    EXPECT_THAT(placesWith(noisy, Role::borderline), ElementsAre("4"));
    EXPECT_THAT(codesOf(noisy), AllOf(Contains("indistinguishable"), Contains("noisy")));
}

TEST(Reading, AFewFastCellsAmongManyEqualOnesAreToldApart) {
    const auto group = readOnly(madeUpLine({1.7, 1.7, 1.7, 1.7, 1, 1, 1.7, 1.7, 1.7, 1.7, 1.7, 1.7}, 0.1));
    EXPECT_THAT(codesOf(group), AllOf(Not(Contains("indistinguishable")), Contains("noisy")));
}

TEST(Reading, ANarrowPlateauRaisesTheLevelUntilThreeConnect) {
    const auto group = readOnly(madeUpLine({1.5, 1.1, 1, 1.2, 1.205, 1.5, 1.15, 1.5}));
    EXPECT_EQ(group.reading.verdict, Verdict::narrow);
    EXPECT_NEAR(group.reading.level, 0.2, 1e-12);
    EXPECT_THAT(firstPlateau(group), ElementsAre("2", "3", "4", "5"));
    EXPECT_THAT(placesWith(group, Role::borderline), ElementsAre("5"));
    EXPECT_THAT(placesWith(group, Role::stray), ElementsAre("7"));
    EXPECT_EQ(readOnly(madeUpLine({1.1, 1, 1.26})).reading.verdict, Verdict::none);
}

TEST(Reading, SeveralPlateausAreOrderedByTheirFastestCells) {
    const auto group = readOnly(madeUpLine({1.03, 1.03, 1.03, 2, 1.01, 1, 1.02, 1.1}));
    ASSERT_EQ(group.reading.plateaus.size(), 2U);
    EXPECT_THAT(firstPlateau(group), ElementsAre("5", "6", "7"));
    EXPECT_THAT(edgesOf(group), ElementsAre("x low cliff", "x high slope"));
    EXPECT_NEAR(*group.reading.edges[1].loss, 0.1, 1e-12);
}

TEST(Reading, PrunedCellsAreSkippedButFailuresAreWalls) {
    const auto group = readOnly(madeUpLine({failedCell, 1, prunedCell, 1, 1.01, prunedCell}));
    EXPECT_THAT(firstPlateau(group), ElementsAre("2", "4", "5"));
    EXPECT_THAT(edgesOf(group), ElementsAre("x low wall", "x high open"));
    EXPECT_THAT(codesOf(group), Not(Contains("open_edge")));
}

TEST(Reading, AMissingCellIsAHoleOnlyInANearlyFullGrid) {
    const auto withGaps = [](int gaps) {
        return readOnly(
            madeUpSweep({countingAxis("bm", 1, 5), countingAxis("bn", 1, 4)}, [=](const auto& at) {
                return at[0] == 4 && at[1] <= gaps ? missingCell : at[1] == 1 && at[0] < 4 ? 1 : 2;
            }));
    };
    EXPECT_THAT(withGaps(2).reading.terrain->missingPoints(), ElementsAre(Point{3, 0}, Point{3, 1}));
    EXPECT_EQ(withGaps(2).reading.role(Point{3, 0}), Role::hole);
    EXPECT_THAT(edgesOf(withGaps(2)), Contains("bm high wall"));
    EXPECT_THAT(codesOf(withGaps(2)), Contains("holes"));
    EXPECT_THAT(edgesOf(withGaps(3)), Contains("bm high cliff"));
    EXPECT_THAT(codesOf(withGaps(3)), Not(Contains("holes")));
}

TEST(Reading, TheSteadiestPickKeepsAwayFromTheEdge) {
    const auto group = readOnly(madeUpLine({2, 1, 1.02, 1.03, 1.04, 2}));
    EXPECT_EQ(group.grid->cellShowing(group.reading.best), 1U);
    EXPECT_EQ(group.grid->cellShowing(group.reading.pick), 2U);
}

TEST(Reading, WordsConnectAndHaveOneEdge) {
    const Axis layout{"layout", {Value::word("c"), Value::word("b"), Value::word("a")}};
    const auto group = readOnly(madeUpSweep({layout, countingAxis("x", 1, 3)},
                                            [](const auto& at) { return at[0] != 1 && at[1] < 3 ? 1 : 2; }));
    EXPECT_THAT(firstPlateau(group), ElementsAre("a,1", "a,2", "c,1", "c,2"));
    EXPECT_THAT(edgesOf(group), ElementsAre("layout other cliff", "x low open", "x high cliff"));
}

TEST(Reading, OnlyTeethMakeASawtooth) {
    const auto period = [](const std::function<double(double)>& time) {
        const auto sawtooth = readOnly(madeUpSweep({countingAxis("threads", 1, 70)}, [&](const auto& at) {
                                  return time(at[0]);
                              })).reading.sawtooth;
        return sawtooth ? sawtooth->period : 0;
    };
    EXPECT_EQ(period([](double x) { return std::ceil(x / 16) * 16 / x; }), 16);
    EXPECT_EQ(period([](double x) { return std::ceil(x / 32) * 32 / x; }), 0); // Only two teeth.
    EXPECT_EQ(period([](double x) { return std::pow(1.1, x); }), 0);
    EXPECT_EQ(period([](double x) { return 1 / x; }), 0);
}

TEST(Reading, ASpikeThatHoldsUpIsAPeak) {
    Sweep sweep = madeUpLine({2, 2, 2, 1, 2});
    sweep.rows[3].samples = {1, 1, 1};
    sweep.rows.push_back(sweep.rows[3]);
    EXPECT_THAT(codesOf(readOnly(sweep)), AllOf(Contains("peak"), Not(Contains("spike"))));
}

TEST(Reading, NothingMeasuredIsNoReading) {
    const auto group = readOnly(madeUpLine({failedCell, failedCell}));
    EXPECT_EQ(group.reading.verdict, Verdict::none);
    EXPECT_FALSE(group.reading.best);
    EXPECT_THAT(group.reading.edges, IsEmpty());
}

TEST(Grid, TileSizesAreShownAndTheRestCollapsedOrPinned) {
    const Sweep sweep = madeUpSweep({countingAxis("stages", 1, 3), countingAxis("BLOCK_SIZE_N", 1, 2),
                                     countingAxis("BLOCK_SIZE_M", 1, 2), countingAxis("cta_k", 8, 8)},
                                    [](const auto& at) { return at[0] * at[1]; });
    const auto best = readOnly(sweep, {.collapse = Collapse::best}).grid;
    ASSERT_EQ(best->axes().size(), 2U);
    EXPECT_EQ(best->axes()[0].name, "BLOCK_SIZE_M");
    EXPECT_THAT(best->hiddenAxes(), ElementsAre(0));
    EXPECT_EQ(best->summary(1).median, 2);
    EXPECT_EQ(readOnly(sweep, {.collapse = Collapse::median}).grid->summary(1).median, 4);
    EXPECT_EQ(readOnly(sweep, {.pins = {{"STAGES", Value(3)}}}).grid->summary(1).median, 6);
    EXPECT_THAT(errorOf([&] { analyse(sweep, {.axes = {"nope"}}); }),
                AllOf(HasSubstr("'nope'"), HasSubstr("stages")));
    EXPECT_THAT(errorOf([&] { analyse(sweep, {.pins = {{"stages", Value(9)}}}); }), HasSubstr("1, 2, 3"));
}

TEST(Grid, WithoutTileSizesTheStrongestAxesAreShownAndDerivedOnesSetAside) {
    const auto grid =
        readOnly(madeUpSweep({countingAxis("a", 1, 2), countingAxis("weak", 1, 2), countingAxis("b", 1, 2),
                              countingAxis("c", 1, 2), countingAxis("echo", 1, 2)},
                             [](const auto& at) {
                                 return at[4] == at[0] ? at[0] * at[2] * at[3] + at[1] / 100 : missingCell;
                             }))
            .grid;
    std::vector<std::string> names;
    for (const auto& axis : grid->axes())
        names.push_back(axis.name);
    EXPECT_THAT(names, ElementsAre("a", "b", "c"));
    EXPECT_THAT(grid->hiddenAxes(), ElementsAre(1));
}

TEST(Grid, ThroughputIsInvertedBeforeItIsRead) {
    Sweep sweep = madeUpLine({50, 100, 98, 96, 50});
    sweep.groups[0].metric = {"gflops", "GFLOP/s", true};
    EXPECT_THAT(firstPlateau(readOnly(sweep)), ElementsAre("2", "3", "4"));
    Sweep timed = madeUpLine({2, 4}, 0.1);
    timed.groups[0].flops = 8e9;
    EXPECT_EQ(readOnly(timed, {.metric = "tflops"}).grid->summary(0), (Summary{4, 0.4}));
}

TEST(ConfigurationTable, RepeatsPoolTheirSamplesAndOneFailureSpoilsThem) {
    Sweep sweep{.axes = {countingAxis("x", 1, 3)}, .groups = {Group{}}};
    sweep.rows = {{.at = {0}, .samples = {4, 1}},
                  {.at = {1}, .samples = {1}},
                  {.at = {0}, .samples = {2, 8}},
                  {.at = {1}, .status = Status::crashed},
                  {.at = {2}, .samples = {5}}};
    const Analysis analysis = analyse(sweep);
    EXPECT_EQ(analysis.table->configurations(), 3U);
    EXPECT_EQ(analysis.table->failed(), 1U);
    EXPECT_EQ(analysis.groups[0].grid->summary(0), (Summary{3, 3.25, SpreadKind::iqr, 4}));
    EXPECT_FALSE(analysis.groups[0].grid->summary(2).spread);
}

} // namespace
} // namespace plateau::test
