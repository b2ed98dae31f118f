#include "core/run/inspect/energy_log.h"

#include <algorithm>
#include <cmath>

namespace plateau {
namespace {

/// Power takes this long to rise, so the step that a burst begins in, or just before, reads low.
constexpr double settlingSeconds = 0.05;

/// The counter steps on a clock of its own, and a busy driver shows a step late, or skips one.
double periodOf(const std::vector<protocol::EnergyStep>& steps) {
    std::vector<double> gaps;
    for (std::size_t i = 1; i < steps.size(); ++i)
        gaps.push_back(steps[i].seconds - steps[i - 1].seconds);
    const double usual = median(gaps);
    std::vector<double> counts{0};
    for (const double gap : gaps)
        counts.push_back(counts.back() + std::round(gap / usual));
    // Over spans of half the log, so that a late step at one end moves only a few of them.
    const std::size_t half = steps.size() / 2;
    std::vector<double> periods;
    for (std::size_t i = half; i < steps.size(); ++i)
        if (counts[i] > counts[i - half])
            periods.push_back((steps[i].seconds - steps[i - half].seconds) / (counts[i] - counts[i - half]));
    return median(periods);
}

} // namespace

std::optional<double> wattsDuring(const std::vector<protocol::EnergyStep>& steps, double began,
                                  double ended) {
    const auto first =
        std::ranges::lower_bound(steps, began + settlingSeconds, {}, &protocol::EnergyStep::seconds);
    const auto end = std::ranges::upper_bound(steps, ended, {}, &protocol::EnergyStep::seconds);
    if (end - first < 2)
        return std::nullopt;
    const auto last = std::prev(end);
    const double period = periodOf(steps);
    const double seconds = period * std::round((last->seconds - first->seconds) / period);
    if (seconds < 0.6 * burstSeconds)
        return std::nullopt;
    return (last->millijoules - first->millijoules) / 1e3 / seconds;
}

} // namespace plateau
