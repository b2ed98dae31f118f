// The reasoning about counters and energy, on rows that were recorded on an H100.

#include "core/analysis/explain/counter_causes.h"
#include "core/compare/phrases.h"
#include "core/formats/import.h"
#include "core/report/counter_wording.h"
#include "core/report/findings.h"
#include "core/run/inspect/counter_set.h"
#include "core/run/inspect/energy_log.h"
#include "tests/support/made_up.h"
#include "tests/support/paths.h"
#include "tests/support/planted.h"

#include <fmt/core.h>

namespace plateau::test {
namespace {

using testing::DoubleNear;
using testing::Optional;

GroupAnalysis plantedSweep(std::string_view name) {
    return analyse(importFile(projectFile(fmt::format("tests/data/planted/recorded/{}.json.gz", name))))
        .groups.at(0);
}

Sweep profiledGemm(const std::string& metric = "") {
    return importFile(projectFile("docs/gallery/data/bf16-profiled.json.gz"), {.metric = metric});
}

TEST(Counters, EachPlantedCauseComesFirst) {
    for (const Planted& planted : plantedCauses)
        expectPlantedCause(plantedSweep(planted.name).reading, planted);
}

TEST(Counters, NoPairOfCellsGetsAnotherCauseFirstAndTheIdleAxisNone) {
    for (const Planted& planted : plantedCauses) {
        const GroupAnalysis group = plantedSweep(planted.name);
        const Terrain& terrain = group.grid->terrain();
        for (const Configuration* fast : terrain.ranking()) {
            for (const Configuration* slow : terrain.ranking()) {
                const auto causes = measuredCauses(profileOf(terrain, *fast), profileOf(terrain, *slow));
                const std::string pair =
                    fmt::format("{}: {} to {}: {}", planted.name, placeOf(*group.grid, fast),
                                placeOf(*group.grid, slow), measuredCausesText(causes));
                if (terrain.coordinate(*fast, 0) == terrain.coordinate(*slow, 0) ||
                    ties(fast->summary, slow->summary)) {
                    EXPECT_THAT(causes, IsEmpty()) << pair;
                } else if (group.reading.onPlateau(*fast) && !group.reading.onPlateau(*slow)) {
                    EXPECT_TRUE(!causes.empty() && causes[0].counters[0].name == planted.counter) << pair;
                }
            }
        }
    }
}

TEST(Counters, ACauseGivesBothFiguresAndLeadsTheTable) {
    const GroupAnalysis group = plantedSweep("conflicts");
    const ProfiledPair pair = profiledPair(group.reading, nullptr).value();
    EXPECT_EQ(pairSentence(group, pair),
              "The cliff at knob = 0 costs 78 %: shared-memory bank conflicts rise from 105 k to 65.6 M.");
    const Terrain& terrain = group.grid->terrain();
    const auto changes = counterChanges(profileOf(terrain, *pair.first), profileOf(terrain, *pair.second));
    EXPECT_THAT((std::array{changes.at(0).name, changes.at(1).name, changes.at(2).name}),
                Contains(counter::bankConflicts));
}

TEST(Counters, AChangeTooSmallForTheLossIsNoCause) {
    const GroupAnalysis group = plantedSweep("conflicts");
    const ProfiledPair pair = profiledPair(group.reading, nullptr).value();
    const CellProfile fast = profileOf(group.grid->terrain(), *pair.first);
    Facts facts = *fast.facts;
    facts.measure(counter::bankConflicts, 20 * fast[counter::bankConflicts]);
    EXPECT_THAT(measuredCauses(fast, {&facts, 2 * fast.ms, fast.device}), IsEmpty());
}

TEST(Counters, SayWhyTheDotProductIsSlower) {
    const auto sweep =
        std::make_shared<const Sweep>(importFile(projectFile("tests/data/h100/mad-vs-dot.json.gz")));
    const Comparison comparison = compareSweeps(sweep, sweep);
    EXPECT_THAT(whySentences(comparison.groups.at(0)),
                ElementsAre(AllOf(HasSubstr("wait longer at dispatch"),
                                  HasSubstr("instructions rise from 276 M to 309 M"))));
}

TEST(Counters, ThoseThatACardLacksAreLeftOutAndNeverZero) {
    const auto found =
        measurementsOf({{"smsp__inst_executed.sum", 100}, {"smsp__thread_inst_executed.sum", 1600}}, true, 1);
    EXPECT_THAT(found, ElementsAre(Measurement{metricNamed(counter::instructions), 100},
                                   Measurement{metricNamed(counter::activeLanes), 16}));
    EXPECT_THAT(withRemedy("cuptiProfilerInitialize gave CUPTI_ERROR_INSUFFICIENT_PRIVILEGES"),
                HasSubstr("NVreg_RestrictProfilingToAdminUsers=0"));
}

TEST(Roofline, NamesWhatBoundsThePick) {
    for (const auto& [name, counter, share] : {std::tuple("uncoalesced", counter::dramTraffic, 0.93),
                                               {"overflow", counter::l2Traffic, 0.90},
                                               {"spills", counter::fmaPipe, 0.94}}) {
        const Roofline roofline = rooflineOf(plantedSweep(name).reading).value();
        EXPECT_EQ(roofline.bound.counter, counter) << name;
        EXPECT_NEAR(roofline.bound.share, share, 0.01) << name;
        for (const RooflinePoint& point : roofline.points)
            EXPECT_LE(point.rate(), roofline.allowed(point)) << name;
    }
    EXPECT_FALSE(rooflineOf(plantedSweep("occupancy").reading)->bound.binds());
    const Roofline gemm = rooflineOf(analyse(profiledGemm()).groups.at(0).reading).value();
    EXPECT_EQ(gemm.pipe, counter::tensorPipe);
    EXPECT_NEAR(gemm.focus.rate() / gemm.allowed(gemm.focus), 0.91, 0.01);
}

TEST(Energy, PowerComesFromTheWholeStepsOfABurst) {
    // An H100 that idled, ran from 0 to 1.503 s at about 525 W, and showed some steps up to 16 ms late.
    const std::vector<protocol::EnergyStep> steps{
        {-0.19, 14762},  {-0.09, 26701},  {0.013, 39364},  {0.111, 89226},  {0.211, 141576},
        {0.311, 193666}, {0.427, 246551}, {0.511, 298246}, {0.627, 351549}, {0.711, 403125},
        {0.811, 455762}, {0.927, 509083}, {1.026, 561535}, {1.127, 614195}, {1.211, 665861},
        {1.311, 718338}, {1.411, 770930}, {1.509, 823050}, {1.61, 838398},  {1.741, 850467}};
    for (const double ended : {0.6, 0.63, 0.72, 1.03, 1.503})
        EXPECT_THAT(wattsDuring(steps, 0, ended), Optional(DoubleNear(524, 3))) << ended;
    EXPECT_EQ(wattsDuring(steps, 0, 0.35), std::nullopt);
    EXPECT_EQ(wattsDuring({}, 0, 1), std::nullopt);
}

TEST(Energy, TheMostFrugalIsNamedOnlyBeyondTheSpread) {
    const auto winnerAmong = [](const std::vector<std::vector<double>>& bursts) {
        Sweep sweep = madeUpLine({1, 1, 1, 2}, 0.001);
        setDeviceProperties(sweep, {{"sm_count", 100}});
        for (std::size_t cell = 0; cell < bursts.size(); ++cell) {
            Facts facts;
            facts.addSamples({std::string(energyName), std::string(energyUnit)}, bursts[cell]);
            sweep.rows[cell].details = std::make_shared<const Facts>(facts);
        }
        const GroupAnalysis group = analyse(sweep).groups.at(0);
        const EnergyReading energy = readEnergy(group.reading).value();
        return energy.winner() != nullptr ? placeOf(*group.grid, energy.winner()->configuration) : "";
    };
    EXPECT_EQ(winnerAmong({{100, 101, 102}, {90, 91, 92}, {100, 101, 102}, {50, 50, 50}}), "2");
    EXPECT_EQ(winnerAmong({{100, 101, 102}, {80, 98, 120}, {100, 101, 102}}), "");
    EXPECT_EQ(winnerAmong({{100, 100, 100}, {99.5, 99.5, 99.5}}), "");
    EXPECT_EQ(winnerAmong({{100, 101, 102}, {90}}), "");
    EXPECT_EQ(winnerAmong({{100, 101, 102}}), "");
}

TEST(Energy, AsTheMetricItHasItsBurstsAndLeavesOtherCellsUnknown) {
    const GroupAnalysis group = analyse(profiledGemm("energy")).groups.at(0);
    const Terrain& terrain = group.grid->terrain();
    EXPECT_EQ(terrain.ranking().size(), 17U);
    EXPECT_EQ(terrain.metric().unit, energyUnit);
    EXPECT_EQ(group.reading.best->summary.reps, 5U);
    EXPECT_NEAR(group.reading.best->summary.median, 143.6, 0.1);
    EXPECT_EQ(terrain.source().count(Status::failed), 0U);
}

} // namespace
} // namespace plateau::test
