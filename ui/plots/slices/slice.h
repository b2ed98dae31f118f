#pragma once

// The figures behind the slices: the configurations along each axis through one, on scales that they share.

#include "core/support/numbers.h"
#include "ui/plots/canvas/frame.h"
#include "ui/plots/scene.h"

#include <QMap>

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
Bands bandsOf(const Terrain& terrain, const Configuration& configuration, const Scale& scale);

struct SlicePoint {
    /// Null where there is no row.
    const Configuration* configuration = nullptr;
    CellKind kind = CellKind::untried;
    /// Whether other axes had to move too.
    bool standsIn = false;
    /// On the slices' scale. None unless it was measured.
    std::optional<Bands> bands;
    /// In per cent of its median.
    std::optional<Bands> spread;
};

struct Slice {
    /// Among the sweep's.
    std::size_t axis = 0;
    /// The coordinate of the point that it goes through.
    std::size_t own = 0;
    /// One for each value of the axis.
    std::vector<SlicePoint> points;
    /// The most dangerous step from there, if any is known.
    std::optional<Neighbour> worst;
};

struct Baseline {
    /// Its name, median and spread.
    QString label;
    /// Its name, and the share of its speed that the slices' cell reaches.
    QString brief;
    Bands bands;
};

struct Slices {
    Point through;
    /// Whether there are more axes than one map shows. They then come most dangerous first, and their scale
    /// is `lossHeight` in place of the unit shown.
    bool many = false;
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
    bool hasStandIns = false;

    /// What a click on a point selects.
    Point pointAt(const Terrain& terrain, const Slice& slice, std::size_t index) const;
};

/// From the yardstick to the level, in the unit shown.
Span levelSpan(const Reading& reading, const Scale& scale);
/// For a scene with at least one measured cell.
Slices slicesThrough(const Scene& scene, const Point& at);
/// Round slowdowns, such as "1.25×", by their `lossHeight` in a span that is so many pixels long.
QMap<double, QString> slowdownTicks(const Span& span, double pixels);

} // namespace plateau::ui
