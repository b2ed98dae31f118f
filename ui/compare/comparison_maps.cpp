#include "ui/compare/comparison_maps.h"

#include "ui/common/strings.h"
#include "ui/compare/comparison_marks.h"
#include "ui/plots/canvas/canvas.h"
#include "ui/plots/canvas/glyphs.h"

#include "ui/plots/canvas/index_ticks.h"

#include <QPainter>

#include <algorithm>

namespace plateau::ui {
namespace {

/// A table of plots: maps down and panels across, or the other way round.
struct PlotTable {
    bool mapsInRows = true;
    std::size_t panels = 1;
    QSize plot;
    /// Room for the ticks on the left and below, and for the captions over all rows and over each.
    int left = 0;
    int below = 0;
    int top = 0;
    int overRow = 0;
    int gap = 0;
    double cell = 0;
    bool legible = false;

    int columns() const { return static_cast<int>(mapsInRows ? panels : comparisonMaps); }
    int rows() const { return static_cast<int>(mapsInRows ? comparisonMaps : panels); }
    int height() const { return top + rows() * (overRow + plot.height()) + below; }
};

PlotTable tryPlotTable(const Scene& scene, QSize size, bool mapsInRows, std::size_t panels) {
    PlotTable table{.mapsInRows = mapsInRows, .panels = panels, .gap = ems(mapsInRows ? 0.7 : 1.1)};
    const int panelLine = scene.panelAxis() ? ems(1.4) : 0;
    if (scene.yAxis())
        table.left = static_cast<int>(widestLabel(scene.grid().axes()[*scene.yAxis()])) + ems(2.3);
    table.below = (scene.xAxis() ? ems(3.2) : ems(0.8)) + (panels < scene.panels() ? ems(1.3) : 0);
    table.top = mapsInRows ? panelLine : ems(size.width() < ems(52) ? 2.7 : 1.5);
    table.overRow = mapsInRows ? ems(1.7) : panelLine + ems(0.3);
    const auto across = static_cast<double>(scene.columns());
    const auto up = static_cast<double>(scene.rows());
    const double width =
        static_cast<double>(size.width() - table.left - ems(0.3) + table.gap) / table.columns() - table.gap;
    const double height =
        static_cast<double>(size.height() - table.top - table.below) / table.rows() - table.overRow;
    const double cellWidth = std::clamp(width / across, 0.0, 14.0 * em());
    const double cellHeight =
        std::max(0.0, std::min({height / up, 3.0 * em(), std::max(0.9 * cellWidth, 9.0 * em() / up)}));
    table.plot =
        QSize(static_cast<int>(cellWidth * across), static_cast<int>(cellHeight * up)).expandedTo({1, 1});
    table.cell = std::min(cellWidth / 1.4, cellHeight);
    table.legible = width >= std::clamp(7 * across, 4.5 * em(), 12.0 * em()) &&
                    height >= std::clamp(6 * up, 1.0 * em(), 5.0 * em());
    return table;
}

PlotTable choosePlotTable(const Scene& scene, QSize size) {
    for (std::size_t panels = std::min<std::size_t>(scene.panels(), 16);; --panels) {
        const auto rank = [](const PlotTable& table) { return std::pair(table.legible, table.cell); };
        const PlotTable best = std::ranges::max(tryPlotTable(scene, size, true, panels),
                                                tryPlotTable(scene, size, false, panels), {}, rank);
        if (best.legible || panels == 1)
            return best;
    }
}

} // namespace

ComparisonMaps::ComparisonMaps(std::shared_ptr<const ComparisonScene> scene, const QRect& area,
                               std::size_t selected, const Theme& theme)
    : scene_(std::move(scene)) {
    const Scene& geometry = scene_->geometry();
    const PlotTable table = choosePlotTable(geometry, area.size());
    height_ = table.height();
    step_ = {table.plot.width() / static_cast<double>(geometry.columns()),
             table.plot.height() / static_cast<double>(geometry.rows())};
    // Whole pages of panels, so that a step to the next cell seldom moves them.
    const std::size_t start = std::min(geometry.placeOf(selected).panel / table.panels * table.panels,
                                       geometry.panels() - table.panels);
    const auto& names = scene_->comparison().names;
    const std::array<Both<QString>, comparisonMaps> titles{
        {{"First", qs(names[0])}, {"Second", qs(names[1])}, {"Change", "in per cent"}}};
    const int wide = area.width() - table.left;
    for (std::size_t map = 0; map < comparisonMaps; ++map) {
        std::vector<PanelBox> boxes;
        for (std::size_t nth = 0; nth < table.panels; ++nth) {
            const auto column = static_cast<int>(table.mapsInRows ? nth : map);
            const auto row = static_cast<int>(table.mapsInRows ? map : nth);
            const QRect plot(area.topLeft() + QPoint(table.left + column * (table.plot.width() + table.gap),
                                                     table.top + table.overRow +
                                                         row * (table.plot.height() + table.overRow)),
                             table.plot);
            const bool last = row + 1 == table.rows();
            boxes.push_back(
                {.panel = start + nth,
                 .plot = plot,
                 .ticksY = column == 0,
                 .namesX = last,
                 .namesY = column == 0 && (table.plot.height() >= ems(6) || row == table.rows() / 2),
                 .ticksX = last});
            const QRect overRow(plot.left(), plot.top() - ems(1.5), wide, ems(1.3));
            const QRect overAll(plot.left(), area.top(), plot.width(), ems(1.3));
            if (nth == 0 && !table.mapsInRows && table.top > ems(2)) {
                captions_.push_back({overAll, titles.at(map)[0], {}});
                captions_.push_back({overAll.translated(0, ems(1.2)), {}, titles.at(map)[1]});
            } else if (nth == 0) {
                captions_.push_back(
                    {table.mapsInRows ? overRow : overAll, titles.at(map)[0], titles.at(map)[1]});
            }
            if (map == 0 && geometry.panelAxis()) {
                const GridAxis& axis = geometry.grid().axes()[*geometry.panelAxis()];
                captions_.push_back({table.mapsInRows ? overAll : overRow,
                                     qs(axis.name + " = " + axis.values[start + nth].text()),
                                     {},
                                     true});
            }
        }
        panels_.at(map) = MapPanels(scene_->map(map, theme), std::move(boxes));
    }
    if (table.panels < geometry.panels())
        captions_.push_back({{area.left() + table.left, area.top() + height_ - ems(1.4), wide, ems(1.3)},
                             {},
                             QString("Panels %1 to %2 of %3; there is no room for the others.")
                                 .arg(start + 1)
                                 .arg(start + table.panels)
                                 .arg(geometry.panels())});
}

ComparisonMaps::Fit ComparisonMaps::fit(const ComparisonScene& scene, QSize size) {
    const PlotTable table = choosePlotTable(scene.geometry(), size);
    return {table.legible ? table.panels : 0, table.cell};
}

int ComparisonMaps::heightFor(const ComparisonScene& scene, int width, int tallest) {
    const PlotTable best = choosePlotTable(scene.geometry(), {width, tallest});
    for (int height = ems(8); height < best.height(); height += ems(0.5))
        if (const PlotTable table = choosePlotTable(scene.geometry(), {width, height});
            table.legible && table.panels == best.panels &&
            table.cell >= std::min(0.95 * best.cell, 2.0 * em()))
            return height;
    return std::min(best.height(), tallest);
}

void ComparisonMaps::addTo(Canvas& canvas, const Theme& theme) const {
    for (const MapPanels& panels : panels_)
        panels.addTo(canvas, theme);
    canvas.addDrawing([this, theme](QPainter& painter) {
        drawChangeMarks(painter, *scene_, panels_.back(), step_, theme);
        for (const Caption& caption : captions_) {
            const QFont strong = scaledFont(caption.ofPanel ? 0.95 : 1, !caption.ofPanel);
            // The value tells panels apart, so it is the name that gives way.
            const QString text =
                QFontMetricsF(strong).elidedText(caption.strong, Qt::ElideLeft, caption.rect.width());
            drawLabel(painter, caption.rect, Qt::AlignLeft, text, strong, theme.ink);
            const QRectF rest =
                QRectF(caption.rect)
                    .adjusted(text.isEmpty() ? 0 : textWidth(text, strong) + 0.6 * em(), 0, 0, 0);
            if (rest.width() > 3 * em())
                drawLabel(painter, rest, Qt::AlignLeft, caption.weak, scaledFont(0.92), theme.muted);
        }
    });
}

} // namespace plateau::ui
