#pragma once

#include "core/worker/server.h"

namespace plateau::gpu {

/// Through NVML, with no context on the card. Throws Error where the card does not count its energy.
std::unique_ptr<EnergyMeter> watchEnergy(const std::string& card);

} // namespace plateau::gpu
