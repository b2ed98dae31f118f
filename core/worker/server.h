#pragma once

#include "core/worker/device.h"

#include <functional>

namespace plateau {

/// Follows a card's energy counter for as long as it lives.
class EnergyMeter {
public:
    virtual ~EnergyMeter() = default;
    /// Since the last call.
    virtual std::vector<protocol::EnergyStep> takeSteps() = 0;
};

/// What gpu/ lends a worker, since core cannot depend on it. Each throws Error with why the GPU is
/// unavailable.
struct GpuBackend {
    std::function<std::vector<std::string>()> listCards;
    std::function<std::unique_ptr<Device>(int index)> openCard;
    std::function<std::unique_ptr<Compiler>()> makeNvrtc;
    /// These two take a card's id.
    std::function<DeviceProperties(const std::string&)> measureLimits;
    std::function<std::unique_ptr<EnergyMeter>(const std::string&)> watchEnergy;
};

/// Answers requests on standard input until it ends. If the runner dies, so do this process and all it
/// started.
[[noreturn]] void serve(const GpuBackend& gpu);

} // namespace plateau
