#pragma once

#include <optional>
#include <string>

namespace plateau {

std::string hostName();
/// The cores that this process may run on.
unsigned usableCores();
std::string processorModel();

struct ProcessFacts {
    std::string session;
    /// In clock ticks since the machine started.
    std::string startTime;
};

/// Empty where there is no such living process.
std::optional<ProcessFacts> processFacts(const std::string& pid);

} // namespace plateau
