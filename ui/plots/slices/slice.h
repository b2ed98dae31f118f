#pragma once

// The figures behind the slices: the cells along each axis through one cell, on scales that they share.

#include "core/support/numbers.h"
#include "ui/plots/canvas/frame.h"
#include "ui/plots/scene.h"

namespace plateau::ui {

/// A median with its bands, in the unit shown.
struct Bands {
    double median = 0;
    /// The quartiles; or, where a source gives only a spread, that spread laid around the median.
    std::optional<Span> inner;
    /// From the least sample to the greatest.
    std::optional<Span> outer;
};

/// For a configuration that is ok.
Bands bandsOf(const Grid& grid, const Configuration& configuration, const Scale& scale);

struct SlicePoint {
    std::size_t cell = 0;
    /// None unless the cell was measured.
    std::optional<Bands> bands;
};

struct Slice {
    std::size_t axis = 0;
    /// One for each value of the axis.
    std::vector<SlicePoint> points;
};

struct Baseline {
    /// Its name, median and spread.
    QString label;
    /// Its name, and the share of its speed that the slices' cell reaches.
    QString brief;
    Bands bands;
};

struct Slices {
    std::size_t through = 0;
    std::vector<Slice> slices;
    std::vector<Baseline> baselines;
    Scale scale;
    /// From the yardstick to the level.
    Span level;
    /// The plateau and the start of its edges, widened to hold the selected cell.
    Span zoomed;
    /// Every point with its bands.
    Span whole;
    /// Where the magnified strips have their ticks, in per cent of a point's median. Zero with no spread.
    double magnified = 0;
    bool hasSamples = false;
};

/// From the yardstick to the level, in the unit shown.
Span levelSpan(const Grid& grid, const Reading& reading, const Scale& scale);
/// For a scene with at least one measured cell.
Slices slicesThrough(const Scene& scene, std::size_t cell);

} // namespace plateau::ui
