#include "core/analysis/explain/energy.h"

#include "core/model/known_facts.h"

#include <algorithm>
#include <cmath>

namespace plateau {

const CellEnergy* EnergyReading::least() const {
    const auto found = std::ranges::find_if(cells, &CellEnergy::onPlateau);
    return found == cells.end() ? nullptr : &*found;
}

const CellEnergy* EnergyReading::winner() const {
    return tied == 1 && std::ranges::count_if(cells, &CellEnergy::onPlateau) > 1 ? least() : nullptr;
}

bool energiesTie(const Summary& one, const Summary& other) {
    constexpr std::uint32_t leastBursts = 3;
    return std::min(one.reps, other.reps) < leastBursts || ties(one, other) ||
           std::abs(one.median / other.median - 1) <= leastMargin;
}

std::optional<EnergyReading> readEnergy(const Reading& reading) {
    const Terrain& terrain = *reading.terrain;
    if (reading.focus() == nullptr || terrain.group().metric != Metric() || !ranOnCard(terrain.sweep()))
        return std::nullopt;
    EnergyReading found;
    for (const Configuration* one : terrain.ranking()) {
        const Measurement* energy = terrain.table().row(*one).facts().measurement(energyName);
        if (energy == nullptr || energy->metric.unit != energyUnit || energy->value <= 0)
            continue;
        auto bursts = energy->samples.empty() ? std::vector{energy->value} : energy->samples;
        found.cells.push_back({one, summarise(bursts), std::ranges::count(reading.enclosed(), one) > 0});
    }
    std::ranges::stable_sort(found.cells, {}, [](const CellEnergy& one) { return one.energy.median; });
    for (const CellEnergy& one : found.cells)
        found.tied += one.onPlateau && energiesTie(one.energy, found.least()->energy) ? 1 : 0;
    return found.cells.empty() ? std::nullopt : std::optional(found);
}

} // namespace plateau
