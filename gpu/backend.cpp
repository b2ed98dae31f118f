#include "gpu/backend.h"

#include "gpu/cuda_device.h"
#include "gpu/energy_meter.h"
#include "gpu/nvrtc_compiler.h"

namespace plateau {

GpuBackend gpuBackend() {
    return {.listCards = gpu::listCards,
            .openCard = gpu::openCard,
            .makeNvrtc = gpu::makeNvrtc,
            .measureLimits = gpu::measureLimits,
            .watchEnergy = gpu::watchEnergy};
}

} // namespace plateau
