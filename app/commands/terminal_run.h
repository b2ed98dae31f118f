#pragma once

// What `run`, `next` and `check` share: the flags that adjust a spec, and running it under a terminal's
// Ctrl-C.

#include "app/flags.h"
#include "core/analysis/data/view.h"
#include "core/run/run.h"

namespace plateau::commands {

/// The flags that `run` and `check` both take.
void addRequestFlags(Flags& flags, SweepRequest& request);

/// Reads "bm=64,bn=128".
std::vector<Pin> parseCell(const std::string& text);

/// Makes the paths that were typed independent of the present folder.
void pinPaths(SweepRequest& request);

/// Runs the sweep until it ends or a SIGINT, SIGTERM or SIGHUP stops it. Progress goes to standard error: a
/// bar on a terminal, and plain lines otherwise.
RunResult runInTerminal(RunOptions options, bool showProgress);

/// Runs the sweep in the terminal, and prints its reading. Returns the exit status.
int runAndReport(const RunOptions& options, const View& view, bool json);
/// The same with another text.
int runAndPrint(const RunOptions& options, const std::function<std::string(const RunResult&)>& describe);

} // namespace plateau::commands
