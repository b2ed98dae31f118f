#pragma once

#include "core/run/sample_costs.h"
#include "core/support/clock.h"

namespace plateau {

/// Less than this is never called drift.
inline constexpr double leastDrift = 0.02;

/// Looks out for what makes samples of one shape less comparable than they seem. One cell, the sentinel, is
/// timed again all through the sweep; this says when, and what came of it.
class DriftMonitor {
public:
    /// For single launches, which are cheap enough to repeat several times a second.
    DriftMonitor() = default;
    /// For so many whole runs of a command, of which only a few more can be afforded.
    static DriftMonitor forRuns(std::size_t cells, std::size_t rounds);

    /// For every sample, the sentinel's included.
    void observe(const TrialResult& sample);
    /// Counts a sample of a cell.
    void advance() { ++sinceVisit_; }
    bool sentinelIsDue(bool atEnd) const;
    /// Whether the samples of this visit so far are too few to tell drift from a hiccup.
    bool wantsRepeat(const std::vector<double>& costs) const;
    /// The sentinel's own first sample, which comes before any visit.
    void observeFirst(double cost) { first_ = cost; }
    /// The samples of one visit, and the spread that the program states for them.
    void observeSentinel(std::vector<double> costs, double statedSpread = 0);

    /// How far the sentinel moved between stretches of the sweep, if by more than its noise explains.
    std::optional<double> drift() const;
    /// Drift, throttling, and another process on the card.
    std::vector<Warning> warnings() const;

private:
    /// Empty for launches, whose visits go by the clock; zero for none at all.
    std::optional<std::size_t> samplesBetweenVisits_;
    std::size_t sinceVisit_ = 0;
    Stopwatch lastVisit_;
    std::optional<double> first_;
    std::vector<std::vector<double>> visits_;
    double statedSpread_ = 0;

    std::size_t samples_ = 0;
    std::size_t throttled_ = 0;
    std::size_t shared_ = 0;
    std::vector<std::string> throttleReasons_;
    std::optional<double> lowestClock_;
    std::optional<double> highestClock_;
};

/// A command with fewer cells is not run again only to check the machine.
inline constexpr std::size_t leastCellsForChecks = 5;
/// How often it runs at most where one run disagrees with an earlier one.
inline constexpr std::size_t runsToConfirm = 3;

} // namespace plateau
