#pragma once

// Where the time goes, which axes matter, and how a kernel stands against its baselines.

#include "core/analysis/plateau/reading.h"

namespace plateau {

enum class Phase : std::uint8_t { compile, allocate, copy, kernel };
inline constexpr EnumNames<Phase, 4> phaseName{{"compile", "allocate", "copy", "kernel"}};

struct PhaseTime {
    Phase phase = Phase::kernel;
    double ms = 0;
    /// Of the phases that are known.
    double share = 0;
};

/// The known phases, in order, of running a measured cell once. Empty where only the kernel's time is known.
std::vector<PhaseTime> cellTimes(const Grid& grid, std::size_t cell);
/// The same for the whole group: every compilation and timed launch, and the buffers once. Compilations may
/// have run side by side, or come from the cache.
std::vector<PhaseTime> groupTimes(const Grid& grid);

struct AxisEffect {
    /// Its position among the sweep's axes.
    std::size_t axis = 0;
    /// The share of the variance of log time that it explains on its own.
    double share = 0;
};

/// The axes that vary under the grid's pins, most effect first. It reads every configuration.
std::vector<AxisEffect> rankAxes(const Grid& grid);

struct BaselineShare {
    std::string name;
    const Configuration* configuration = nullptr;
    /// The steadiest pick, or else the fastest cell, and its speed over the baseline's. Empty where the
    /// baseline failed or nothing was measured.
    std::optional<std::size_t> cell;
    std::optional<double> share;
    /// The two differ by no more than their spreads.
    bool tie = false;
};

std::vector<BaselineShare> baselineShares(const Grid& grid, const Reading& reading);

} // namespace plateau
