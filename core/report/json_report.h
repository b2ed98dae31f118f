#pragma once

#include "core/analysis/analysis.h"

namespace plateau {

/// The reading of every group, for scripts. docs/reference.md lists the fields, which are a contract.
std::string jsonReport(const Analysis& analysis);

} // namespace plateau
