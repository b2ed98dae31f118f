#pragma once

#include "core/run/run.h"
#include "core/support/clock.h"

namespace plateau {

/// A sweep's link to whoever started it: progress goes out, and the request to stop comes in.
class ProgressReporter {
public:
    ProgressReporter(std::stop_token stop, ProgressHandler handler)
        : stop_(std::move(stop)), handler_(std::move(handler)) {}

    /// The sweep keeps its counts and activity here; `fraction` and `secondsLeft` follow from `estimate`.
    Progress progress{.activity = "starting"};
    /// The seconds of work that are left, once that can be told.
    std::function<std::optional<double>()> estimate;

    /// Throws Stopped if that was requested. Otherwise reports progress, if the last report is old enough.
    void beat();
    void report();
    double seconds() const { return total_.seconds(); }

private:
    std::stop_token stop_;
    ProgressHandler handler_;
    Stopwatch total_;
    Stopwatch sinceReport_;
};

} // namespace plateau
