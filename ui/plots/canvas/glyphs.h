#pragma once

// The marks that the map, the slices, the legend and the side panel share. All are paths and lines, cut to
// size by arithmetic: pattern brushes become bitmaps in a PDF, and Qt's SVG has no clipping.

#include "ui/plots/canvas/lettering.h"
#include "ui/plots/heatmap/colour_scale.h"

#include <QLineF>

namespace plateau::ui {

/// Ink for the lighter half of a colour ramp, the same in both themes.
inline constexpr QRgb mapInk = 0x10151f;

/// Marks the selection. No colour of the maps is near it, in either theme.
inline QColor selectionColour() {
    return {0xe6007e};
}

/// Dark or light, whichever can be read on `fill`.
QColor inkOn(const QColor& fill);
QColor edgeColour(EdgeKind kind, const Theme& theme);

/// A cell that has no colour on the scale. A `measured` one is drawn as having an unknown value.
void drawBlankCell(QPainter& painter, const QRectF& rect, CellKind kind, const Theme& theme);
void drawOutline(QPainter& painter, const QList<QLineF>& sides, bool firm, double width, const Theme& theme);
/// The outline of where the plateau lies in the next panel.
void drawFootprint(QPainter& painter, QList<QLineF> sides, const Theme& theme);
/// Sits on a border at `at` and points along the unit vector `outward`. `size` is its length along the
/// border.
void drawEdgeMark(QPainter& painter, QPointF at, QPointF outward, EdgeKind kind, double size);
/// A letter or a digit on a disc.
void drawBadge(QPainter& painter, QPointF centre, const QString& text, const QColor& fill);
double badgeRadius();
QList<QLineF> sidesOf(const QRectF& rect);
void drawStar(QPainter& painter, QPointF centre, double radius);
void drawSpike(QPainter& painter, QPointF centre, double radius);
void drawDot(QPainter& painter, QPointF centre, double radius, const QColor& ink);
/// A hollow diamond, for a configuration that other axes had to move to.
void drawStandIn(QPainter& painter, QPointF centre, double radius, const QColor& ink);
/// A folded top right corner.
void drawNoisy(QPainter& painter, const QRectF& cell, double size);
/// A small filled triangle whose tip is at `tip`.
void drawPointer(QPainter& painter, QPointF tip, bool upward, double size, const QColor& colour);

} // namespace plateau::ui
