#pragma once

// What a worker is asked to count, and the measurements of core/model/counters.h that follow from the counts.

#include "core/model/measurement.h"

#include <map>

namespace plateau {

using Counts = std::map<std::string, double>;

/// CUPTI's metrics, or perf's events. No device has them all.
const std::vector<std::string>& countersToAsk(bool onCard);
/// Those that the counts are enough for. `ms` is the cell's median.
std::vector<Measurement> measurementsOf(const Counts& counts, bool onCard, double ms);
/// Completes a worker's reason why it cannot count with what the user can do about it.
std::string withRemedy(const std::string& reason);

} // namespace plateau
