#pragma once

#include "core/analysis/plateau/reading.h"

namespace plateau::test {

/// Works out the plateaus, pick, steps and edges of a file with many axes and no holes again, by comparing
/// every pair of configurations. Returns what comes out otherwise than in the reading.
std::vector<std::string> disagreementsWithBruteForce(const Reading& reading);

} // namespace plateau::test
