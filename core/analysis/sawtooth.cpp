#include "core/analysis/sawtooth.h"

#include <cmath>

namespace plateau {
namespace {

std::map<double, double> bestCostByValue(const Grid& grid, std::size_t axis) {
    std::map<double, double> best;
    for (std::size_t cell = 0; cell < grid.size(); ++cell) {
        if (grid[cell].state != CellState::measured)
            continue;
        const double value = grid.axes()[axis].values[grid.coordinate(cell, axis)].number();
        double& cost = best.try_emplace(value, grid[cell].cost).first->second;
        cost = std::min(cost, grid[cell].cost);
    }
    return best;
}

bool hasPeriod(const std::map<double, double>& best, int period, double tolerance) {
    int multiples = 0;
    int jumps = 0;
    for (const auto& [value, cost] : best) {
        const auto next = best.find(value + 1);
        if (value <= 0 || std::fmod(value, period) != 0 || next == best.end())
            continue;
        ++multiples;
        const double rise = next->second / cost - 1;
        const auto previous = best.find(value - 1);
        // A curve that was already climbing as fast is steep, not toothed.
        const bool climbing = previous != best.end() && cost / previous->second - 1 > rise / 2;
        if (rise > tolerance && !climbing)
            ++jumps;
    }
    return jumps >= 3 && 4 * jumps >= 3 * multiples;
}

} // namespace

bool Sawtooth::keeps(const Grid& grid, std::size_t cell) const {
    return std::fmod(grid.axes()[axis].values[grid.coordinate(cell, axis)].number(), period) == 0;
}

std::optional<Sawtooth> findSawtooth(const Grid& grid, double tolerance) {
    for (std::size_t axis = 0; axis < grid.axes().size(); ++axis) {
        if (!grid.axes()[axis].numeric)
            continue;
        const auto best = bestCostByValue(grid, axis);
        for (int period = 4; period <= 128; period *= 2)
            if (hasPeriod(best, period, tolerance))
                return Sawtooth{axis, period};
    }
    return std::nullopt;
}

} // namespace plateau
