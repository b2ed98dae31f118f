#include "ui/compare/comparison_slices.h"

#include "core/analysis/data/cell_names.h"
#include "core/compare/phrases.h"
#include "ui/common/strings.h"
#include "ui/plots/canvas/canvas.h"
#include "ui/plots/canvas/glyphs.h"
#include "ui/plots/canvas/index_ticks.h"

#include <QPainter>

#include <algorithm>

namespace plateau::ui {
namespace {

Bands inPerCentOf(Bands bands, double base) {
    const auto convert = [base](double& value) { value = 100 * (value / base - 1); };
    convert(bands.median);
    for (auto* band : {&bands.inner, &bands.outer}) {
        if (*band) {
            convert((*band)->low);
            convert((*band)->high);
        }
    }
    return bands;
}

void widenTo(std::optional<Span>& span, const Bands& bands) {
    const Span own = bands.inner.value_or(Span{bands.median, bands.median});
    span = span ? Span{std::min(span->low, own.low), std::max(span->high, own.high)} : own;
}

QMap<double, QString> changeTicks(const Span& span, int pixels) {
    auto ticks = roundTicks(span, std::clamp(pixels / (1.6 * em()), 2.0, 5.0));
    for (auto tick = ticks.begin(); tick != ticks.end(); ++tick)
        *tick = std::abs(tick.key()) < 1e-9 ? "0" : qs(formatLoss(tick.key() / 100));
    return ticks;
}

} // namespace

ComparisonSlices::ComparisonSlices(std::shared_ptr<const ComparisonScene> scene, std::size_t through,
                                   bool wholeRange)
    : scene_(std::move(scene)), through_(through), scale_(sharedScale(scene_->group())) {
    const Grid& grid = scene_->grid(0);
    for (std::size_t axis = 0; axis < grid.axes().size(); ++axis) {
        if (grid.axes()[axis].values.size() < 2)
            continue;
        Cut& cut = cuts_.emplace_back(Cut{.axis = axis});
        for (std::size_t at = 0; at < grid.axes()[axis].values.size(); ++at) {
            const std::size_t place = cut.places.emplace_back(grid.moved(through, axis, at));
            const ComparedCell* paired = scene_->cellAt(place);
            for (const auto side : bothBuilds) {
                const Grid& own = scene_->grid(side);
                auto& curve =
                    cut.curves.at(side).emplace_back(SeriesPoint{static_cast<double>(at), {}}).bands;
                auto& change =
                    cut.changes.at(side).emplace_back(SeriesPoint{static_cast<double>(at), {}}).bands;
                if (own[place].state == CellState::measured)
                    curve = bandsOf(own.terrain(), *own[place].configuration, scale_);
                if (paired != nullptr && paired->judgement)
                    change = inPerCentOf(
                        bandsOf(own.terrain(), *paired->configurations.at(side), scale_),
                        scale_.convert(grid.terrain().summary(*paired->configurations[0]).median));
                hasSamples_ = hasSamples_ || (curve && curve->outer);
                hasSpread_ = hasSpread_ || (curve && curve->inner);
            }
        }
    }
    chooseRanges(wholeRange);
}

bool ComparisonSlices::possible(const ComparisonScene& scene) {
    return scene.geometry().grid().size() > 1 &&
           (scene.group().pickOf(0) != nullptr || scene.group().pickOf(1) != nullptr);
}

void ComparisonSlices::chooseRanges(bool wholeRange) {
    std::vector<std::pair<double, Bands>> points;
    for (const Cut& cut : cuts_) {
        for (const auto side : bothBuilds) {
            for (std::size_t i = 0; i < cut.places.size(); ++i) {
                if (const auto& bands = cut.curves.at(side)[i].bands)
                    points.emplace_back(scene_->grid(side)[cut.places[i]].cost, *bands);
                if (const auto& bands = cut.changes.at(side)[i].bands)
                    widenTo(changed_, *bands);
            }
        }
    }
    std::ranges::sort(points, {}, [](const auto& point) { return point.first; });
    // Up to a cliff's foot past the slower build's selected cell, and at least half of the points.
    const double selected = std::max(scene_->grid(0)[through_].cost, scene_->grid(1)[through_].cost);
    const bool few = cuts_.size() == 1 && !points.empty() && points.back().first < 5 * points.front().first;
    std::optional<Span> span;
    for (std::size_t i = 0; i < points.size(); ++i)
        if (wholeRange || few || 2 * i <= points.size() || points[i].first <= (1 + cliffLoss) * selected)
            widenTo(span, points[i].second);
    shown_ = span.value_or(Span{});
    const double pad = std::max(shown_.size(), shown_.high * 0.02) * 0.12;
    shown_ = {std::max(0.0, shown_.low - pad), shown_.high + 1.8 * pad};
    if (changed_) {
        const double floor = std::max(100 * scene_->comparison().options.rule.floor, 0.1);
        const Span held{std::min(changed_->low, -floor), std::max(changed_->high, floor)};
        changed_ = Span{held.low - 0.14 * held.size(), held.high + 0.14 * held.size()};
    }
}

QString ComparisonSlices::title() const {
    return cuts_.size() > 1 ? "Slices through " + qs(cellName(scene_->geometry().grid(), through_))
                            : "Both builds";
}

bool ComparisonSlices::stacked(int width) const {
    return width < static_cast<int>(cuts_.size()) * ems(11) + ems(5);
}

int ComparisonSlices::heightFor(int width, bool alone) const {
    const int heading =
        width < ems(58) ? ems(1.6) + static_cast<int>(key(Theme::light()).heightFor(width)) : ems(1.8);
    const auto rows = static_cast<int>(stacked(width) && alone ? cuts_.size() : 1);
    return heading + rows * ems(rows > 1          ? 14
                                : !alone          ? (width > ems(80) ? 17 : 13)
                                : width > ems(80) ? 34
                                                  : 20);
}

void ComparisonSlices::addTo(Canvas& canvas, const QRect& area, const Theme& theme) {
    const Legend legend = key(theme);
    double keyWidth = 0;
    for (const LegendEntry& entry : legend.entries())
        keyWidth += entryWidth(entry) + 1.2 * em();
    const bool oneLine = area.width() >= ems(58);
    QRect heading(area.topLeft(), QSize(area.width(), ems(1.45)));
    const QRect keyRect = oneLine
                              ? heading.adjusted(area.width() - static_cast<int>(keyWidth), 0, 0, 0)
                              : QRect(heading.bottomLeft(),
                                      QSize(area.width(), static_cast<int>(legend.heightFor(area.width()))));
    if (oneLine)
        heading.setRight(keyRect.left() - em());
    const QRect plots = area.adjusted(0, keyRect.bottom() - area.top() + ems(0.4), 0, 0);
    const auto count = static_cast<int>(cuts_.size());
    const bool inRows = stacked(area.width()) && plots.height() >= count * ems(6.5);
    const int pitch = inRows ? plots.height() / count : plots.height();
    const int room = std::max(pitch - ems(3), ems(2));
    const int strip = changed_ && room >= ems(inRows ? 8 : 5.5) ? room * 2 / 5 - ems(0.3) : 0;
    canvas.addDrawing([=, text = title(), shown = key(theme, strip > 0)](QPainter& painter) {
        drawLabel(painter, heading, Qt::AlignLeft, text, scaledFont(1, true), theme.ink);
        shown.draw(painter, keyRect, theme);
    });
    const int curves = room - (strip > 0 ? strip + ems(0.6) : 0);
    const Metric& metric = scene_->geometry().terrain().metric();
    PlotAxis up{.span = shown_,
                .ticks = roundTicks(shown_, std::clamp(curves / (1.8 * em()), 2.6, 8.0)),
                .ruled = true};
    PlotAxis percent{.span = changed_.value_or(Span{}),
                     .ticks = changeTicks(changed_.value_or(Span{}), strip)};
    up.labelRoom = percent.labelRoom =
        std::max(widestTick(up.ticks), strip > 0 ? widestTick(percent.ticks) : 0);
    const int left = static_cast<int>(up.labelRoom) + ems(2.3);
    const int width = inRows ? plots.width() - left : (plots.width() - left + em()) / count - em();
    const QString stripName = metric.higherIsBetter ? "gain" : "change";
    for (int i = 0; i < count; ++i) {
        Cut& cut = cuts_[i];
        cut.rect = QRect(plots.left() + left + (inRows ? 0 : i * (width + em())),
                         plots.top() + (inRows ? i * pitch : 0), width, room);
        const GridAxis& axis = scene_->geometry().grid().axes()[cut.axis];
        const Span along = Span::ofIndices(cut.places.size());
        const PlotAxis across{.span = along,
                              .ticks = indexTicks(axis, along, width, Qt::Horizontal),
                              .name = qs(axis.name),
                              .drawn = true};
        up.labelled = percent.labelled = inRows || i == 0;
        up.name = up.labelled ? axisLabel(metric.name, scale_.unit(), curves) : "";
        percent.name = up.labelled && strip >= ems(2.6) ? stripName : "";
        canvas.addPlot(cut.rect.adjusted(0, 0, 0, curves - room),
                       strip > 0 ? PlotAxis{.span = along, .drawn = true} : across, up,
                       [this, &cut, theme](QPainter& painter, const Frame& frame) {
                           drawCurves(painter, frame, cut, theme);
                       });
        if (strip > 0)
            canvas.addPlot(cut.rect.adjusted(0, room - strip, 0, 0), across, percent,
                           [this, &cut, theme](QPainter& painter, const Frame& frame) {
                               drawChanges(painter, frame, cut, theme);
                           });
    }
}

std::optional<std::size_t> ComparisonSlices::hit(QPoint point) const {
    for (const Cut& cut : cuts_)
        if (cut.rect.contains(point))
            return cut.places[nearestIndex(
                Frame{cut.rect, Span::ofIndices(cut.places.size()), {}}.valueAt(point).x(),
                cut.places.size())];
    return std::nullopt;
}

std::vector<QRectF> ComparisonSlices::columnsOf(std::size_t place) const {
    std::vector<QRectF> columns;
    for (const Cut& cut : cuts_) {
        const std::size_t at = scene_->geometry().grid().coordinate(place, cut.axis);
        const double step = cut.rect.width() / static_cast<double>(cut.places.size());
        if (cut.places[at] == place)
            columns.emplace_back(cut.rect.left() + static_cast<double>(at) * step, cut.rect.top(), step,
                                 cut.rect.height());
    }
    return columns;
}

} // namespace plateau::ui
