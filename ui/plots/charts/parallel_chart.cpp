#include "core/report/wording.h"
#include "ui/common/strings.h"
#include "ui/plots/canvas/canvas.h"
#include "ui/plots/canvas/glyphs.h"
#include "ui/plots/charts/charts.h"
#include "ui/plots/charts/parallel_plot.h"
#include "ui/plots/scene_findings.h"

#include <QPainter>

namespace plateau::ui {
namespace {

class ParallelChart : public Chart {
public:
    ParallelChart(FigureContent content, const Bundles& bundles)
        : content_(std::move(content)), scene_(*content_.scene), plot_(scene_, bundles) {}

    FigureText text() const override {
        const Grid& grid = scene_.grid();
        return {qs(headline(grid, scene_.reading())), qs(subline(grid, scene_.reading())),
                groupCaption(grid,
                             {scene_.brush().empty() ? "" : "brushed to " + describeBrush(scene_.brush())})};
    }

    int heightFor(int width, int tallest) override {
        return std::min(tallest,
                        static_cast<int>(key().heightFor(width)) + std::max(ems(20), width * 36 / 100));
    }

    void addTo(Canvas& canvas, const QRect& whole, const Theme& theme) override {
        // On screen the map goes with it where there is room, to show what the brush holds.
        const int below = !content_.exported && whole.height() >= ems(34) ? whole.height() * 42 / 100 : 0;
        const QRect area = whole.adjusted(0, 0, 0, -below);
        const Legend legend = key();
        const auto keyHeight = static_cast<int>(legend.heightFor(area.width()));
        plot_.place(area.adjusted(0, 0, 0, -keyHeight - ems(0.4)));
        canvas.addDrawing([=, this](QPainter& painter) {
            plot_.draw(painter, content_.selected, theme);
            legend.draw(painter, QRect(area.left(), area.bottom() + 1 - keyHeight, area.width(), keyHeight),
                        theme);
        });
        if (below > 0)
            addMaps(canvas, whole.adjusted(0, area.height() + ems(0.7), 0, 0), theme);
    }

    std::optional<Probe> probe(QPoint point) const override {
        const auto hit = panels_.hit(point);
        if (!hit)
            return plot_.probe(point);
        const Point at = scene_.grid().pointAt(hit->cell);
        return Probe{hoverText(scene_, at, hit->cell), panels_.rectOf(hit->cell), at};
    }

    std::optional<Brush> brushed(QPoint from, QPoint to) const override { return plot_.brushed(from, to); }

private:
    Legend key() const {
        auto entries = plot_.key(content_.selected == scene_.focus() && scene_.reading().pick != nullptr
                                     ? "steadiest pick"
                                     : "selection");
        if (!content_.exported && scene_.brush().empty())
            entries.push_back({"Drag along an axis to brush", [](QPainter&, const QRectF&, const Theme&) {}});
        return {{}, entries};
    }

    void addMaps(Canvas& canvas, const QRect& whole, const Theme& theme) {
        const QRect area = addHiddenAxesLabel(&canvas, whole, hiddenAxesLabel(scene_.grid()), theme);
        const auto cell = content_.selectedCell();
        FigureLayout layout;
        layOutMaps(area, scene_, Legend(), scene_.placeOf(cell.value_or(0)).panel, layout);
        panels_ = MapPanels(content_.scene, layout.panels);
        panels_.addTo(canvas, theme);
        canvas.addDrawing([=, this](QPainter& painter) {
            drawPanelsNote(painter, layout, scene_, false, theme);
            if (cell)
                panels_.drawRing(painter, *cell, true, theme);
        });
    }

    FigureContent content_;
    const Scene& scene_;
    ParallelPlot plot_;
    MapPanels panels_;
};

} // namespace

std::unique_ptr<Chart> parallelChart(const FigureContent& content) {
    const Bundles* bundles = content.scene->findings().bundles(*content.scene);
    return bundles != nullptr ? std::make_unique<ParallelChart>(content, *bundles) : nullptr;
}

} // namespace plateau::ui
