#pragma once

// Keeps tokens, passwords and keys out of what is stored and shown.

#include "core/model/sweep.h"

namespace plateau {

void maskSecrets(SweepRequest& request);
void maskSecrets(Build& build);
void maskSecrets(Facts& facts);
/// Its request, `about`, builds and warnings. That comes first, since a log may repeat what a command line
/// held.
void maskHeader(Sweep& sweep);
/// All of it, for another tool's file, whose names may be command lines.
void maskSecrets(Sweep& sweep);

/// Makes a stored request fit to run. Throws Error where a secret is not known to this process or its
/// environment.
void unmaskSecrets(SweepRequest& request);

} // namespace plateau
