#pragma once

#include "core/worker/protocol.h"

namespace plateau {

/// Runs the command to its end, and picks its results out of its output as that arrives. So any amount of
/// chatter takes bounded memory, counts against the time-out, and ends with the worker.
protocol::CommandRun runCommand(const protocol::RunCommand& request, const std::function<void()>& meanwhile);

/// Throws Error unless it is a regular expression with a group.
void checkPattern(const Located& pattern);

} // namespace plateau
