#pragma once

#include "core/search/search.h"

#include <random>

namespace plateau {

/// Asks for each of some points once, as for a whole grid, a shard's share of it, or the cells of a
/// follow-up.
///
/// They go in a random order, so that heat and drift favour no corner. But until one has worked there is no
/// time to bias, so a sweep that fails does so in the order that the user wrote.
class ListSearch : public Search {
public:
    /// The points are ascending and distinct.
    ListSearch(std::shared_ptr<const std::vector<Point>> points, std::uint64_t seed);

    std::optional<Point> ask() override;
    bool tell(const Point& at, const Costs& costs) override;
    std::size_t remaining() const override { return remaining_; }

protected:
    /// Makes sure that it is not asked for again. False if it is none of the points.
    bool strike(const Point& at);
    bool anyWorked() const { return anyWorked_; }

private:
    std::shared_ptr<const std::vector<Point>> points_;
    std::mt19937_64 random_;
    /// Places among the points; the last goes next.
    std::vector<std::uint32_t> order_;
    std::vector<bool> struck_;
    std::size_t remaining_;
    bool waiting_ = false;
    bool anyWorked_ = false;
    bool shuffled_ = false;
};

} // namespace plateau
