#include "ui/compare/pair_table.h"

#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/plots/canvas/glyphs.h"

#include <QPainter>

#include <cmath>

namespace plateau::ui {

PairTable::PairTable(const char* name) {
    setObjectName(name);
}

void PairTable::setRows(std::vector<Difference> rows) {
    rows_ = std::move(rows);
    std::string spoken;
    for (const auto& [what, values] : rows_)
        spoken += fmt::format("{}: {}, then {}. ", what, values[0], values[1]);
    setAccessibleDescription(qs(spoken));
    setVisible(!rows_.empty());
    setFixedHeight(draw(nullptr));
    update();
}

int PairTable::draw(QPainter* painter) const {
    const Theme& theme = Theme::current();
    const QFont font = scaledFont(1);
    const double pitch = ems(1.6);
    double widest = textWidth(headings_[1], font);
    for (const Difference& row : rows_)
        widest = std::max(widest, textWidth(qs(oneLine(row.values[1], 300)), font));
    const double column = std::floor(std::min(width() * 0.32, widest + 0.8 * em()));
    double y = 0;
    const auto write = [&](double left, double right, Qt::Alignment alignment, const QString& text,
                           const QColor& colour) {
        if (painter != nullptr)
            drawLabel(*painter, QRectF(left, y, right - left, pitch), alignment, text, font, colour);
    };
    bool headed = false;
    for (const auto& [what, values] : rows_) {
        const Both<QString> texts{qs(oneLine(values[0], 300)), qs(oneLine(values[1], 300))};
        const QColor ink = texts[0] == texts[1] ? theme.muted : theme.ink;
        const double free = width() - textWidth(qs(what), font) - em() / 2.0;
        const bool fits =
            textWidth(texts[1], font) <= column - 4 && textWidth(texts[0], font) <= free - column;
        if (fits && !std::exchange(headed, true)) {
            write(0, width() - column, Qt::AlignRight, headings_[0], theme.muted);
            write(0, width(), Qt::AlignRight, headings_[1], theme.muted);
            y += pitch;
            if (painter != nullptr)
                painter->fillRect(QRectF(0, y - 1, width(), 1), theme.line);
        }
        write(0, width(), Qt::AlignLeft, qs(what), theme.muted);
        if (fits || (texts[0] == texts[1] && textWidth(texts[0], font) <= free)) {
            write(0, width() - column, Qt::AlignRight, fits ? texts[0] : "", ink);
            write(0, width(), Qt::AlignRight, texts[1], ink);
            y += pitch;
            continue;
        }
        y += pitch * 0.85;
        const double indent = textWidth(headings_[1], font) + 1.4 * em();
        for (std::size_t side = 0; side < (texts[0] == texts[1] ? 1U : 2U); ++side) {
            write(0.7 * em(), indent, Qt::AlignLeft, texts[0] == texts[1] ? "both" : headings_.at(side),
                  theme.muted);
            for (const QString& line :
                 wrapText(texts.at(side), font, std::max(width() - indent, 4.0 * em()))) {
                write(indent, width(), Qt::AlignLeft, line, ink);
                y += pitch * 0.85;
            }
        }
        y += pitch * 0.15;
    }
    return static_cast<int>(std::ceil(y));
}

void PairTable::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    draw(&painter);
}

void PairTable::resizeEvent(QResizeEvent* /*event*/) {
    setFixedHeight(draw(nullptr));
}

} // namespace plateau::ui
