#pragma once

#include "core/run/sample_costs.h"

namespace plateau {

/// Which failures of an earlier run are run again. A wrong result never is.
struct RetryPolicy {
    bool everyFailure = false;
    /// A cell that ran into a shorter limit than this is run again in any case.
    double timeout = 0;

    bool covers(const Row& row) const;
};

/// What one build did at one point in earlier runs.
struct TrialHistory {
    /// In the order taken.
    std::vector<std::vector<SampleCost>> samples;
    /// Whether a launch or a run gave nothing, and no later attempt made up for it.
    bool failed = false;
    bool retry = false;
    /// Of its latest row.
    int attempt = 0;
};

/// By point, with one for each of the groups, which are those of a shape's variants.
std::map<Point, std::vector<TrialHistory>> historyOf(const Sweep& earlier, const std::vector<Group>& variants,
                                                     const RetryPolicy& retry);

} // namespace plateau
