#include "ui/plots/canvas/chart.h"

#include "ui/plots/canvas/canvas.h"
#include "ui/plots/canvas/glyphs.h"

namespace plateau::ui {

QRect addFigureText(Canvas* canvas, QRect area, const FigureText& text, const Theme& theme) {
    const auto add = [&](const QString& words, const QFont& font, const QColor& colour, bool atTop) {
        const QStringList lines = wrapText(words, font, area.width());
        if (lines.isEmpty())
            return;
        const int height = static_cast<int>(lines.size()) * linePitch(font);
        const QPoint corner(area.left(), atTop ? area.top() : area.bottom() + 1 - height);
        if (canvas != nullptr)
            canvas->addDrawing([=](QPainter& painter) { drawLines(painter, corner, lines, font, colour); });
        area.adjust(0, atTop ? height + ems(0.25) : 0, 0, atTop ? 0 : -height - ems(0.7));
    };
    const bool narrow = area.width() < ems(48);
    const bool wide = area.width() > ems(85);
    add(text.headline, scaledFont(narrow ? 1.1 : wide ? 1.55 : 1.3, true), theme.ink, true);
    add(text.detail, scaledFont(narrow ? 0.9 : wide ? 1.08 : 1), mix(theme.ink, theme.muted, 0.6), true);
    if (!text.headline.isEmpty())
        area.adjust(0, ems(wide ? 0.8 : 0.4), 0, 0);
    add(text.caption, scaledFont(wide ? 0.9 : 0.85), theme.muted, false);
    return area;
}

} // namespace plateau::ui
