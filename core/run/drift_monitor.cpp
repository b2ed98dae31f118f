#include "core/run/drift_monitor.h"

#include "core/support/numbers.h"
#include "core/support/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace plateau {

void DriftMonitor::observe(const protocol::Outcome& sample) {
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

/// How far the sentinel's median moved between stretches of the sweep, if by more than its noise explains.
std::optional<double> DriftMonitor::drift() const {
    const std::size_t stretches = std::min<std::size_t>(sentinel_.size() / 4, 4);
    if (stretches < 2)
        return std::nullopt;
    std::vector<double> medians;
    std::vector<double> spreads;
    const auto boundary = [&](std::size_t i) {
        return sentinel_.begin() + static_cast<std::ptrdiff_t>(i * sentinel_.size() / stretches);
    };
    for (std::size_t i = 0; i < stretches; ++i) {
        std::vector<double> stretch(boundary(i), boundary(i + 1));
        const Summary summary = summarise(stretch);
        medians.push_back(summary.median);
        spreads.push_back(summary.relativeSpread().value_or(0));
    }
    const double moved = std::ranges::max(medians) / std::ranges::min(medians) - 1;
    return moved > std::max(0.02, 3 * median(spreads)) ? std::optional(moved) : std::nullopt;
}

std::vector<Warning> DriftMonitor::warnings() const {
    std::vector<Warning> result;
    if (const auto moved = drift())
        result.push_back(
            {"drift",
             fmt::format("The machine's speed drifted: one cell, timed all through the sweep, moved by {}. "
                         "Distrust smaller differences, or sweep again when it is quiet and warm.",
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
