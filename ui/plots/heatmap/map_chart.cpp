#include "ui/plots/heatmap/map_chart.h"

#include "core/analysis/data/cell_names.h"
#include "core/report/wording.h"
#include "core/support/error.h"
#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/plots/canvas/canvas.h"
#include "ui/plots/canvas/glyphs.h"
#include "ui/plots/canvas/index_ticks.h"
#include "ui/plots/slices/slice_painter.h"

#include <QPainter>

#include <fmt/core.h>

#include <algorithm>

namespace plateau::ui {
namespace {

QMap<double, QString> stripTicks(double reach) {
    return {{-reach, qs(formatLoss(-reach / 100))}, {reach, qs(formatLoss(reach / 100))}};
}

double sliceLabelWidth(const Slices& slices, const Span& shown) {
    return std::max(widestTick(slices.many ? slowdownTicks(shown, ems(30)) : roundTicks(shown, 10)),
                    slices.magnified > 0 ? widestTick(stripTicks(slices.magnified)) : 0);
}

/// `shown` of the slices have room.
QString sliceTitle(const Scene& scene, const Slices& slices,
                   std::optional<std::size_t> shown = std::nullopt) {
    if (!slices.many)
        return slices.slices.size() > 1
                   ? "Slices through " + qs(oneLine(wholeName(scene.grid(), slices.through)))
                   : "Along " + qs(oneLine(scene.terrain().axis(slices.slices.front().axis).name));
    const bool atPick =
        scene.reading().pick != nullptr && scene.terrain().find(slices.through) == scene.reading().pick;
    return (shown && *shown < slices.slices.size()
                ? QString("The worst %1 of %2 axes").arg(*shown).arg(slices.slices.size())
                : QString("Every axis")) +
           (atPick ? " through the pick" : " through the selection");
}

} // namespace

MapChart::MapChart(FigureContent content) : content_(std::move(content)) {}

bool MapChart::hasSlices() const {
    return content_.kind != FigureKind::heatmap && !slicesGaveWay_ && content_.selected &&
           supports(*content_.scene, FigureKind::slices);
}

QString MapChart::label() const {
    const Grid& grid = content_.scene->grid();
    if (hasMaps())
        return hiddenAxesLabel(grid);
    return grid.terrain().fitsOneMap() ? ""
                                       : "Through " + qs(oneLine(wholeName(grid, *content_.selected), 600));
}

FigureText MapChart::text() const {
    const Grid& grid = content_.scene->grid();
    const Reading& reading = content_.scene->reading();
    std::vector<std::string> more;
    if (reading.sawtooth)
        more.push_back(fmt::format("only multiples of {} along {} are read", reading.sawtooth->period,
                                   grid.terrain().axis(reading.sawtooth->axis).name));
    if (reading.noise > reading.tolerance)
        more.push_back(fmt::format("noise of {} sets the level", formatPercent(reading.noise)));
    if (hasMaps() && content_.zoom && content_.zoom != MapZoom::whole(*content_.scene))
        more.emplace_back("heatmaps show part of the grid");
    if (!content_.scene->brush().empty())
        more.push_back("brushed to " + describeBrush(content_.scene->brush()));
    // The plots may have had to shorten these.
    if (std::ranges::any_of(grid.axes(), [](const GridAxis& axis) { return axis.name.size() > 16; })) {
        std::vector<std::string> names;
        for (const GridAxis& axis : grid.axes())
            names.push_back(oneLine(axis.name));
        more.push_back("over " + joinAsList(names));
    }
    return {qs(headline(grid, reading)), qs(subline(grid, reading)), groupCaption(grid, more)};
}

int MapChart::heightFor(int width, int tallest) {
    int below = 0;
    if (hasSlices()) {
        slices_ = slicesThrough(*content_.scene, *content_.selected);
        const Legend key = sliceKey(*content_.scene, *slices_, shown());
        below = slicesHeight(width, *slices_, key, sliceTitle(*content_.scene, *slices_), !hasMaps());
    }
    below += addHiddenAxesLabel(nullptr, QRect(0, 0, width, tallest), label(), content_.theme).top();
    if (!hasMaps())
        return std::min(below, tallest);
    below += hasSlices() ? ems(0.6) : 0;
    const int room = std::max(tallest - below, tallest / 2);
    return std::min(tallest, below + mapsHeight(width, room, *content_.scene, Legend(*content_.scene)));
}

void MapChart::addTo(Canvas& canvas, const QRect& whole, const Theme& theme) {
    const QRect area = addHiddenAxesLabel(&canvas, whole, label(), theme);
    const Scene& scene = *content_.scene;
    content_.theme = theme;
    layout_ = {};
    sliceArea_ = area;
    slicesGaveWay_ = false;
    if (hasMaps()) {
        // In a low window the maps come first: the key to their marks goes, and then the colour bar.
        const bool low = !content_.exported && area.height() < ems(hasSlices() ? 32 : 19);
        legend_ = !low                                            ? Legend(scene)
                  : area.height() < ems(26) || !scene.scale().bar ? Legend()
                                                                  : Legend({*scene.scale().bar}, {});
        const std::size_t panel = scene.placeOf(content_.selectedCell().value_or(0)).panel;
        int reserved = low ? ems(10.5) : 0;
        // Among many axes the slices say as much as the map does.
        if (!scene.terrain().fitsOneMap())
            reserved = std::clamp(area.height() * 45 / 100, ems(10.5), ems(24));
        if (hasSlices() && content_.exported) {
            slices_ = slicesThrough(scene, *content_.selected);
            const int wanted =
                ems(0.6) + slicesHeight(area.width(), *slices_, sliceKey(scene, *slices_, shown()),
                                        sliceTitle(scene, *slices_), false);
            // Where the page has no room for all that both want, the slices keep a share.
            const int spare = area.height() - mapsHeight(area.width(), area.height(), scene, legend_);
            reserved = std::min(
                wanted, std::max(spare, area.height() * (area.width() > 2 * area.height() ? 44 : 55) / 100));
        }
        sliceArea_ = hasSlices() ? layOutOverview(area, scene, legend_, panel, reserved, layout_) : QRect();
        slicesGaveWay_ = hasSlices() && !content_.exported &&
                         layout_.panels.front().plot.height() <
                             ems(std::min(7.5, 1.5 * static_cast<double>(scene.rows())));
        if (!hasSlices()) {
            layout_ = {};
            sliceArea_ = {};
            layOutMaps(area, scene, legend_, panel, layout_);
        }
        panels_ = MapPanels(content_.scene, layout_.panels, content_.zoom);
        panels_.addTo(canvas, theme);
        canvas.addDrawing([this](QPainter& painter) {
            legend_.draw(painter, layout_.legend, content_.theme);
            drawPanelsNote(painter, layout_, *content_.scene, content_.exported, content_.theme);
        });
    }
    addDetail(canvas);
    const auto isSquashed = [](const auto& boxes) {
        return !boxes.empty() && boxes.front().plot.height() < em();
    };
    if (content_.exported && (isSquashed(layout_.panels) || isSquashed(layout_.slices)))
        throw Error(
            "the plots have no room; make the figure taller, or draw only its heatmaps or its slices");
}

bool MapChart::reselect(Canvas& canvas, const Point& at, bool wholeRange) {
    const auto cell = content_.scene->grid().cellOf(at);
    if (!content_.selected || (hasMaps() ? !cell || panels_.rectOf(*cell).isNull() : !label().isEmpty()))
        return false;
    content_.selected = at;
    content_.wholeRange = wholeRange;
    addDetail(canvas);
    return true;
}

void MapChart::addDetail(Canvas& canvas) {
    const Scene& scene = *content_.scene;
    canvas.beginDetail();
    // In an export the star already marks the pick, and without slices a ring would mean nothing.
    if (const auto cell = content_.selectedCell();
        cell &&
        (!content_.exported || (hasSlices() && cell != scene.pickCell() && scene.grid().axes().size() > 1)))
        canvas.addDrawing(
            [this, cell](QPainter& painter) { panels_.drawRing(painter, *cell, true, content_.theme); });
    if (!hasSlices())
        return;
    slices_ = slicesThrough(scene, *content_.selected);

    sliceKey_ = sliceKey(scene, *slices_, shown());
    QString title = sliceTitle(scene, *slices_);
    layOutSlices(sliceArea_, *slices_, sliceKey_, title, sliceLabelWidth(*slices_, shown()), layout_);
    // In a low window the curves need the room more than the magnified spreads do.
    const bool squeezed =
        !content_.exported && !slices_->many && layout_.slices.front().plot.height() < ems(3.2);
    if (squeezed || layout_.slices.size() < slices_->slices.size()) {
        slices_->magnified = squeezed ? 0 : slices_->magnified;
        title = sliceTitle(scene, *slices_, layout_.slices.size());
        layOutSlices(sliceArea_, *slices_, sliceKey_, title, sliceLabelWidth(*slices_, shown()), layout_);
    }
    for (std::size_t i = 0; i < layout_.slices.size(); ++i)
        addSlice(canvas, slices_->slices[i], layout_.slices[i]);
    canvas.addDrawing([this, title](QPainter& painter) {
        drawLabel(painter, layout_.sliceHeading, Qt::AlignLeft, title, scaledFont(1, true),
                  content_.theme.ink);
        sliceKey_.draw(painter, layout_.sliceKey, content_.theme);
    });
}

void MapChart::addSlice(Canvas& canvas, const Slice& slice, const SliceBox& box) {
    const Terrain& terrain = content_.scene->terrain();
    const GridAxis& axis = terrain.axis(slice.axis);
    const Span along = Span::ofIndices(slice.points.size());
    const PlotAxis across{.span = along,
                          .ticks = indexTicks(axis, along, box.plot.width(), Qt::Horizontal),
                          .name = slices_->many ? "" : qs(axis.name),
                          .drawn = true};
    const double labels = box.labelled ? sliceLabelWidth(*slices_, shown()) : 0;
    const QString name = slices_->many
                             ? (content_.scene->terrain().metric().name == energyName ? "energy" : "slowdown")
                             : axisLabel(terrain.metric().name, slices_->scale.unit(),
                                         box.plot.height() - (box.strip.isEmpty() ? 0 : ems(2)));
    const PlotAxis up{.span = shown(),
                      .ticks = slices_->many
                                   ? slowdownTicks(shown(), box.plot.height())
                                   : roundTicks(shown(), std::min(box.plot.height() / (2.2 * em()), 8.0)),
                      .name = box.labelled ? name : "",
                      .labelled = box.labelled,
                      .ruled = true,
                      .labelRoom = labels};
    canvas.addPlot(box.plot, box.strip.isEmpty() ? across : PlotAxis{.span = along, .drawn = true}, up,
                   [this, &slice, box](QPainter& painter, const Frame& frame) {
                       drawSlice(painter, frame, *content_.scene, *slices_, slice, content_.theme);
                       if (!box.heading.isEmpty())
                           drawSliceHeading(painter, box.heading, *content_.scene, *slices_, slice,
                                            content_.theme);
                   });
    if (box.strip.isEmpty())
        return;
    const PlotAxis percent{.span = {-1.3 * slices_->magnified, 1.3 * slices_->magnified},
                           .ticks = stripTicks(slices_->magnified),
                           .name = box.labelled ? "spread" : "",
                           .labelled = box.labelled,
                           .labelRoom = labels};
    canvas.addPlot(box.strip, across, percent, [this, &slice](QPainter& painter, const Frame& frame) {
        drawSpreadStrip(painter, frame, *slices_, slice, content_.theme);
    });
}

std::optional<Probe> MapChart::probe(QPoint point) const {
    const Scene& scene = *content_.scene;
    if (const auto hit = panels_.hit(point)) {
        const Point at = scene.grid().pointAt(hit->cell);
        return Probe{.text = hoverText(scene, at, hit->cell), .at = at, .cell = hit->cell};
    }
    for (std::size_t i = 0; i < layout_.slices.size(); ++i) {
        const QRect rect = layout_.slices[i].plot | layout_.slices[i].strip;
        if (!rect.contains(point))
            continue;
        const Slice& slice = slices_->slices[i];
        const Frame frame{rect, Span::ofIndices(slice.points.size())};
        const std::size_t index =
            nearestIndex(frame.valueAt(QPointF(point) + QPointF(0.5, 0.5)).x(), slice.points.size());
        const Point at = slices_->pointAt(scene.terrain(), slice, index);
        const auto cell = scene.grid().passesThrough(at) ? scene.grid().cellOf(at) : std::nullopt;
        Probe probe{.text = hoverText(scene, at), .at = at, .cell = cell};
        if (slices_->many)
            probe.outline =
                QRectF(frame.x(static_cast<double>(index) - 0.5), rect.top(), frame.stepX(), rect.height());
        if (const SlicePoint& own = slice.points[index]; own.standsIn)
            probe.text +=
                "\nonly with " +
                qs(oneLine(formatPins(alsoMoved(
                               scene.terrain(), slices_->through,
                               {.axis = slice.axis, .configuration = own.configuration, .standsIn = true})),
                           80));
        return probe;
    }
    return std::nullopt;
}

} // namespace plateau::ui
