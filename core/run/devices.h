#pragma once

#include <string>
#include <vector>

namespace plateau {

struct Devices {
    /// The processor's model. It is always usable.
    std::string cpu;
    /// The models of the usable cards, by RunRequest::device.
    std::vector<std::string> gpus;
    /// Why there are none.
    std::string gpuProblem;
};

/// Asks a worker, which can take a few seconds. A failure becomes `gpuProblem`.
Devices listDevices();

} // namespace plateau
