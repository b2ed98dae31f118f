#pragma once

#include "ui/plots/heatmap/map_chart.h"

class QPaintDevice;
class QWidget;

namespace plateau::ui {

/// The chart of the content's kind; null where the scene has nothing of the kind.
std::unique_ptr<Chart> makeChart(const FigureContent& content);

/// A scene's chart on a canvas of its own, redrawn as little as a change allows.
class Figure {
public:
    /// Its widget becomes a child of `parent`, which must outlive it.
    explicit Figure(QWidget* parent = nullptr);
    ~Figure();

    void show(FigureContent content, QSize size);
    /// Frames what lies under the mouse, and redraws nothing else.
    void hover(const std::optional<Probe>& probe);
    /// Draws what was last shown, magnified by `scale`.
    void render(QPaintDevice& device, double scale);

    /// What the chart shows, in words; empty with no scene.
    FigureText text() const { return chart_ ? chart_->text() : FigureText(); }
    /// Empty unless it shows heatmaps or slices.
    const FigureLayout& layout() const;
    /// The cell of a heatmap that can be zoomed.
    std::optional<MapHit> hit(QPoint point) const {
        return maps_ != nullptr ? maps_->panels().hit(point) : std::nullopt;
    }
    std::optional<Brush> brushed(QPoint from, QPoint to) const {
        return chart_ ? chart_->brushed(from, to) : std::nullopt;
    }
    std::optional<Probe> probe(QPoint point) const { return chart_ ? chart_->probe(point) : std::nullopt; }
    /// Where a cell lies on its heatmap; empty when its panel is not shown.
    QRectF rectOf(std::size_t cell) const {
        return maps_ != nullptr ? maps_->panels().rectOf(cell) : QRectF();
    }

private:
    void drawHover(QPainter& painter) const;

    std::unique_ptr<Chart> chart_;
    /// The same chart, where it is of that kind.
    MapChart* maps_ = nullptr;
    std::unique_ptr<Canvas> canvas_;
    FigureContent content_;
    QSize size_;
    QFont font_;
    Probe hovered_;
};

} // namespace plateau::ui
