#pragma once

// The neighbours of a point among those that a space allows, whether or not they have been tried.

#include "core/space/space.h"

namespace plateau {

/// The nearest allowed points whose rank on the axis is from `low` to `high`, which must leave out the
/// point's own: those that move the fewest other axes, and then by the fewest steps. Empty where none is
/// near.
std::vector<Point> nearestAllowed(const Space& space, const Point& from, std::size_t axis, std::uint32_t low,
                                  std::uint32_t high);

/// The same for each side of each numeric axis and for each other word, but for those with nothing.
std::vector<std::vector<Point>> allowedSteps(const Space& space, const Point& from);

} // namespace plateau
