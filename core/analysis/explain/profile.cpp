#include "core/analysis/explain/profile.h"

#include <algorithm>
#include <cmath>

namespace plateau {
namespace {

/// About where the counter begins to matter in this cell.
double negligible(const KnownMeasurement& known, const CellProfile& cell) {
    if (known.unit == fractionUnit)
        return 0.1;
    if (known.name.starts_with(counter::stallPrefix) || known.name == counter::activeLanes ||
        known.name == counter::sectorsPerRequest)
        return 1;
    // About a tenth of what an SM or a core can do.
    const double cycles =
        cell[counter::smCycles] * std::max(cell.property("sm_count"), 1.0) + cell[counter::cpuCycles] / 10;
    return known.unit == "B" ? cycles : cycles / 10;
}

} // namespace

CellProfile profileOf(const Terrain& terrain, const Configuration& configuration) {
    const Metric& metric = terrain.group().metric;
    return {&terrain.table().row(configuration).facts(),
            metric == Metric() ? configuration.summary.median : 0, deviceProperties(terrain.sweep())};
}

std::vector<CounterChange> counterChanges(const CellProfile& first, const CellProfile& second) {
    std::multimap<double, CounterChange, std::greater<>> ranked;
    for (const KnownMeasurement& known : knownCounters) {
        const auto before = first.facts->measured(known.name);
        const auto after = second.facts->measured(known.name);
        if (!before || !after || std::max(*before, *after) == 0)
            continue;
        const double floor = std::max(negligible(known, first), 1e-9);
        ranked.emplace(std::abs(std::log((*after + floor) / (*before + floor))),
                       CounterChange{known.name, *before, *after});
    }
    std::vector<CounterChange> changes;
    for (const auto& entry : ranked)
        changes.push_back(entry.second);
    return changes;
}

} // namespace plateau
