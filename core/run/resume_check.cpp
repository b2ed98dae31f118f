#include "core/run/resume_check.h"

#include "core/run/drift_monitor.h"

#include <algorithm>
#include <cmath>

namespace plateau {
namespace {

constexpr std::size_t leastLaunches = 5;

std::vector<double> firstCosts(const TrialHistory& history) {
    std::vector<double> costs;
    for (const auto& sample : history.samples)
        if (sample.front().series == history.samples.front().front().series)
            costs.push_back(sample.front().cost);
    return costs;
}

} // namespace

std::optional<double> speedShift(std::vector<double> before, std::vector<double> now, double statedSpread) {
    const Summary old = summarise(before);
    const Summary fresh = summarise(now);
    const double shift = fresh.median / old.median - 1;
    const double spread =
        std::max({old.relativeSpread().value_or(0), fresh.relativeSpread().value_or(0), statedSpread});
    return std::abs(shift) > std::max(leastDrift, 2 * spread) ? std::optional(shift) : std::nullopt;
}

ResumeCheck::ResumeCheck(Executor& executor, Trial trial, const TrialHistory& history)
    : executor_(&executor), trial_(std::move(trial)), statedSpread_(history.samples.front().front().spread),
      before_(firstCosts(history)) {}

std::optional<ResumeCheck> ResumeCheck::of(Executor& executor, std::size_t shape,
                                           const std::map<Point, std::vector<TrialHistory>>& earlier) {
    const bool launches = executor.abilities().timesLaunches;
    std::vector<std::pair<double, const Point*>> cells;
    for (const auto& [at, histories] : earlier)
        if (const TrialHistory& own = histories.front();
            !own.failed && own.samples.size() >= (launches ? leastLaunches : 1))
            cells.emplace_back(median(firstCosts(own)), &at);
    if (cells.empty())
        return std::nullopt;
    // The fastest costs least. But of single runs it is also the luckiest, and would seem to have slowed
    // down.
    std::ranges::stable_sort(cells, {}, &std::pair<double, const Point*>::first);
    const Point& at = *cells[launches ? 0 : cells.size() / 2].second;
    return ResumeCheck(executor, {.shape = shape, .at = at}, earlier.at(at).front());
}

void ResumeCheck::sample() {
    failed_ = failed_ || (now_.empty() && executor_->check(trial_).status != Status::ok);
    if (failed_)
        return;
    const auto costs = costsOf(executor_->sample({&trial_}).front());
    failed_ = costs.empty();

    if (!failed_)
        now_.push_back(costs.front().cost);
}

std::optional<double> ResumeCheck::shift() {
    const bool launches = executor_->abilities().timesLaunches;
    const auto found = [this] { return speedShift(before_, now_, statedSpread_); };
    while (!failed_ && (launches ? now_.size() < leastLaunches
                                 : now_.empty() || (now_.size() < runsToConfirm && found())))
        sample();
    return failed_ ? std::nullopt : found();
}

} // namespace plateau
