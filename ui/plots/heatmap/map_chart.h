#pragma once

#include "ui/plots/canvas/chart.h"
#include "ui/plots/export/captions.h"
#include "ui/plots/heatmap/map_panels.h"

namespace plateau::ui {

/// What to draw of a scene.
struct FigureContent {
    std::shared_ptr<const Scene> scene;
    FigureKind kind = FigureKind::overview;
    /// What the slices go through. The scene's grid passes through it too.
    std::optional<Point> selected;
    std::optional<MapZoom> zoom;
    /// Whether curves show every point rather than the plateau's surroundings.
    bool wholeRange = false;
    /// Whether it stands alone, with nothing to click and no key to press.
    bool exported = false;
    Theme theme = Theme::light();

    std::optional<std::size_t> selectedCell() const {
        return selected ? scene->grid().cellOf(*selected) : std::nullopt;
    }
};

/// Heatmaps with their legend, slices, or both.
class MapChart : public Chart {
public:
    explicit MapChart(FigureContent content);

    FigureText text() const override;
    int heightFor(int width, int tallest) override;
    void addTo(Canvas& canvas, const QRect& whole, const Theme& theme) override;
    std::optional<Probe> probe(QPoint point) const override;

    /// Replaces only the slices and the ring, in the canvas's detail. False where the heatmaps must change
    /// too.
    bool reselect(Canvas& canvas, const Point& at, bool wholeRange);

    const FigureLayout& layout() const { return layout_; }
    const MapPanels& panels() const { return panels_; }

private:
    /// Says what the hidden axes are at.
    QString label() const;
    bool hasSlices() const;
    bool hasMaps() const { return content_.kind != FigureKind::slices || !hasSlices(); }
    void addDetail(Canvas& canvas);
    void addSlice(Canvas& canvas, const Slice& slice, const SliceBox& box);
    const Span& shown() const { return content_.wholeRange ? slices_->whole : slices_->zoomed; }

    FigureContent content_;
    Legend legend_;
    MapPanels panels_;
    std::optional<Slices> slices_;
    Legend sliceKey_;
    QRect sliceArea_;
    /// In a window too low for both.
    bool slicesGaveWay_ = false;
    FigureLayout layout_;
};

} // namespace plateau::ui
