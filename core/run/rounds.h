#pragma once

#include "core/spec/spec.h"

#include <cmath>
#include <random>

namespace plateau {

/// Decides which cell of one shape to sample next. Each round visits, in a fresh random order, every cell
/// that wants another sample, so that heat and drift fall on the whole grid alike.
class Rounds {
public:
    Rounds(const TimingSpec& timing, std::uint64_t seed) : timing_(timing), random_(seed) {}

    void record(std::size_t cell, double ms);
    /// Makes it a baseline: it gets as many samples as the fastest cell, but never counts as that.
    void accompany(std::size_t cell) { cells_[cell].companion = true; }
    /// What a sample costs beside its own time, as in making the cache cold.
    void setOverhead(double ms) { overheadMs_ = ms; }
    /// The cell has failed, and takes no more part.
    void drop(std::size_t cell);

    /// The cells so far get no more samples until one is recorded for them, but their medians still count.
    void retireAll();

    /// The next cells of the round: at most 32, and after the first no more than take `mostMs` together.
    /// Empty when no cell wants a sample. Until `gridComplete`, fast cells save some of their samples for the
    /// rounds that span the whole grid.
    std::vector<std::size_t> next(bool gridComplete, double mostMs = 0);
    /// Whether the cell has the least number of samples that its speed calls for.
    bool satisfied(std::size_t cell) const;
    double medianOf(std::size_t cell) const { return cells_.at(cell).median; }
    std::optional<std::size_t> fastest(bool retiredToo) const;
    /// The samples that the cells so far still must have, and their milliseconds.
    std::pair<std::size_t, double> owed() const;

private:
    struct Samples {
        std::vector<double> sorted;
        double median = 0;
        /// The standard error of the median, as a fraction of it.
        double error = 0;
        bool retired = false;
        bool companion = false;
    };

    int leastSamples(const Samples& samples) const;
    void findBest();
    void queueDoubtful();

    TimingSpec timing_;
    std::mt19937_64 random_;
    std::map<std::size_t, Samples> cells_;
    std::vector<std::size_t> round_;
    /// The least median when it was last looked for, or a lesser one since.
    double best_ = HUGE_VAL;
    /// The samples of the cell that had it.
    int bestCount_ = 0;
    double spentMs_ = 0;
    double spentOnDoubtMs_ = 0;
    double overheadMs_ = 0;
};

} // namespace plateau
