#pragma once

// Which cells are worth their counters or their energy.

#include "core/analysis/plateau/next_steps.h"

namespace plateau {

bool isProfiled(const Terrain& terrain, const Configuration& configuration);

/// The crossing that stands for a slope or a cliff: one that was profiled, or else the one to profile. Null
/// for any other edge, and for a tie.
const Crossing* profiledCrossing(const Reading& reading, const Edge& edge);

/// The pick, both sides of each edge, and where a second build differs most. Those that were profiled are
/// left out.
Step profileStep(const GroupAnalysis& analysis);
/// The fastest of the plateau that have no energy yet.
Step energyStep(const GroupAnalysis& analysis);
/// One of those two for each group that has cells left.
std::vector<Step> inspectionSteps(const Analysis& analysis, StepKind kind);

} // namespace plateau
