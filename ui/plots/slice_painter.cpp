#include "ui/plots/slice_painter.h"

#include "core/analysis/cell_names.h"
#include "ui/common/strings.h"
#include "ui/plots/glyphs.h"
#include "ui/plots/legend.h"

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace plateau::ui {
namespace {

QColor outerBandColour(const Theme& theme) {
    return withAlpha(theme.accent, 0.22);
}

QColor innerBandColour(const Theme& theme) {
    return withAlpha(theme.accent, 0.62);
}

QPen baselinePen(const Theme& theme) {
    return {theme.good, 1.4, Qt::DashLine, Qt::FlatCap};
}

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

QPolygonF cutTo(const QPolygonF& polygon, const QRectF& rect) {
    return cutAt(cutAt(polygon, rect.top(), 1), rect.bottom(), -1);
}

QRectF columnOf(const Frame& frame, std::size_t index) {
    const auto at = static_cast<double>(index);
    return {QPointF(frame.x(at - 0.5), frame.rect.top()), QPointF(frame.x(at + 0.5), frame.rect.bottom())};
}

/// A bar over a span of values, never so thin that it vanishes.
void drawBandBar(QPainter& painter, const Frame& frame, double x, double width, const Span& span,
                 const QColor& colour) {
    const double middle = frame.y((span.low + span.high) / 2);
    const double height = std::max(1.0, span.size() * frame.stepY());
    painter.fillRect(QRectF(x - width / 2, middle - height / 2, width, height) & frame.rect, colour);
}

class SlicePainter {
public:
    SlicePainter(QPainter& painter, const Frame& frame, const Scene& scene, const Slices& slices,
                 const Slice& slice, const Theme& theme)
        : painter_(painter), frame_(frame), scene_(scene), slices_(slices), slice_(slice), theme_(theme),
          joined_(scene.grid().axes()[slice.axis].numeric) {}

    void ground() {
        const QRectF band(QPointF(frame_.rect.left(), frame_.y(slices_.level.high)),
                          QPointF(frame_.rect.right(), frame_.y(slices_.level.low)));
        painter_.fillRect(band & frame_.rect, theme_.band);
        for (std::size_t i = 0; i < slice_.points.size(); ++i) {
            const std::size_t cell = slice_.points[i].cell;
            const CellKind kind = scene_.look(cell).kind;
            if (kind != CellKind::measured && kind != CellKind::untried)
                drawBlankCell(painter_, columnOf(frame_, i), kind, theme_);
            if (cell == slices_.through) {
                painter_.setPen(QPen(withAlpha(theme_.accent, 0.45), 1, Qt::DotLine));
                painter_.drawLine(QLineF(x(i), frame_.rect.top(), x(i), frame_.rect.bottom()));
            }
        }
        painter_.setPen(baselinePen(theme_));
        for (const Baseline& baseline : slices_.baselines)
            if (const double y = frame_.y(baseline.bands.median); frame_.up.contains(baseline.bands.median))
                painter_.drawLine(QLineF(frame_.rect.left(), y, frame_.rect.right(), y));
    }

    /// Lines join only cells that are next to each other, so that none passes over what was not measured.
    void curve() {
        for (std::size_t i = 1; joined_ && i < slice_.points.size(); ++i) {
            const auto& from = slice_.points[i - 1].bands;
            const auto& to = slice_.points[i].bands;
            if (!from || !to)
                continue;
            ribbon(i, from->outer, to->outer, withAlpha(theme_.accent, 0.08));
            ribbon(i, from->inner, to->inner, withAlpha(theme_.accent, 0.2));
            const QPolygonF line = cutTo(QPolygonF() << QPointF(x(i - 1), frame_.y(from->median))
                                                     << QPointF(x(i), frame_.y(to->median)),
                                         frame_.rect);
            painter_.setPen(
                QPen(theme_.accent, dense() ? 1.1 : 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
            painter_.drawPolyline(line);
        }
    }

    void points() {
        for (std::size_t i = 0; i < slice_.points.size(); ++i) {
            const SlicePoint& point = slice_.points[i];
            if (!point.bands)
                continue;
            if (!frame_.up.contains(point.bands->median)) {
                offScale(i);
                continue;
            }
            const bool selected = point.cell == slices_.through;
            const bool inside = scene_.reading().onPlateau(point.cell);
            if (dense() && joined_ && !selected && !inside)
                continue;
            whisker(i, *point.bands);
            const QPointF centre(x(i), frame_.y(point.bands->median));
            const double radius = frame_.rect.height() > 14 * em() && !dense() ? 3.4 : 2.4;
            drawDot(painter_, centre, radius + 1.2, theme_.paper);
            painter_.setPen(QPen(theme_.accent, 1.4));
            painter_.setBrush(inside ? theme_.accent : theme_.paper);
            painter_.drawEllipse(centre, radius, radius);
            painter_.setBrush(Qt::NoBrush);
            if (selected)
                painter_.drawEllipse(centre, radius + 3.4, radius + 3.4);
        }
    }

    void edges() {
        const Grid& grid = scene_.grid();
        for (const EdgeMark& mark : scene_.edgeMarks()) {
            const std::size_t at = grid.coordinate(mark.cell, slice_.axis);
            if (mark.axis != slice_.axis || slice_.points[at].cell != mark.cell)
                continue;
            const double sign = mark.side == Side::low ? -1 : 1;
            const double y = frame_.y((slices_.level.low + slices_.level.high) / 2);
            drawEdgeMark(painter_, {x(at) + sign * std::max(frame_.stepX() / 2 - 3, 8.0), y}, {sign, 0},
                         mark.kind, 12);
        }
    }

private:
    double x(std::size_t index) const { return frame_.x(static_cast<double>(index)); }
    bool dense() const { return frame_.stepX() < 8; }

    void ribbon(std::size_t i, const std::optional<Span>& from, const std::optional<Span>& to,
                const QColor& colour) {
        if (!from || !to)
            return;
        painter_.setPen(Qt::NoPen);
        painter_.setBrush(colour);
        painter_.drawPolygon(cutTo(QPolygonF({{x(i - 1), frame_.y(from->low)},
                                              {x(i - 1), frame_.y(from->high)},
                                              {x(i), frame_.y(to->high)},
                                              {x(i), frame_.y(to->low)}}),
                                   frame_.rect));
        painter_.setBrush(Qt::NoBrush);
    }

    /// Wider than the point's dot, so that even a spread of a pixel shows beside it.
    void whisker(std::size_t i, const Bands& bands) {
        const double width = std::clamp(frame_.stepX() * 0.5, 2.0, 22.0);
        if (bands.outer) {
            const QColor colour = withAlpha(theme_.accent, 0.55);
            drawBandBar(painter_, frame_, x(i), 1.5, *bands.outer, colour);
            for (const double end : {bands.outer->low, bands.outer->high})
                drawBandBar(painter_, frame_, x(i), width, {end, end}, colour);
        }
        if (bands.inner)
            drawBandBar(painter_, frame_, x(i), width * 0.75, *bands.inner, withAlpha(theme_.accent, 0.45));
    }

    void offScale(std::size_t i) {
        const SlicePoint& point = slice_.points[i];
        const bool above = point.bands->median > frame_.up.high;
        const double edge = above ? frame_.rect.top() : frame_.rect.bottom();
        drawPointer(painter_, {x(i), edge}, above, std::clamp(frame_.stepX() * 0.6, 3.0, 6.0), theme_.accent);
        const QFont font = scaledFont(0.8);
        const double ratio = 1 + scene_.reading().loss(scene_.grid(), point.cell);
        const QString text = qs(formatFixed(ratio, ratio < 9.95 ? 1 : 0)) + "×";
        if (textWidth(text, font) + 1 <= frame_.stepX())
            drawLabel(painter_, QRectF(x(i) - 50, above ? edge - em() - 1 : edge - em() - 7, 100, em()),
                      Qt::AlignHCenter, text, font, theme_.muted);
    }

    QPainter& painter_;
    const Frame& frame_;
    const Scene& scene_;
    const Slices& slices_;
    const Slice& slice_;
    const Theme& theme_;
    /// Words have no order, so no line joins them.
    bool joined_;
};

} // namespace

std::vector<LegendEntry> sliceKey(const Scene& scene, const Slices& slices, const Span& shown) {
    std::vector<LegendEntry> key;
    for (const Baseline& baseline : slices.baselines)
        key.push_back({baseline.label + (shown.contains(baseline.bands.median) ? "" : " (off scale)"),
                       [](QPainter& p, const QRectF& r, const Theme& theme) {
                           p.setPen(baselinePen(theme));
                           p.drawLine(QLineF(r.left(), r.center().y(), r.right(), r.center().y()));
                       }});
    const auto block = [](QColor (*colour)(const Theme&)) {
        return [colour](QPainter& p, const QRectF& r, const Theme& theme) {
            p.fillRect(r.adjusted(4, 0, 0, 0), colour(theme));
        };
    };
    if (slices.magnified > 0)
        key.push_back({slices.hasSamples ? "quartiles" : "spread, centred", block(innerBandColour)});
    if (slices.hasSamples)
        key.push_back({"least to greatest", block(outerBandColour)});
    key.push_back({"within " + qs(formatPercent(scene.reading().level)),
                   block([](const Theme& theme) { return theme.band; })});
    key.push_back({"median", [](QPainter& p, const QRectF& r, const Theme& theme) {
                       p.setPen(QPen(theme.accent, 1.5));
                       p.drawLine(QLineF(r.left() + 2, r.center().y(), r.right(), r.center().y()));
                       drawDot(p, r.center() + QPointF(1, 0), 3, theme.accent);
                   }});
    return key;
}

void drawSlice(QPainter& painter, const Frame& frame, const Scene& scene, const Slices& slices,
               const Slice& slice, const Theme& theme) {
    SlicePainter steps(painter, frame, scene, slices, slice, theme);
    steps.ground();
    steps.curve();
    steps.edges();
    steps.points();
}

void drawSpreadStrip(QPainter& painter, const Frame& frame, const Slices& slices, const Slice& slice,
                     const Theme& theme) {
    painter.fillRect(frame.rect, mix(theme.paper, theme.ink, 0.035));
    painter.setPen(QPen(theme.line, 1));
    painter.drawLine(QLineF(frame.rect.left(), frame.y(0), frame.rect.right(), frame.y(0)));
    painter.setPen(QPen(theme.line, 1, Qt::DotLine));
    for (const double tick : {-slices.magnified, slices.magnified})
        painter.drawLine(QLineF(frame.rect.left(), frame.y(tick), frame.rect.right(), frame.y(tick)));
    const double width = frame.stepX() < 5 ? frame.stepX() : std::min(frame.stepX() * 0.56, 26.0);
    for (std::size_t i = 0; i < slice.points.size(); ++i) {
        const auto& bands = slice.points[i].bands;
        if (!bands || !bands->inner)
            continue;
        const double x = frame.x(static_cast<double>(i));
        const auto relative = [&](const Span& span) {
            return Span{100 * (span.low / bands->median - 1), 100 * (span.high / bands->median - 1)};
        };
        const Span reach = relative(bands->outer.value_or(*bands->inner));
        if (bands->outer)
            drawBandBar(painter, frame, x, width, reach, outerBandColour(theme));
        drawBandBar(painter, frame, x, width, relative(*bands->inner),
                    slice.points[i].cell == slices.through ? theme.accent : innerBandColour(theme));
        const double pointer = std::clamp(width * 0.6, 2.0, 4.0);
        if (reach.high > frame.up.high)
            drawPointer(painter, {x, frame.rect.top()}, true, pointer, theme.ink);
        if (reach.low < frame.up.low)
            drawPointer(painter, {x, frame.rect.bottom()}, false, pointer, theme.ink);
    }
}

} // namespace plateau::ui
