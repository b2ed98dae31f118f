#include "ui/plots/figure.h"

#include "ui/plots/canvas/canvas.h"
#include "ui/plots/charts/charts.h"

#include <QPainter>

namespace plateau::ui {

std::unique_ptr<Chart> makeChart(const FigureContent& content) {
    if (content.kind <= FigureKind::slices)
        return std::make_unique<MapChart>(content);
    if (!supports(*content.scene, content.kind))
        return nullptr;
    switch (content.kind) {
    case FigureKind::blockSize: return blockSizeChart(content);
    case FigureKind::shapes: return shapesChart(content);
    case FigureKind::sizes: return sizesChart(content);
    case FigureKind::parallel: return parallelChart(content);
    case FigureKind::progress: return progressChart(content);
    case FigureKind::ship: return shipmentChart(content);
    case FigureKind::importance: return importanceChart(content);
    case FigureKind::counters: return countersChart(content);
    case FigureKind::roofline: return rooflineChart(content);
    case FigureKind::energy: return energyChart(content);
    default: return breakdownChart(content);
    }
}

Figure::Figure(QWidget* parent) : canvas_(std::make_unique<Canvas>(parent)) {}

Figure::~Figure() = default;

void Figure::show(FigureContent content, QSize size) {
    const bool sameMaps = maps_ != nullptr && size == size_ && font_ == scaledFont(1) &&
                          content.scene == content_.scene && content.kind == content_.kind &&
                          content.zoom == content_.zoom && content.theme.paper == content_.theme.paper;
    content_ = std::move(content);
    if (sameMaps && content_.selected && maps_->reselect(*canvas_, *content_.selected, content_.wholeRange)) {
        canvas_->refreshDetail();
        canvas_->refreshOverlay();
        return;
    }
    size_ = size;
    font_ = scaledFont(1);
    canvas_->reset(size, content_.theme);
    chart_ = content_.scene ? makeChart(content_) : nullptr;
    if (content_.scene && !chart_)
        chart_ = std::make_unique<MapChart>(content_);
    maps_ = dynamic_cast<MapChart*>(chart_.get());
    hovered_ = {};
    if (chart_) {
        QRect area = QRect(QPoint(), size) - QMargins(16, 6, 18, 4) * (em() / 12.0);
        // The window's own headline speaks of the plateau only.
        if (maps_ == nullptr && content_.kind != FigureKind::parallel) {
            const FigureText words = chart_->text();
            area = addFigureText(canvas_.get(), area, {.detail = words.headline + ". " + words.detail},
                                 content_.theme);
        }
        chart_->addTo(*canvas_, area, content_.theme);
        canvas_->addOverlay([this](QPainter& painter) { drawHover(painter); });
    }
    canvas_->refresh();
}

void Figure::drawHover(QPainter& painter) const {
    if (maps_ != nullptr && hovered_.cell && hovered_.cell != content_.selectedCell())
        maps_->panels().drawRing(painter, *hovered_.cell, false, content_.theme);
    if (hovered_.outline.isEmpty())
        return;
    painter.setPen(QPen(content_.theme.accent, 1.2));
    painter.setBrush(withAlpha(content_.theme.accent, 0.08));
    painter.drawRoundedRect(hovered_.outline, 3, 3);
}

void Figure::hover(const std::optional<Probe>& probe) {
    const Probe before = std::exchange(hovered_, probe.value_or(Probe()));
    if (before.cell != hovered_.cell || before.outline != hovered_.outline)
        canvas_->refreshOverlay();
}

void Figure::render(QPaintDevice& device, double scale) {
    canvas_->render(device, scale);
}

const FigureLayout& Figure::layout() const {
    static const FigureLayout none;
    return maps_ != nullptr ? maps_->layout() : none;
}

} // namespace plateau::ui
