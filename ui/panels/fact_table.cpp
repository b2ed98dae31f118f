#include "ui/panels/fact_table.h"

#include "ui/common/strings.h"
#include "ui/plots/canvas/glyphs.h"

#include <QHelpEvent>
#include <QPainter>

namespace plateau::ui {
namespace {

int linePitch() {
    return em() * 7 / 4;
}

int causePitch() {
    return em() * 5 / 4;
}

/// At most two; the second is cut short when it is drawn.
QStringList causeLines(const QString& cause, int width) {
    const QFont font = scaledFont(0.9);
    if (textWidth(cause, font) < width)
        return cause.isEmpty() ? QStringList() : QStringList(cause);
    const QString fitting = QFontMetrics(font).elidedText(cause, Qt::ElideRight, width);
    const qsizetype space = fitting.contains(", ") ? fitting.lastIndexOf(", ") + 1 : fitting.lastIndexOf(' ');
    return space <= 0 ? QStringList(cause) : QStringList{cause.left(space), cause.mid(space + 1)};
}

/// Wraps at words where it can, since a path or a mangled name has none.
int wrapFlags(const QString& text, const QFontMetrics& metrics, int width) {
    const bool fits = metrics.boundingRect(0, 0, width, 0, Qt::TextWordWrap, text).width() <= width;
    return fits ? Qt::TextWordWrap : Qt::TextWrapAnywhere;
}

} // namespace

FactTable::FactTable(const char* name) {
    setObjectName(name);
}

void FactTable::setLines(std::vector<Line> lines) {
    if (lines == lines_)
        return;
    lines_ = std::move(lines);
    QStringList spoken;
    for (const Line& line : lines_)
        spoken << line.label + ": " + (line.edge ? qs(edgeKindName(line.edge->first)) + " " : "") +
                      line.text + (line.cause.isEmpty() ? "" : ", " + line.cause);
    setAccessibleDescription(spoken.join('\n'));
    fit();
    update();
}

bool FactTable::namesStandAlone() const {
    double labels = 0;
    double texts = 0;
    for (const Line& line : lines_) {
        labels = std::max(labels, textWidth(line.label, font()));
        texts = std::max(texts, textWidth(line.text, font()));
    }
    return labels + std::min(texts, 6.0 * em()) + 5 * em() > width();
}

int FactTable::wrappedHeight(const Line& line) const {
    const QFontMetrics metrics = fontMetrics();
    if (line.edge)
        return static_cast<int>(causeLines(line.cause, width()).size() + (namesStandAlone() ? 1 : 0)) *
               causePitch();
    if (textWidth(line.label, font()) + textWidth(line.text, font()) + em() <= width())
        return 0;
    return metrics.boundingRect(0, 0, width(), 0, wrapFlags(line.text, metrics, width()), line.text)
               .height() +
           3;
}

void FactTable::fit() {
    int height = contentsMargins().bottom();
    for (const Line& line : lines_)
        height += linePitch() + wrappedHeight(line);
    setFixedHeight(height);
}

std::size_t FactTable::lineAt(int y) const {
    const auto line = std::ranges::find_if(
        lines_, [&](const Line& one) { return (y -= linePitch() + wrappedHeight(one)) < 0; });
    return static_cast<std::size_t>(line - lines_.begin());
}

void FactTable::onEdgeChosen(std::function<void(std::size_t)> chosen) {
    chosen_ = std::move(chosen);
    setCursor(Qt::PointingHandCursor);
}

void FactTable::mouseReleaseEvent(QMouseEvent* event) {
    if (const std::size_t line = lineAt(event->pos().y());
        chosen_ && line < lines_.size() && event->button() == Qt::LeftButton)
        chosen_(line);
}

bool FactTable::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip) {
        const std::size_t line = lineAt(static_cast<QHelpEvent*>(event)->y());
        setToolTip(line < lines_.size() ? plainTip(lines_[line].tip) : "");
    }
    return QWidget::event(event);
}

void FactTable::resizeEvent(QResizeEvent* /*event*/) {
    fit();
}

void FactTable::paintEvent(QPaintEvent* /*event*/) {
    const Theme& theme = Theme::current();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const bool alone = namesStandAlone();
    double labels = 0;
    for (const Line& line : lines_)
        labels = std::max(labels, alone ? 0 : textWidth(line.label, font()));
    QRectF row(0, 0, width(), linePitch());
    for (const Line& line : lines_) {
        const int wrapped = wrappedHeight(line);
        QRectF rest = row;
        if (line.edge) {
            const auto [kind, side] = *line.edge;
            const double sign = side == Side::low ? -1 : 1;
            // The side is at the end of the label, and must outlast a long name.
            drawLabel(painter, row, Qt::AlignLeft,
                      fontMetrics().elidedText(line.label, Qt::ElideMiddle, width()), font(), theme.muted);
            rest.translate(0, alone ? causePitch() : 0);
            drawEdgeMark(painter, {labels + em(), rest.center().y()}, {sign, 0}, kind, em());
            rest.setLeft(labels + 1.8 * em());
            const QString word = qs(edgeKindName(kind));
            drawLabel(painter, rest, Qt::AlignLeft, word, font(), edgeColour(kind, theme));
            rest.setLeft(rest.left() + textWidth(word, font()) + 0.4 * em());
        } else {
            drawLabel(painter, row, Qt::AlignLeft, line.label, font(), theme.muted);
        }
        if (wrapped == 0 || line.edge) {
            drawLabel(painter, rest, Qt::AlignRight, line.text, font(), theme.ink);
            QRectF under(0, rest.bottom() - 3, width(), causePitch());
            for (const QString& part : causeLines(line.cause, width())) {
                drawLabel(painter, under, Qt::AlignRight, part, scaledFont(0.9), theme.muted);
                under.translate(0, causePitch());
            }
        } else {
            painter.setPen(theme.ink);
            painter.drawText(QRectF(0, row.bottom() - 1, width(), wrapped),
                             wrapFlags(line.text, fontMetrics(), width()), line.text);
        }
        row.translate(0, linePitch() + wrapped);
    }
}

} // namespace plateau::ui
