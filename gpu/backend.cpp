#include "gpu/backend.h"

#include "gpu/cuda_device.h"
#include "gpu/nvrtc_compiler.h"

namespace plateau {

GpuBackend gpuBackend() {
    return {.listCards = gpu::listCards, .openCard = gpu::openCard, .makeNvrtc = gpu::makeNvrtc};
}

} // namespace plateau
