#include "ui/compare/comparison_slices.h"

#include "ui/plots/canvas/glyphs.h"

#include <QPainter>

#include <algorithm>

namespace plateau::ui {
namespace {

/// Neither is a colour of the maps, and they differ in line and marker too.
SeriesStyle styleOfBuild(std::size_t side, const Theme& theme) {
    if (side == 0)
        return {mix(theme.muted, theme.ink, 0.15), 0, true};
    return {QColor(theme.isDark ? 0xb99bff : 0x7042d0), 3, false};
}

void markOffScale(QPainter& painter, const Frame& frame, double x, double value, const QColor& colour) {
    const bool above = value > frame.up.high;
    drawPointer(painter, {x, above ? frame.rect.top() : frame.rect.bottom()}, above,
                std::clamp(frame.stepX() * 0.3, 2.5, 5.0), colour);
}

std::vector<SeriesPoint> thinned(const Frame& frame, const std::vector<SeriesPoint>& points) {
    std::vector<SeriesPoint> kept;
    for (const std::size_t i : visiblePoints(
             frame, points.size(),
             [&](std::size_t at) -> const std::optional<Bands>& { return points[at].bands; },
             [](std::size_t) { return false; }))
        kept.push_back(points[i]);
    return kept;
}

} // namespace

Legend ComparisonSlices::key(const Theme& theme, bool withFloor) const {
    std::vector<LegendEntry> entries{seriesEntry("first", styleOfBuild(0, theme)),
                                     seriesEntry("second", styleOfBuild(1, theme))};
    const auto band = [&](const QString& label, double alpha) {
        entries.push_back({label, [alpha](QPainter& painter, const QRectF& rect, const Theme& colours) {
                               for (const auto side : bothBuilds)
                                   painter.fillRect(
                                       QRectF(rect.left() + static_cast<double>(side) * rect.width() / 2,
                                              rect.top(), rect.width() / 2 - 1, rect.height()),
                                       withAlpha(styleOfBuild(side, colours).colour, alpha));
                           }});
    };
    if (hasSpread_)
        band(hasSamples_ ? "quartiles" : "spread, centred", 0.7);
    if (hasSamples_)
        band("extremes", 0.22);
    if (changed_ && withFloor)
        entries.push_back(colourEntry("floor", changeColour(Change::same, theme)));
    return {{}, entries};
}

void ComparisonSlices::drawCurves(QPainter& painter, const Frame& frame, const Cut& cut,
                                  const Theme& theme) const {
    const Grid& grid = scene_->geometry().grid();
    const double selected = frame.x(static_cast<double>(grid.coordinate(through_, cut.axis)));
    painter.setPen(QPen(withAlpha(theme.accent, 0.6), 1, Qt::DotLine));
    painter.drawLine(QLineF(selected, frame.rect.top(), selected, frame.rect.bottom()));
    const bool joined = grid.axes()[cut.axis].numeric;
    const bool dense = frame.stepX() < 8;
    for (const auto side : bothBuilds) {
        const SeriesStyle style = styleOfBuild(side, theme);
        const auto curve = thinned(frame, cut.curves.at(side));
        if (joined)
            drawSeriesLine(painter, frame, {}, curve, style, dense ? 1.1 : 1.5);
        for (std::size_t i = 0; i < curve.size(); ++i) {
            const SeriesPoint& point = curve[i];
            const bool lone = !joined || ((i == 0 || !curve[i - 1].bands) &&
                                          (i + 1 == curve.size() || !curve[i + 1].bands));
            if (!point.bands || (dense && !lone))
                continue;
            if (!frame.up.contains(point.bands->median)) {
                markOffScale(painter, frame, frame.x(point.at) + (side == 0 ? -3 : 3), point.bands->median,
                             style.colour);
                continue;
            }
            drawWhisker(painter, frame, {}, point, std::clamp(frame.stepX() * 0.45, 2.0, 18.0), style.colour);
            drawMarker(painter, {frame.x(point.at), frame.y(point.bands->median)}, side == 0 ? 3.2 : 2.3,
                       style, side == 1, theme);
        }
    }
}

void ComparisonSlices::drawChanges(QPainter& painter, const Frame& frame, const Cut& cut,
                                   const Theme& theme) const {
    const double floor = 100 * scene_->comparison().options.rule.floor;
    drawBandBar(painter, frame, frame.rect.center().x(), frame.rect.width(), {-floor, floor},
                changeColour(Change::same, theme));
    painter.setPen(QPen(theme.line, 1));
    painter.drawLine(QLineF(frame.rect.left(), frame.y(0), frame.rect.right(), frame.y(0)));
    const double width = std::clamp(frame.stepX() * 0.3, 1.0, 14.0);
    for (const auto side : bothBuilds) {
        const QColor colour = styleOfBuild(side, theme).colour;
        for (const SeriesPoint& point : thinned(frame, cut.changes.at(side))) {
            if (!point.bands)
                continue;
            const double x = frame.x(point.at) + (side == 0 ? -0.55 : 0.55) * width;
            const double median = point.bands->median;
            if (side == 1)
                drawBandBar(painter, frame, x, 1, {std::min(median, 0.0), std::max(median, 0.0)},
                            withAlpha(colour, 0.5));
            if (point.bands->outer)
                drawBandBar(painter, frame, x, width, *point.bands->outer, withAlpha(colour, 0.22));
            if (point.bands->inner)
                drawBandBar(painter, frame, x, width, *point.bands->inner, withAlpha(colour, 0.6));
            painter.fillRect(QRectF(x - width / 2, frame.y(median) - 0.7, width, 1.4), colour);
        }
    }
}

} // namespace plateau::ui
