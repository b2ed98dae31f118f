#pragma once

#include "ui/compare/comparison_maps.h"
#include "ui/compare/comparison_slices.h"
#include "ui/plots/canvas/chart.h"

namespace plateau::ui {

struct ComparisonLook {
    /// The overview, the heatmaps or the slices.
    FigureKind kind = FigureKind::overview;
    /// What the maps and the slices go through; by default the group's focus.
    std::optional<Point> through;
    bool wholeRange = false;
};

/// Both builds' heatmaps, the map of the change, and overlaid slices. Screen and export both draw through it.
class ComparisonChart : public Chart {
public:
    /// Throws Error for another kind than those three.
    ComparisonChart(std::shared_ptr<const ComparisonScene> scene, const ComparisonLook& look,
                    bool onScreen = false);

    FigureText text() const override;
    int heightFor(int width, int tallest) override;
    void addTo(Canvas& canvas, const QRect& whole, const Theme& theme) override;
    std::optional<Probe> probe(QPoint point) const override;

    /// Moves the ring and the slices, without drawing the maps again. False where other panels must be shown.
    bool reselect(Canvas& canvas, std::size_t through, const Theme& theme);
    /// Frames a cell in every map and slice.
    void drawHover(QPainter& painter, std::size_t place, const Theme& theme) const;
    bool inSlices(QPoint point) const { return slices_ && slices_->hit(point); }
    /// Where a cell lies on one of the maps; empty where it is not shown.
    QRectF rectOf(std::size_t map, std::size_t place) const { return maps_.panels(map).rectOf(place); }

private:
    QString label() const;
    void addSelection(Canvas& canvas, const Theme& theme);

    std::shared_ptr<const ComparisonScene> scene_;
    std::size_t through_;
    bool wholeRange_;
    bool onScreen_;
    bool withSlices_;
    bool withMaps_;
    ComparisonMaps maps_;
    std::optional<ComparisonSlices> slices_;
    QRect sliceArea_;
};

/// For exports and reports: one of the comparison's groups, arranged as its view's axes ask.
std::unique_ptr<Chart> comparisonChart(const std::shared_ptr<const Comparison>& comparison, std::size_t group,
                                       const ComparisonLook& look = {});

} // namespace plateau::ui
