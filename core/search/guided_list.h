#pragma once

#include "core/search/list_search.h"
#include "core/search/plateau_search.h"

namespace plateau {

/// Asks for every point of a list, but first for those that a search would, so that the plateau shows early.
class GuidedList final : public ListSearch {
public:
    /// The task's spaces allow just the points.
    GuidedList(std::shared_ptr<const std::vector<Point>> points, SearchTask task);

    std::optional<Point> ask() override;
    bool tell(const Point& at, const Costs& costs) override;
    bool isLearning() const override { return guiding_; }
    Hints ranking() const override { return guide_.ranking(); }

private:
    bool hinted_;
    PlateauSearch guide_;
    bool guiding_ = true;
};

} // namespace plateau
