#include "ui/plots/figure.h"

#include "ui/common/strings.h"
#include "ui/plots/canvas.h"
#include "ui/plots/glyphs.h"
#include "ui/plots/heatmap.h"
#include "ui/plots/index_ticks.h"
#include "ui/plots/panel_title.h"
#include "ui/plots/slice_painter.h"

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace plateau::ui {
namespace {

std::size_t nearestIndex(double value, std::size_t count) {
    return static_cast<std::size_t>(std::clamp(std::round(value), 0.0, static_cast<double>(count) - 1));
}

QMap<double, QString> stripTicks(double reach) {
    return {{-reach, qs(formatLoss(-reach / 100))}, {reach, qs(formatLoss(reach / 100))}};
}

double sliceLabelWidth(const Slices& slices, const Span& shown) {
    double widest = 0;
    for (const auto& ticks : {roundTicks(shown, 10), stripTicks(slices.magnified)})
        for (const QString& label : ticks)
            widest = std::max(widest, textWidth(label, tickFont()));
    return widest;
}

} // namespace

Figure::Figure(QWidget* parent) : canvas_(std::make_unique<Canvas>(parent)) {}

Figure::~Figure() = default;

void Figure::show(FigureContent content, QSize size) {
    canvas_->reset(size, content.theme);
    legend_.reset();
    slices_.reset();
    layout_ = {};
    hovered_.reset();
    content_ = std::move(content);
    const QMargins margins =
        content_.text.headline.isEmpty() ? QMargins(16, 6, 18, 4) : QMargins(30, 20, 30, 18);
    const QRect area = addText(QRect(QPoint(), size) - margins * (em() / 12.0));
    if (const Scene* scene = content_.scene.get()) {
        legend_.emplace(*scene);
        if (content_.selected && scene->reading().best && scene->grid().size() > 1)
            slices_ = slicesThrough(*scene, *content_.selected);
        const double labels =
            slices_ ? sliceLabelWidth(*slices_, content_.wholeRange ? slices_->whole : slices_->zoomed) : 0;
        layout_ = layOut(area, content_.kind, *scene, *legend_, slices_ ? &*slices_ : nullptr, labels,
                         scene->placeOf(content_.selected.value_or(0)).panel);
        addMaps();
        addSlices();
    }
    canvas_->refresh();
}

QRect Figure::addText(QRect area) {
    const auto add = [&](const QString& text, const QFont& font, const QColor& colour, bool atTop) {
        if (text.isEmpty())
            return;
        const QFontMetrics metrics(font);
        const int height =
            std::min(metrics.boundingRect(area, Qt::TextWordWrap, text).height(), 4 * metrics.lineSpacing());
        const QRect rect(area.left(), atTop ? area.top() : area.bottom() - height, area.width(), height);
        canvas_->addDrawing([=](QPainter& painter) {
            painter.setFont(font);
            painter.setPen(colour);
            painter.drawText(rect, Qt::TextWordWrap, text);
        });
        area.adjust(0, atTop ? height + em() / 2 : 0, 0, atTop ? 0 : -height - em());
    };
    add(content_.text.headline, scaledFont(1.55, true), content_.theme.ink, true);
    add(content_.text.detail, scaledFont(1.08), content_.theme.muted, true);
    if (!content_.text.headline.isEmpty())
        area.adjust(0, em() / 2, 0, 0);
    add(content_.text.caption, scaledFont(0.9), content_.theme.muted, false);
    return area;
}

Frame Figure::mapFrame(const PanelBox& box) const {
    const MapZoom zoom = content_.zoom.value_or(
        MapZoom{Span::ofIndices(content_.scene->columns()), Span::ofIndices(content_.scene->rows())});
    return {box.plot, zoom.across, zoom.up};
}

void Figure::addMaps() {
    if (layout_.panels.empty())
        return;
    const Scene& scene = *content_.scene;
    const auto& axes = scene.grid().axes();
    const Frame shared = mapFrame(layout_.panels.front());
    PlotAxis across{.span = shared.across};
    PlotAxis up{.span = shared.up};
    if (scene.xAxis())
        across.ticks = indexTicks(axes[*scene.xAxis()], across.span, shared.rect.width(), Qt::Horizontal);
    if (scene.yAxis())
        up.ticks = indexTicks(axes[*scene.yAxis()], up.span, shared.rect.height(), Qt::Vertical);
    const Arrangement names = scene.arrangement();
    for (const PanelBox& box : layout_.panels) {
        across.name = box.namesX ? qs(names.x) : "";
        up.name = box.namesY ? qs(names.y) : "";
        up.labelled = box.ticksY;
        canvas_->addPlot(box.plot, across, up, [this, box](QPainter& painter, const Frame& frame) {
            const Scene& shown = *content_.scene;
            drawHeatmap(painter, frame, shown, box.panel,
                        content_.ringSelected ? content_.selected : std::nullopt, content_.theme);
            if (shown.panelAxis())
                drawPanelTitle(painter, box.title, shown, box.panel, content_.theme);
        });
    }
    const QString note =
        QString(content_.text.headline.isEmpty()
                    ? "Panels %1 to %2 of %3. Page Up and Page Down reach the others."
                    : "Panels %1 to %2 of %3; there is no room for the others.")
            .arg(qs(formatCount(layout_.panels.front().panel + 1)),
                 qs(formatCount(layout_.panels.back().panel + 1)), qs(formatCount(scene.panels())));
    canvas_->addDrawing([this, note](QPainter& painter) {
        legend_->draw(painter, layout_.legend, content_.theme);
        if (!layout_.note.isEmpty())
            drawLabel(painter, layout_.note, Qt::AlignLeft, note, scaledFont(0.9), content_.theme.caution);
    });
    canvas_->addOverlay([this](QPainter& painter) {
        if (hovered_ && hovered_ != content_.selected)
            for (const PanelBox& box : layout_.panels)
                if (const Place place = content_.scene->placeOf(*hovered_); place.panel == box.panel)
                    drawCellRing(painter, mapFrame(box), place, false, content_.theme);
    });
}

void Figure::addSlices() {
    if (layout_.slices.empty())
        return;
    for (std::size_t i = 0; i < layout_.slices.size(); ++i)
        addSlice(slices_->slices[i], layout_.slices[i], i == 0);
    canvas_->addDrawing([this](QPainter& painter) {
        drawSliceHeading(painter, layout_.sliceHeading, *content_.scene, *slices_,
                         content_.wholeRange ? slices_->whole : slices_->zoomed, content_.theme);
    });
}

void Figure::addSlice(const Slice& slice, const SliceBox& box, bool first) {
    const Grid& grid = content_.scene->grid();
    const GridAxis& axis = grid.axes()[slice.axis];
    const Span along = Span::ofIndices(slice.points.size());
    const PlotAxis across{.span = along,
                          .ticks = indexTicks(axis, along, box.plot.width(), Qt::Horizontal),
                          .name = qs(axis.name),
                          .drawn = true};
    const Span shown = content_.wholeRange ? slices_->whole : slices_->zoomed;
    const double labels = sliceLabelWidth(*slices_, shown);
    const std::string& unit = slices_->scale.unit();
    const PlotAxis up{.span = shown,
                      .ticks = roundTicks(shown, std::min(box.plot.height() / (2.2 * em()), 8.0)),
                      .name = first ? qs(unit.empty() ? grid.metric().name : unit) : "",
                      .labelled = first,
                      .ruled = true,
                      .labelRoom = labels};
    canvas_->addPlot(box.plot, box.strip.isEmpty() ? across : PlotAxis{.span = along, .drawn = true}, up,
                     [this, &slice](QPainter& painter, const Frame& frame) {
                         drawSlice(painter, frame, *content_.scene, *slices_, slice, content_.theme);
                     });
    if (box.strip.isEmpty())
        return;
    const PlotAxis percent{.span = {-1.3 * slices_->magnified, 1.3 * slices_->magnified},
                           .ticks = stripTicks(slices_->magnified),
                           .name = first ? "spread" : "",
                           .labelled = first,
                           .labelRoom = labels};
    canvas_->addPlot(box.strip, across, percent, [this, &slice](QPainter& painter, const Frame& frame) {
        drawSpreadStrip(painter, frame, *slices_, slice, content_.theme);
    });
}

void Figure::hover(std::optional<std::size_t> cell) {
    if (std::exchange(hovered_, cell) != cell)
        canvas_->refreshOverlay();
}

void Figure::render(QPaintDevice& device, double scale) {
    canvas_->render(device, scale);
}

std::optional<Figure::Hit> Figure::hit(QPoint point) const {
    const QPointF middle = QPointF(point) + QPointF(0.5, 0.5);
    for (const PanelBox& box : layout_.panels) {
        if (!box.plot.contains(point))
            continue;
        const Scene& scene = *content_.scene;
        const QPointF at = mapFrame(box).valueAt(middle);
        return Hit{scene.cellAt({box.panel, nearestIndex(at.x(), scene.columns()),
                                 nearestIndex(at.y(), scene.rows())}),
                   mapFrame(box)};
    }
    for (std::size_t i = 0; i < layout_.slices.size(); ++i) {
        const QRect rect = layout_.slices[i].plot | layout_.slices[i].strip;
        const auto& points = slices_->slices[i].points;
        const Frame frame{rect, Span::ofIndices(points.size())};
        if (rect.contains(point))
            return Hit{points[nearestIndex(frame.valueAt(middle).x(), points.size())].cell};
    }
    return std::nullopt;
}

QRectF Figure::rectOf(std::size_t cell) const {
    for (const PanelBox& box : layout_.panels)
        if (const Place place = content_.scene->placeOf(cell); place.panel == box.panel)
            return cellRect(mapFrame(box), place);
    return {};
}

} // namespace plateau::ui
