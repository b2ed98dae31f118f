#pragma once

#include "core/run/execute/executor.h"

namespace plateau {

/// What one sample says of one kernel. What one process prints is one try, however many samples lie behind
/// it.
struct SampleCost {
    /// Tells a command's kernels apart.
    std::string series;
    /// The time, or the inverse of a rate.
    double cost = 0;
    /// As a fraction, where the program states one.
    double spread = 0;
};

/// One for each kernel with a row that is ok, in the order printed.
std::vector<SampleCost> costsOf(const std::vector<std::pair<const Group*, const Row*>>& rows);
/// Empty where the sample failed.
std::vector<SampleCost> costsOf(const TrialResult& result);

} // namespace plateau
