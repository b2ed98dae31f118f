#include "core/search/plateau_search.h"

#include <algorithm>
#include <cmath>

namespace plateau {
namespace {

constexpr std::size_t mostGoals = 8;
constexpr std::size_t mostOutWhileClosing = 4;
/// The rest of a time budget is for the last rounds of samples.
constexpr double searchingShare = 0.85;

} // namespace

std::size_t usualSearchLength(double space) {
    return static_cast<std::size_t>(std::min(space, static_cast<double>(patienceFor(space)) + 100));
}

PlateauSearch::PlateauSearch(SearchTask task) : task_(std::move(task)) {
    for (std::size_t build = 0; build < task_.spaces.size(); ++build)
        addGoal(build, std::nullopt);
}

void PlateauSearch::addGoal(std::size_t build, const std::optional<std::string>& series) {
    const auto& [space, survey] = task_.spaces[build];
    goals_.push_back({build, series, Guide(space, survey, task_.hints, taken_, task_.seed + goals_.size())});
    for (const Point& at : told_)
        goals_.back().guide.learn(at, HUGE_VAL);
}

bool PlateauSearch::tell(const Point& at, const Costs& costs) {
    for (const Cost& one : costs) {
        const auto known = std::ranges::find_if(goals_, [&](const Goal& goal) {
            return goal.build == one.build && goal.series.value_or(one.series) == one.series;
        });
        if (known != goals_.end())
            known->series = one.series;
        else if (goals_.size() < mostGoals && one.build < task_.spaces.size() && told_.size() < 4 * mostGoals)
            addGoal(one.build, one.series);
    }
    taken_.insert(at);
    told_.insert(at);
    for (Goal& goal : goals_) {
        const auto own = std::ranges::find_if(
            costs, [&](const Cost& one) { return one.build == goal.build && one.series == goal.series; });
        goal.guide.learn(at, own == costs.end() ? HUGE_VAL : own->cost);
    }
    return true;
}

double PlateauSearch::affordable() const {
    const auto taken = static_cast<double>(taken_.size());
    if (task_.budget.cells)
        return static_cast<double>(*task_.budget.cells) - taken;
    if (!task_.budget.seconds || !begun_)
        return HUGE_VAL;
    const double now = clock_.seconds();
    const double left = searchingShare * *task_.budget.seconds - now;
    const auto told = static_cast<double>(told_.size());
    const double done = told - static_cast<double>(begun_->second);
    if (left <= 0 || done == 0)
        return left <= 0 ? 0 : HUGE_VAL;
    return std::floor(left * done / (now - begun_->first)) - (taken - told);
}

std::size_t PlateauSearch::remaining() const {
    double wanted = 0;
    double space = 0;
    for (const Goal& goal : goals_) {
        wanted =
            std::max(wanted, static_cast<double>(goal.guide.patienceLeft() + goal.guide.usualSteps() + 1));
        space = std::max(space, task_.spaces[goal.build].second->count);
    }
    if (stop_ != SearchStop::interrupted)
        return 0;
    return static_cast<std::size_t>(std::max(
        0.0, std::min({wanted, affordable(), std::max(space - static_cast<double>(taken_.size()), 1.0)})));
}

std::optional<Point> PlateauSearch::choose(Guide& guide, double left) {
    // The fastest may yet move while its neighbours are measured.
    const double reserve = 2 * static_cast<double>(guide.usualSteps() * goals_.size());
    const bool closing = left <= std::min(reserve, (left + static_cast<double>(taken_.size())) * 2 / 3);
    if (closing) {
        // What is out may move it, and each point that is left counts. So does a step from the wrong one.
        const std::size_t out = taken_.size() - told_.size();
        if ((task_.budget.cells && out >= mostOutWhileClosing) || (out > 0 && guide.openStepsOfBest() == 0))
            return std::nullopt;
        if (auto at = guide.neighbour())
            return at;
    }
    if (guide.patienceLeft() > 0)
        if (auto at = guide.explore())
            return at;
    return guide.neighbour();
}

std::optional<Point> PlateauSearch::ask() {
    const double left = affordable();
    if (!begun_) {
        begun_ = {clock_.seconds(), told_.size()};
        for (Goal& goal : goals_)
            goal.guide.setPatience(!task_.explored);
    }
    for (std::size_t tries = 0; left >= 1 && tries < goals_.size(); ++tries) {
        if (auto at = choose(goals_[turn_++ % goals_.size()].guide, left)) {
            taken_.insert(*at);
            stop_ = SearchStop::interrupted;
            return at;
        }
    }
    const bool exhausted = std::ranges::all_of(task_.spaces, [&](const auto& own) {
        const auto& points = own.second->points;
        return own.second->complete && points.size() <= taken_.size() &&
               std::ranges::all_of(points, [&](const Point& at) { return taken_.contains(at); });
    });
    stop_ = exhausted ? SearchStop::exhausted : left < 1 ? SearchStop::budget : SearchStop::settled;
    return std::nullopt;
}

} // namespace plateau
