#include "core/compare/output.h"
#include "core/compare/phrases.h"
#include "core/formats/import.h"
#include "core/model/known_facts.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"

namespace plateau::test {
namespace {

using testing::Field;

Comparison compared(Sweep first, Sweep second, const CompareOptions& options = {}) {
    return compareSweeps(std::make_shared<const Sweep>(std::move(first)),
                         std::make_shared<const Sweep>(std::move(second)), options);
}

Sweep recorded(const std::string& name) {
    return importFile(projectFile("tests/data/h100/" + name));
}

Sweep tableOf(const std::string& text) {
    return importBytes(text, "table.csv");
}

auto hasWarning(const std::string& code) {
    return Contains(Field(&Warning::code, code));
}

std::vector<std::string> changesOf(const Comparison& comparison) {
    std::vector<std::string> changes;
    for (const GroupComparison& group : comparison.groups)
        for (const ComparedCell& cell : group.cells)
            changes.emplace_back(changeName(cell.change));
    return changes;
}

/// Adds a build as the runner would store it: one axis x, and seven samples around each time.
void addBuild(Sweep& sweep, const std::string& hash, const std::string& onSide,
              const std::vector<double>& times) {
    sweep.planned = true;
    sweep.state = SweepState::finished;
    if (sweep.buildOf({.build = hash}) == nullptr)
        sweep.builds.push_back(
            {.hash = hash, .label = hash, .parts = {{"entry", "gemm"}, {"flags", "-D" + hash}}});
    SweepIndex index(sweep);
    Group group{.build = hash,
                .kernel = "gemm",
                .shape = "64x64",
                .askedShape = "64x64",
                .device = "H100",
                .scope = "kernel"};
    if (!onSide.empty())
        group.other[side::key] = onSide;
    for (std::size_t i = 0; i < times.size(); ++i) {
        Row row{.at = {index.value(index.axis("x"), Value(static_cast<double>(i)))},
                .group = index.group(group)};
        for (int step = -3; step <= 3; ++step)
            row.samples.push_back(times[i] * (1 + 0.0005 * step));
        row.details = std::make_shared<Facts>(
            Facts{.codeHash = hash + std::to_string(i), .launch = "grid 1", .outputVerified = true});
        sweep.rows.push_back(row);
    }
}

Sweep builtAs(const std::string& hash, const std::vector<double>& times) {
    Sweep sweep;
    addBuild(sweep, hash, "", times);
    return sweep;
}

void editFacts(Row& row, const std::function<void(Facts&)>& edit) {
    auto facts = std::make_shared<Facts>(row.facts());
    edit(*facts);
    row.details = facts;
}

TEST(Comparison, AnotherBuildHasGainsLossesAndSixNewTiles) {
    const Comparison forwards = compared(recorded("padded-run1.csv"), recorded("unpadded.csv"));
    EXPECT_GE(forwards.tally[Change::faster], 8U);
    EXPECT_GE(forwards.tally[Change::slower], 70U);
    EXPECT_EQ(forwards.tally[Change::newlyWorks], 6U);
    EXPECT_EQ(forwards.tally[Change::neither], 34U);
    const Comparison backwards = compared(recorded("unpadded.csv"), recorded("padded-run1.csv"));
    EXPECT_EQ(backwards.tally[Change::slower], forwards.tally[Change::faster]);
    EXPECT_EQ(backwards.tally[Change::newlyFails], 6U);
    EXPECT_NEAR(*backwards.tally.ratio() * *forwards.tally.ratio(), 1, 1e-12);
}

TEST(Comparison, TheSameBuildTwiceKeepsItsPlateau) {
    const Comparison comparison = compared(recorded("padded-run1.csv"), recorded("padded-run2.csv"));
    EXPECT_THAT(tallyHeadline(comparison.tally, "tile"), HasSubstr("No tile is faster or slower"));
    EXPECT_EQ(plateauSentence(comparison.groups.front()),
              "The plateau stays where it was, give or take 2 borderline tiles.");
    EXPECT_EQ(applyGate(comparison, false).outcome, GateOutcome::passed);
    EXPECT_EQ(applyGate(comparison, true).tally.paired, 5U);
}

TEST(Comparison, PairsAcrossFormatsAndSpellings) {
    const Comparison tuner = compared(recorded("padded-run1.csv"), recorded("kernel-tuner.json"));
    EXPECT_EQ(tuner.tally.paired, 280U);
    EXPECT_THAT(tuner.groups.front().axes, ElementsAre("bm", "bn", "bk"));
    EXPECT_THAT(tuner.differences, Contains(Field(&Difference::what, "block_size_x")));

    const Sweep first = tableOf("bm,bn,type,time_ms\n1,2,FP16,1\n2,1,FP16,2\n1,2,FP32,3\n");
    const Sweep second =
        tableOf("type,cta_n,BLOCK_SIZE_M,time_us\nfp16,2,1,2000\nfp16,1,2,4000\nfp32,2,1,6000\n");
    const Comparison spelt = compared(first, second);
    EXPECT_EQ(spelt.tally.paired, 3U);
    EXPECT_NEAR(*spelt.tally.ratio(), 2, 1e-9);
}

TEST(Comparison, AnAxisOfOneSweepMustBePinnedOrPaired) {
    const Sweep plain = tableOf("bm,time_ms\n1,1\n2,2\n");
    const Sweep staged = tableOf("bm,stages,time_ms\n1,2,5\n2,2,5\n1,3,3\n2,3,6\n");
    EXPECT_THAT(errorOf([&] { compared(plain, staged); }),
                AllOf(HasSubstr("varies stages"), HasSubstr("--where stages=2")));
    EXPECT_NEAR(*compared(plain, staged, {.view = {.pins = {{"stages", Value(3)}}}}).tally.ratio(), 3, 1e-9);
    const Sweep renamed = tableOf("rows,time_ms\n1,1\n2,2\n");
    EXPECT_THAT(errorOf([&] { compared(plain, renamed); }), HasSubstr("by that name"));
    EXPECT_EQ(compared(plain, renamed, {.aliases = {{"bm", "rows"}}}).tally.paired, 2U);
}

TEST(Comparison, WholeConfigurationsArePairedBeforeAnyCollapse) {
    const std::string header = "bm,stages,median_ms,iqr_ms,reps\n";
    const Comparison comparison =
        compared(tableOf(header + "1,2,1,.001,9\n1,3,2,.001,9\n2,2,3,.001,9\n2,3,4,.001,9\n"),
                 tableOf(header + "1,2,2,.001,9\n1,3,1,.001,9\n2,2,3,.001,9\n2,3,4,.001,9\n"),
                 {.view = {.axes = {"bm"}}});
    EXPECT_THAT(changesOf(comparison), ElementsAre("slower", "faster", "same", "same"));
    EXPECT_EQ(comparisonHeadline(comparison.groups.front()),
              "1.000 → 1.000 ms from pick to pick: +0 %, the same");
}

TEST(Comparison, LeadsWithWhatOneWouldShip) {
    const std::string header = "bm,median_ms,iqr_ms,reps\n";
    const auto headlineOf = [&](const std::string& second) {
        return comparisonHeadline(
            compared(tableOf(header + "1,2.2,.001,9\n2,2.25,.001,9\n3,9,.001,9\n"), tableOf(header + second))
                .groups.front());
    };
    EXPECT_EQ(headlineOf("1,3,.001,9\n2,3,.001,9\n3,.64,.001,9\n"),
              "2.200 → 0.640 ms from pick to pick: −71 %, faster");
    // The second's own pick is another, but the first's still serves.
    EXPECT_EQ(headlineOf("1,2.2,.001,9\n2,2.15,.001,9\n3,9,.001,9\n"),
              "2.200 → 2.200 ms at the pick: +0 %, the same");
}

TEST(Comparison, FailuresGapsAndBaselinesAreToldApart) {
    Sweep first = builtAs("a", {1, 1, 1, 1, 1});
    Sweep second = builtAs("b", {0.5, 1, 1, 1, 1, 1, 0.1});
    second.rows[0].status = Status::wrongResult;
    first.rows[1].status = Status::crashed;
    second.rows[2].status = Status::pruned;
    first.rows[3].status = second.rows[3].status = Status::timedOut;
    editFacts(second.rows[6], [](Facts& facts) { facts.baseline = "cuBLAS"; });
    const Comparison comparison = compared(first, second);
    EXPECT_THAT(changesOf(comparison), ElementsAre("newly fails", "newly works", "only in the first",
                                                   "measured in neither", "same", "only in the second"));
    EXPECT_EQ(comparison.groups.front().grid(0).size(), comparison.groups.front().grid(1).size());
    EXPECT_EQ(applyGate(comparison, false).outcome, GateOutcome::failed);
}

TEST(Comparison, AnUncheckedKernelThatLostItsWorkIsNoWin) {
    Sweep second = builtAs("b", {0.01, 0.01, 0.5});
    for (const std::size_t row : {0, 2})
        editFacts(second.rows[row], [](Facts& facts) { facts.outputVerified = false; });
    const Comparison comparison = compared(builtAs("a", {1, 1, 1}), second);
    EXPECT_THAT(changesOf(comparison), ElementsAre("unclear", "faster", "faster"));
    EXPECT_THAT(comparison.warnings, AllOf(hasWarning("maybe_emptied"), hasWarning("output_unverified")));
}

TEST(Comparison, UnlikeWorkIsRefusedUnlessForced) {
    const Sweep first = builtAs("a", {1, 2});
    const auto with = [](const std::function<void(Group&)>& edit) {
        Sweep sweep = builtAs("b", {1, 2});
        edit(sweep.groups.front());
        return sweep;
    };
    const Sweep larger = with([](Group& group) { group.shape = group.askedShape = "128x128"; });
    const Sweep whole = with([](Group& group) { group.scope = "end to end"; });
    const Sweep other = with([](Group& group) { group.kernel = "conv"; });
    EXPECT_THAT(errorOf([&] { compared(first, larger); }),
                AllOf(HasSubstr("64x64 against 128x128"), HasSubstr("--force")));
    EXPECT_THAT(errorOf([&] { compared(first, whole); }),
                HasSubstr("timing scope (kernel against end to end)"));
    EXPECT_THAT(errorOf([&] { compared(first, other, {.force = true}); }), HasSubstr("--ignore kernel"));
    EXPECT_THAT(compared(first, larger, {.force = true}).warnings, hasWarning("different_shapes"));
    EXPECT_THAT(compared(first, whole, {.force = true}).warnings, hasWarning("different_scopes"));
    EXPECT_EQ(compared(first, other, {.ignored = {"kernel"}}).tally.paired, 2U);
    EXPECT_THAT(compared(first, with([](Group& group) { group.device = "A100"; })).warnings,
                hasWarning("different_devices"));
}

TEST(Comparison, ListsWhatDiffers) {
    Both<Sweep> sweeps{builtAs("a", {1}), builtAs("b", {1})};
    for (const auto side : bothBuilds) {
        Sweep& sweep = sweeps.at(side);
        sweep.builds[0].parts["file gemm.cu"] = side == 0 ? "1111" : "2222";
        sweep.builds[0].parts["compiler"] = side == 0 ? "NVRTC 12.9" : "NVRTC 13.0";
        sweep.about["driver"] = side == 0 ? "575" : "580";
        editFacts(sweep.rows[0],
                  [&](Facts& facts) { facts.conditions = {{.smClockMhz = side == 0 ? 1980 : 1755}}; });
    }
    const Comparison comparison = compared(sweeps[0], sweeps[1]);
    EXPECT_THAT(comparison.differences,
                UnorderedElementsAre(Difference{"compiler", {"NVRTC 12.9", "NVRTC 13.0"}},
                                     Difference{"file gemm.cu", {"hash 1111", "hash 2222"}},
                                     Difference{"flags", {"-Da", "-Db"}},
                                     Difference{"driver", {"575", "580"}},
                                     Difference{"SM clock", {"1980 MHz", "1755 MHz"}}));
    EXPECT_THAT(comparison.warnings, hasWarning("different_clocks"));
}

TEST(Comparison, ThroughputsAndUnitsAreConverted) {
    const Sweep giga = tableOf("bm,gflops\n1,1000\n2,2000\n");
    EXPECT_NEAR(*compared(giga, tableOf("bm,tflops\n1,2\n2,4\n")).tally.ratio(), 0.5, 1e-9);
    Sweep timed = tableOf("bm,time_ms\n1,4\n2,2\n");
    EXPECT_THAT(errorOf([&] { compared(giga, timed); }), HasSubstr("nothing converts"));
    timed.groups.front().flops = 2e9;
    EXPECT_NEAR(*compared(giga, timed).tally.ratio(), 2, 1e-9);
    EXPECT_THAT(compared(timed, tableOf("bm,time\n1,4\n2,2\n")).warnings, hasWarning("unit_assumed"));
    EXPECT_THAT(errorOf([&] { compared(timed, tableOf("bm,time\n1,4000\n2,2000\n")); }), HasSubstr("--unit"));
}

TEST(Comparison, IdenticalCodeIsTheSameOnlyWhereTheHashTellsAll) {
    const auto changeWith = [](const std::function<void(Sweep&)>& edit) {
        Sweep second = builtAs("a", {1.2});
        edit(second);
        return changesOf(compared(builtAs("a", {1}), second, {.force = true})).front();
    };
    const Comparison twins = compared(builtAs("a", {1}), builtAs("a", {1.2}));
    EXPECT_EQ(twins.tally.sameCode, 1U);
    EXPECT_THAT(twins.warnings, hasWarning("same_code_differs"));
    EXPECT_THAT(textComparison(twins), HasSubstr("1 the same (identical machine code)"));
    EXPECT_EQ(changeWith([](Sweep& sweep) {
                  editFacts(sweep.rows[0], [](Facts& facts) { facts.launch = "grid 2"; });
              }),
              "slower");
    EXPECT_EQ(changeWith([](Sweep& sweep) { sweep.groups[0].device = "A100"; }), "slower");
    EXPECT_EQ(changeWith([](Sweep& sweep) { sweep.groups[0].shape = sweep.groups[0].askedShape = "8x8"; }),
              "slower");
    EXPECT_EQ(changeWith([](Sweep& sweep) { sweep.builds[0].parts["entry"] = "other"; }), "slower");
    Both<Sweep> commands{builtAs("a", {1}), builtAs("a", {1.2})};
    for (Sweep& sweep : commands)
        sweep.builds[0].parts = {{"command", "./bench"}};
    EXPECT_THAT(changesOf(compared(commands[0], commands[1])), ElementsAre("slower"));
}

Sweep interleaved(const std::string& secondHash, double controlOfLast) {
    Sweep sweep;
    addBuild(sweep, "a", side::first, {1, 2, 3, 4});
    addBuild(sweep, secondHash, side::second, {1.02, 2, 3, 4});
    addBuild(sweep, "a", side::control, {1, 2, 3, controlOfLast});
    return sweep;
}

TEST(Comparison, OneSweepComparesItsSidesAndKeepsTheControlApart) {
    const Comparison steady = compared(interleaved("b", 4), interleaved("b", 4));
    EXPECT_TRUE(steady.together);
    EXPECT_THAT(changesOf(steady), ElementsAre("slower", "same", "same", "same"));
    EXPECT_EQ(steady.groups.front().grid(0).summary(0).reps, 7U);
    EXPECT_EQ((*steady.control)[Change::same], 4U);
    EXPECT_THAT(steady.warnings, IsEmpty());

    const Comparison itself = compared(interleaved("a", 4.4), interleaved("a", 4.4));
    EXPECT_EQ(itself.tally.sameCode, 4U);
    EXPECT_EQ((*itself.control)[Change::slower], 1U);
    EXPECT_THAT(itself.warnings, hasWarning("control_differs"));
}

TEST(Comparison, SeveralBuildsInOneSourceAreNeverPooled) {
    Sweep mixed = builtAs("a", {1, 2});
    addBuild(mixed, "b", "", {3, 4});
    EXPECT_THAT(errorOf([&] { compared(builtAs("c", {1, 2}), mixed); }), HasSubstr("--where build=a"));
    EXPECT_EQ(compared(builtAs("c", {3, 4}), mixed, {.view = {.pins = {{"build", Value::word("b")}}}})
                  .tally[Change::same],
              2U);
}

TEST(Comparison, TheCorpusPairsCompare) {
    if (!corpusFile("cutlass"))
        GTEST_SKIP() << "the corpus is absent";
    const auto from = [](const char* name) { return importFile(*corpusFile(name)); };
    const Both<Sweep> cutlass{from("cutlass/tiles_k4x.gemm.csv"), from("cutlass/tiles_k4x_splitk.gemm.csv")};
    EXPECT_THAT(errorOf([&] { compared(cutlass[0], cutlass[1]); }), HasSubstr("--ignore split_k_slices"));
    const Comparison split = compared(cutlass[0], cutlass[1], {.ignored = {"split_k_slices"}});
    EXPECT_EQ(split.tally[Change::unclear], 1200U);
    EXPECT_THAT(split.differences, Contains(Difference{"split_k_slices", {"1", "4"}}));
    EXPECT_EQ(compared(from("nvbench/ref.json"), from("nvbench/cmp.json")).tally[Change::same], 88U);
    EXPECT_THAT(compared(from("clblast/xgemm_1_32_adreno730.json"), from("clblast/xgemm_1_32_adreno740.json"))
                    .warnings,
                hasWarning("different_devices"));
}

} // namespace
} // namespace plateau::test
