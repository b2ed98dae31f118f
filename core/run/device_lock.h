#pragma once

#include "core/run/execute/worker_client.h"
#include "core/run/progress_reporter.h"

namespace plateau {

/// Keeps other sweeps off a device, and out of a command's build folder. A worker of its own holds the locks,
/// so that they outlast a crash and end with this process.
class DeviceLock {
public:
    /// Waits until it has them all.
    DeviceLock(const protocol::Lock& locks, Site& site, ProgressReporter& reporter);

private:
    WorkerClient holder_;
};

} // namespace plateau
