#pragma once

#include "core/spec/plan.h"
#include "core/support/process.h"

namespace plateau {

/// Starts the plan's script as a worker, under $PLATEAU_PYTHON or else python3. The module that it imports is
/// written to `folder`, so that it always speaks this program's protocol.
Invocation scriptWorker(const Plan& plan, const std::filesystem::path& folder);

} // namespace plateau
