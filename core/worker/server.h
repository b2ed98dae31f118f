#pragma once

#include "core/worker/device.h"

#include <functional>

namespace plateau {

/// What gpu/ lends a worker, since core cannot depend on it. Each throws Error with why the GPU is
/// unavailable.
struct GpuBackend {
    std::function<std::vector<std::string>()> listCards;
    std::function<std::unique_ptr<Device>(int index)> openCard;
    std::function<std::unique_ptr<Compiler>()> makeNvrtc;
};

/// Answers requests on standard input until it ends. If the runner dies, so do this process and all it
/// started.
[[noreturn]] void serve(const GpuBackend& gpu);

} // namespace plateau
