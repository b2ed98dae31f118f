#pragma once

#include "core/analysis/plateau/reading.h"

namespace plateau {

struct CellEnergy {
    const Configuration* configuration = nullptr;
    /// Over its bursts, in millijoules a launch.
    Summary energy;
    bool onPlateau = false;
};

struct EnergyReading {
    /// The most frugal first.
    std::vector<CellEnergy> cells;
    /// How many of those on the plateau cannot be told from the most frugal of them, that one included.
    std::size_t tied = 0;

    /// Null where none of the plateau was measured.
    const CellEnergy* least() const;
    /// The same, but null unless it wins beyond the spreads against at least one other.
    const CellEnergy* winner() const;
};

/// Whether they differ by no more than their spreads, or than a burst can be wrong by.
bool energiesTie(const Summary& one, const Summary& other);
/// Empty where no cell has its energy, or the group's figures are no times.
std::optional<EnergyReading> readEnergy(const Reading& reading);

} // namespace plateau
