#pragma once

// What a spec may assume of a device.

#include "core/spec/spec.h"

namespace plateau {

/// 90 for "sm_90" and "sm_90a". Empty where the text names no CUDA architecture.
std::optional<int> architectureNumber(std::string_view target);
/// Throws Error where the card, whose own target this is, lacks what the spec requires.
void checkArchitecture(const Spec& spec, const std::string& model, const std::string& target);

/// The open device's. Before that, stand-ins that let the spec be checked; nothing is ever run with those.
DeviceProperties propertiesFor(const Spec& spec);

} // namespace plateau
