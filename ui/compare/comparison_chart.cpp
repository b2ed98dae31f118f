#include "ui/compare/comparison_chart.h"

#include "core/analysis/data/cell_names.h"
#include "core/compare/phrases.h"
#include "core/report/wording.h"
#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/compare/comparison_marks.h"
#include "ui/plots/canvas/canvas.h"
#include "ui/plots/canvas/glyphs.h"

#include <QPainter>
#include <fmt/core.h>

namespace plateau::ui {
namespace {

QString comparisonHoverText(const ComparisonScene& scene, std::size_t place) {
    const GroupComparison& group = scene.group();
    const ComparedCell* cell = scene.cellAt(place);
    if (cell == nullptr)
        return qs(oneLine(cellName(group.grid(0), place), 80) + "\nnot tried");
    std::vector<std::string> lines{comparedName(group, *cell)};
    for (const auto side : bothBuilds) {
        const Configuration* own = cell->configurations.at(side);
        lines.push_back(
            fmt::format("{}: {}", ordinalOf.at(side),
                        cell->measured(side)
                            ? medianWithSpread(group.grid(side).terrain().summary(*own), sharedScale(group))
                            : std::string(own != nullptr ? statusName(own->status) : "not tried")));
    }
    lines.push_back(std::string(changeName(cell->change)) +
                    (cell->judgement ? ", " + changeInTime(*cell->judgement) : ""));
    if (const std::size_t count = scene.hiddenRegressions(place); count > 0)
        lines.push_back(formatCount(count) + " slower or failing at other hidden values");
    for (auto& line : lines)
        line = oneLine(line, 100);
    return qs(join(lines, "\n"));
}

/// The warnings without which the figure would mislead.
std::string caveatsOf(const Comparison& comparison) {
    std::string text;
    for (const Warning& warning : comparison.warnings)
        if (warning.code.starts_with("different_") || warning.code == "control_differs" ||
            warning.code == "running" || warning.code == "unfinished")
            text += " " + warning.message;
    return text;
}

} // namespace

ComparisonChart::ComparisonChart(std::shared_ptr<const ComparisonScene> scene, const ComparisonLook& look,
                                 bool onScreen)
    : scene_(!look.through || scene->grid(0).passesThrough(*look.through)
                 ? std::move(scene)
                 : std::make_shared<const ComparisonScene>(scene->sharedComparison(), scene->groupIndex(),
                                                           scene->geometry().arrangement(), look.through)),
      through_(scene_->grid(0).cellOf(look.through.value_or(scene_->group().focus().point)).value_or(0)),
      wholeRange_(look.wholeRange), onScreen_(onScreen),
      withSlices_(look.kind != FigureKind::heatmap && ComparisonSlices::possible(*scene_)),
      withMaps_(look.kind != FigureKind::slices || !withSlices_) {
    if (look.kind > FigureKind::slices)
        throw Error("a comparison is drawn as overview, heatmap or slices, not as {}",
                    figureKindName(look.kind));
}

FigureText ComparisonChart::text() const {
    const GroupComparison& group = scene_->group();
    return {qs(comparisonHeadline(group)),
            qs(comparisonSubline(scene_->comparison(), group) + caveatsOf(scene_->comparison())),
            qs(comparisonCaption(scene_->comparison(), group))};
}

QString ComparisonChart::label() const {
    const Grid& grid = scene_->grid(0);
    return hiddenAxesLabel(grid) + (grid.isPlane() ? "" : "; all three maps show the second build's choice");
}

int ComparisonChart::heightFor(int width, int tallest) {
    const int slices =
        addHiddenAxesLabel(nullptr, QRect(0, 0, width, tallest), label(), Theme::light()).top() +
        (withSlices_ ? ComparisonSlices(scene_, through_, wholeRange_).heightFor(width, !withMaps_) : 0);
    if (!withMaps_)
        return std::min(slices, tallest);
    const int rest =
        slices + static_cast<int>(comparisonLegend(*scene_, Theme::light()).heightFor(width)) + em();
    return std::min(tallest,
                    rest + ComparisonMaps::heightFor(*scene_, width, std::max(tallest - rest, ems(8))));
}

void ComparisonChart::addTo(Canvas& canvas, const QRect& whole, const Theme& theme) {
    const QRect area = addHiddenAxesLabel(&canvas, whole, label(), theme);
    sliceArea_ = area;
    if (withMaps_) {
        const Legend legend = comparisonLegend(*scene_, theme);
        const auto key = static_cast<int>(legend.heightFor(area.width()));
        const int free = area.height() - key - ems(0.6);
        const int wanted =
            withSlices_ ? ComparisonSlices(scene_, through_, wholeRange_).heightFor(area.width(), false) : 0;
        // In a low figure the maps come first, down to the least that slices can be read at.
        const int reserved =
            std::min(wanted, std::max({free * 32 / 100, wanted - ems(7),
                                       free - ComparisonMaps::heightFor(*scene_, area.width(), free)}));
        const QRect above(area.topLeft(), QSize(area.width(), free - reserved));
        // Where that still squeezes them, they may do better with the slices beside them.
        const QRect beside(area.topLeft(), QSize(area.width() * 69 / 100, free));
        const auto ifAbove = ComparisonMaps::fit(*scene_, above.size());
        const auto ifBeside = ComparisonMaps::fit(*scene_, beside.size());
        const bool sideBySide = withSlices_ && scene_->geometry().yAxis() && area.width() >= ems(58) &&
                                (ifBeside.panels > ifAbove.panels ||
                                 (ifBeside.panels == ifAbove.panels && ifAbove.cell < 0.85 * em() &&
                                  ifBeside.cell > ifAbove.cell));
        maps_ = ComparisonMaps(scene_, sideBySide ? beside : above, through_, theme);
        maps_.addTo(canvas, theme);
        const QRect keyRect(area.left(), area.top() + (sideBySide ? free + ems(0.3) : maps_.height()),
                            area.width(), key);
        canvas.addDrawing([=](QPainter& painter) { legend.draw(painter, keyRect, theme); });
        if (sideBySide)
            sliceArea_.setCoords(beside.right() + ems(1.2), area.top(), area.right(), beside.bottom());
        else
            sliceArea_.setTop(keyRect.bottom() + ems(0.7));
    }
    addSelection(canvas, theme);
}

bool ComparisonChart::reselect(Canvas& canvas, std::size_t through, const Theme& theme) {
    if (withMaps_ && rectOf(0, through).isNull())
        return false;
    through_ = through;
    addSelection(canvas, theme);
    return true;
}

void ComparisonChart::addSelection(Canvas& canvas, const Theme& theme) {
    if (onScreen_)
        canvas.beginDetail();
    // In an export, a ring only says where the slices cross.
    if (withMaps_ && (onScreen_ || (withSlices_ && scene_->geometry().yAxis())))
        canvas.addDrawing([this, theme](QPainter& painter) {
            for (std::size_t map = 0; map < comparisonMaps; ++map)
                maps_.panels(map).drawRing(painter, through_, true, theme);
        });
    if (withSlices_)
        slices_.emplace(scene_, through_, wholeRange_).addTo(canvas, sliceArea_, theme);
}

std::optional<Probe> ComparisonChart::probe(QPoint point) const {
    auto place = slices_ ? slices_->hit(point) : std::nullopt;
    for (std::size_t map = 0; map < comparisonMaps; ++map)
        if (const auto hit = maps_.panels(map).hit(point))
            place = hit->cell;
    return place ? std::optional(Probe{.text = comparisonHoverText(*scene_, *place),
                                       .at = scene_->pointAt(*place),
                                       .cell = place})
                 : std::nullopt;
}

void ComparisonChart::drawHover(QPainter& painter, std::size_t place, const Theme& theme) const {
    for (std::size_t map = 0; map < comparisonMaps && place != through_; ++map)
        maps_.panels(map).drawRing(painter, place, false, theme);
    for (const QRectF& column : slices_ ? slices_->columnsOf(place) : std::vector<QRectF>())
        painter.fillRect(column, withAlpha(theme.accent, 0.09));
}

std::unique_ptr<Chart> comparisonChart(const std::shared_ptr<const Comparison>& comparison, std::size_t group,
                                       const ComparisonLook& look) {
    std::vector<std::string> asked;
    for (const GridAxis& axis : comparison->groups.at(group).grid(0).axes())
        if (!comparison->options.view.axes.empty())
            asked.push_back(axis.name);
    return std::make_unique<ComparisonChart>(
        std::make_shared<const ComparisonScene>(comparison, group, Arrangement::fromAxes(asked)), look);
}

} // namespace plateau::ui
