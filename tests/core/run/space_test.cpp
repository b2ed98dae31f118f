#include "core/search/list_search.h"
#include "core/search/shard_share.h"
#include "core/space/space.h"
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

TEST(Space, NeighboursAreOneStepInSizeOrAnotherWordAndAllowed) {
    const Space space({{"x", {Value(8), Value(2), Value(16), Value(4)}},
                       {"mode", {Value::word("a"), Value::word("b"), Value::word("c")}}},
                      {.dimensions = {"n"}, .conditions = {{"x <= n"}, {"mode != 'b'"}}}, {8});
    EXPECT_EQ(space.size(), 12);
    EXPECT_THAT(space.neighbours({3, 0}), UnorderedElementsAre(Point{1, 0}, Point{0, 0}, Point{3, 2}));
    EXPECT_THAT(space.neighbours({0, 2}), UnorderedElementsAre(Point{3, 2}, Point{0, 0}));
    EXPECT_EQ(space.reason(space.brokenAt({2, 1}).value()), "breaks the constraint x <= n");
    EXPECT_EQ(everyPoint(space).size(), 6U);
}

TEST(Space, ARandomPointIsAllowedOrThereIsNone) {
    std::mt19937_64 random(1);
    const std::vector axes{countingAxis("x", 1, 100), countingAxis("y", 1, 100)};
    const Space thin(axes, {.conditions = {{"x == 3 * y"}}});
    for (int draw = 0; draw < 20; ++draw)
        EXPECT_TRUE(thin.allows(thin.randomPoint(random).value()));
    EXPECT_FALSE(Space(axes, {.conditions = {{"x > 100"}}}).randomPoint(random));
}

TEST(ListSearch, KeepsTheGridsOrderUntilAPointWorksAndSkipsWhatIsSettled) {
    const auto points = everyPoint(Space({countingAxis("x", 1, 60)}));
    ListSearch search(points);
    search.tell({1}, std::nullopt);
    EXPECT_EQ(search.remaining(), 59U);
    std::vector<Point> asked;
    while (const auto at = search.ask()) {
        search.tell(*at, at->front() < 4 ? std::nullopt : std::optional(1.0));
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
