#include "core/analysis/explain/resources.h"
#include "core/formats/import.h"
#include "core/report/findings.h"
#include "tests/support/checks.h"
#include "tests/support/made_up.h"
#include "tests/support/paths.h"

namespace plateau::test {
namespace {

const DeviceProperties madeUpCard{{"sm_count", 100}, {"warp_size", 32}, {"shared_per_sm", 100 * 1024}};

Facts launchOf(double threads, double blocks, double blocksPerSm) {
    return factsOf(
        {{fact::blocksPerSm, blocksPerSm}, {fact::threadsPerBlock, threads}, {fact::blocksInGrid, blocks}});
}

Facts workingSetOf(double bytes) {
    return factsOf({{fact::workingSet, bytes}});
}

/// A plateau of three cells with one set of facts, and a cliff above it with another.
std::string cliffCause(const Facts& inside, const Facts& outside,
                       const DeviceProperties& device = madeUpCard) {
    Sweep sweep = madeUpLine({1, 1, 1, 1.5});
    setDeviceProperties(sweep, device);
    for (Row& row : sweep.rows)
        row.details = std::make_shared<const Facts>(row.at[0] < 3 ? inside : outside);
    const GroupAnalysis group = analyse(sweep).groups.at(0);
    return edgeCauseText(group.reading, group.reading.edges.at(1));
}

TEST(Causes, NeedAFactThatChangesTheWayThatCostsTime) {
    EXPECT_EQ(cliffCause({}, {}), "cause unknown");
    EXPECT_EQ(cliffCause(factsOf({{fact::localBytes, 0}}), factsOf({{fact::localBytes, 96}})),
              "spills begin (local memory from 0 B to 96 B)");
    EXPECT_EQ(cliffCause(factsOf({{fact::localBytes, 96}}), factsOf({{fact::localBytes, 0}})),
              "cause unknown");
    EXPECT_EQ(cliffCause(factsOf({{fact::localBytes, 96}}), factsOf({{fact::localBytes, 96}})),
              "cause unknown");
    EXPECT_EQ(cliffCause({}, factsOf({{fact::localBytes, 96}})), "cause unknown");
    EXPECT_EQ(cliffCause(factsOf({{fact::blocksPerSm, 4}}), factsOf({{fact::blocksPerSm, 2}})),
              "blocks per SM drop from 4 to 2");
    EXPECT_EQ(cliffCause(factsOf({{fact::blocksPerSm, 2}}), factsOf({{fact::blocksPerSm, 4}})),
              "cause unknown");
}

TEST(Causes, AreUnknownWhereAHiddenWordChangesToo) {
    const auto cause = [](const std::string& slowKind) {
        const GroupAnalysis group =
            analyse(importBytes(
                        "bm,kind,local_bytes,time_ms\n1,simt,0,1\n1,tensor,0,9\n2,simt,0,1\n3,simt,0,1\n4," +
                            slowKind + ",96,2\n",
                        "made-up.csv"),
                    {.axes = {"bm"}})
                .groups.at(0);
        return edgeCauseText(group.reading, group.reading.edges.at(1));
    };
    EXPECT_THAT(cause("simt"), HasSubstr("spills begin"));
    EXPECT_EQ(cause("tensor"), "cause unknown");
}

TEST(Causes, QuoteTheStepThatTheEdgeIsNamedAfter) {
    // Three rows of the grid end at x = 4, each with figures of its own, and two alike at x = 5.
    Sweep sweep = madeUpSweep({countingAxis("x", 1, 5), countingAxis("y", 1, 5)},
                              [](const auto& at) { return at[0] < (at[1] <= 3 ? 4 : 5) ? 1 : 2; });
    for (Row& row : sweep.rows) {
        const double spilt = row.at[1] < 3 ? (row.at[0] < 3 ? 0 : 8 + row.at[1]) : row.at[0] < 4 ? 0 : 96;
        row.details = std::make_shared<const Facts>(factsOf({{fact::localBytes, spilt}}));
    }
    const GroupAnalysis group = analyse(sweep).groups.at(0);
    EXPECT_THAT(edgeSentence(group.reading, group.reading.edges.at(1)),
                AllOf(HasSubstr("x = 4"), HasSubstr("to 8 B")));
}

TEST(Causes, FewerBlocksThatHoldAsManyWarpsExplainNothing) {
    EXPECT_EQ(cliffCause(factsOf({{fact::blocksPerSm, 4}, {fact::occupancy, 1}}),
                         factsOf({{fact::blocksPerSm, 2}, {fact::occupancy, 1}})),
              "cause unknown");
    EXPECT_THAT(cliffCause(factsOf({{fact::blocksPerSm, 4}, {fact::occupancy, 1}}),
                           factsOf({{fact::blocksPerSm, 2}, {fact::occupancy, 0.5}})),
                HasSubstr("occupancy from 100 % to 50 %"));
}

TEST(Causes, SharedMemoryIsBlamedOnlyWhereItLimitsTheBlocks) {
    EXPECT_THAT(cliffCause(factsOf({{fact::sharedBytes, 20480}, {fact::blocksPerSm, 4}}),
                           factsOf({{fact::sharedBytes, 40960}, {fact::blocksPerSm, 2}})),
                HasSubstr("shared memory grows from 20 KiB to 40 KiB of an SM's 100 KiB"));
    EXPECT_EQ(cliffCause(factsOf({{fact::sharedBytes, 1024}, {fact::blocksPerSm, 4}}),
                         factsOf({{fact::sharedBytes, 2048}, {fact::blocksPerSm, 2}})),
              "blocks per SM drop from 4 to 2");
}

TEST(Causes, TheWorkingSetMustCrossACacheLevel) {
    const DeviceProperties cpu{{"l1_bytes", 32768}, {"l2_bytes", 1048576}};
    EXPECT_THAT(cliffCause(workingSetOf(32768), workingSetOf(65536), cpu),
                HasSubstr("outgrows the 32 KiB of L1 cache"));
    EXPECT_THAT(cliffCause(workingSetOf(16384), workingSetOf(2097152), cpu), HasSubstr("L2"));
    EXPECT_EQ(cliffCause(workingSetOf(65536), workingSetOf(131072), cpu), "cause unknown");
}

TEST(Causes, EmptyLanesAndWavesMustBeEnoughToMatter) {
    EXPECT_THAT(cliffCause(launchOf(64, 800, 4), launchOf(48, 800, 4)),
                HasSubstr("48 threads leaves a warp partly empty"));
    EXPECT_EQ(cliffCause(launchOf(1024, 800, 4), launchOf(1020, 800, 4)), "cause unknown");
    EXPECT_EQ(cliffCause(launchOf(64, 800, 4), launchOf(64, 500, 4)),
              "the last wave is left 75 % empty (1.25 waves, against 2.00)");
    EXPECT_EQ(cliffCause(launchOf(64, 40000, 4), launchOf(64, 39700, 4)), "cause unknown");
}

TEST(Causes, TooFewBlocksOrWarpsLeaveTheCardIdle) {
    EXPECT_THAT(cliffCause(launchOf(64, 36, 6), launchOf(96, 24, 4)), HasSubstr("from 36 to 24 on 100 SMs"));
    EXPECT_EQ(cliffCause(launchOf(64, 24, 6), launchOf(64, 36, 6)), "cause unknown");
    EXPECT_THAT(cliffCause(factsOf({{fact::blocksPerSm, 32}, {fact::occupancy, 1}}),
                           factsOf({{fact::blocksPerSm, 32}, {fact::occupancy, 0.5}})),
                HasSubstr("occupancy falls from 100 % to 50 %"));
}

TEST(Causes, ThatSmallerTilesAreMoreNumerousExplainsNothing) {
    Sweep sweep = madeUpSweep({{"bk", {Value(8), Value(16), Value(32), Value(64)}}},
                              [](const auto& at) { return at[0] == 8 ? 2 : 1; });
    sweep.groups[0].shape = "512x512x64";
    const Reading reading = analyse(sweep).groups.at(0).reading;
    EXPECT_EQ(edgeSentence(reading, reading.edges.at(0)),
              "The cliff at bk = 8 costs 100 %; its cause is unknown.");
    EXPECT_TRUE(reading.edges.at(1).spansProblem);
}

TEST(Causes, MustShowOnMostWalks) {
    const auto causesWith = [](std::uint32_t spilling) {
        Sweep sweep = madeUpSweep({countingAxis("x", 1, 2), countingAxis("y", 1, 4)},
                                  [](const auto& at) { return at[0]; });
        for (Row& row : sweep.rows)
            row.details = std::make_shared<const Facts>(
                factsOf({{fact::localBytes, row.at[0] == 1 && row.at[1] < spilling ? 8 : 0}}));
        const GroupAnalysis group = analyse(sweep).groups.at(0);
        return edgeCauses(group.reading, group.reading.edges.at(1)).size();
    };
    EXPECT_EQ(causesWith(2), 0U);
    EXPECT_EQ(causesWith(3), 1U);
}

TEST(Causes, AWallGivesItsFailuresReason) {
    Sweep sweep = madeUpLine({1, 1, 1, failedCell});
    sweep.rows[3].details = std::make_shared<const Facts>(Facts{.reason = "illegal address"});
    const GroupAnalysis group = analyse(sweep).groups.at(0);
    EXPECT_EQ(edgeSentence(group.reading, group.reading.edges.at(1)),
              "The wall at x = 4: crashed: illegal address.");
    EXPECT_EQ(edgeCauseText(group.reading, group.reading.edges.at(0)), "");
}

TEST(Causes, OnTheH100LargerTilesLoseBlocksPerSm) {
    const GroupAnalysis group =
        analyse(importFile(projectFile("tests/data/h100/padded-run2.csv"))).groups.at(0);
    std::vector<std::string> labels;
    for (const Edge& edge : group.reading.edges)
        for (const Cause& cause : edgeCauses(group.reading, edge))
            labels.push_back(causeLabel(cause));
    EXPECT_THAT(labels, ElementsAre("blocks per SM drop", "blocks per SM drop"));
    EXPECT_THAT(availableFacts(*group.grid), ElementsAre(CellFact::registers, CellFact::spills,
                                                         CellFact::sharedMemory, CellFact::blocksPerSm));
    EXPECT_EQ(factValues(*group.grid, CellFact::registers).at(group.grid->cellOf(*group.reading.pick)), 127);
}

TEST(CellFacts, WarpsAndWavesFollowFromTheLaunchAndTheCard) {
    Sweep sweep = madeUpLine({1, failedCell});
    setDeviceProperties(sweep, madeUpCard);
    sweep.rows[0].details = std::make_shared<const Facts>(launchOf(48, 500, 4));
    const auto grid = analyse(sweep).groups.at(0).grid;
    EXPECT_THAT(factValues(*grid, CellFact::warpFill), ElementsAre(0.75, std::nullopt));
    EXPECT_THAT(factValues(*grid, CellFact::waveFill), ElementsAre(0.25, std::nullopt));
    EXPECT_THAT(factValues(*grid, CellFact::tiles), ElementsAre(500, std::nullopt));
    // A CPU's threads have no warps.
    const Sweep cpu = madeUpSweep({countingAxis("threads", 1, 4)}, [](const auto&) { return 1; });
    EXPECT_THAT(availableFacts(*analyse(cpu).groups.at(0).grid), IsEmpty());
}

} // namespace
} // namespace plateau::test
