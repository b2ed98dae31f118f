#pragma once

#include "core/run/run.h"
#include "core/support/clock.h"

namespace plateau {

/// A sweep's link to whoever started it: progress goes out, and the request to stop comes in.
class ProgressReporter {
public:
    ProgressReporter(std::stop_token stop, ProgressHandler handler)
        : stop_(std::move(stop)), handler_(std::move(handler)) {}

    /// The sweep keeps its counts and activity here; `fraction` and `secondsLeft` follow from an estimate.
    Progress progress{.activity = "starting"};

    /// The seconds of work that are left, once that can be told.
    using Estimate = std::function<std::optional<double>()>;
    /// Reports use the estimate for as long as this lives.
    class Estimating {
    public:
        Estimating(ProgressReporter& reporter, Estimate estimate) : reporter_(reporter) {
            reporter.estimate_ = std::move(estimate);
        }
        Estimating(const Estimating&) = delete;
        Estimating& operator=(const Estimating&) = delete;
        ~Estimating() { reporter_.estimate_ = nullptr; }

    private:
        ProgressReporter& reporter_;
    };

    /// Throws Stopped if that was requested. Otherwise reports progress, if the last report is old enough.
    void beat();
    void report();
    /// Counts a configuration that is settled or now has a row.
    void count(bool failed) {
        ++progress.done;
        progress.failed += failed ? 1 : 0;
    }
    double seconds() const { return total_.seconds(); }

private:
    std::stop_token stop_;
    ProgressHandler handler_;
    Estimate estimate_;
    Stopwatch total_;
    Stopwatch sinceReport_;
};

} // namespace plateau
