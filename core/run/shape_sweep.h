#pragma once

#include "core/run/drift_monitor.h"
#include "core/run/execute/trial.h"
#include "core/run/resume_check.h"
#include "core/run/time_estimate.h"
#include "core/run/undecided_cells.h"

namespace plateau {

/// Compiles, verifies and times the cells of one shape, in every lane, and its baselines.
class ShapeSweep {
public:
    /// One track for each of the session's lanes.
    ShapeSweep(Session& session, CompilePool& pool, std::vector<VariantOnShape> tracks);

    /// Starts the compilers, and works out the data and the right results. It stores nothing.
    void prepare();
    void run();
    std::optional<double> secondsLeft() const {
        if (settling_)
            return std::max(allowance() - settling_->seconds(), 0.0);
        return pace_.secondsLeft(rounds_, pool_, unsubmitted_.size(), unadmitted_);
    }
    double secondsPerCell() const { return pace_.secondsPerCell(); }

private:
    /// A cell's entries, or one baseline. They are sampled together, one right after the other.
    struct TrialGroup {
        std::vector<Trial> entries;
        std::size_t uncompiled = 0;
        bool failed = false;

        /// The one whose times decide how often the team is sampled; null when none is alive.
        Trial* lead();
    };

    void takeStock();
    void enlist(std::size_t cell, const std::vector<const Row*>& earlier);
    void admitBaselines();
    void submitMore();
    void measureAll();
    /// Whether something came from the compilers within the wait.
    bool admitNext(std::chrono::milliseconds wait);
    void admit(std::size_t team);
    void sampleSentinel();
    void settleDoubts();
    /// The seconds that it may take. On a noisy machine nothing may ever become clear.
    double allowance() const;
    void sample(const std::vector<std::size_t>& teams);
    /// Times the entries in turn. A failure gets a row of its own, and ends its entry.
    void time(const std::vector<std::pair<std::size_t, Trial*>>& turns, bool sentinel);
    void noteFailure(std::size_t team);

    Session& session_;
    CompilePool& pool_;
    std::vector<VariantOnShape> tracks_;
    TimingSpec timing_;
    /// Whether compiling may go on while the device times.
    bool overlap_;
    std::mt19937_64 random_{std::random_device()()};
    Rounds rounds_;
    TimeEstimate pace_;
    DriftMonitor watch_;
    UndecidedCells doubts_;
    std::optional<ResumeCheck> anchor_;

    std::vector<Trial> pruned_;
    std::vector<TrialGroup> teams_;
    /// These hold indices into `teams_`.
    std::vector<std::size_t> unsubmitted_;
    std::vector<std::size_t> baselines_;
    std::optional<std::size_t> sentinel_;
    std::size_t unadmitted_ = 0;
    std::size_t admitted_ = 0;
    Stopwatch sinceSentinel_;
    double sentinelMs_ = 0;
    /// Since the unclear cells were first measured again.
    std::optional<Stopwatch> settling_;
};

} // namespace plateau
