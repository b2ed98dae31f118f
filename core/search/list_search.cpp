#include "core/search/list_search.h"

#include <algorithm>
#include <random>
#include <utility>

namespace plateau {

ListSearch::ListSearch(std::vector<Point> points) : left_(std::move(points)) {
    std::ranges::sort(left_, std::greater());
    left_.erase(std::unique(left_.begin(), left_.end()), left_.end());
    known_.resize(left_.size());
}

std::optional<Point> ListSearch::ask() {
    if (!known_.empty()) {
        for (std::size_t i = 0; i < left_.size(); ++i)
            if (known_[i])
                left_[i].clear();
        std::erase(left_, Point());
        known_.clear();
        settled_ = 0;
    }
    if (left_.empty())
        return std::nullopt;
    if ((anyWorked_ || out_ > 0) && !std::exchange(shuffled_, true))
        std::shuffle(left_.begin(), left_.end(), std::mt19937_64(std::random_device()()));
    Point next = std::move(left_.back());
    left_.pop_back();
    ++out_;
    return next;
}

void ListSearch::tell(const Point& at, std::optional<double> cost) {
    anyWorked_ = anyWorked_ || cost;
    if (out_ > 0) {
        --out_;
        return;
    }
    const auto found = std::ranges::lower_bound(left_, at, std::greater());
    if (found != left_.end() && *found == at) {
        known_.at(static_cast<std::size_t>(found - left_.begin())) = true;
        ++settled_;
    }
}

} // namespace plateau
