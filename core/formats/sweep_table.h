#pragma once

// A sweep as a table. Every group must have the same metric.

#include "core/model/sweep.h"

namespace plateau::formats {

/// The axes and "kernel shape median spread reps" for each configuration, with a failure's status in place of
/// its median. Its unit and what was verified follow, and other columns only where the reading would
/// otherwise change.
std::string writeSweepTsv(const Sweep& sweep);

/// The same columns for each row, then its unit, status, labels, facts and samples.
std::string writeSweepCsv(const Sweep& sweep);

} // namespace plateau::formats
