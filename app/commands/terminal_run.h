#pragma once

// What `run`, `next` and `check` share: the flags that adjust a spec, and running it under a terminal's
// Ctrl-C.

#include "app/flags.h"
#include "core/analysis/data/view.h"
#include "core/run/run.h"

namespace plateau::commands {

struct SpecFlags {
    std::vector<std::string> shapes;
    std::optional<double> timeout;
    std::optional<CacheMode> cache;
    std::optional<TimingScope> scope;
    std::string binary;
    int device = 0;
    Placement place;

    void addTo(Flags& flags);
    RunRequest request(Spec spec) const;
};

/// Runs the sweep until it ends or a SIGINT, SIGTERM or SIGHUP stops it. Progress goes to standard error: a
/// bar on a terminal, and plain lines otherwise.
RunResult runInTerminal(const RunRequest& request, bool showProgress);

/// Runs the sweep in the terminal, and prints its reading. Returns the exit status.
int runAndReport(const RunRequest& request, const View& view, bool json);

} // namespace plateau::commands
