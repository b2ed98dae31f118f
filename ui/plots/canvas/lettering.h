#pragma once

// Plain text in figures: measured, shortened and wrapped.

#include "ui/common/theme.h"

#include <QRectF>
#include <QStringList>

class QPainter;

namespace plateau::ui {

/// On one line, and shortened with an ellipsis where it is wider than `width`.
QString elided(const QString& text, const QFont& font, double width);
/// Elided to the width of `rect`, and centred in its height.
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
