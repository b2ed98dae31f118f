#pragma once

// What besides the timings bears on a comparison.

#include "core/compare/comparison.h"
#include "core/compare/pairing.h"

namespace plateau {

/// Whether equal machine code and launches would mean equal work for these groups: one device model, driver,
/// shape and way of timing, and nothing outside the hash, such as a script or an argument, that could differ.
bool codeTellsAll(const GroupPair& pair);

/// Adds what differs between a complete pair's sweeps, builds, groups and clocks.
void listDifferences(const GroupPair& pair, const MatchedCells& matched, Comparison& comparison);
/// Sets the names, and what is unrecorded, by the first pair.
void describeSides(const GroupPair& pair, Comparison& comparison);
/// Adds the warnings that the judged cells and the sweeps call for. The pairs are those of its groups.
void addComparisonWarnings(const std::vector<GroupPair>& pairs, Comparison& comparison);

} // namespace plateau
