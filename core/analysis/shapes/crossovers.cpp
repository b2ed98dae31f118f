#include "core/analysis/shapes/crossovers.h"

#include <algorithm>

namespace plateau {
namespace {

/// With more curves than this, only those that lead somewhere are compared.
constexpr std::size_t mostCurvesPaired = 32;

void addOvertakings(const SizeChart& chart, std::size_t winner, std::size_t loser,
                    std::vector<Crossover>& found) {
    std::optional<Crossover> behind;
    for (const SizePoint& own : chart.curves[winner].points) {
        const SizePoint* other = chart.curves[loser].at(own.size);
        if (other == nullptr)
            continue;
        if (isAhead(*other, own, chart.tolerance)) {
            behind = {.winner = winner,
                      .loser = loser,
                      .before = own.size,
                      .lossBefore = own.cost / other->cost - 1};
        } else if (behind && isAhead(own, *other, chart.tolerance)) {
            behind->after = own.size;
            behind->lossAfter = other->cost / own.cost - 1;
            found.push_back(*behind);
            behind.reset();
        }
    }
}

} // namespace

bool isAhead(const SizePoint& one, const SizePoint& other, double tolerance) {
    if (one.status != Status::ok || other.status != Status::ok || one.cost >= other.cost)
        return false;
    return one.summary.spread && other.summary.spread ? !ties(one.summary, other.summary)
                                                      : other.cost / one.cost - 1 > tolerance;
}

std::optional<std::size_t> leaderAt(const SizeChart& chart, std::size_t size) {
    std::optional<std::size_t> leader;
    double least = 0;
    for (std::size_t curve = 0; curve < chart.curves.size(); ++curve) {
        const SizePoint* point = chart.curves[curve].at(size);
        if (point != nullptr && point->status == Status::ok && (!leader || point->cost < least)) {
            leader = curve;
            least = point->cost;
        }
    }
    return leader;
}

std::vector<Crossover> findCrossovers(const SizeChart& chart) {
    std::vector<std::optional<std::size_t>> leaders;
    for (std::size_t size = 0; size < chart.sizes.size(); ++size)
        leaders.push_back(leaderAt(chart, size));
    std::vector<std::size_t> paired;
    for (std::size_t curve = 0; curve < chart.curves.size(); ++curve)
        if (chart.curves.size() <= mostCurvesPaired || std::ranges::count(leaders, curve) > 0)
            paired.push_back(curve);
    std::vector<Crossover> found;
    for (const auto winner : paired)
        for (const auto loser : paired)
            if (winner != loser)
                addOvertakings(chart, winner, loser, found);
    std::ranges::stable_sort(found, {}, [&](const Crossover& one) {
        return std::pair(leaders[one.after] != one.winner || leaders[one.before] != one.loser, one.after);
    });
    return found;
}

} // namespace plateau
