#pragma once

#include "app/flags.h"
#include "core/run/run.h"

namespace plateau::commands {

/// --host and --remote-program.
void addHostFlags(Flags& flags, Placement& place);
/// --devices, --slurm, --sbatch, --tasks and --shard.
void addTaskFlags(Flags& flags, Placement& place, Shard& shard);

} // namespace plateau::commands
