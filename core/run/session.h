#pragma once

#include "core/run/monitor.h"
#include "core/spec/plan.h"
#include "core/store/writer.h"

namespace plateau {

/// What kernel sweeps and command sweeps have in common while they run.
struct Session {
    const RunRequest& request;
    Plan& plan;
    Monitor& monitor;
    /// The sweep that is resumed; without rows if this is a new one.
    const Sweep& earlier;
    std::optional<SweepWriter> writer;
    RunResult result;

    /// Puts the sweep into the database. A resumed one must be unchanged.
    void begin(Sweep header);
    /// Counts a configuration that now has a row.
    void count(bool failed);
};

void runKernelSweep(Session& session);
void runCommandSweep(Session& session);

} // namespace plateau
