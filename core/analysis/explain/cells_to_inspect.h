#pragma once

// Which cells are worth their counters or their energy.

#include "core/analysis/plateau/next_steps.h"

namespace plateau {

/// The crossing of a slope or a cliff that is best to profile. Null for any other edge, and for a tie.
const Crossing* crossingToProfile(const Reading& reading, const Edge& edge);
/// The edge whose crossing to profile leads to this cell, or null.
const Edge* edgeBefore(const Reading& reading, const Configuration* cell);
bool isProfiled(const Terrain& terrain, const Configuration& configuration);

/// The crossing that stands for a slope or a cliff, where both of its cells were profiled. Else null.
const Crossing* profiledCrossing(const Reading& reading, const Edge& edge);

/// Two profiled cells to look at side by side.
struct ProfiledPair {
    const Configuration* first = nullptr;
    const Configuration* second = nullptr;
    /// Where they are its two sides.
    const Edge* edge = nullptr;
};
/// The edge that `selected` lies beyond; else the pick and `selected`; else the steepest edge that was
/// profiled.
std::optional<ProfiledPair> profiledPair(const Reading& reading, const Configuration* selected);

/// The pick, both sides of each edge, and where a second build differs most. Those that were profiled are
/// left out.
Step profileStep(const GroupAnalysis& analysis);
/// These cells, and the pick if it was not profiled, so that there is something to hold them against.
Step stepToProfile(const GroupAnalysis& analysis, Configurations cells);
/// The fastest of the plateau that have no energy yet.
Step energyStep(const GroupAnalysis& analysis);
/// One of those two for each group that has cells left.
std::vector<Step> inspectionSteps(const Analysis& analysis, StepKind kind);

} // namespace plateau
