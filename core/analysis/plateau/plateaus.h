#pragma once

#include "core/analysis/plateau/reading.h"

namespace plateau {

/// Sets the plateaus and the verdict `plateau`, if three configurations connect within the level.
void findPlateaus(Neighbours& neighbours, Reading& reading);
/// Raises the level until three do, and sets the verdict `narrow`; or changes nothing.
void findNarrowPlateau(Neighbours& neighbours, Reading& reading);

} // namespace plateau
