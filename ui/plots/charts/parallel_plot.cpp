#include "ui/plots/charts/parallel_plot.h"

#include "core/analysis/data/cell_names.h"
#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/plots/canvas/glyphs.h"
#include "ui/plots/canvas/index_ticks.h"
#include "ui/plots/heatmap/map_panels.h"
#include "ui/plots/slices/series.h"

#include <QFontMetricsF>
#include <QPainter>

namespace plateau::ui {
namespace {

QColor plateauLineColour(const Theme& theme) {
    return theme.isDark ? QColor(0xffd93b) : QColor(0xe09b00);
}

QColor fastLineColour(const Theme& theme) {
    return withAlpha(theme.accent, 0.4);
}

QColor bundleColour(const Theme& theme, bool lit) {
    return withAlpha(lit ? theme.accent : theme.muted, lit ? 0.16 : 0.13);
}

LegendEntry lineEntry(const QString& label, QColor (*colour)(const Theme&), double width) {
    return {label, [=](QPainter& p, const QRectF& r, const Theme& theme) {
                p.setPen(QPen(colour(theme), width));
                p.drawLine(QLineF(r.left(), r.center().y(), r.right(), r.center().y()));
            }};
}

} // namespace

void ParallelPlot::place(const QRect& area) {
    const double side = std::min(3.2 * em(), area.width() / 12.0);
    plot_ = QRectF(area).adjusted(side, 0, -3.5 * em(), -0.3 * em());
    staggered_ = false;
    for (std::size_t nth = 0; nth < bundles_.axes.size(); ++nth)
        staggered_ = staggered_ || textWidth(qs(axis(nth).name), scaledFont(0.92, true)) >
                                       (x(1) - x(0)) * (nth == 0 ? 0.6 : 1) - 0.5 * em();
    plot_.setTop(area.top() + (staggered_ ? 3 : 1.6) * em());
}

double ParallelPlot::x(std::size_t nth) const {
    return std::round(plot_.left() +
                      plot_.width() * static_cast<double>(nth) / static_cast<double>(bundles_.axes.size()));
}

Frame ParallelPlot::frameOf(std::size_t nth) const {
    return {plot_,
            {},
            isSlowdown(nth) ? Span{-0.03 * bundles_.tallest, 1.02 * bundles_.tallest}
                            : Span::ofIndices(axis(nth).values.size())};
}

QPointF ParallelPlot::placeOf(std::size_t nth, std::size_t coordinate) const {
    return {x(nth), frameOf(nth).y(static_cast<double>(coordinate))};
}

double ParallelPlot::yOfStop(std::size_t nth, std::size_t stop) const {
    const double share = (static_cast<double>(stop) + 0.5) / static_cast<double>(bundles_.stops[nth].size());
    return isSlowdown(nth) ? frameOf(nth).y(share * bundles_.tallest)
                           : plot_.bottom() - share * plot_.height();
}

QPolygonF ParallelPlot::lineOf(const Point& at, double shift) const {
    const Terrain& terrain = scene_.terrain();
    QPolygonF line;
    for (std::size_t nth = 0; nth < bundles_.axes.size(); ++nth)
        line << placeOf(nth, terrain.coordinateOf(bundles_.axes[nth], at[bundles_.axes[nth]])) -
                    QPointF(0, shift * std::min(0.3 * frameOf(nth).stepY(), 1.3 * em()));
    if (const Configuration* own = terrain.find(at); stateOf(own) == CellState::measured)
        line << QPointF(x(bundles_.axes.size()),
                        frameOf(bundles_.axes.size())
                            .y(std::clamp(lossHeight(scene_.reading().loss(*own)), 0.0, bundles_.tallest)));
    return line;
}

void ParallelPlot::drawBundles(QPainter& painter, const Theme& theme) const {
    const auto all = static_cast<double>(scene_.terrain().ranking().size());
    // They are too faint to show their steps, and smooth ones take ten times as long.
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.setPen(Qt::NoPen);
    for (const bool lit : {false, true}) {
        if (lit && scene_.brush().empty())
            break;
        painter.setBrush(bundleColour(theme, lit));
        for (std::size_t nth = 0; nth < bundles_.between.size(); ++nth) {
            for (const Bundle& bundle : bundles_.between[nth]) {
                const double count = lit ? bundle.brushed : bundle.all;
                const QPointF half(0, std::max(0.5, 0.11 * plot_.height() * count / all));
                const QPointF from(x(nth), yOfStop(nth, bundle.from));
                const QPointF to(x(nth + 1), yOfStop(nth + 1, bundle.to));
                if (count > 0)
                    painter.drawConvexPolygon(QPolygonF{{from - half, to - half, to + half, from + half}});
            }
        }
    }
    painter.setBrush(Qt::NoBrush);
    painter.setRenderHint(QPainter::Antialiasing);
}

void ParallelPlot::drawLines(QPainter& painter, const Theme& theme) const {
    const Configurations& lines = bundles_.lines;
    for (const bool onPlateau : {false, true}) {
        // Qt draws a line of one pixel by a far quicker way.
        painter.setPen(onPlateau ? QPen(plateauLineColour(theme),
                                        lines.size() > 12 && scene_.reading().onPlateau(*lines[12]) ? 1 : 1.8)
                                 : QPen(fastLineColour(theme), 1));
        for (std::size_t rank = lines.size(); rank-- > 0;)
            if (scene_.reading().onPlateau(*lines[rank]) == onPlateau)
                painter.drawPolyline(
                    lineOf(scene_.terrain().pointOf(*lines[rank]),
                           std::sqrt(static_cast<double>(rank) / static_cast<double>(lines.size()))));
    }
}

void ParallelPlot::drawBrush(QPainter& painter, std::size_t nth, const Theme& theme) const {
    const auto range =
        std::ranges::find(scene_.brush(), isSlowdown(nth) ? "" : axis(nth).name, &BrushRange::axis);
    if (range == scene_.brush().end())
        return;
    Span span{lossHeight(range->from.number() / 100), lossHeight(range->to.number() / 100)};
    if (const auto covered = coordinatesOf(scene_.terrain(), *range))
        span = {covered->first - 0.4, covered->second + 0.4};
    else if (!isSlowdown(nth))
        return;
    const QRectF box(QPointF(x(nth) - 0.5 * em(), std::max(plot_.top(), frameOf(nth).y(span.high))),
                     QPointF(x(nth) + 0.5 * em(), frameOf(nth).y(span.low)));
    painter.setPen(QPen(theme.accent, 1.3));
    painter.setBrush(withAlpha(theme.accent, 0.2));
    painter.drawRoundedRect(box, 3, 3);
    painter.setBrush(Qt::NoBrush);
}

void ParallelPlot::drawAxis(QPainter& painter, std::size_t nth, const Theme& theme) const {
    const Frame frame = frameOf(nth);
    const double pitch = x(1) - x(0);
    if (isSlowdown(nth)) {
        const QRectF band(QPointF(x(nth) - 0.5 * em(), frame.y(lossHeight(scene_.reading().level))),
                          QPointF(x(nth) + 0.5 * em(), frame.y(0)));
        drawLevelBand(painter, band, band.adjusted(0, -1, 0, 1), theme);
    }
    painter.setPen(QPen(theme.muted, 1));
    painter.drawLine(QLineF(x(nth), plot_.top(), x(nth), plot_.bottom()));
    drawBrush(painter, nth, theme);

    const QFont font = scaledFont(0.92, true);
    const QString name = QFontMetricsF(font).elidedText(
        isSlowdown(nth) ? "slowdown" : qs(oneLine(axis(nth).name)), Qt::ElideMiddle,
        // The names at both ends are pushed inwards, by up to half their width.
        std::max(5.4 * em(), (staggered_ ? 1.3 : 1) * pitch - 0.5 * em()));
    const double width = textWidth(name, font) + 2;
    const double left =
        std::clamp(x(nth) - width / 2, plot_.left() - std::min(3.0 * em(), plot_.width() / 12),
                   std::max(plot_.left(), plot_.right() + 3.5 * em() - width));
    drawLabel(painter,
              QRectF(left, plot_.top() - (staggered_ && nth % 2 == 0 ? 3 : 1.6) * em(), width, 1.3 * em()),
              Qt::AlignLeft, name, font, theme.ink);

    const auto ticks = isSlowdown(nth) ? slowdownTicks(frame.up, plot_.height())
                                       : indexTicks(axis(nth), frame.up, plot_.height(), Qt::Vertical);
    for (auto tick = ticks.begin(); tick != ticks.end(); ++tick) {
        const QString text = elided(*tick, tickFont(), std::max(2.5 * em(), pitch - em()));
        const double wide = textWidth(text, tickFont()) + 4;
        // Under its value, since the lines pass through it and above.
        const QRectF place(isSlowdown(nth) ? x(nth) + 0.6 * em() : x(nth) - wide / 2,
                           frame.y(tick.key()) +
                               (isSlowdown(nth) || frame.stepY() < 2.6 * em() ? -0.55 * em() : 3),
                           wide, 1.1 * em());
        painter.fillRect(place, withAlpha(theme.paper, 0.85));
        drawLabel(painter, place, Qt::AlignHCenter, text, tickFont(), theme.ink);
    }
}

void ParallelPlot::draw(QPainter& painter, const std::optional<Point>& selected, const Theme& theme) const {
    drawBundles(painter, theme);
    drawLines(painter, theme);
    if (selected) {
        painter.setPen(QPen(selectionColour(), 2.2));
        painter.drawPolyline(lineOf(*selected, 0));
    }
    for (std::size_t nth = 0; nth < bundles_.stops.size(); ++nth)
        drawAxis(painter, nth, theme);
}

std::vector<LegendEntry> ParallelPlot::key(const QString& selection) const {
    const auto onPlateau = static_cast<std::size_t>(std::ranges::count_if(
        bundles_.lines, [&](const Configuration* one) { return scene_.reading().onPlateau(*one); }));
    const auto block = [](const QString& label, bool lit) {
        return LegendEntry{label, [lit](QPainter& p, const QRectF& r, const Theme& theme) {
                               p.fillRect(r, withAlpha(bundleColour(theme, lit), 0.3));
                           }};
    };
    std::vector entries{lineEntry(
        selection, [](const Theme&) { return selectionColour(); }, 2.2)};
    if (onPlateau > 0)
        entries.push_back(
            lineEntry(onPlateau < bundles_.lines.size() || bundles_.lines.size() == bundles_.brushed
                          ? "plateau"
                          : "the plateau's fastest " + qs(formatCount(onPlateau)),
                      plateauLineColour, 1.8));
    if (onPlateau < bundles_.lines.size())
        entries.push_back(lineEntry((onPlateau > 0 ? "next " : "fastest ") +
                                        qs(formatCount(bundles_.lines.size() - onPlateau)),
                                    fastLineColour, 1.2));
    if (!scene_.brush().empty())
        entries.push_back(block(qs(formatCount(bundles_.brushed)) + " brushed", true));
    entries.push_back(
        block("all " + qs(formatCount(scene_.terrain().ranking().size())) + ", wider for more", false));
    return entries;
}

std::optional<std::size_t> ParallelPlot::axisNear(QPoint point) const {
    const std::size_t nth = nearestIndex((point.x() - plot_.left()) / (x(1) - x(0)), bundles_.stops.size());
    if (std::abs(point.x() - x(nth)) > 2.5 * em() || point.y() < plot_.top() - 4 ||
        point.y() > plot_.bottom() + 4)
        return std::nullopt;
    return nth;
}

std::optional<Probe> ParallelPlot::probe(QPoint point) const {
    const auto nth = axisNear(point);
    if (!nth)
        return std::nullopt;
    const auto& stops = bundles_.stops[*nth];
    const double step = yOfStop(*nth, 0) - yOfStop(*nth, 1);
    const std::size_t index = nearestIndex((yOfStop(*nth, 0) - point.y()) / step, stops.size());
    const Stop& stop = stops[index];
    Probe probe{.text = "Nothing under the brush was measured here",
                .outline = QRectF(x(*nth) - 1.2 * em(), yOfStop(*nth, index) - step / 2, 2.4 * em(), step)};
    if (stop.fastest != nullptr) {
        probe.at = scene_.terrain().pointOf(*stop.fastest);
        probe.text =
            "The fastest of " + qs(formatCount(stop.count)) + " here:\n" + hoverText(scene_, *probe.at);
    }
    return probe;
}

std::optional<Brush> ParallelPlot::brushed(QPoint from, QPoint to) const {
    const auto nth = axisNear(from);
    if (!nth)
        return std::nullopt;
    const auto valueAt = [&](int y) {
        const double at = frameOf(*nth).valueAt(QPointF(0, y)).y();
        if (!isSlowdown(*nth))
            return axis(*nth).values[nearestIndex(at, axis(*nth).values.size())];
        // The top of the axis stands for all that are slower still.
        return Value(std::ceil(100 * (at >= bundles_.tallest
                                          ? scene_.reading().loss(*scene_.terrain().ranking().back())
                                          : std::max(0.0, lossAtHeight(at)))));
    };
    return withRange(scene_.brush(),
                     {isSlowdown(*nth) ? "" : axis(*nth).name, valueAt(std::max(from.y(), to.y())),
                      valueAt(std::min(from.y(), to.y()))});
}

} // namespace plateau::ui
