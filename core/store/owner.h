#pragma once

#include "core/model/sweep.h"

namespace plateau {

/// Names this process, so that others can tell whether the sweep it runs is still alive.
std::string currentOwner();

/// A stored state, with `running` turned into `interrupted` where the owner is known to be gone.
SweepState liveState(std::string_view stored, std::string_view owner);

/// Whether the owner is a living process of this machine. Of another machine's, nothing is known.
bool isRunningHere(std::string_view owner);

} // namespace plateau
