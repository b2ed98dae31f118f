#pragma once

// Turns a suggested step into a run.

#include "core/analysis/plateau/next_steps.h"
#include "core/run/run.h"

namespace plateau {

/// Appends the step's samples to a sweep that Plateau ran. Running it throws if the build has changed since.
RunOptions followUp(const Step& step, const std::filesystem::path& database, std::int64_t sweep);

/// For an imported sweep: runs `command` in the current folder on the step's cells, into a new sweep.
RunOptions followUpByCommand(const Step& step, const std::vector<std::string>& command,
                             const std::filesystem::path& database);

} // namespace plateau
