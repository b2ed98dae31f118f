#pragma once

#include "core/analysis/plateau/reading.h"

namespace plateau {

/// Sets the spikes, those that were luck, and the yardstick. Something must be measured.
void findSpikes(Neighbours& neighbours, Reading& reading);

} // namespace plateau
