#pragma once

#include "gpu/context.h"

namespace plateau::gpu {

/// CUPTI's range profiler on the context, for those of the metrics that the card has. CUPTI is loaded now.
std::unique_ptr<Profiler> cuptiProfiler(const Context& context, const std::vector<std::string>& metrics);

} // namespace plateau::gpu
