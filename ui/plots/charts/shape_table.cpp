#include "ui/plots/charts/shape_table.h"

#include "core/analysis/data/cell_names.h"
#include "core/report/findings.h"
#include "core/report/wording.h"
#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/plots/canvas/glyphs.h"
#include "ui/plots/canvas/index_ticks.h"

#include <QPainter>

namespace plateau::ui {

QString ShapeTable::shapeName(std::size_t shape) const {
    return qs(oneLine(shapeText(across_.shapes[shape].grid->group()), 60));
}

std::string ShapeTable::nameOf(std::size_t row) const {
    const ShapeRecord& record = across_.records[row];
    if (row == 0 || worst_.grid().hiddenAxes().size() <= 2)
        return recordName(across_, record);
    // Long names would all be cut at the same place, before they differ.
    const Terrain& terrain = across_.shapes[record.worstShape].grid->terrain();
    const Point& first = terrain.pointOf(across_.records.front().worst());
    std::vector<Pin> moved;
    for (const auto axis : terrain.freeAxes())
        if (terrain.pointOf(record.worst())[axis] != first[axis])
            moved.push_back({terrain.axis(axis).name, terrain.value(record.worst(), axis)});
    return "the first, with " + formatPins(moved);
}

QRectF ShapeTable::rowRect(std::size_t row) const {
    return QRectF(table_.left(), boxOf(row, 0).top(), table_.width(), rowHeight_).adjusted(0, -1, 0, 0);
}

int ShapeTable::nameWidth() const {
    double widest = textWidth("tile", tickFont());
    for (std::size_t row = 0; row < std::min<std::size_t>(across_.records.size(), 40); ++row)
        widest = std::max(widest, textWidth(qs(nameOf(row)), scaledFont(0.86, true)));
    return std::min(static_cast<int>(widest), ems(worst_.grid().hiddenAxes().empty() ? 12 : 24)) + ems(0.7);
}

int ShapeTable::widthFor(int column) const {
    return nameWidth() + static_cast<int>(columns()) * column + ems(0.5);
}
double ShapeTable::columnWidth(int width) const {
    return std::min<double>(ems(9.5),
                            static_cast<double>(width - widthFor(0)) / static_cast<double>(columns()));
}

QStringList ShapeTable::heading(std::size_t shape, double width) const {
    QString name = shapeName(shape);
    return textWidth(name, tickFont()) + 4 <= width
               ? QStringList{name}
               : name.replace("×", "\n×").replace(", ", "\n").replace(',', '\n').split('\n');
}

bool ShapeTable::headingsOnEnd(double width) const {
    for (std::size_t shape = 0; shape < across_.shapes.size(); ++shape)
        if (const QStringList lines = heading(shape, width);
            lines.size() > 4 || std::ranges::any_of(lines, [&](const QString& line) {
                return textWidth(line, tickFont()) + 1 > width;
            }))
            return true;
    return false;
}

int ShapeTable::headingHeight(double width) const {
    const bool onEnd = headingsOnEnd(width);
    double height = 0;
    for (std::size_t shape = 0; shape < across_.shapes.size(); ++shape)
        height = std::max(height,
                          onEnd ? std::min<double>(textWidth(shapeName(shape), tickFont()), ems(10))
                                : static_cast<double>(heading(shape, width).size() * linePitch(tickFont())));
    return ems(1.7) + static_cast<int>(std::max<double>(height, onEnd ? ems(3) : 0)) + 5;
}

int ShapeTable::heightFor(int width, std::size_t rows) const {
    return headingHeight(columnWidth(width)) + static_cast<int>(rows) * ems(1.5) + 2;
}

void ShapeTable::place(const QRect& area) {
    columnWidth_ = columnWidth(area.width());
    names_ = nameWidth();
    head_ = headingHeight(columnWidth_);
    const int room = std::max(0, area.height() - head_ - 2);
    rows_ = std::min({across_.records.size(), static_cast<std::size_t>(room / ems(1.5)), std::size_t{30}});
    rowHeight_ = std::min(ems(2), room / static_cast<int>(std::max<std::size_t>(rows_, 1)));
    table_ = area;
    table_.setWidth(widthFor(0) + static_cast<int>(columnWidth_ * static_cast<double>(columns())));
}

QRectF ShapeTable::boxOf(std::size_t row, std::size_t column) const {
    const double left = table_.left() + names_ + (column + 1 == columns() ? ems(0.4) : 0);
    const auto at = [&](std::size_t index) {
        return std::round(left + static_cast<double>(index) * columnWidth_);
    };
    return {at(column), static_cast<double>(table_.top() + head_ + static_cast<int>(row) * rowHeight_),
            at(column + 1) - at(column), static_cast<double>(rowHeight_)};
}

void ShapeTable::drawHeadings(QPainter& painter, const Theme& theme) const {
    const bool onEnd = headingsOnEnd(columnWidth_);
    const int pitch = linePitch(tickFont());
    const auto stride = static_cast<std::size_t>(std::ceil(em() / columnWidth_));
    for (std::size_t column = 0; column < columns(); ++column) {
        const QRectF box = boxOf(0, column);
        const bool last = column + 1 == columns();
        if (onEnd && (last || column % stride == 0)) {
            painter.save();
            painter.translate(box.center().x(), box.top() - 4);
            painter.rotate(-90);
            drawLabel(painter, QRectF(0, -pitch / 2.0, head_ - ems(1.7) - 4, pitch), Qt::AlignLeft,
                      last ? "worst" : shapeName(column), tickFont(), theme.muted);
            painter.restore();
        } else if (!onEnd) {
            const QStringList lines = last ? QStringList{"worst"} : heading(column, columnWidth_);
            for (qsizetype i = 0; i < lines.size(); ++i)
                drawLabel(painter,
                          QRectF(box.left() - 4,
                                 box.top() - 3 - static_cast<double>((lines.size() - i) * pitch),
                                 box.width() + 8, pitch),
                          Qt::AlignHCenter, lines[i], tickFont(), last ? theme.ink : theme.muted);
        }
    }
}

void ShapeTable::draw(QPainter& painter, const Theme& theme) const {
    if (rows_ == 0)
        return;
    const std::string tiles = formatCount(across_.records.size(), wholeNoun(worst_.grid()));
    drawLabel(painter, QRect(table_.left(), table_.top(), std::max(table_.width(), ems(17)), ems(1.5)),
              Qt::AlignLeft,
              qs(rows_ < across_.records.size() ? "The best " + formatCount(rows_) + " of " + tiles
                                                : "All " + tiles) +
                  ", by shape",
              scaledFont(0.92, true), theme.ink);
    drawHeadings(painter, theme);
    const auto isInside = [&](std::size_t row, std::size_t column) {
        if (row >= rows_ || column >= columns())
            return false;
        const ShapeRecord& tile = across_.records[row];
        return column + 1 == columns()
                   ? across_.isAlwaysOnPlateau(tile)
                   : tile.losses[column] &&
                         across_.shapes[column].reading.onPlateau(*tile.configurations[column]);
    };
    QList<QLineF> sides;
    for (std::size_t row = 0; row < rows_; ++row) {
        const ShapeRecord& tile = across_.records[row];
        const bool always = across_.isAlwaysOnPlateau(tile);
        drawLabel(painter, QRectF(table_.left(), boxOf(row, 0).top(), names_ - ems(0.5), rowHeight_),
                  Qt::AlignRight, qs(nameOf(row)), scaledFont(0.86, always), theme.ink);
        for (std::size_t column = 0; column < columns(); ++column) {
            const bool last = column + 1 == columns();
            const QRectF box = boxOf(row, column).adjusted(0, 0, -1, -1);
            const auto loss = !last                                    ? tile.losses[column]
                              : tile.measured == across_.shapes.size() ? std::optional(tile.worstLoss)
                                                                       : std::nullopt;
            if (!loss) {
                const bool failed = !last && stateOf(tile.configurations[column]) == CellState::failed;
                drawBlankCell(painter, box, failed ? CellKind::failed : CellKind::untried, theme);
                continue;
            }
            const bool inside = isInside(row, column);
            const QColor fill = worst_.scale().ofLoss(*loss);
            painter.fillRect(box, fill);
            if (box.width() >= ems(1.5))
                drawLabel(painter, box.adjusted(-9, 0, 9, 0), Qt::AlignHCenter,
                          ratioText(*loss, box.width() < ems(2.3)),
                          scaledFont(0.86, inside && box.width() > ems(2.7)), inkOn(fill));
            if (!last && across_.shapes[column].reading.role(*tile.configurations[column]) == Role::spike)
                drawSpike(painter, box.topRight() + QPointF(-4, 4), 5);
            // Top, right, bottom and left. A step below zero wraps around, and so is outside too.
            const std::array joined{isInside(row - 1, column),
                                    column + 2 < columns() && isInside(row, column + 1),
                                    isInside(row + 1, column), !last && isInside(row, column - 1)};
            for (std::size_t side = 0; inside && side < joined.size(); ++side)
                if (!joined.at(side))
                    sides << sidesOf(box.adjusted(-0.5, -0.5, 0.5, 0.5)).at(static_cast<qsizetype>(side));
        }
    }
    drawOutline(painter, sides, true, 1.6, theme);
}

} // namespace plateau::ui
