#pragma once

#include "core/model/row.h"

namespace plateau {

/// Chooses the points of one shape to measure. It knows nothing of how they are measured or stored.
class Search {
public:
    virtual ~Search() = default;

    /// The next point to measure. Several may be out at once. Empty where it must first be told of those, or,
    /// with none out, where it is done.
    virtual std::optional<Point> ask() = 0;
    /// Less is better, and a failure has no cost. Before the first `ask`, it is also told of the points that
    /// an earlier run settled, and must not ask for those.
    virtual void tell(const Point& at, std::optional<double> cost) = 0;
    /// About how many more it will ask for.
    virtual std::size_t remaining() const = 0;
};

} // namespace plateau
