#include "ui/compare/comparison_marks.h"

#include "ui/common/strings.h"
#include "ui/plots/canvas/glyphs.h"

#include <QPainter>

#include <algorithm>

namespace plateau::ui {
namespace {

/// Tells the verdicts apart without colour. A cell with a label has its sign there already.
void drawChangeMark(QPainter& painter, const QRectF& cell, Change change, bool labelled, const QColor& fill) {
    const double reach = std::min(std::min(cell.width(), cell.height()) * 0.24, 0.36 * em());
    const QPointF centre = cell.center();
    const QColor ink = inkOn(fill);
    const auto stroke = [&](double x1, double y1, double x2, double y2) {
        painter.drawLine(centre + reach * QPointF(x1, y1), centre + reach * QPointF(x2, y2));
    };
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(mix(ink, fill, change <= Change::slower ? 0.3 : 0), reach > 3 ? 1.5 : 1.1,
                        Qt::SolidLine, Qt::RoundCap));
    if (change == Change::newlyFails) {
        stroke(-1, -1, 1, 1);
        stroke(-1, 1, 1, -1);
    } else if (change == Change::newlyWorks) {
        stroke(-1.1, 0.1, -0.3, 0.9);
        stroke(-0.3, 0.9, 1.2, -0.9);
    } else if (change == Change::unclear && !labelled) {
        painter.setPen(QPen(mix(ink, fill, 0.5), 0.9));
        painter.drawEllipse(centre, 1.7, 1.7);
    } else if (change <= Change::slower && !labelled) {
        stroke(-0.9, 0, 0.9, 0);
        if (change == Change::slower)
            stroke(0, -0.9, 0, 0.9);
    }
}

/// A folded corner in the colour of a loss, with a rim that sets it off from any fill.
void drawHiddenRegression(QPainter& painter, const QRectF& cell, const Theme& theme) {
    const double size = std::clamp(std::min(cell.width(), cell.height()) * 0.45, 3.0, 1.1 * em());
    painter.setPen(QPen(theme.paper, 1));
    painter.setBrush(changeColour(Change::slower, theme));
    painter.drawPolygon(
        QPolygonF{{cell.topRight(), cell.topRight() - QPointF(size, 0), cell.topRight() + QPointF(0, size)}});
    painter.setBrush(Qt::NoBrush);
}

} // namespace

void drawChangeMarks(QPainter& painter, const ComparisonScene& scene, const MapPanels& panels, QSizeF step,
                     const Theme& theme) {
    const Scene& map = *scene.map(2, theme);
    // A heatmap labels its cells where the least type fits them.
    const QFont font = scaledFont(0.67);
    const double type = font.pixelSize();

    const bool labelled = step.width() >= 1.9 * type && step.height() >= 1.25 * type;
    for (std::size_t place = 0; place < map.grid().size(); ++place) {
        const QColor& fill = map.look(place).colour;
        const bool hides = scene.hiddenRegressions(place) > 0;
        const QRectF rect = fill.isValid() || hides ? panels.rectOf(place) : QRectF();
        if (hides && !rect.isEmpty())
            drawHiddenRegression(painter, rect.adjusted(0, 0, -1, -1), theme);
        if (fill.isValid() && std::min(rect.width(), rect.height()) >= 7)
            drawChangeMark(painter, rect.adjusted(0, 0, -1, -1), scene.cellAt(place)->change,
                           labelled && textWidth(map.scale().label(place, true), font) <= rect.width() - 1,
                           fill);
    }
}

Legend comparisonLegend(const ComparisonScene& scene, const Theme& theme) {
    std::vector<LegendEntry> entries;
    for (const auto side : bothBuilds)
        for (const LegendEntry& entry : legendEntries(*scene.map(side, theme)))
            if (std::ranges::count(entries, entry.label, &LegendEntry::label) == 0)
                entries.push_back(entry);
    for (const Change change : scene.shownChanges()) {
        const QString label = change == Change::onlyFirst || change == Change::onlySecond ? "only in one"
                              : change == Change::unclear                                 ? "unclear (?)"
                                                          : qs(changeName(change));
        if (change <= Change::slower || change == Change::neither ||
            std::ranges::count(entries, label, &LegendEntry::label) > 0)
            continue;
        entries.push_back({label, [change](QPainter& painter, const QRectF& rect, const Theme& colours) {
                               const QColor fill = changeColour(change, colours);
                               if (!fill.isValid()) {
                                   drawBlankCell(painter, rect, CellKind::measured, colours);
                                   return;
                               }
                               painter.fillRect(rect, fill);
                               drawChangeMark(painter, rect, change, false, fill);
                           }});
    }
    if (scene.hasHiddenRegressions())
        entries.push_back({"slower or failing at other hidden values",
                           [](QPainter& painter, const QRectF& rect, const Theme& colours) {
                               painter.fillRect(rect, changeColour(Change::same, colours));
                               drawHiddenRegression(painter, rect.adjusted(0, 0, 0, rect.height()), colours);
                           }});
    return {{*scene.map(0, theme)->scale().bar, *scene.map(2, theme)->scale().bar}, entries};
}

} // namespace plateau::ui
