#pragma once

#include "core/support/clock.h"
#include "core/worker/device.h"

namespace plateau {

/// Code that has finished when it returns.
class HostKernel : public Kernel {
public:
    std::optional<double> time(const Launch& launch, void** arguments) final {
        const Stopwatch stopwatch;
        run(launch, arguments);
        return stopwatch.milliseconds();
    }
};

/// Its GEMM on one thread. Throws Error where it is not installed; $PLATEAU_OPENBLAS names another file.
std::unique_ptr<Kernel> loadOpenBlas();

} // namespace plateau
