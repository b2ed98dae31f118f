#pragma once

// Why an edge is there. docs/explaining.md states the rules.

#include "core/analysis/explain/cause.h"
#include "core/analysis/plateau/reading.h"

namespace plateau {

/// Whether the sweep is running, and most of the edge's crossings rest on a single sample so far.
bool awaitsSamples(const Terrain& terrain, const Edge& edge);
/// The weightiest first. Where the edge was profiled, its counters alone decide. Empty where the cause is
/// unknown, and for an edge that is open, a tie or awaits samples.
std::vector<Cause> edgeCauses(const Reading& reading, const Edge& edge);

} // namespace plateau
