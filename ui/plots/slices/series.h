#pragma once

// Medians joined by a line, with their spread bands.

#include "ui/plots/canvas/legend.h"
#include "ui/plots/canvas/ruler.h"
#include "ui/plots/slices/slice.h"

#include <QPolygonF>
#include <functional>

namespace plateau::ui {

/// Series differ in their markers as well as their colours, for greyscale.
struct SeriesStyle {
    QColor colour;
    int marker = 0;
    bool dashed = false;
};

inline constexpr std::size_t seriesColours = 8;
SeriesStyle seriesStyle(std::size_t index, const Theme& theme);

struct SeriesPoint {
    /// In the frame's coordinates.
    double at = 0;
    /// None breaks the line.
    std::optional<Bands> bands;
};

/// Ribbons and the line, cut to the frame. `up` is the scale of the bands' values.
void drawSeriesLine(QPainter& painter, const Frame& frame, const Ruler& up,
                    std::span<const SeriesPoint> points, const SeriesStyle& style, double width);
/// Quartiles and extremes as a bar with caps. It is wider than a marker, so that a spread of a pixel shows.
void drawWhisker(QPainter& painter, const Frame& frame, const Ruler& up, const SeriesPoint& point,
                 double width, const QColor& colour);
void drawMarker(QPainter& painter, QPointF centre, double radius, const SeriesStyle& style, bool filled,
                const Theme& theme);
LegendEntry seriesEntry(const QString& label, const SeriesStyle& style);

/// The part of a polygon between the top and the bottom of `rect`.
QPolygonF cutTo(const QPolygonF& polygon, const QRectF& rect);
void fillCut(QPainter& painter, const QPolygonF& polygon, const QRectF& rect, const QColor& colour);
/// A bar over a span of the frame's values, never so thin that it vanishes.
void drawBandBar(QPainter& painter, const Frame& frame, double x, double width, const Span& span,
                 const QColor& colour);
/// The plateau's band across a frame. Its rims keep it readable in greyscale.
void drawLevelBand(QPainter& painter, const QRectF& band, const QRectF& within, const Theme& theme);
LegendEntry levelEntry(double level);

/// The points worth drawing, in order. Where many fall on one pixel, those are the lowest, the highest, the
/// widest, one without figures, and any that must stay.
std::vector<std::size_t> visiblePoints(const Frame& frame, std::size_t count,
                                       const std::function<const std::optional<Bands>&(std::size_t)>& bandsOf,
                                       const std::function<bool(std::size_t)>& mustStay);

} // namespace plateau::ui
