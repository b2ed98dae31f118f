#pragma once

#include "core/worker/device.h"

namespace plateau {

/// Its GEMM on one thread. Throws Error where it is not installed; $PLATEAU_OPENBLAS names another file.
std::unique_ptr<Kernel> loadOpenBlas();

} // namespace plateau
