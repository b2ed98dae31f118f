#include "core/run/time_estimate.h"

namespace plateau {

void TimeEstimate::admitted(double seconds) {
    ++admitted_;
    admitSeconds_ += seconds;
}

void TimeEstimate::sampled(std::size_t launches, double ms, double seconds) {
    launches_ += static_cast<double>(launches);
    launchMs_ += ms;
    overheadSeconds_ += seconds - ms / 1e3;
}

double TimeEstimate::secondsPerCell() const {
    if (launches_ == 0 || admitted_ == 0)
        return 0;
    const double perSample = variants_ * (overheadSeconds_ + launchMs_ / 1e3) / launches_;
    // Admitting a cell takes its first sample.
    return admitSeconds_ / admitted_ + perSample * ((timing_.samples + timing_.slowSamples) / 2.0 - 1);
}

std::optional<double> TimeEstimate::secondsLeft(const Rounds& rounds, double preparing,
                                                std::size_t unadmitted) const {
    if (admitted_ < 3 && unadmitted > 0)
        return std::nullopt;
    const auto [samples, ms] = rounds.owed();
    const double owed =
        variants_ * ((launchMs_ > 0 ? ms / 1e3 : 0) +
                     static_cast<double>(samples) * overheadSeconds_ / std::max(launches_, 1.0));
    const double measuring = static_cast<double>(unadmitted) * secondsPerCell();
    // A quarter of the measuring is saved for when the last cell is compiled.
    return owed + (overlap_ ? std::max(preparing + measuring / 4, measuring) : preparing + measuring);
}

} // namespace plateau
