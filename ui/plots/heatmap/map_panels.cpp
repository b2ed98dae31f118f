#include "ui/plots/heatmap/map_panels.h"

#include "core/analysis/data/cell_names.h"
#include "core/report/cell_facts.h"
#include "core/report/wording.h"
#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/plots/canvas/canvas.h"
#include "ui/plots/canvas/glyphs.h"
#include "ui/plots/canvas/index_ticks.h"
#include "ui/plots/canvas/panel_title.h"
#include "ui/plots/heatmap/heatmap.h"
#include "ui/plots/heatmap/map_marks.h"
#include "ui/plots/heatmap/rule_marks.h"

#include <QPainter>

namespace plateau::ui {

MapPanels::MapPanels(std::shared_ptr<const Scene> scene, std::vector<PanelBox> boxes,
                     const std::optional<MapZoom>& zoom)
    : scene_(std::move(scene)), boxes_(std::move(boxes)), zoom_(zoom.value_or(MapZoom::whole(*scene_))) {}

void MapPanels::addTo(Canvas& canvas, const Theme& theme) const {
    if (boxes_.empty())
        return;
    const auto& axes = scene_->grid().axes();
    const QSize size = boxes_.front().plot.size();
    PlotAxis across{.span = zoom_.across};
    PlotAxis up{.span = zoom_.up};
    if (scene_->xAxis())
        across.ticks = indexTicks(axes[*scene_->xAxis()], across.span, size.width(), Qt::Horizontal);
    if (scene_->yAxis())
        up.ticks = indexTicks(axes[*scene_->yAxis()], up.span, size.height(), Qt::Vertical);
    const Arrangement names = scene_->arrangement();
    // A name too long for one panel is written once, along all of them.
    const QFont font = scaledFont(0.92);
    const bool onceX = textWidth(qs(names.x), font) > size.width();
    const bool onceY = textWidth(qs(names.y), font) > size.height() + em();
    QRect namedX;
    QRect namedY;
    for (const PanelBox& box : boxes_) {
        namedX |= box.namesX && onceX ? box.plot : QRect();
        namedY |= box.namesY && onceY ? box.plot : QRect();
        across.name = box.namesX && !onceX ? qs(names.x) : "";
        across.labelled = box.ticksX;
        up.name = box.namesY && !onceY ? qs(names.y) : "";
        up.labelled = box.ticksY;
        canvas.addPlot(box.plot, across, up,
                       [scene = scene_, box, theme](QPainter& painter, const Frame& frame) {
                           drawHeatmap(painter, frame, *scene, box.panel, theme);
                           if (scene->panelAxis() && !box.title.isEmpty())
                               drawPanelTitle(painter, box.title, *scene, box.panel, theme);
                       });
    }
    canvas.addDrawing([=, labels = onceY ? widestTick(up.ticks) : 0](QPainter& painter) {
        const QColor ink = mix(theme.ink, theme.muted, 0.4);
        if (!namedX.isNull())
            drawLabel(painter, QRectF(namedX.left(), namedX.bottom() + ems(1.6), namedX.width(), ems(1.3)),
                      Qt::AlignHCenter, qs(names.x), font, ink);
        if (namedY.isNull())
            return;
        painter.save();
        painter.translate(namedY.left() - labels - 8 - ems(1.3), namedY.bottom() + ems(1.2));
        painter.rotate(-90);
        drawLabel(painter, QRectF(0, 0, namedY.height() + ems(2), ems(1.3)), Qt::AlignHCenter, qs(names.y),
                  font, ink);
        painter.restore();
    });
}

std::optional<Frame> MapPanels::frameOf(std::size_t cell) const {
    for (const PanelBox& box : boxes_)
        if (box.panel == scene_->placeOf(cell).panel)
            return Frame{box.plot, zoom_.across, zoom_.up};
    return std::nullopt;
}

void MapPanels::drawRing(QPainter& painter, std::size_t cell, bool selected, const Theme& theme) const {
    const auto frame = frameOf(cell);
    if (!frame)
        return;
    drawCellRing(painter, *frame, scene_->placeOf(cell), selected, theme);
    if (selected && !isTight(*frame))
        drawMapEdges(painter, *frame, *scene_, scene_->placeOf(cell).panel);
}

QRectF MapPanels::rectOf(std::size_t cell) const {
    const auto frame = frameOf(cell);
    return frame ? cellRect(*frame, scene_->placeOf(cell)) : QRectF();
}

std::optional<MapHit> MapPanels::hit(QPoint point) const {
    for (const PanelBox& box : boxes_) {
        if (!box.plot.contains(point))
            continue;
        const Frame frame{box.plot, zoom_.across, zoom_.up};
        const QPointF at = frame.valueAt(QPointF(point) + QPointF(0.5, 0.5));
        return MapHit{scene_->cellAt({box.panel, nearestIndex(at.x(), scene_->columns()),
                                      nearestIndex(at.y(), scene_->rows())}),
                      frame};
    }
    return std::nullopt;
}

void drawPanelsNote(QPainter& painter, const FigureLayout& layout, const Scene& scene, bool exported,
                    const Theme& theme) {
    if (layout.note.isEmpty())
        return;
    const std::string first = formatCount(layout.panels.front().panel + 1);
    const std::string shown = layout.panels.size() == 1
                                  ? "Panel " + first
                                  : "Panels " + first + " to " + formatCount(layout.panels.back().panel + 1);
    drawLabel(painter, layout.note, Qt::AlignLeft,
              qs(shown + " of " + formatCount(scene.panels())) +
                  (exported ? "; the others do not fit." : ". Page Up and Page Down reach the others."),
              scaledFont(0.9), theme.caution);
}

QString cellHoverText(const Scene& scene, std::size_t cell) {
    const Grid& grid = scene.grid();
    std::vector<std::string> settings;
    for (std::size_t axis = 0; axis < grid.axes().size(); ++axis)
        settings.push_back(grid.axes()[axis].name + " = " + grid.at(cell)[axis].text());
    std::vector<std::string> lines{join(settings, ",  "), hiddenSettings(grid, cell)};
    const std::string standing = cellStanding(grid, scene.reading(), cell);
    if (grid[cell].state == CellState::measured) {
        lines.push_back(medianWithSpread(grid.summary(cell), scaleOf(grid)));
        lines.push_back((cell == scene.reading().yardstick ? "fastest"
                                                           : formatLoss(scene.reading().loss(grid, cell)) +
                                                                 (scene.look(cell).tied ? ", a tie" : "")) +
                        " · " + standing + (scene.look(cell).noisy ? " · noisy" : ""));
    } else {
        lines.push_back(standing);
        if (grid[cell].configuration != nullptr)
            lines.push_back(grid.table().reason(*grid[cell].configuration));
    }
    if (scene.scale().describe && scene.look(cell).colour.isValid())
        lines.push_back(scene.scale().describe(cell).toStdString());
    for (const QString& rule : rulesAt(scene.rules(), cell))
        lines.push_back(rule.toStdString());
    std::erase(lines, "");
    for (auto& line : lines)
        line = oneLine(line, 80);
    return qs(join(lines, "\n"));
}

} // namespace plateau::ui
