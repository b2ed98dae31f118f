#pragma once

#include "core/compare/comparison.h"
#include "core/compare/pairing.h"

namespace plateau {

/// The matches that were asked about as cells, yet to be judged, with each build's rows read on common axes.
GroupComparison layOutSides(const GroupPair& pair, const MatchedCells& matched,
                            const CompareOptions& options);

} // namespace plateau
