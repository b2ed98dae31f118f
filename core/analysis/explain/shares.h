#pragma once

// Where the time goes, and how a kernel stands against its baselines.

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

/// The known phases, in order, of running a configuration once. Empty where only the kernel's time is known.
std::vector<PhaseTime> oneRunTimes(const Terrain& terrain, const Configuration& configuration);
/// The same for the whole group: every compilation and timed launch, and the buffers once. Compilations may
/// have run side by side, or come from the cache.
std::vector<PhaseTime> groupTimes(const Terrain& terrain);

struct BaselineShare {
    std::string name;
    const Configuration* configuration = nullptr;
    /// The speed of the reading's focus over the baseline's. Empty where the baseline failed or nothing was
    /// measured.
    std::optional<double> share;
    /// The two differ by no more than their spreads.
    bool tie = false;
};

std::vector<BaselineShare> baselineShares(const Reading& reading);

} // namespace plateau
