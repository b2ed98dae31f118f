#pragma once

#include "core/analysis/plateau/reading.h"

namespace plateau {

/// Sets the spikes, the cells that were luck, and the yardstick. At least one cell must be measured.
void findSpikes(const Terrain& terrain, Reading& reading);

} // namespace plateau
