#pragma once

#include "core/model/sweep.h"

namespace plateau {

/// Why rows measured under the one header may not share a curve with rows measured under the other: each
/// difference in build or method, in words. Empty where they may.
std::vector<std::string> changesBetween(const Sweep& earlier, const Sweep& later);
std::vector<std::string> changesBetween(const Build& earlier, const Build& later);

} // namespace plateau
