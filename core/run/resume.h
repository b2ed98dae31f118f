#pragma once

#include "core/spec/spec.h"

namespace plateau {

/// The request, with the earlier sweep's for all that it leaves empty. Throws Error where it would rename
/// that sweep's build.
SweepRequest continuedRequest(SweepRequest request, const Sweep& earlier);

/// Gives the spec the grid of the sweep that it resumes, and any values and shapes that are new on top.
/// Stored values keep their places, so the earlier rows' indices hold for the spec too.
void adoptGrid(Spec& spec, const Sweep& earlier, bool takesNewValues = true);

/// Makes the header that of the earlier sweep's next run. Throws, saying what changed, unless rows measured
/// under it may share a curve with the earlier ones.
void continueHeader(Sweep& header, const Sweep& earlier);

[[noreturn]] void refuseResume(const Sweep& earlier, const std::vector<std::string>& changes);

} // namespace plateau
