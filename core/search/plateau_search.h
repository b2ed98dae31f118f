#pragma once

#include "core/model/search_terms.h"
#include "core/search/guide.h"
#include "core/search/search.h"
#include "core/support/clock.h"

namespace plateau {

struct SearchTask {
    /// Of each build.
    std::vector<std::pair<Space, std::shared_ptr<const Survey>>> spaces;
    std::vector<Hints> hints;
    std::uint64_t seed = 0;
    /// Of this shape. The time runs from when the search is made.
    Budget budget;
    /// Whether an earlier run has found that the best region no longer moves.
    bool explored = false;
};

/// About how many points a search tries in a space that allows so many.
std::size_t usualSearchLength(double space);

/// Finds the best region of each build and kernel, and then closes its boundary. docs/methods.md has the
/// method.
class PlateauSearch : public Search {
public:
    explicit PlateauSearch(SearchTask task);
    PlateauSearch(const PlateauSearch&) = delete;
    PlateauSearch& operator=(const PlateauSearch&) = delete;

    std::optional<Point> ask() override;
    bool tell(const Point& at, const Costs& costs) override;
    std::size_t remaining() const override;
    bool isLearning() const override { return true; }

    /// Someone else is measuring the point.
    void leave(const Point& at) { taken_.insert(at); }
    /// With those that it was told of, or that were left to others.
    std::size_t tried() const { return taken_.size(); }
    /// Why it last had nothing to ask for.
    SearchStop stop() const { return stop_; }
    Hints ranking() const override { return goals_.front().guide.ranking(); }

private:
    struct Goal {
        std::size_t build = 0;
        /// Empty until something of the build has worked.
        std::optional<std::string> series;
        Guide guide;
    };

    void addGoal(std::size_t build, const std::optional<std::string>& series);
    /// How many more points the budget allows.
    double affordable() const;
    std::optional<Point> choose(Guide& guide, double left);

    SearchTask task_;
    std::set<Point> taken_;
    std::set<Point> told_;
    std::deque<Goal> goals_;
    std::size_t turn_ = 0;
    SearchStop stop_ = SearchStop::interrupted;

    Stopwatch clock_;
    /// When it first asked, and how many it had been told of by then.
    std::optional<std::pair<double, std::size_t>> begun_;
};

} // namespace plateau
