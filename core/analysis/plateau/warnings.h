#pragma once

#include "core/analysis/data/grid.h"
#include "core/analysis/plateau/reading.h"

namespace plateau {

/// What a user should know before trusting this reading, the weightiest first.
std::vector<Warning> readingWarnings(const Grid& grid, const Reading& reading);

/// The stored warnings, and those that follow from the sweep's state and machine code.
std::vector<Warning> sweepWarnings(const ConfigurationTable& table);

/// Those that make a figure wrong come first, then those that make it doubtful, then advice.
void sortByGravity(std::vector<Warning>& warnings);

} // namespace plateau
