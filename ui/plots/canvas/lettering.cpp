#include "ui/plots/canvas/lettering.h"

#include "ui/common/text_cache.h"

#include <QFontMetricsF>
#include <QPainter>

#include <algorithm>
#include <cmath>

namespace plateau::ui {

QString elided(const QString& text, const QFont& font, double width) {
    const QString line = text.simplified();
    return textAdvance(line, font) <= width ? line
                                            : QFontMetricsF(font).elidedText(line, Qt::ElideRight, width);
}

void drawLabel(QPainter& painter, const QRectF& rect, Qt::Alignment alignment, const QString& text,
               const QFont& font, const QColor& colour) {
    painter.setFont(font);
    painter.setPen(colour);
    const QFontMetricsF metrics(font);
    const QString line = elided(text, font, rect.width() + 1);
    const double spare = rect.width() - textAdvance(line, font);
    const double share = alignment.testFlag(Qt::AlignRight)     ? 1
                         : alignment.testFlag(Qt::AlignHCenter) ? 0.5
                                                                : 0;
    drawPlainText(
        painter,
        {rect.left() + share * spare, rect.center().y() + (metrics.ascent() - metrics.descent()) / 2}, line);
}

double textWidth(const QString& text, const QFont& font) {
    return std::ceil(textAdvance(text, font));
}

QStringList wrapText(const QString& text, const QFont& font, double width) {
    static const QStringList clinging{"%", "·", "=", "ms", "µs", "ns", "ps", "s", "B", "KiB", "MiB"};
    QStringList words;
    for (const QString& word : text.simplified().split(' ', Qt::SkipEmptyParts)) {
        const bool clings = std::ranges::any_of(clinging, [&](const QString& unit) {
            return word.startsWith(unit) && (word.size() == unit.size() || word[unit.size()].isPunct());
        });
        if (!words.isEmpty() && (clings || words.back().endsWith(" =")) &&
            textWidth(words.back() + ' ' + word, font) <= width / 2)
            words.back() += ' ' + word;
        else
            words << word;
    }
    QStringList lines;
    for (QString word : std::as_const(words)) {
        if (!lines.isEmpty() && textAdvance(lines.back() + ' ' + word, font) <= width) {
            lines.back() += ' ' + word;
            continue;
        }
        while (!word.isEmpty()) {
            qsizetype fitting = word.size();
            while (fitting > 2 &&
                   (textAdvance(word.left(fitting), font) > width || word[fitting - 1].isHighSurrogate()))
                fitting = fitting * 15 / 16;
            lines << word.left(fitting);
            word.remove(0, fitting);
        }
    }
    return lines;
}

int linePitch(const QFont& font) {
    return static_cast<int>(std::lround(font.pixelSize() * 1.28));
}

void drawLines(QPainter& painter, QPointF corner, const QStringList& lines, const QFont& font,
               const QColor& colour) {
    painter.setFont(font);
    painter.setPen(colour);
    for (qsizetype i = 0; i < lines.size(); ++i)
        drawPlainText(painter,
                      corner + QPointF(0, static_cast<double>(font.pixelSize() + i * linePitch(font))),
                      lines[i]);
}

int ems(double count) {
    return static_cast<int>(std::lround(count * em()));
}

} // namespace plateau::ui
