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
    void admit(std::size_t cell, const protocol::Compiled& compiled);
    void sample(std::size_t cell);
    void sampleSentinel();
    /// A failure gets a row of its own, with `facts`, and ends the cell.
    std::optional<protocol::Outcome> timeCell(std::size_t cell, const Facts& facts);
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
    /// Cells that this run has verified, with the handle and facts of their rows.
    std::map<std::size_t, std::pair<std::size_t, Facts>> rows_;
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
