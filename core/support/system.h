#pragma once

#include <optional>
#include <string>

namespace plateau {

std::string hostName();
/// The cores that this process may run on.
unsigned usableCores();
std::string processorModel();

/// When a process began, in clock ticks since the machine started. Empty where it is gone or a zombie.
std::optional<std::string> processStartTime(const std::string& pid);

} // namespace plateau
