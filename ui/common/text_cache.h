#pragma once

// Shaping a line of text takes longer than drawing it, and from one frame to the next most lines are the
// same.

#include <QPointF>

class QFont;
class QPainter;
class QString;

namespace plateau::ui {

/// The width of one line of plain text.
double textAdvance(const QString& text, const QFont& font);
/// As QPainter::drawText at a baseline, in the painter's font and pen.
void drawPlainText(QPainter& painter, QPointF baseline, const QString& text);

} // namespace plateau::ui
