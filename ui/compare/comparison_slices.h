#pragma once

#include "ui/compare/comparison_scene.h"
#include "ui/plots/canvas/legend.h"
#include "ui/plots/slices/series.h"

namespace plateau::ui {

class Canvas;

/// Both builds along each axis through one cell. Real spreads vanish at the curves' scale, so a strip under
/// each slice shows both builds' bands again, magnified around the first's median.
class ComparisonSlices {
public:
    ComparisonSlices(std::shared_ptr<const ComparisonScene> scene, std::size_t through, bool wholeRange);

    /// Whether the scene has any to show.
    static bool possible(const ComparisonScene& scene);
    int heightFor(int width, bool alone) const;
    /// It must outlive the canvas's use of what it adds.
    void addTo(Canvas& canvas, const QRect& area, const Theme& theme);

    std::optional<std::size_t> hit(QPoint point) const;
    /// A cell's column in each slice that has it.
    std::vector<QRectF> columnsOf(std::size_t place) const;

private:
    struct Cut {
        std::size_t axis = 0;
        std::vector<std::size_t> places;
        Both<std::vector<SeriesPoint>> curves;
        /// In per cent of the first's median.
        Both<std::vector<SeriesPoint>> changes;
        QRect rect;
    };

    void chooseRanges(bool wholeRange);
    QString title() const;
    Legend key(const Theme& theme, bool withFloor = true) const;
    bool stacked(int width) const;
    void drawCurves(QPainter& painter, const Frame& frame, const Cut& cut, const Theme& theme) const;
    void drawChanges(QPainter& painter, const Frame& frame, const Cut& cut, const Theme& theme) const;

    std::shared_ptr<const ComparisonScene> scene_;
    std::size_t through_;
    Scale scale_;
    std::vector<Cut> cuts_;
    Span shown_;
    /// Empty where no cell of the slices was measured by both.
    std::optional<Span> changed_;
    bool hasSamples_ = false;
    bool hasSpread_ = false;
};

} // namespace plateau::ui
