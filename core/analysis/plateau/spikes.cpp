#include "core/analysis/plateau/spikes.h"

#include <algorithm>

namespace plateau {
namespace {

constexpr std::size_t mostSpikes = 3;

/// A configuration's cost now, or before anything was measured again.
using CostOf = double (*)(const Terrain&, const Configuration&);

double presentCost(const Terrain& terrain, const Configuration& configuration) {
    return terrain.cost(configuration);
}

double firstCost(const Terrain& terrain, const Configuration& configuration) {
    return configuration.firstMedian > 0 ? terrain.cost(configuration, configuration.firstMedian)
                                         : terrain.cost(configuration);
}

bool isIsolated(Neighbours& neighbours, const Configuration& own, CostOf cost) {
    const Terrain& terrain = neighbours.terrain();
    int slower = 0;
    for (const Neighbour& step : neighbours.around(terrain.pointOf(own))) {
        if (!step.measured() || (step.side == Side::other && terrain.fitsOneMap()))
            continue;
        if (cost(terrain, *step.configuration) / cost(terrain, own) - 1 < cliffLoss - roundingSlack)
            return false;
        ++slower;
    }
    return slower >= 2;
}

std::size_t countSpikes(Neighbours& neighbours, const Configurations& ranking, CostOf cost,
                        double tolerance) {
    const Terrain& terrain = neighbours.terrain();
    for (std::size_t count = 1; count <= mostSpikes && count < ranking.size(); ++count) {
        if (!isIsolated(neighbours, *ranking[count - 1], cost))
            break;
        if (cost(terrain, *ranking[count]) / cost(terrain, *ranking[count - 1]) - 1 >
            tolerance + roundingSlack)
            return count;
    }
    return 0;
}

/// The cost of the slowest attempt from the `from`th on. Empty where it was not measured again.
std::optional<double> slowestAttempt(const Terrain& terrain, const Configuration& configuration,
                                     std::size_t from) {
    const auto attempts = terrain.table().attempts(configuration);
    if (attempts.size() < 2)
        return std::nullopt;
    double slowest = 0;
    for (const Summary& attempt : std::span(attempts).subspan(from))
        slowest = std::max(slowest, terrain.cost(configuration, attempt.median));
    return slowest;
}

/// The spikes of the first attempts that were measured again, each with its lead then.
std::vector<Luck> retriedSpikes(Neighbours& neighbours, double tolerance) {
    const Terrain& terrain = neighbours.terrain();
    Configurations ranking(std::min(neighbours.ranking().size(), mostSpikes + 1));
    std::partial_sort_copy(neighbours.ranking().begin(), neighbours.ranking().end(), ranking.begin(),
                           ranking.end(), [&](auto a, auto b) {
                               return std::pair(firstCost(terrain, *a), a) <
                                      std::pair(firstCost(terrain, *b), b);
                           });
    const std::size_t count = countSpikes(neighbours, ranking, firstCost, tolerance);
    std::vector<Luck> retried;
    for (const Configuration* one : std::span(ranking).first(count))
        if (one->firstMedian > 0)
            retried.push_back({one, 1 - firstCost(terrain, *one) / firstCost(terrain, *ranking[count])});
    return retried;
}

} // namespace

void findSpikes(Neighbours& neighbours, Reading& reading) {
    const Terrain& terrain = neighbours.terrain();
    const auto& ranking = neighbours.ranking();
    const auto retried = retriedSpikes(neighbours, reading.tolerance);
    std::size_t count = countSpikes(neighbours, ranking, presentCost, reading.tolerance);
    // Pooled with its later samples, a lucky row can still lead, and must not become the yardstick.
    const auto leadsByLuck = [&](std::size_t rank) {
        return rank + 1 < ranking.size() &&
               std::ranges::count(retried, ranking[rank], &Luck::configuration) > 0 &&
               slowestAttempt(terrain, *ranking[rank], 1) >= terrain.cost(*ranking[rank + 1]);
    };
    while (leadsByLuck(count))
        ++count;
    reading.yardstick = ranking[count];

    const double yardstick = terrain.cost(*reading.yardstick);
    for (const Configuration* one : std::span(ranking).first(count)) {
        const auto slowest = slowestAttempt(terrain, *one, 0);
        reading.spikes.push_back({one, slowest && *slowest < yardstick / (1 + reading.tolerance)});
    }
    for (Luck luck : retried) {
        if (const auto spike = std::ranges::find(reading.spikes, luck.configuration, &Spike::configuration);
            spike != reading.spikes.end()) {
            if (spike->confirmed)
                continue;
            spike->luck = true;
        }
        luck.laterLoss = slowestAttempt(terrain, *luck.configuration, 1).value_or(yardstick) / yardstick - 1;
        reading.lucky.push_back(luck);
    }
}

} // namespace plateau
