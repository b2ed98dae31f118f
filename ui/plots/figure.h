#pragma once

#include "ui/plots/figure_layout.h"

#include <memory>

class QPaintDevice;
class QWidget;

namespace plateau::ui {

class Canvas;

/// The words that let an exported figure stand alone. The window shows them outside the figure.
struct FigureText {
    QString headline;
    QString detail;
    QString caption;
};

/// The part of every panel that is shown.
struct MapZoom {
    Span across;
    Span up;
};

struct FigureContent {
    std::shared_ptr<const Scene> scene;
    FigureKind kind = FigureKind::overview;
    /// The cell that the slices go through.
    std::optional<std::size_t> selected;
    bool ringSelected = true;
    std::optional<MapZoom> zoom;
    /// Whether slices show every point rather than the plateau's surroundings.
    bool wholeRange = false;
    FigureText text;
    Theme theme = Theme::light();
};

/// Heatmaps, legend and slices on one QCustomPlot. Screen and export both draw through it.
class Figure {
public:
    struct Hit {
        std::size_t cell = 0;
        /// The panel's frame, where the point is on a heatmap rather than a slice.
        std::optional<Frame> map;
    };

    /// Its widget becomes a child of `parent`, which must outlive it.
    explicit Figure(QWidget* parent = nullptr);
    ~Figure();

    void show(FigureContent content, QSize size);
    /// Redraws only the ring under the mouse.
    void hover(std::optional<std::size_t> cell);
    /// Draws what was last shown, magnified by `scale`.
    void render(QPaintDevice& device, double scale);

    const FigureLayout& layout() const { return layout_; }
    std::optional<Hit> hit(QPoint point) const;
    /// Where a cell lies on its heatmap; empty when its panel is not shown.
    QRectF rectOf(std::size_t cell) const;

private:
    Frame mapFrame(const PanelBox& box) const;
    QRect addText(QRect area);
    void addMaps();
    void addSlices();
    void addSlice(const Slice& slice, const SliceBox& box, bool first);

    std::unique_ptr<Canvas> canvas_;
    FigureContent content_;
    std::optional<Legend> legend_;
    std::optional<Slices> slices_;
    FigureLayout layout_;
    std::optional<std::size_t> hovered_;
};

} // namespace plateau::ui
