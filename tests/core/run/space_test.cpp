#include "core/search/list_search.h"
#include "core/search/shard_share.h"
#include "core/space/steps.h"
#include "core/space/survey.h"
#include "tests/support/checks.h"
#include "tests/support/made_up.h"

#include <set>

namespace plateau::test {
namespace {

std::vector<Point> everyPoint(const Space& space) {
    std::vector<Point> points;
    Point at(space.axes().size());
    for (bool more = true; more; more = space.advance(at))
        if (space.allows(at))
            points.push_back(at);
    return points;
}

TEST(Space, AStepIsOneInSizeOrAnotherWordAndAllowed) {
    const Space space({{"x", {Value(8), Value(2), Value(16), Value(4)}},
                       {"mode", {Value::word("a"), Value::word("b"), Value::word("c")}}},
                      {.dimensions = {"n"}, .conditions = {{"x <= n"}, {"mode != 'b'"}}}, {8});
    using Step = std::vector<Point>;
    EXPECT_EQ(space.size(), 12);
    EXPECT_THAT(allowedSteps(space, {3, 0}), ElementsAre(Step{{1, 0}}, Step{{0, 0}}, Step{{3, 2}}));
    EXPECT_THAT(allowedSteps(space, {0, 2}), ElementsAre(Step{{3, 2}}, Step{{0, 0}}));
    EXPECT_EQ(space.reason(space.brokenAt({2, 1}).value()), "breaks the constraint x <= n");
    EXPECT_EQ(everyPoint(space).size(), 6U);
}

TEST(Space, TheNearestAllowedStandInForAForbiddenStep) {
    const Space space({countingAxis("x", 1, 9), countingAxis("y", 1, 9), countingAxis("z", 1, 9)},
                      {.conditions = {{"x == y + z"}}});
    EXPECT_THAT(nearestAllowed(space, {3, 1, 1}, 0, 4, 8),
                UnorderedElementsAre(Point{4, 2, 1}, Point{4, 1, 2}));
    EXPECT_THAT(nearestAllowed(space, {1, 0, 0}, 0, 0, 0), IsEmpty());
}

TEST(Survey, ListsWhatItCanAndEstimatesTheRest) {
    std::vector<Axis> axes;
    for (char name = 'a'; name < 'a' + 12; ++name)
        axes.push_back(countingAxis(std::string(1, name), 1, 10));
    const auto surveyed = [&](const std::vector<Expression>& conditions) {
        const Space space(axes, {.conditions = conditions});
        Survey survey = surveyOf(space);
        EXPECT_TRUE(std::ranges::all_of(survey.points, [&](const Point& at) { return space.allows(at); }));
        return survey;
    };
    EXPECT_EQ(surveyed({}).count, 1e12);
    EXPECT_FALSE(surveyed({}).estimated);
    const Survey paired = surveyed({{"a == b"}, {"c == d"}, {"e == f"}, {"g == h"}, {"i < j"}});
    EXPECT_TRUE(paired.estimated);
    EXPECT_NEAR(paired.count / 45e6, 1, 0.1);
    const Survey few =
        surveyed({{"a + b + c == 4"}, {"d * e * f == 1"}, {"g + h + i == 30"}, {"j + k + l == 3"}});
    EXPECT_TRUE(few.complete);
    EXPECT_EQ(few.points.size(), 3U);
    const Survey none = surveyed({{"a < 5"}, {"a + c > 14"}, {"l > 1"}});
    EXPECT_TRUE(none.complete && none.points.empty());
    EXPECT_EQ(none.obstacle, 1U);
}

TEST(ListSearch, KeepsTheGridsOrderUntilAPointWorksAndSkipsWhatIsSettled) {
    const auto points = everyPoint(Space({countingAxis("x", 1, 60)}));
    ListSearch search(std::make_shared<const std::vector<Point>>(points), 1);
    search.tell({1}, {});
    EXPECT_EQ(search.remaining(), 59U);
    std::vector<Point> asked;
    while (const auto at = search.ask()) {
        search.tell(*at, at->front() < 4 ? Costs() : Costs{{.cost = 1}});
        asked.push_back(*at);
    }
    EXPECT_THAT(std::vector(asked.begin(), asked.begin() + 4),
                ElementsAre(Point{0}, Point{2}, Point{3}, Point{4}));
    EXPECT_FALSE(std::ranges::is_sorted(asked));
    asked.push_back({1});
    EXPECT_THAT(asked, testing::UnorderedElementsAreArray(points));
}

TEST(Shards, CoverTheGridAndShareOnlyTwoPoints) {
    const Space space({countingAxis("x", 1, 9), countingAxis("y", 1, 9)}, {.conditions = {{"x != y"}}});
    std::map<Point, int> dealt;
    for (int index = 1; index <= 5; ++index) {
        const auto points =
            dealShare(space.axes(), everyPoint(space), 1, {index, 5}, [](auto&) { return true; }).points;
        for (const Point& at : std::set(points.begin(), points.end()))
            ++dealt[at];
    }
    EXPECT_EQ(dealt.size(), 72U);
    EXPECT_EQ(std::ranges::count_if(dealt, [](auto& entry) { return entry.second == 1; }), 70);
    EXPECT_EQ(dealt[Point({3, 4})] + dealt[Point({4, 3})] + dealt[Point({4, 5})] + dealt[Point({5, 4})], 12);
}

} // namespace

} // namespace plateau::test
