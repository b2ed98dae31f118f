#include "gpu/backend.h"

namespace plateau {
namespace {

Error builtWithoutCuda() {
    return Error(
        "this Plateau was built without the CUDA Toolkit; install CUDA 12 or later and build it again");
}

} // namespace

GpuBackend gpuBackend() {
    return {
        .listCards = []() -> std::vector<std::string> { throw builtWithoutCuda(); },
        .openCard = [](int) -> std::unique_ptr<Device> { throw builtWithoutCuda(); },
        .makeNvrtc = []() -> std::unique_ptr<Compiler> { throw builtWithoutCuda(); },
        .measureLimits = [](const std::string&) -> DeviceProperties { throw builtWithoutCuda(); },
        .watchEnergy = [](const std::string&) -> std::unique_ptr<EnergyMeter> { throw builtWithoutCuda(); }};
}

} // namespace plateau
