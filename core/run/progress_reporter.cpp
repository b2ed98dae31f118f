#include "core/run/progress_reporter.h"

#include "core/run/execute/worker_client.h"

namespace plateau {

void ProgressReporter::beat() {
    if (stop_.stop_requested())
        throw Stopped();
    if (sinceReport_.seconds() >= 0.1)
        report();
}

void ProgressReporter::report() {
    const double step = sinceReport_.seconds();
    sinceReport_.restart();
    if (!handler_)
        return;
    progress.secondsLeft = estimate_ ? estimate_() : std::nullopt;
    // The bar covers its remaining length in the remaining time, so a new estimate changes its pace, not its
    // place.
    if (progress.secondsLeft)
        progress.fraction += (1 - progress.fraction) * step / (step + std::max(*progress.secondsLeft, 0.2));
    handler_(progress);
}

} // namespace plateau
