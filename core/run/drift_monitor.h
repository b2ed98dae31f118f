#pragma once

#include "core/model/sweep.h"
#include "core/worker/protocol.h"

namespace plateau {

/// Looks out for what makes samples of one sweep less comparable than they seem.
class DriftMonitor {
public:
    /// For every sample, the sentinel's included.
    void observe(const protocol::Outcome& sample);
    /// For each repeat of the one cell that is timed all through the sweep.
    void observeSentinel(double ms) { sentinel_.push_back(ms); }

    /// Drift, throttling, and another process on the card.
    std::vector<Warning> warnings() const;

private:
    std::optional<double> drift() const;

    std::vector<double> sentinel_;
    std::size_t samples_ = 0;
    std::size_t throttled_ = 0;
    std::size_t shared_ = 0;
    std::vector<std::string> throttleReasons_;
    std::optional<double> lowestClock_;
    std::optional<double> highestClock_;
};

} // namespace plateau
