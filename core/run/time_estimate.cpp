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
    const double perSample = lanes_ * (overheadSeconds_ + launchMs_ / 1e3) / launches_;
    return admitSeconds_ / admitted_ + perSample * (timing_.samples + timing_.slowSamples) / 2;
}

std::optional<double> TimeEstimate::secondsLeft(const Rounds& rounds, const CompilePool& pool,
                                                std::size_t unsubmitted, std::size_t unadmitted) const {
    if (admitted_ < 3 && unadmitted > 0)
        return std::nullopt;
    const auto [samples, ms] = rounds.owed();
    const double owed =
        lanes_ * (ms / 1e3 + static_cast<double>(samples) * overheadSeconds_ / std::max(launches_, 1.0));
    const double measuring = static_cast<double>(unadmitted) * secondsPerCell();
    const CompilePool::Tally tally = pool.tally();
    const double perUnit =
        tally.seconds / static_cast<double>(std::max<std::size_t>(tally.compiled + tally.cached, 1));
    // A control shares the first build's code.
    const double units =
        static_cast<double>(tally.unfinished) + static_cast<double>(unsubmitted) * std::min(lanes_, 2.0);
    const double compiling = units * perUnit / pool.jobs();
    // A quarter of the measuring is saved for when the last cell is compiled.
    return owed + (overlap_ ? std::max(compiling + measuring / 4, measuring) : compiling + measuring);
}

} // namespace plateau
