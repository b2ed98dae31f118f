#include "core/run/drift_monitor.h"

#include "core/support/numbers.h"
#include "core/support/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace plateau {

DriftMonitor DriftMonitor::forRuns(std::size_t cells, std::size_t rounds) {
    // At the start and the end, and in a long sweep twice in between.
    constexpr std::size_t longSweep = 24;
    const std::size_t runs = cells * rounds;
    DriftMonitor monitor;
    monitor.samplesBetweenVisits_ = cells < leastCellsForChecks ? 0
                                    : runs < longSweep          ? runs
                                                                : (runs + 2) / 3;
    return monitor;
}

bool DriftMonitor::sentinelIsDue(bool atEnd) const {
    if (!samplesBetweenVisits_)
        return !atEnd && lastVisit_.milliseconds() >=
                             std::max(200.0, visits_.empty() ? 0 : 50 * visits_.back().front());
    return samplesBetweenVisits_ > 0U &&
           (visits_.empty() || sinceVisit_ >= (atEnd ? 1 : *samplesBetweenVisits_));
}

bool DriftMonitor::wantsRepeat(const std::vector<double>& costs) const {
    if (costs.empty() || !samplesBetweenVisits_ || costs.size() >= runsToConfirm)
        return costs.empty();
    const double before = visits_.empty() ? first_.value_or(costs.front()) : median(visits_.back());
    return std::abs(costs.front() / before - 1) > leastDrift;
}

void DriftMonitor::observeSentinel(std::vector<double> costs, double statedSpread) {
    visits_.push_back(std::move(costs));
    statedSpread_ = std::max(statedSpread_, statedSpread);
    sinceVisit_ = 0;
    lastVisit_.restart();
}

void DriftMonitor::observe(const TrialResult& sample) {
    ++samples_;
    shared_ += sample.deviceShared ? 1 : 0;
    if (const auto clock = sample.conditions.smClockMhz) {
        lowestClock_ = std::min(lowestClock_.value_or(*clock), *clock);
        highestClock_ = std::max(highestClock_.value_or(*clock), *clock);
    }
    if (sample.conditions.throttle.empty())
        return;
    ++throttled_;
    for (const auto& reason : split(sample.conditions.throttle, ','))
        if (std::ranges::count(throttleReasons_, reason) == 0)
            throttleReasons_.push_back(reason);
}

std::optional<double> DriftMonitor::drift() const {
    const std::size_t stretches = std::min<std::size_t>(visits_.size() / (samplesBetweenVisits_ ? 1 : 4), 4);
    if (stretches < 2)
        return std::nullopt;
    std::vector<double> medians;
    std::vector<double> spreads;
    for (std::size_t i = 0; i < stretches; ++i) {
        std::vector<double> stretch;
        for (auto visit = i * visits_.size() / stretches; visit < (i + 1) * visits_.size() / stretches;
             ++visit)
            stretch.insert(stretch.end(), visits_[visit].begin(), visits_[visit].end());
        const Summary summary = summarise(stretch);
        medians.push_back(summary.median);
        if (const auto spread = summary.relativeSpread())
            spreads.push_back(*spread);
    }
    const auto moved = [&] { return std::ranges::max(medians) / std::ranges::min(medians) - 1; };
    if (moved() <= std::max({leastDrift, statedSpread_, spreads.empty() ? 0 : 3 * median(spreads)}))
        return std::nullopt;
    // A cold first run alone is no drift. But where there is some, the cells span all of it.
    if (first_)
        medians.push_back(*first_);
    return moved();
}

std::vector<Warning> DriftMonitor::warnings() const {
    std::vector<Warning> result;
    if (const auto moved = drift())
        result.push_back(
            {"drift",
             fmt::format("The machine's speed drifted: one cell, timed all through the sweep, moved by {}. "
                         "That counts as noise; sweep again when it is quiet and warm.",
                         formatPercent(*moved))});
    if (throttled_ > 0)
        result.push_back(
            {"throttled",
             fmt::format("The card was throttled ({}) during {} of {} samples{}. They are kept and marked.",
                         joinAsList(throttleReasons_), formatCount(throttled_), formatCount(samples_),
                         lowestClock_ ? fmt::format(", and its clock ranged from {} to {} MHz", *lowestClock_,
                                                    *highestClock_)
                                      : "")});
    if (shared_ > 0)
        result.push_back(
            {"device_shared",
             fmt::format(
                 "Another process used the card during {} of {} samples. Sweep again when it is free.",
                 formatCount(shared_), formatCount(samples_))});
    return result;
}

} // namespace plateau
