#pragma once

#include "core/run/execute/trial.h"

namespace plateau {

/// How much slower `now` is than `before`, where that is more than 2 % and more than twice either's spread.
std::optional<double> speedShift(std::vector<double> before, std::vector<double> now);

/// The fastest cell that an earlier run of the sweep measured. It is timed again beside the new cells, and
/// not stored, to tell whether the machine is still as fast as it was.
class ResumeCheck {
public:
    /// None where `earlier` has no well-sampled cell on the track.
    static std::optional<ResumeCheck> of(const VariantOnShape& track, const Sweep& earlier);

    /// Does nothing once it has failed.
    void sample();
    /// Takes the samples that it still lacks.
    std::optional<Warning> verdict();

private:
    ResumeCheck(const Trial& entry, std::vector<double> before) : entry_(entry), before_(std::move(before)) {}

    Trial entry_;
    std::vector<double> before_;
    std::vector<double> now_;
    bool failed_ = false;
};

} // namespace plateau
