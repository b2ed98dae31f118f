#include "core/model/statistics.h"

#include <algorithm>

namespace plateau {

std::optional<double> Summary::relativeSpread() const {
    if (!spread || median <= 0)
        return std::nullopt;
    return *spread / median;
}

double quantile(std::span<const double> sorted, double fraction) {
    const double position = fraction * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<std::size_t>(position);
    const auto above = std::min(below + 1, sorted.size() - 1);
    return sorted[below] + (sorted[above] - sorted[below]) * (position - static_cast<double>(below));
}

double median(std::vector<double> values) {
    return quartiles(std::move(values)).median;
}

Quartiles quartiles(std::vector<double> values) {
    std::ranges::sort(values);
    return {values.front(), quantile(values, 0.25), quantile(values, 0.5), quantile(values, 0.75),
            values.back()};
}

Summary summarise(std::span<double> samples) {
    std::ranges::sort(samples);
    Summary summary{.median = quantile(samples, 0.5), .reps = static_cast<std::uint32_t>(samples.size())};
    if (samples.size() > 1)
        summary.spread = quantile(samples, 0.75) - quantile(samples, 0.25);
    return summary;
}

} // namespace plateau
