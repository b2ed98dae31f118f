#pragma once

#include "core/search/search.h"

namespace plateau {

/// Asks for each of some points once, as for a whole grid, a shard's share of it, or the cells of a
/// follow-up.
///
/// They go in a random order, so that heat and drift favour no corner. But until one has worked there is no
/// time to bias, so a sweep that fails does so in the order that the user wrote.
class ListSearch : public Search {
public:
    explicit ListSearch(std::vector<Point> points);

    std::optional<Point> ask() override;
    void tell(const Point& at, std::optional<double> cost) override;
    std::size_t remaining() const override { return left_.size() - settled_; }

private:
    /// Descending until they are shuffled; the last goes next.
    std::vector<Point> left_;
    /// Those of `left_` that an earlier run settled.
    std::vector<bool> known_;
    std::size_t settled_ = 0;
    std::size_t out_ = 0;
    bool anyWorked_ = false;
    bool shuffled_ = false;
};

} // namespace plateau
