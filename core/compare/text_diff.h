#pragma once

#include "core/compare/options.h"

namespace plateau {

/// The hunks of a unified diff, without its two header lines; empty where the texts are the same. It runs
/// diff, and throws Error where that fails.
std::string diffHunks(const Both<std::string>& texts);

} // namespace plateau
