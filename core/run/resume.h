#pragma once

#include "core/run/run.h"

namespace plateau {

/// Gives the spec the grid of the sweep that it resumes, and any values that are new on top. Stored values
/// keep their places, so the earlier rows' indices hold for the spec too.
void adoptGrid(Spec& spec, const Sweep& earlier);

/// Throws, saying what changed, unless rows measured under `header` may share a curve with the earlier ones.
void checkUnchanged(const Sweep& earlier, const Sweep& header);

} // namespace plateau
