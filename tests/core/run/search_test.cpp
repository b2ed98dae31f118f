#include "core/analysis/replay.h"
#include "core/search/guided_list.h"
#include "tests/support/checks.h"
#include "tests/support/made_up.h"

#include <cmath>

namespace plateau::test {
namespace {

std::vector<Axis> fiveAxes() {
    return {countingAxis("a", 1, 6), countingAxis("b", 1, 6), countingAxis("c", 1, 5),
            countingAxis("d", 1, 5), countingAxis("e", 0, 1)};
}

/// Fastest at 4, 3, 2, 2, 1, and within 5 % for any d up to 3.
double bowlAt(const std::vector<double>& at) {
    return 1 + 0.3 * std::abs(at[0] - 4) + 0.2 * std::abs(at[1] - 3) + 0.1 * std::abs(at[2] - 2) +
           (at[3] > 3 ? 0.3 : 0.02 * std::abs(at[3] - 2)) + 0.4 * (1 - at[4]);
}

Replay replayOf(const std::function<double(const std::vector<double>&)>& time) {
    return Replay(analyse(madeUpSweep(fiveAxes(), time)).groups.at(0).reading.terrain);
}

Reading readingAfter(const Replay& replay, const ReplayOptions& options) {
    return analyse(replay.sweepOf(replay.search(options))).groups.at(0).reading;
}

TEST(Search, SettlesOnThePlateauOfTheWholeGrid) {
    const Replay replay = replayOf(bowlAt);
    for (std::uint64_t seed = 0; seed < 5; ++seed) {
        const auto outcome = replay.search({.seed = seed});
        EXPECT_EQ(outcome.stop, SearchStop::settled);
        EXPECT_LT(outcome.tried.size(), 250U);
        EXPECT_EQ(std::set(outcome.tried.begin(), outcome.tried.end()).size(), outcome.tried.size());
        EXPECT_EQ(outcome.tried, replay.search({.seed = seed}).tried);
        const GroupAnalysis found = analyse(replay.sweepOf(outcome)).groups.at(0);
        EXPECT_EQ(found.reading.plateaus.at(0).size(), 3U);
        EXPECT_EQ(edgesOf(found), edgesOf(analyse(madeUpSweep(fiveAxes(), bowlAt)).groups.at(0)));
    }
}

TEST(Search, ABudgetKeepsEnoughForThePicksNeighboursAndTheirStandIns) {
    const Replay replay = replayOf(
        [](const auto& at) { return at[0] + at[1] == 7 || at[0] + at[1] < 5 ? bowlAt(at) : prunedCell; });
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
        const Reading reading = readingAfter(replay, {.cells = 60, .seed = seed});
        EXPECT_LE(reading.terrain->all().size(), 60U);
        EXPECT_THAT(reading.steps, Not(Contains(testing::Field(&Neighbour::beyond, Beyond::unknown))))
            << seed;
        EXPECT_THAT(reading.steps, Contains(testing::Field(&Neighbour::standsIn, true))) << seed;
    }
}

TEST(Search, WhatWasNotTriedIsUnknownAndNeverSteppedOver) {
    const Replay replay(analyse(madeUpLine({2, 9, 1, 9, 2})).groups.at(0).reading.terrain);
    const Configurations& all = replay.recorded().all();
    const Reading reading = analyse(replay.sweepOf({{all[0], all[2], all[4]}})).groups.at(0).reading;
    EXPECT_THAT(reading.steps, AllOf(testing::SizeIs(2),
                                     testing::Each(testing::Field(&Neighbour::beyond, Beyond::unknown))));
}

TEST(Search, FailuresTeachIt) {
    const Replay replay =
        replayOf([](const auto& at) { return at[0] + at[2] > 6 ? failedCell : bowlAt(at); });
    const auto tried = replay.search({.cells = 100}).tried;
    EXPECT_EQ(replay.lossOf(tried), 0);
    // Half of the space fails, and so do some neighbours of the fastest.
    EXPECT_LT(
        std::count_if(tried.begin() + 24, tried.end(), [](auto one) { return one->status != Status::ok; }),
        25);
}

TEST(Search, AFlatSpaceIsCheapAndASmallOneIsExhausted) {
    EXPECT_LT(replayOf([](const auto&) { return 1; }).search({}).tried.size(), 400U);
    const Replay small(analyse(madeUpLine({3, 2, failedCell, 1})).groups.at(0).reading.terrain);
    EXPECT_EQ(small.search({}).stop, SearchStop::exhausted);
    EXPECT_EQ(small.search({}).tried.size(), 4U);
    EXPECT_EQ(small.search({.cells = 1}).tried.size(), 1U);
}

SearchTask taskOfFiveAxes() {
    const Space space(fiveAxes());
    return {.spaces = {{space, std::make_shared<const Survey>(surveyOf(space))}}, .seed = 3};
}

double bowlAtPoint(const Point& at) {
    return bowlAt({at[0] + 1.0, at[1] + 1.0, at[2] + 1.0, at[3] + 1.0, at[4] + 0.0});
}

std::vector<Point> askAll(Search& search, const std::function<Costs(const Point&)>& costs) {
    std::vector<Point> asked;
    while (const auto at = search.ask())
        search.tell(asked.emplace_back(*at), costs(*at));
    return asked;
}

TEST(Search, FindsTheBestOfEachBuildAndKernel) {
    SearchTask task = taskOfFiveAxes();
    task.spaces.push_back(task.spaces.front());
    PlateauSearch search(task);
    const auto asked = askAll(search, [](const Point& at) {
        return Costs{{0, "one", bowlAtPoint(at)},
                     {0, "other", bowlAtPoint({at[0], at[1], 4 - at[2], 4 - at[3], at[4]})},
                     {1, "one", bowlAtPoint({5 - at[0], 5 - at[1], at[2], at[3], 1 - at[4]})}};
    });
    EXPECT_THAT(asked,
                testing::IsSupersetOf({Point{3, 2, 1, 1, 1}, Point{3, 2, 3, 3, 1}, Point{2, 3, 1, 1, 0}}));
    EXPECT_LT(asked.size(), 600U);
}

TEST(Search, AWholeGridGoesInItsOrderAndLosesNoCell) {
    const SearchTask task = taskOfFiveAxes();
    const auto& survey = task.spaces.front().second;
    GuidedList list({survey, &survey->points}, task);
    auto asked = askAll(list, [](const Point& at) { return Costs{{.cost = bowlAtPoint(at)}}; });
    EXPECT_LT(std::ranges::find(asked, Point{3, 2, 1, 1, 1}) - asked.begin(), 80);
    std::ranges::sort(asked);
    EXPECT_EQ(asked, survey->points);
}

} // namespace
} // namespace plateau::test
