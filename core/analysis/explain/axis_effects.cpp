#include "core/analysis/explain/axis_effects.h"

#include <algorithm>
#include <cmath>

namespace plateau {
namespace {

struct Moments {
    double count = 0;
    double sum = 0;
    double squares = 0;

    void add(double value) {
        count += 1;
        sum += value;
        squares += value * value;
    }
    /// The sum of the squared deviations.
    double scatter() const { return count > 0 ? squares - sum * sum / count : 0; }
};

/// The mean squared deviation within those of the sets that have at least `least` values.
std::optional<double> varianceWithin(const std::vector<Moments>& sets, double least) {
    double scatter = 0;
    double count = 0;
    for (const Moments& set : sets) {
        scatter += set.count >= least ? set.scatter() : 0;
        count += set.count >= least ? set.count : 0;
    }
    return count > 0 ? std::optional(scatter / count) : std::nullopt;
}

/// Rounded, so that equal effects stay equal whatever the unit.
double asShare(double share) {
    return std::round(std::clamp(share, 0.0, 1.0) * 1e6) / 1e6;
}

} // namespace

std::vector<AxisEffect> rankAxes(const Terrain& terrain) {
    std::vector<std::pair<const Configuration*, double>> logs;
    Moments whole;
    for (const Configuration* one : terrain.all())
        if (one->status == Status::ok)
            whole.add(logs.emplace_back(
                              one, std::log(terrain.cost(*one) / terrain.cost(*terrain.ranking().front())))
                          .second);
    const double variance = whole.scatter() > 1e-12 ? whole.scatter() / whole.count : 0;

    std::vector<AxisEffect> ranking;
    for (const auto axis : terrain.varyingAxes()) {
        // An axis with a value for each configuration would explain everything.
        if (terrain.varyingAxes().size() > 1 && terrain.axis(axis).values.size() == terrain.all().size())
            continue;
        AxisEffect& effect = ranking.emplace_back(AxisEffect{axis});
        if (variance == 0)
            continue;
        const bool free = std::ranges::count(terrain.freeAxes(), axis) > 0;
        std::vector<Moments> byValue(terrain.axis(axis).values.size());
        std::vector<Moments> byLine;
        KeyIndex lines(free ? logs.size() : 0);
        for (const auto& [one, log] : logs) {
            const std::uint32_t coordinate = terrain.coordinate(*one, axis);
            byValue[coordinate].add(log);
            if (!free)
                continue;
            const std::uint32_t line = lines.add(terrain.key(*one) - terrain.term(axis, coordinate),
                                                 static_cast<std::uint32_t>(byLine.size()));
            (line == byLine.size() ? byLine.emplace_back() : byLine[line]).add(log);
        }
        effect.share = asShare(1 - varianceWithin(byValue, 1).value_or(0) / variance);
        effect.total = std::max(effect.share, asShare(varianceWithin(byLine, 2).value_or(0) / variance));
    }
    std::ranges::stable_sort(ranking, std::greater(), &AxisEffect::total);
    return ranking;
}

} // namespace plateau
