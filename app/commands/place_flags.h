#pragma once

#include "app/flags.h"
#include "core/run/run.h"

namespace plateau::commands {

/// --host and --remote-program.
void addHostFlags(Flags& flags, Placement& place);
/// --devices, --slurm, --sbatch, --tasks and --shard.
void addTaskFlags(Flags& flags, Placement& place, Shard& shard);

/// Copies this program to the host, and says so on standard error.
void copyAndTell(const std::string& host);
/// Runs a command. If its host needs a copy of this program and the user, at a terminal, agrees to one, it
/// runs the command again.
int offeringCopy(const std::function<int()>& command);

} // namespace plateau::commands
