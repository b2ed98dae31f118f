#pragma once

// Where a grid can usefully grow.

#include "core/analysis/plateau/reading.h"

namespace plateau {

/// A value that an axis lacks, with the whole configurations that would have it beside the fast ones.
struct NewValue {
    std::size_t axis = 0;
    Value value;
    /// Towards the new value from those that the axis has; `other` for one in between.
    Side side = Side::other;
    std::vector<std::vector<Pin>> cells;
};

// Both leave out what cannot work: a tile larger than the problem, any but a power of two on an axis that
// has only those, and what a constraint forbids.

/// Past each open edge.
std::vector<NewValue> valuesBeyond(const Reading& reading);
/// Between the fast configurations and their neighbours, where there is no plateau or a narrow one.
std::vector<NewValue> valuesBetween(const Reading& reading);

/// Whether the sweep's constraints allow a whole configuration, whose values the axes need not have yet.
bool isAllowed(const Terrain& terrain, const std::vector<Pin>& settings);

} // namespace plateau
