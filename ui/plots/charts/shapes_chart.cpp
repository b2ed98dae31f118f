#include "core/analysis/data/cell_names.h"
#include "core/report/cell_facts.h"
#include "core/report/wording.h"
#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/plots/canvas/canvas.h"
#include "ui/plots/canvas/glyphs.h"
#include "ui/plots/canvas/ruler.h"
#include "ui/plots/charts/charts.h"
#include "ui/plots/charts/shape_table.h"
#include "ui/plots/scene_findings.h"

#include <QPainter>

namespace plateau::ui {
namespace {

constexpr std::size_t leadingTiles = 10;
constexpr std::size_t mostShapesOnHover = 16;

class ShapesChart : public Chart {
public:
    ShapesChart(FigureContent content, const ShapeFindings& found)
        : content_(std::move(content)), found_(found), across_(found.across), worst_(*found.worst),
          table_(across_, worst_) {}

    FigureText text() const override {
        Span levels = emptySpan;
        for (const GroupAnalysis& shape : across_.shapes)
            widen(levels, shape.reading.level);
        const std::string least = formatPercent(levels.low);
        const std::string greatest = formatPercent(levels.high);
        return textFrom(
            acrossShapesSentences(across_), 2,
            groupsCaption(across_.shapes, {std::string("each slowdown is against the fastest on its shape") +
                                               (hasSpikes() ? ", spikes aside" : ""),
                                           "outlined plateaus are within " + least +
                                               (least == greatest ? "" : " to " + greatest)}));
    }

    int heightFor(int width, int tallest) override {
        const int table = table_.heightFor(width, std::min(leadingTiles, across_.records.size()));
        const int maps = mapsHeight(width, std::max(tallest - table - ems(1), tallest / 2), worst_, legend());
        return std::min(
            tallest, addHiddenAxesLabel(nullptr, QRect(0, 0, width, tallest), label(), Theme::light()).top() +
                         maps + ems(1) + table);
    }

    void addTo(Canvas& canvas, const QRect& whole, const Theme& theme) override {
        const QRect area = addHiddenAxesLabel(&canvas, whole, label(), theme);
        const int natural = table_.widthFor(ems(4));
        const bool beside = area.width() > area.height() * 3 / 2 && natural < area.width() * 45 / 100;
        const int spare = content_.exported ? area.height() - ems(1) -
                                                  mapsHeight(area.width(), area.height(), worst_, legend())
                                            : 0;
        const int below =
            std::min(std::max(spare, area.height() * 45 / 100),
                     table_.heightFor(area.width(), std::min(leadingTiles, across_.records.size())));
        FigureLayout layout;
        const Legend key = legend();
        const auto selected = content_.selected ? worst_.grid().cellOf(*content_.selected) : std::nullopt;
        const int used =
            layOutMaps(area.adjusted(0, 0, beside ? -natural - ems(2) : 0, beside ? 0 : -below - ems(1)),
                       worst_, key, worst_.placeOf(selected.value_or(0)).panel, layout);
        panels_ = MapPanels(found_.worst, layout.panels);
        panels_.addTo(canvas, theme);
        table_.place(area.adjusted(beside ? area.width() - natural : 0, beside ? 0 : used + ems(1), 0, 0));
        canvas.addDrawing([this, key, layout, selected, theme](QPainter& painter) {
            key.draw(painter, layout.legend, theme);
            drawPanelsNote(painter, layout, worst_, content_.exported, theme);
            if (selected && !content_.exported)
                panels_.drawRing(painter, *selected, true, theme);
            table_.draw(painter, theme);
        });
    }

    std::optional<Probe> probe(QPoint point) const override {
        const ShapeRecord* record = nullptr;
        QRectF outline;
        if (const auto hit = panels_.hit(point)) {
            record = found_.leaders[hit->cell];
            outline = panels_.rectOf(hit->cell);
            if (record == nullptr)
                return Probe{qs(oneLine(cellName(worst_.grid(), hit->cell))) + "\nmeasured on no shape",
                             outline};
        }
        for (std::size_t row = 0; row < table_.rows() && record == nullptr; ++row) {
            outline = table_.rowRect(row);
            record = outline.contains(point) ? &across_.records[row] : nullptr;
        }
        if (record == nullptr)
            return std::nullopt;
        QStringList lines{qs(oneLine(recordName(across_, *record), 120))};
        std::optional<Point> at;
        for (std::size_t shape = 0; shape < across_.shapes.size(); ++shape) {
            const Terrain& terrain = across_.shapes[shape].grid->terrain();
            const Configuration* own = record->configurations[shape];
            if (own != nullptr && terrain.groupIndex() == content_.scene->grid().groupIndex())
                at = terrain.pointOf(*own);
            std::string figures =
                own != nullptr ? standingOf(across_.shapes[shape].reading, *own) : "not tried";
            if (const auto loss = record->losses[shape])
                figures = join(
                    {formatLoss(*loss), medianWithSpread(terrain.summary(*own), scaleOf(terrain)), figures},
                    " · ");
            if (shape < mostShapesOnHover)
                lines << table_.shapeName(shape) + ": " + qs(figures);
        }
        return Probe{lines.join('\n'), outline, at};
    }

private:
    QString label() const {
        const auto& hidden = worst_.grid().hiddenAxes();
        return hidden.empty()
                   ? ""
                   : qs(oneLine("Each cell is its one best choice of " +
                                    joinAsList(axisNames(worst_.terrain(), hidden)) + " for all the shapes",
                                600));
    }

    bool hasSpikes() const {
        return std::ranges::any_of(across_.shapes,
                                   [](const GroupAnalysis& shape) { return !shape.reading.spikes.empty(); });
    }

    Legend legend() const {
        std::vector<LegendEntry> entries = legendEntries(worst_);
        std::erase_if(entries, [](const LegendEntry& entry) { return entry.label == "plateau"; });
        for (LegendEntry& entry : entries)
            if (entry.label != worst_.scale().unknown && entry.label != "pruned" &&
                entry.label != "not tried")
                entry.label = "fails on some shape";
        entries.insert(entries.begin(),
                       outlineEntry(std::ranges::count(across_.records, across_.shapes.size(),
                                                       &ShapeRecord::plateaus) == 0
                                        ? "on that shape's plateau"
                                        : "on every plateau",
                                    true, fastestColour()));
        if (hasSpikes())
            entries.push_back(spikeEntry());
        return {{*worst_.scale().bar}, entries};
    }

    FigureContent content_;
    const ShapeFindings& found_;
    const AcrossShapes& across_;
    const Scene& worst_;
    MapPanels panels_;
    ShapeTable table_;
};

} // namespace

std::unique_ptr<Chart> shapesChart(const FigureContent& content) {
    const ShapeFindings* found = content.scene->findings().shapes(*content.scene);
    return found != nullptr ? std::make_unique<ShapesChart>(content, *found) : nullptr;
}

} // namespace plateau::ui
