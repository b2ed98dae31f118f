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
#include <fmt/core.h>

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

QString hiddenAxesLabel(const Grid& grid) {
    if (grid.isPlane()) {
        const QString text = qs(oneLine(hiddenAxesText(grid), 600));
        return text.left(1).toUpper() + text.mid(1);
    }
    return qs(oneLine(fmt::format("{} of the hidden axes: {}",
                                  grid.collapse() == Collapse::best ? "Best" : "Median",
                                  joinAsList(axisNames(grid.terrain(), grid.hiddenAxes()))),
                      600));
}

QRect addHiddenAxesLabel(Canvas* canvas, const QRect& area, const QString& text, const Theme& theme) {
    const QFont font = scaledFont(0.92);
    const QStringList lines = wrapText(unbroken(text), font, area.width()).mid(0, 4);
    if (canvas != nullptr)
        canvas->addDrawing([=](QPainter& painter) {
            drawLines(painter, area.topLeft(), lines, font, mix(theme.ink, theme.muted, 0.4));
        });
    return area.adjusted(0, static_cast<int>(lines.size()) * linePitch(font), 0, 0);
}

QString hoverText(const Scene& scene, const Point& at, std::optional<std::size_t> cell) {
    constexpr std::size_t toALine = 4;
    const Reading& reading = scene.reading();
    const Terrain& terrain = scene.terrain();
    std::vector<Pin> shown;
    for (const GridAxis& axis : scene.grid().axes())
        shown.push_back({axis.name, axis.values.at(terrain.coordinateOf(axis.source, at[axis.source]))});
    std::vector<std::string> lines{formatPins(shown)};
    const auto hidden = hiddenSettings(scene.grid(), at);
    for (auto first = hidden.begin(); first < hidden.end();
         first += std::min<std::ptrdiff_t>(toALine, hidden.end() - first))
        lines.push_back(formatPins({first, first + std::min<std::ptrdiff_t>(toALine, hidden.end() - first)}));
    const Configuration* own = terrain.find(at);
    const std::string standing = standingOf(reading, at);
    if (stateOf(own) == CellState::measured) {
        lines.push_back(medianWithSpread(terrain.summary(*own), scaleOf(terrain)));
        lines.push_back((own == reading.yardstick ? "fastest"
                                                  : formatLoss(reading.loss(*own)) +
                                                        (reading.tiesWithFastest(*own) ? ", a tie" : "")) +
                        " · " + standing + (reading.isNoisy(*own) ? " · noisy" : ""));
    } else {
        lines.push_back(standing);
        lines.push_back(own != nullptr ? terrain.table().reason(*own) : "");
    }
    if (cell && scene.grid()[*cell].standsIn)
        lines.emplace_back("the nearest that is allowed here; the held values are not");
    if (cell && scene.scale().describe && scene.look(*cell).colour.isValid())
        lines.push_back(scene.scale().describe(*cell).toStdString());
    for (const QString& rule : rulesAt(scene.rules(), own))
        lines.push_back(rule.toStdString());
    std::erase(lines, "");
    for (auto& line : lines)
        line = oneLine(line, 80);
    return qs(join(lines, "\n"));
}

} // namespace plateau::ui
