#pragma once

#include "core/run/rounds.h"

namespace plateau {

/// What admitting and sampling a shape's cells has cost so far, and so what the rest will.
class TimeEstimate {
public:
    /// `variants` launches make one sample of a cell. With `overlap`, compiling goes on while the device
    /// times.
    TimeEstimate(const TimingSpec& timing, std::size_t variants, bool overlap)
        : timing_(timing), variants_(static_cast<double>(variants)), overlap_(overlap) {}

    void admitted(double seconds);
    /// `ms` of the `seconds` were the launches themselves; none are known of a command's.
    void sampled(std::size_t launches, double ms, double seconds);

    /// On average.
    double secondsPerCell() const;
    /// `preparing` is the seconds of compiling that are left. Empty until enough cells have run to tell.
    std::optional<double> secondsLeft(const Rounds& rounds, double preparing, std::size_t unadmitted) const;

private:
    TimingSpec timing_;
    double variants_;
    bool overlap_;
    double admitted_ = 0;
    double admitSeconds_ = 0;
    double launches_ = 0;
    double launchMs_ = 0;
    double overheadSeconds_ = 0;
};

} // namespace plateau
