#include "core/analysis/plateau/spikes.h"

#include <algorithm>

namespace plateau {
namespace {

constexpr std::size_t mostSpikes = 3;

/// A cell's cost now, or before anything was measured again.
using CostOf = double Cell::*;

bool isIsolated(const Terrain& terrain, std::size_t cell, CostOf cost) {
    const Grid& grid = terrain.grid();
    int slower = 0;
    for (std::size_t axis = 0; axis < grid.axes().size(); ++axis) {
        if (!grid.axes()[axis].numeric)
            continue;
        for (const Side side : bothSides) {
            const auto next = terrain.neighbour(cell, axis, side);
            if (!next || terrain.state(*next) != CellState::measured)
                continue;
            if (grid[*next].*cost / grid[cell].*cost - 1 < cliffLoss - roundingSlack)
                return false;
            ++slower;
        }
    }
    return slower >= 2;
}

std::size_t countSpikes(const Terrain& terrain, std::span<const std::size_t> ranking, CostOf cost,
                        double tolerance) {
    const Grid& grid = terrain.grid();
    for (std::size_t count = 1; count <= mostSpikes && count < ranking.size(); ++count) {
        if (!isIsolated(terrain, ranking[count - 1], cost))
            break;
        if (grid[ranking[count]].*cost / grid[ranking[count - 1]].*cost - 1 > tolerance + roundingSlack)
            return count;
    }
    return 0;
}

/// The cost of the slowest attempt from the `from`th on. Empty where it was not measured again.
std::optional<double> slowestAttempt(const Grid& grid, const Configuration& configuration, std::size_t from) {
    const auto attempts = grid.table().attempts(configuration);
    if (attempts.size() < 2)
        return std::nullopt;
    double slowest = 0;
    for (const Summary& attempt : std::span(attempts).subspan(from))
        slowest = std::max(slowest, grid.cost(configuration, attempt.median));
    return slowest;
}

/// The spikes of the first attempts that were measured again, each with its lead then.
std::vector<Luck> retriedSpikes(const Terrain& terrain, double tolerance) {
    const Grid& grid = terrain.grid();
    std::vector<std::size_t> ranking(std::min(terrain.ranking().size(), mostSpikes + 1));
    std::partial_sort_copy(
        terrain.ranking().begin(), terrain.ranking().end(), ranking.begin(), ranking.end(),
        [&](auto a, auto b) { return std::pair(grid[a].firstCost, a) < std::pair(grid[b].firstCost, b); });
    const std::size_t count = countSpikes(terrain, ranking, &Cell::firstCost, tolerance);
    std::vector<Luck> retried;
    for (const auto cell : std::span(ranking).first(count))
        if (grid[cell].first->firstMedian > 0)
            retried.push_back(
                {.cell = cell, .firstLead = 1 - grid[cell].firstCost / grid[ranking[count]].firstCost});
    return retried;
}

} // namespace

void findSpikes(const Terrain& terrain, Reading& reading) {
    const Grid& grid = terrain.grid();
    const auto& ranking = terrain.ranking();
    const auto retried = retriedSpikes(terrain, reading.tolerance);
    std::size_t count = countSpikes(terrain, ranking, &Cell::cost, reading.tolerance);
    // Pooled with its later samples, a lucky row can still lead, and must not become the yardstick.
    const auto leadsByLuck = [&](std::size_t rank) {
        const Cell& cell = grid[ranking[rank]];
        return rank + 1 < ranking.size() && std::ranges::count(retried, ranking[rank], &Luck::cell) > 0 &&
               cell.configuration == cell.first &&
               slowestAttempt(grid, *cell.first, 1) >= grid[ranking[rank + 1]].cost;
    };
    while (leadsByLuck(count))
        ++count;
    reading.yardstick = ranking[count];

    const double yardstick = grid[ranking[count]].cost;
    for (const auto cell : std::span(ranking).first(count)) {
        const auto slowest = slowestAttempt(grid, *grid[cell].configuration, 0);
        reading.spikes.push_back(
            {.cell = cell, .confirmed = slowest && *slowest < yardstick / (1 + reading.tolerance)});
    }
    for (Luck luck : retried) {
        const auto spike = std::ranges::find(reading.spikes, luck.cell, &Spike::cell);
        const bool stillSpike =
            spike != reading.spikes.end() && grid[luck.cell].configuration == grid[luck.cell].first;
        if (stillSpike && spike->confirmed)
            continue;
        if (stillSpike)
            spike->luck = true;
        luck.laterLoss = slowestAttempt(grid, *grid[luck.cell].first, 1).value_or(yardstick) / yardstick - 1;
        reading.lucky.push_back(luck);
    }
}

} // namespace plateau
