#pragma once

#include "core/space/space.h"

#include <random>

namespace plateau {

/// What a bounded amount of work tells of a space, however large or thin it is.
struct Survey {
    /// Allowed points, ascending: all of them if it is `complete`, else a random few.
    std::vector<Point> points;
    bool complete = false;
    /// How many are allowed.
    double count = 0;
    bool estimated = false;
    /// With no points: the constraint that ruled out those which met the most others.
    std::size_t obstacle = 0;
};

/// `share` is of the usual work, which takes about a third of a second. Only where that finds no point does
/// it take longer. The same space always gives the same survey.
Survey surveyOf(const Space& space, double share = 1);
/// Of a space that is known to allow just these.
Survey surveyOf(std::vector<Point> points);

/// Random allowed points, from about so many looks at the constraints.
std::vector<Point> drawPoints(const Space& space, std::size_t looks, std::mt19937_64& random);

} // namespace plateau
