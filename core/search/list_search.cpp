#include "core/search/list_search.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace plateau {

ListSearch::ListSearch(std::shared_ptr<const std::vector<Point>> points, std::uint64_t seed)
    : points_(std::move(points)), random_(seed), order_(points_->size()), struck_(order_.size()),
      remaining_(order_.size()) {
    std::iota(order_.rbegin(), order_.rend(), 0U);
}

std::optional<Point> ListSearch::ask() {
    if (remaining_ == 0)
        return std::nullopt;
    if ((std::exchange(waiting_, true) || anyWorked_) && !std::exchange(shuffled_, true))
        std::shuffle(order_.begin(), order_.end(), random_);
    while (struck_[order_.back()])
        order_.pop_back();
    struck_[order_.back()] = true;
    --remaining_;
    return (*points_)[order_.back()];
}

bool ListSearch::strike(const Point& at) {
    const auto found = std::ranges::lower_bound(*points_, at);
    if (found == points_->end() || *found != at)
        return false;
    auto struck = struck_[static_cast<std::size_t>(found - points_->begin())];
    remaining_ -= struck ? 0 : 1;
    struck = true;
    return true;
}

bool ListSearch::tell(const Point& at, const Costs& costs) {
    anyWorked_ = anyWorked_ || !costs.empty();
    waiting_ = false;
    return strike(at);
}

} // namespace plateau
