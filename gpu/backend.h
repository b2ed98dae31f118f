#pragma once

#include "core/worker/server.h"

namespace plateau {

/// The CUDA backend. It loads no library until one of its functions is called.
GpuBackend gpuBackend();

} // namespace plateau
