#pragma once

// Why one profiled cell is slower than another. docs/explaining.md states the rules.

#include "core/analysis/explain/profile.h"

namespace plateau {

/// The weightiest first. Empty where no counter changes by enough to account for a fair share of the loss.
std::vector<MeasuredCause> measuredCauses(const CellProfile& fast, const CellProfile& slow);
/// The first `limit` of `counterChanges`, among which are those that the causes are named after.
std::vector<CounterChange> leadingChanges(const CellProfile& first, const CellProfile& second,
                                          std::size_t limit);

} // namespace plateau
