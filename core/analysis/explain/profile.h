#pragma once

#include "core/analysis/data/terrain.h"
#include "core/analysis/explain/cause.h"
#include "core/model/known_facts.h"

namespace plateau {

/// A cell's counters, with what it takes to weigh them. Its sweep must outlive it.
struct CellProfile {
    const Facts* facts = nullptr;
    /// Its median; zero where that is no time.
    double ms = 0;
    DeviceProperties device;

    /// Zero where it was not counted.
    double operator[](std::string_view counter) const { return facts->measured(counter).value_or(0); }
    double property(const std::string& name) const { return device.contains(name) ? device.at(name) : 0; }
    bool isOfCard() const { return (*this)[counter::smCycles] > 0; }
};

CellProfile profileOf(const Terrain& terrain, const Configuration& configuration);

/// The counters that both have and that are not zero in both, the largest change first. A change counts for
/// less where both figures are too small to matter.
std::vector<CounterChange> counterChanges(const CellProfile& first, const CellProfile& second);

} // namespace plateau
