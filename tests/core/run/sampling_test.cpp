#include "core/run/drift_monitor.h"
#include "core/run/rounds.h"
#include "tests/support/checks.h"

#include <algorithm>

namespace plateau::test {
namespace {

/// Takes every sample that is asked for, of cells with fixed times, and returns the order.
std::vector<std::size_t> drainRounds(Rounds& rounds, const std::vector<double>& times, bool gridComplete) {
    std::vector<std::size_t> order;
    for (auto batch = rounds.next(gridComplete, 8); !batch.empty(); batch = rounds.next(gridComplete, 8)) {
        for (const auto cell : batch) {
            rounds.record(cell, times[cell]);
            order.push_back(cell);
        }
    }
    return order;
}

Rounds roundsAfterOneSample(const std::vector<double>& times) {
    Rounds rounds({}, 1);
    for (std::size_t cell = 0; cell < times.size(); ++cell)
        rounds.record(cell, times[cell]);
    return rounds;
}

std::vector<long> sampleCounts(const std::vector<double>& times) {
    Rounds rounds = roundsAfterOneSample(times);
    const auto order = drainRounds(rounds, times, true);
    std::vector<long> counts;
    for (std::size_t cell = 0; cell < times.size(); ++cell)
        counts.push_back(1 + std::ranges::count(order, cell));
    return counts;
}

TEST(Rounds, SamplesGoWhereTheyMatter) {
    EXPECT_THAT(sampleCounts({1, 1.02, 2, 2.01, 30}), ElementsAre(7, 7, 7, 3, 3));
    const int most = TimingSpec{}.maxSamples;
    EXPECT_THAT(sampleCounts({1, 1.02, 1.049, 1.061, 1.2}), ElementsAre(most, 7, most, most, 7));
}

TEST(Rounds, DoubtHasABudget) {
    EXPECT_THAT(sampleCounts({1000, 1050}), ElementsAre(9, 9));
}

TEST(Rounds, EachRoundVisitsEveryCellInAFreshOrder) {
    const std::vector<double> times(20, 1.0);
    Rounds rounds = roundsAfterOneSample(times);
    const auto order = drainRounds(rounds, times, true);
    ASSERT_EQ(order.size(), 6 * times.size());
    std::set<std::vector<std::size_t>> orders;
    for (auto start = order.begin(); start != order.end(); start += 20) {
        EXPECT_EQ(std::set(start, start + 20).size(), 20U);
        orders.emplace(start, start + 20);
    }
    EXPECT_EQ(orders.size(), 6U);
}

TEST(Rounds, SomeSamplesWaitForTheWholeGrid) {
    const std::vector<double> times{1, 9};
    Rounds rounds = roundsAfterOneSample(times);
    EXPECT_THAT(drainRounds(rounds, times, false), UnorderedElementsAre(0, 0, 0, 0, 1, 1));
    EXPECT_THAT(drainRounds(rounds, times, true), ElementsAre(0, 0));
}

TEST(Rounds, WhenTheBestFailsTheOthersAreOwedMore) {
    const std::vector<double> times{1, 9};
    Rounds rounds = roundsAfterOneSample(times);
    drainRounds(rounds, times, true);
    rounds.drop(0);
    EXPECT_THAT(drainRounds(rounds, times, true), ElementsAre(1, 1, 1, 1));
}

TEST(DriftMonitor, WarnsOfDriftButNotOfNoise) {
    DriftMonitor drifting;
    DriftMonitor noisy;
    for (int i = 0; i < 40; ++i) {
        drifting.observeSentinel({1 + 0.002 * i * (i > 20 ? 1 : 0)});
        noisy.observeSentinel({1 + 0.03 * (i * 7 % 5)});
    }
    EXPECT_EQ(drifting.warnings().at(0).code, "drift");
    EXPECT_THAT(noisy.warnings(), IsEmpty());
}

TEST(DriftMonitor, NamesThrottlingAndNeighbours) {
    DriftMonitor watch;
    watch.observe({.conditions = {.smClockMhz = 1980}});
    EXPECT_THAT(watch.warnings(), IsEmpty());
    watch.observe({.conditions = {.smClockMhz = 1500, .throttle = "power cap, software thermal"},
                   .deviceShared = true});
    ASSERT_EQ(watch.warnings().size(), 2U);
    EXPECT_THAT(watch.warnings()[0].message, AllOf(HasSubstr("power cap and software thermal"),
                                                   HasSubstr("1 of 2"), HasSubstr("1500 to 1980 MHz")));
    EXPECT_EQ(watch.warnings()[1].code, "device_shared");
}

} // namespace
} // namespace plateau::test
