#pragma once

#include "core/model/row.h"

namespace plateau {

/// What one kernel of one build took at a point. Less is better.
struct Cost {
    std::size_t build = 0;
    /// Tells apart the kernels that one run of a command times.
    std::string series;
    double cost = 0;
};
/// Empty where nothing worked.
using Costs = std::vector<Cost>;
/// What worked on another shape, build or card, with its cost there, fastest first.
using Hints = std::vector<std::pair<Point, double>>;

/// Chooses the points of one shape to measure. It knows nothing of how they are measured or stored.
class Search {
public:
    virtual ~Search() = default;

    /// The next point to measure. Several may be out at once. Empty where it must first be told of those, or,
    /// with none out, where it is done.
    virtual std::optional<Point> ask() = 0;
    /// It is told again whenever further samples move a cost. It is also told of the points that an earlier
    /// run settled, and must not ask for those. Returns whether the point is one of its own.
    virtual bool tell(const Point& at, const Costs& costs) = 0;
    /// About how many more it will ask for.
    virtual std::size_t remaining() const = 0;
    /// Whether what it asks for next depends on what it is told, so that few points should be out at once.
    virtual bool isLearning() const { return false; }
    /// What it has learnt of the first build and kernel, for another search to start from.
    virtual Hints ranking() const { return {}; }
};

} // namespace plateau
