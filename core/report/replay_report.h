#pragma once

#include "core/analysis/analysis.h"
#include "core/analysis/replay.h"

namespace plateau {

/// Searches the largest group, and gives the report of what was tried, with how near that came to all of it.
std::string replayReport(const Analysis& recorded, const ReplayOptions& options, bool json);

} // namespace plateau
