#pragma once

#include "core/run/compile_pool.h"
#include "core/run/rig.h"
#include "core/run/rounds.h"
#include "core/run/session.h"
#include "core/run/watch.h"

namespace plateau {

/// Compiles, verifies and times the cells of one shape.
class ShapeSweep {
public:
    ShapeSweep(Session& session, Rig& rig, CompilePool& pool, std::size_t shape, Group group);

    void run();
    /// Empty until enough cells have run to tell.
    std::optional<double> secondsLeft() const;
    /// What a cell has taken on average, for estimating the shapes that follow.
    double secondsPerCell() const;

private:
    void takeStock();
    void submitMore();
    void measureAll();
    /// Whether a compiled cell came within the wait.
    bool admitNext(std::chrono::milliseconds wait);
    void admit(std::size_t cell, const protocol::Compiled& compiled);
    void sample(const std::vector<std::size_t>& cells);
    void sampleSentinel();
    /// Samples the cells in turn, and returns those that gave a time. A failure gets a row of its own, and
    /// ends the cell.
    std::vector<std::pair<std::size_t, protocol::Outcome>> timeCells(const std::vector<std::size_t>& cells);
    void fail(std::size_t cell, const protocol::Outcome& outcome, Facts facts);
    Launch launchOf(std::size_t cell);

    Session& session_;
    Rig& rig_;
    CompilePool& pool_;
    std::size_t shape_;
    Group group_;
    /// Whether compiling may go on while the device times.
    bool overlap_;
    Rounds rounds_;
    Watch watch_;
    protocol::Outcome prepared_;

    /// Cells are indices into the plan's.
    std::vector<std::size_t> unsubmitted_;
    std::size_t unadmitted_ = 0;
    struct Verified {
        Facts facts;
        /// The writer's handle of its row.
        std::size_t row = 0;
    };
    /// Cells that this run has verified, and that have not failed since.
    std::map<std::size_t, Verified> verified_;
    std::optional<std::size_t> sentinel_;
    Stopwatch sinceSentinel_;
    double sentinelMs_ = 0;

    std::size_t admitted_ = 0;
    double admitSeconds_ = 0;
    std::size_t samplesTaken_ = 0;
    double sampleOverheadSeconds_ = 0;
    double sampledMs_ = 0;
};

} // namespace plateau
