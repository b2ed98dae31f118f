#pragma once

// Turns a suggested step into a run.

#include "core/analysis/plateau/next_steps.h"
#include "core/run/run.h"

namespace plateau {

/// Appends what the steps measure to a sweep that Plateau ran. They are all of one kind. Running it throws if
/// the build has changed since.
RunOptions followUp(const std::vector<Step>& steps, const std::filesystem::path& database,
                    std::int64_t sweep);

/// For an imported sweep: runs `command` in the current folder on the steps' cells, into a new sweep.
RunOptions followUpByCommand(const std::vector<Step>& steps, const std::vector<std::string>& command,
                             const std::filesystem::path& database);

} // namespace plateau
