#pragma once

#include "core/support/process.h"

namespace plateau {

/// Runs no hook and takes no lock that it need not.
Finished runGit(const std::filesystem::path& folder, const std::vector<std::string>& arguments);
/// What git prints in this folder, trimmed; empty if it fails or is not installed.
std::string gitSays(const std::filesystem::path& folder, const std::vector<std::string>& question);

} // namespace plateau
