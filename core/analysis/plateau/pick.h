#pragma once

#include "core/analysis/plateau/reading.h"

namespace plateau {

/// For a reading whose plateaus and roles are settled. Null where there is none to recommend.
const Configuration* steadiestPick(Neighbours& neighbours, const Reading& reading);

} // namespace plateau
