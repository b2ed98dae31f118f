#pragma once

// The figures behind the time breakdown.

#include "ui/plots/scene_findings.h"

#include <map>

namespace plateau::ui {

struct TimeBar {
    /// Set on the first bar of a section.
    QString heading;
    /// Empty where there is only one shape.
    QString shape;
    std::vector<PhaseTime> phases;
    /// In one unit for each phase of a section.
    std::map<Phase, QString> times;
    /// The kernel's spread, where the bar is of one run.
    QString spread;
};

/// One run of a configuration from source, the same already compiled, and the whole sweep.
std::vector<TimeBar> timeBars(const Scene& scene, const Configuration& timed,
                              const std::vector<GroupTimes>& groups);
QString phaseShareText(double share);
/// "kernel 1.01 ms, spread 0.02 ms".
QString phaseText(const TimeBar& bar, Phase phase);

} // namespace plateau::ui
