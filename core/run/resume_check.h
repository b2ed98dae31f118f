#pragma once

#include "core/run/history.h"

namespace plateau {

/// How much slower `now` is than `before`, where that is more than 2 % and more than twice any spread.
std::optional<double> speedShift(std::vector<double> before, std::vector<double> now,
                                 double statedSpread = 0);

/// A cell that an earlier run of the sweep measured. It is timed again beside the new cells, and not stored,
/// to tell whether the machine is still as fast as it was.
class ResumeCheck {
public:
    /// None where the first build has no well-sampled cell.
    static std::optional<ResumeCheck> of(Executor& executor, std::size_t shape,
                                         const std::map<Point, std::vector<TrialHistory>>& earlier);

    /// Does nothing once it has failed.
    void sample();
    /// As `speedShift`, after taking the samples that it still lacks.
    std::optional<double> shift();

private:
    ResumeCheck(Executor& executor, Trial trial, const TrialHistory& history);

    Executor* executor_;
    Trial trial_;
    double statedSpread_;
    std::vector<double> before_;
    std::vector<double> now_;
    bool failed_ = false;
};

} // namespace plateau
