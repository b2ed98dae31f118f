#pragma once

#include "core/worker/device.h"

namespace plateau::gpu {

/// The models of the visible cards. Both throw Error, saying why, where there are none.
std::vector<std::string> listCards();
/// Takes nothing on the card until Device::start().
std::unique_ptr<Device> openCard(int index);
std::map<std::string, double> measureLimits(const std::string& id);

} // namespace plateau::gpu
