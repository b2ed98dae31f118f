#pragma once

// Which axes matter.

#include "core/analysis/data/terrain.h"

namespace plateau {

/// Shares of the variance of log time.
struct AxisEffect {
    /// Its position among the sweep's axes.
    std::size_t axis = 0;
    /// What it explains on its own.
    double share = 0;
    /// With its interactions: what is left to vary where all the other axes are held. Never less than
    /// `share`.
    double total = 0;
};

/// The varying axes, most effect in total first. It reads every configuration.
std::vector<AxisEffect> rankAxes(const Terrain& terrain);

} // namespace plateau
