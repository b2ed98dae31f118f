#pragma once

// Threads per block against the number of blocks.

#include "core/analysis/analysis.h"

namespace plateau {

struct BandPoint {
    double threads = 0;
    /// The cells of `BlockCurve::grid` with the fastest and the slowest number of blocks.
    std::size_t best = 0;
    std::size_t worst = 0;
    /// How many numbers of blocks were measured. With one, there is no band.
    std::size_t counts = 0;
    /// The loss of the worst against the best.
    double width = 0;
};

struct BlockCurve {
    /// Its axes are the threads and the blocks, in that order. Its metric is the one that the view names,
    /// else the cost per element where the elements are known, else the one measured.
    std::shared_ptr<const Grid> grid;
    /// In that metric. It holds the sawtooth.
    Reading reading;
    /// By ascending threads.
    std::vector<BandPoint> points;
    /// The point from which on the band stays within `closedWidth`. Empty where it does not close.
    std::optional<std::size_t> closes;
    /// The tolerance, or the noise if that is larger.
    double closedWidth = 0;
    /// The point at which the band is narrowest.
    std::optional<std::size_t> narrowest;
};

/// Whether the group varies both the threads per block and the number of blocks, and has a measured cell.
bool hasBlockCurve(const Grid& grid);
/// Empty where it has none. It makes a grid.
std::optional<BlockCurve> blockCurve(const GroupAnalysis& analysis);

} // namespace plateau
