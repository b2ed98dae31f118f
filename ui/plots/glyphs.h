#pragma once

// The marks that the map, the slices, the legend and the side panel share. All are paths and lines, cut to
// size by arithmetic: pattern brushes become bitmaps in a PDF, and Qt's SVG has no clipping.

#include "ui/common/theme.h"
#include "ui/plots/colour_scale.h"

#include <QStringList>

class QPainter;

namespace plateau::ui {

/// Ink for the lighter half of a colour ramp, the same in both themes.
inline constexpr QRgb mapInk = 0x10151f;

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
void drawStar(QPainter& painter, QPointF centre, double radius);
void drawSpike(QPainter& painter, QPointF centre, double radius);
void drawDot(QPainter& painter, QPointF centre, double radius, const QColor& ink);
/// A folded top right corner.
void drawNoisy(QPainter& painter, const QRectF& cell, double size);
/// A small filled triangle whose tip is at `tip`.
void drawPointer(QPainter& painter, QPointF tip, bool upward, double size, const QColor& colour);

/// One line of text, shortened with an ellipsis where `rect` is too narrow.
void drawLabel(QPainter& painter, const QRectF& rect, Qt::Alignment alignment, const QString& text,
               const QFont& font, const QColor& colour);
double textWidth(const QString& text, const QFont& font);
/// Breaks at spaces, but not between a number and its unit; and inside a word that is too long for a line.
QStringList wrapText(const QString& text, const QFont& font, double width);
int linePitch(const QFont& font);
void drawLines(QPainter& painter, QPointF corner, const QStringList& lines, const QFont& font,
               const QColor& colour);

/// So many `em()`, in whole pixels.
int ems(double count);

} // namespace plateau::ui
