#include "ui/common/text_cache.h"

#include <QCache>
#include <QCoreApplication>
#include <QFontMetricsF>
#include <QPaintEngine>
#include <QPainter>
#include <QStaticText>
#include <QThread>

namespace plateau::ui {
namespace {

struct ShapedText {
    double advance = 0;
    double ascent = 0;
    /// Laid out when it is first drawn.
    QStaticText glyphs;
};

using TextCache = QCache<std::pair<QString, QFont>, ShapedText>;

TextCache& textCache() {
    constexpr int mostLines = 2000;
    // Its fonts must go before the application does.
    static TextCache cache = (qAddPostRoutine([] { textCache().clear(); }), TextCache(mostLines));
    return cache;
}

/// Null off the GUI thread. It lasts until the next call.
const ShapedText* shapedText(const QString& text, const QFont& font) {
    if (QThread::currentThread() != QCoreApplication::instance()->thread())
        return nullptr;
    const std::pair key(text, font);
    if (const ShapedText* known = textCache().object(key))
        return known;
    const QFontMetricsF metrics(font);
    auto* shaped = new ShapedText{metrics.horizontalAdvance(text), metrics.ascent(), QStaticText(text)};
    shaped->glyphs.setTextFormat(Qt::PlainText);
    textCache().insert(key, shaped);
    return textCache().object(key);
}

} // namespace

double textAdvance(const QString& text, const QFont& font) {
    const ShapedText* shaped = shapedText(text, font);
    return shaped != nullptr ? shaped->advance : QFontMetricsF(font).horizontalAdvance(text);
}

void drawPlainText(QPainter& painter, QPointF baseline, const QString& text) {
    const bool raster = painter.paintEngine()->type() == QPaintEngine::Raster;
    if (const ShapedText* shaped = raster ? shapedText(text, painter.font()) : nullptr)
        painter.drawStaticText(baseline - QPointF(0, shaped->ascent), shaped->glyphs);
    else
        painter.drawText(baseline, text);
}

} // namespace plateau::ui
