#pragma once

// A size chart's curves as series to draw, and the words of its legend.

#include "core/analysis/shapes/size_curves.h"
#include "ui/plots/slices/series.h"

namespace plateau::ui {

struct SizeSeries {
    const SizeCurve* curve = nullptr;
    /// One for each of the curve's points: in the unit shown, and as a slowdown against the fastest at its
    /// size.
    std::vector<SeriesPoint> absolute;
    std::vector<SeriesPoint> relative;
};

struct SizeMark {
    const Crossover* crossover = nullptr;
    /// Where the two lines cross, along the sizes and as a slowdown.
    double at = 0;
    double slowdown = 1;
};

struct SizePlot {
    Scale scale;
    /// Where each size lies: its logarithm, or its rank where that would not tell sizes apart.
    std::vector<double> positions;
    /// The curves that come nearest to the lead, as many as colours can tell apart, in the chart's order.
    std::vector<SizeSeries> series;
    /// The first few crossovers among them.
    std::vector<SizeMark> marks;
    std::size_t unmarked = 0;
    Span values = emptySpan;
    Span slowdowns{1, 1.05};
};

SizePlot plotSizes(const SizeChart& chart);
SeriesStyle sizeStyle(const SizePlot& plot, std::size_t series, const Theme& theme);
/// The curves, then a line for each crossover and for each failure with its reason.
Legend sizeLegend(const SizeChart& chart, const SizePlot& plot, const Theme& theme);
void drawFailureMark(QPainter& painter, QPointF centre, const QColor& colour);
void drawCrossoverBadge(QPainter& painter, QPointF centre, std::size_t mark);

} // namespace plateau::ui
