#pragma once

#include <string>
#include <vector>

namespace plateau {

struct Devices {
    /// The processor's model. Empty only where the host cannot be reached.
    std::string cpu;
    /// The models of the usable cards, by SweepRequest::device.
    std::vector<std::string> gpus;
    /// Why there are none.
    std::string gpuProblem;
    /// Whether copyProgramTo would mend that.
    bool needsCopy = false;
};

/// Asks a worker, here or on a host that ssh knows, which can take a few seconds. A failure becomes
/// `gpuProblem`.
Devices listDevices(const std::string& host = "", const std::string& program = "");

} // namespace plateau
