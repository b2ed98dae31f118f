#include "core/analysis/plateau/sawtooth.h"

#include <algorithm>
#include <cmath>

namespace plateau {
namespace {

std::map<double, double> bestCostByValue(const Terrain& terrain, std::size_t axis) {
    const auto& values = terrain.axis(axis).values;
    std::vector<double> costs(values.size(), HUGE_VAL);
    for (const Configuration* one : terrain.all())
        if (double& cost = costs[terrain.coordinate(*one, axis)]; one->status == Status::ok)
            cost = std::min(cost, terrain.cost(*one));
    std::map<double, double> best;
    for (std::size_t i = 0; i < values.size(); ++i)
        if (costs[i] < HUGE_VAL)
            best.emplace(values[i].number(), costs[i]);
    return best;
}

/// The rise that nine in ten of the steps between the multiples stay under.
double ordinaryRise(const std::map<double, double>& best, int period) {
    std::vector<double> rises;
    for (const auto& [value, cost] : best)
        if (const auto next = best.find(value + 1); next != best.end() && std::fmod(value, period) != 0)
            rises.push_back(next->second / cost - 1);
    std::ranges::sort(rises);
    return rises.empty() ? 0 : quantile(rises, 0.9);
}

/// The jumps just past the multiples of the period; none unless there are enough for a sawtooth.
std::vector<double> jumpsAt(const std::map<double, double>& best, int period, double tolerance) {

    std::size_t multiples = 0;
    std::vector<double> jumps;
    for (const auto& [value, cost] : best) {
        const auto next = value > 0 && std::fmod(value, period) == 0 ? best.find(value + 1) : best.end();
        if (next == best.end())
            continue;
        ++multiples;
        const double rise = next->second / cost - 1;
        const auto previous = best.find(value - 1);
        // A curve that was already climbing as fast is steep, not toothed.
        const bool climbing = previous != best.end() && cost / previous->second - 1 > rise / 2;
        if (rise > tolerance && !climbing)
            jumps.push_back(rise);
    }
    const auto enough = [&] { return jumps.size() >= 3 && 4 * jumps.size() >= 3 * multiples; };
    // In a noisy curve, three chance rises can fall on multiples.
    if (enough())
        std::erase_if(jumps, [least = 2 * ordinaryRise(best, period)](double rise) { return rise <= least; });
    return enough() ? jumps : std::vector<double>();
}

} // namespace

bool Sawtooth::keeps(const Value& value) const {
    return std::fmod(value.number(), period) == 0;
}

std::optional<Sawtooth> findSawtooth(const Terrain& terrain, double tolerance) {
    for (const auto axis : terrain.freeAxes()) {
        // Three teeth take six values.
        if (!terrain.axis(axis).numeric || terrain.axis(axis).values.size() < 6)
            continue;
        const auto best = bestCostByValue(terrain, axis);
        for (int period = 4; period <= 128; period *= 2)
            if (const auto jumps = jumpsAt(best, period, tolerance); !jumps.empty())
                return Sawtooth{axis, period, jumps.size(), std::ranges::min(jumps), std::ranges::max(jumps)};
    }
    return std::nullopt;
}

} // namespace plateau
