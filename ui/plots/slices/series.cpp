#include "ui/plots/slices/series.h"

#include "ui/common/strings.h"
#include "ui/plots/canvas/glyphs.h"

#include <QPainter>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace plateau::ui {
namespace {

/// The part of a polygon on one side of a horizontal line: below it where `sign` is 1.
QPolygonF cutAt(const QPolygonF& polygon, double y, double sign) {
    QPolygonF kept;
    for (qsizetype i = 0; i < polygon.size(); ++i) {
        const QPointF from = polygon[i];
        const QPointF to = polygon[(i + 1) % polygon.size()];
        const bool inside = (from.y() - y) * sign >= 0;
        if (inside)
            kept << from;
        if (inside != ((to.y() - y) * sign >= 0))
            kept << from + (to - from) * ((y - from.y()) / (to.y() - from.y()));
    }
    return kept;
}

/// The pieces of a line that lie between the top and the bottom of `rect`.
void drawCutLine(QPainter& painter, const QPolygonF& line, const QRectF& rect) {
    QPolygonF piece;
    const auto flush = [&] {
        if (piece.size() > 1)
            painter.drawPolyline(piece);
        piece.clear();
    };
    for (qsizetype i = 1; i < line.size(); ++i) {
        const QPointF from = line[i - 1];
        const QPointF to = line[i];
        if (std::max(from.y(), to.y()) < rect.top() || std::min(from.y(), to.y()) > rect.bottom())
            continue;
        const auto kept = [&](QPointF end) {
            const double y = std::clamp(end.y(), rect.top(), rect.bottom());
            return y == end.y() ? end : from + (to - from) * ((y - from.y()) / (to.y() - from.y()));
        };
        if (piece.isEmpty())
            piece << kept(from);
        piece << kept(to);
        if (piece.back() != to)
            flush();
    }
    flush();
}

QPen seriesPen(const SeriesStyle& style, double width) {
    QPen pen(style.colour, width, Qt::SolidLine, Qt::FlatCap, Qt::BevelJoin);
    if (style.dashed)
        pen.setDashPattern({3.5, 2});
    return pen;
}

} // namespace

SeriesStyle seriesStyle(std::size_t index, const Theme& theme) {
    // Okabe and Ito's colours, which stay apart for colour-blind readers.
    constexpr std::array<QRgb, seriesColours> colours{0x0072b2, 0xd55e00, 0x009e73, 0xb4568f,
                                                      0xe69f00, 0x56b4e9, 0x555e6e, 0x8a7a00};
    const QColor colour(colours.at(index % colours.size()));
    return {theme.isDark ? mix(colour, Qt::white, 0.3) : colour, static_cast<int>(index % 7)};
}

QPolygonF cutTo(const QPolygonF& polygon, const QRectF& rect) {
    return cutAt(cutAt(polygon, rect.top(), 1), rect.bottom(), -1);
}

void fillCut(QPainter& painter, const QPolygonF& polygon, const QRectF& rect, const QColor& colour) {
    const QPolygonF kept = cutTo(polygon, rect);
    if (kept.size() < 3)
        return;
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawPolygon(kept);
    painter.setBrush(Qt::NoBrush);
}

void drawBandBar(QPainter& painter, const Frame& frame, double x, double width, const Span& span,
                 const QColor& colour) {
    const double middle = frame.y((span.low + span.high) / 2);
    const double height = std::max(1.0, span.size() * frame.stepY());
    if (const QRectF bar = QRectF(x - width / 2, middle - height / 2, width, height) & frame.rect;
        !bar.isEmpty())
        painter.fillRect(bar, colour);
}

void drawSeriesLine(QPainter& painter, const Frame& frame, const Ruler& up,
                    std::span<const SeriesPoint> points, const SeriesStyle& style, double width) {
    const auto pixel = [&](const SeriesPoint& point, double value) {
        return QPointF(frame.x(point.at), frame.y(up.at(value)));
    };
    const auto forEachRun = [&](const auto& has, const auto& draw) {
        for (auto first = points.begin(); (first = std::find_if(first, points.end(), has)) != points.end();) {
            const auto end = std::find_if_not(first, points.end(), has);
            draw(std::span(first, end));
            first = end;
        }
    };
    for (const auto band : {&Bands::outer, &Bands::inner})
        forEachRun([&](const SeriesPoint& point) { return point.bands && (*point.bands).*band; },
                   [&](std::span<const SeriesPoint> run) {
                       QPolygonF ribbon;
                       double thickest = 0;
                       for (const SeriesPoint& point : run) {
                           ribbon.append(pixel(point, ((*point.bands).*band)->low));
                           ribbon.prepend(pixel(point, ((*point.bands).*band)->high));
                           thickest = std::max(thickest, ribbon.back().y() - ribbon.front().y());
                       }
                       // The line would all but hide it, and thin shapes are slow to fill.
                       if (thickest < (band == &Bands::inner ? 1.7 : 3) * width)
                           return;
                       // The outer one is too faint to show its steps.
                       painter.setRenderHint(QPainter::Antialiasing, band == &Bands::inner);
                       fillCut(painter, ribbon, frame.rect,
                               withAlpha(style.colour, band == &Bands::inner ? 0.24 : 0.1));
                       painter.setRenderHint(QPainter::Antialiasing);
                   });
    painter.setPen(seriesPen(style, width));
    forEachRun([](const SeriesPoint& point) { return point.bands.has_value(); },
               [&](std::span<const SeriesPoint> run) {
                   QPolygonF line;
                   for (const SeriesPoint& point : run)
                       line << pixel(point, point.bands->median);
                   drawCutLine(painter, line, frame.rect);
               });
}

void drawWhisker(QPainter& painter, const Frame& frame, const Ruler& up, const SeriesPoint& point,
                 double width, const QColor& colour) {
    const auto bar = [&](double low, double high, double across, double alpha) {
        drawBandBar(painter, frame, frame.x(point.at), across, {up.at(low), up.at(high)},
                    withAlpha(colour, alpha));
    };
    if (const auto& outer = point.bands->outer) {
        bar(outer->low, outer->high, 1.2, 0.55);
        bar(outer->low, outer->low, width, 0.55);
        bar(outer->high, outer->high, width, 0.55);
    }
    if (const auto& inner = point.bands->inner)
        bar(inner->low, inner->high, width * 0.75, 0.45);
}

void drawMarker(QPainter& painter, QPointF centre, double radius, const SeriesStyle& style, bool filled,
                const Theme& theme) {
    struct Shape {
        int corners;
        double turn;
        double reach;
    };
    constexpr std::array<Shape, 7> shapes{{{0, 0, 1},
                                           {4, 0.5, 1.25},
                                           {3, 0, 1.4},
                                           {4, 0, 1.35},
                                           {3, 0.5, 1.4},
                                           {3, 0.25, 1.4},
                                           {3, 0.75, 1.4}}};
    const Shape& shape = shapes.at(static_cast<std::size_t>(style.marker));
    painter.setPen(QPen(style.colour, 1.2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.setBrush(filled ? style.colour : theme.paper);
    QPolygonF polygon;
    for (int i = 0; i < shape.corners; ++i) {
        const double angle = (i + shape.turn) * 2 * std::numbers::pi / shape.corners;
        polygon << centre + QPointF(std::sin(angle), -std::cos(angle)) * radius * shape.reach;
    }
    if (polygon.isEmpty())
        painter.drawEllipse(centre, radius, radius);
    else
        painter.drawPolygon(polygon);
    painter.setBrush(Qt::NoBrush);
}

LegendEntry seriesEntry(const QString& label, const SeriesStyle& style) {
    return {label, [style](QPainter& p, const QRectF& r, const Theme& theme) {
                p.setPen(seriesPen(style, 1.5));
                p.drawLine(QLineF(r.left(), r.center().y(), r.right(), r.center().y()));
                if (style.marker >= 0)
                    drawMarker(p, r.center(), 2.6, style, !style.dashed, theme);
            }};
}

void drawLevelBand(QPainter& painter, const QRectF& band, const QRectF& within, const Theme& theme) {
    if (!band.intersects(within))
        return;
    painter.fillRect(band & within, theme.band);
    painter.setPen(QPen(mix(theme.band, theme.caution, 0.6), 0.7, Qt::SolidLine, Qt::FlatCap));
    for (const double y : {band.top(), band.bottom()})
        if (y >= within.top() && y <= within.bottom())
            painter.drawLine(QLineF(band.left(), y, band.right(), y));
}

LegendEntry levelEntry(double level) {
    return {"within " + qs(formatPercent(level)),
            [](QPainter& p, const QRectF& r, const Theme& theme) { drawLevelBand(p, r, r, theme); }};
}

std::vector<std::size_t> visiblePoints(const Frame& frame, std::size_t count,
                                       const std::function<const std::optional<Bands>&(std::size_t)>& bandsOf,
                                       const std::function<bool(std::size_t)>& mustStay) {
    const auto perPixel =
        static_cast<std::size_t>(frame.stepX() > 0 && frame.stepX() < 0.25 ? 1 / frame.stepX() : 1);
    std::vector<std::size_t> kept;
    for (std::size_t start = 0; start < count; start += perPixel) {
        std::array<std::pair<double, std::size_t>, 4> extremes;
        extremes.fill({-HUGE_VAL, start});
        for (std::size_t i = start; i < std::min(start + perPixel, count); ++i) {
            const auto& bands = bandsOf(i);
            const Span reach = bands ? bands->outer.value_or(bands->inner.value_or(Span{0, 0})) : Span{0, 0};
            const std::array scores =
                bands ? std::array{-bands->median, bands->median, reach.high - reach.low, -HUGE_VAL}
                      : std::array{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL, 0.0};
            for (std::size_t kind = 0; kind < scores.size(); ++kind)
                if (scores.at(kind) > extremes.at(kind).first)
                    extremes.at(kind) = {scores.at(kind), i};
            if (mustStay(i))
                kept.push_back(i);
        }
        for (const auto& [score, i] : extremes)
            if (score > -HUGE_VAL)
                kept.push_back(i);
    }
    std::ranges::sort(kept);
    kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
    return kept;
}

} // namespace plateau::ui
