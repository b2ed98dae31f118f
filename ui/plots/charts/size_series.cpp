#include "ui/plots/charts/size_series.h"

#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/plots/canvas/glyphs.h"

#include <QPainter>

#include <fmt/core.h>

#include <numeric>

namespace plateau::ui {
namespace {

constexpr std::size_t mostSizeMarks = 5;
constexpr std::size_t mostFailureNotes = 5;

Bands sizeBands(const SizePoint& point, const std::function<double(double)>& convert) {
    const auto span = [&](double one, double other) {
        return Span{std::min(convert(one), convert(other)), std::max(convert(one), convert(other))};
    };
    const Summary& summary = point.summary;
    Bands bands{convert(summary.median)};
    if (const auto& q = point.quartiles) {
        bands.inner = span(q->lower, q->upper);
        bands.outer = span(q->least, q->greatest);
    } else if (summary.spread) {
        const double half = *summary.spread / (summary.kind == SpreadKind::standardDeviation ? 1 : 2);
        bands.inner = span(std::max(summary.median - half, summary.median / 100), summary.median + half);
    }
    return bands;
}

std::vector<double> sizePositions(const SizeChart& chart) {
    std::vector<double> positions;
    for (const ProblemSize& size : chart.sizes)
        positions.push_back(std::log2(size.value));
    const double least =
        (positions.back() - positions.front()) / (4.0 * static_cast<double>(positions.size()));
    const auto tooClose = [&](double one, double next) {
        return next - one <= (positions.size() < 24 ? least : 0);
    };
    if (chart.sizes.front().value <= 0 || std::ranges::adjacent_find(positions, tooClose) != positions.end())
        std::iota(positions.begin(), positions.end(), 0.0);
    return positions;
}

std::vector<std::size_t> leadingCurves(const SizeChart& chart, const std::vector<double>& fastest) {
    std::vector<std::size_t> kept(chart.curves.size());
    std::iota(kept.begin(), kept.end(), 0U);
    std::ranges::stable_sort(kept, {}, [&](std::size_t index) {
        double nearest = 1e300;
        for (const SizePoint& point : chart.curves[index].points)
            if (point.status == Status::ok)
                nearest = std::min(nearest, point.cost / fastest[point.size]);
        return chart.curves[index].baseline ? 0 : nearest;
    });
    kept.resize(std::min(kept.size(), seriesColours));
    std::ranges::sort(kept);
    return kept;
}

/// Where the two lines last cross on their way from one size to the other.
SizeMark crossingOf(const SizeChart& chart, const Crossover& crossover, const std::vector<double>& positions,
                    const std::vector<double>& fastest) {
    const SizeCurve& winner = chart.curves[crossover.winner];
    const auto lag = [&](std::size_t size) -> std::optional<double> {
        const SizePoint* one = winner.at(size);
        const SizePoint* other = chart.curves[crossover.loser].at(size);
        if (one == nullptr || other == nullptr || one->status != Status::ok || other->status != Status::ok)
            return std::nullopt;
        return std::log(one->cost / other->cost);
    };
    std::size_t after = crossover.after;
    std::size_t before = after - 1;
    for (; before > crossover.before && lag(before).value_or(-1) < 0; --before)
        after = lag(before) ? before : after;
    const double share = *lag(before) / (*lag(before) - *lag(after));
    const auto slowdown = [&](std::size_t size) { return std::log(winner.at(size)->cost / fastest[size]); };
    return {&crossover, std::lerp(positions[before], positions[after], share),
            std::exp(std::lerp(slowdown(before), slowdown(after), share))};
}

void addFailureNotes(const SizeChart& chart, const SizePlot& plot, const Theme& theme,
                     std::vector<LegendEntry>& notes) {
    std::size_t count = 0;
    for (std::size_t index = 0; index < plot.series.size(); ++index) {
        const SizeCurve& curve = *plot.series[index].curve;
        const QColor colour = sizeStyle(plot, index, theme).colour;
        std::map<Status, std::vector<const SizePoint*>> failures;
        for (const SizePoint& point : curve.points)
            if (point.status != Status::ok)
                failures[point.status].push_back(&point);
        for (const auto& [status, points] : failures) {
            if (++count > mostFailureNotes)
                continue;
            std::vector<std::string> sizes;
            for (const SizePoint* point : points)
                sizes.push_back(chart.sizes[point->size].label);
            const std::string where = sizes.size() <= 3 ? joinAsList(sizes)
                                                        : fmt::format("{} sizes from {} to {}", sizes.size(),
                                                                      sizes.front(), sizes.back());
            const std::string reason = oneLine(points.front()->reason, 110);
            notes.push_back({qs(fmt::format("{} at {}: {}{}", oneLine(curve.name, 60), where,
                                            statusName(status), reason.empty() ? "" : " (" + reason + ")")),
                             [colour](QPainter& p, const QRectF& r, const Theme&) {
                                 drawFailureMark(p, r.center(), colour);
                             }});
        }
    }
    if (count > mostFailureNotes)
        notes.push_back({qs("and " + formatCount(count - mostFailureNotes, "more failure") +
                            ", which the report lists")});
}

} // namespace

SizePlot plotSizes(const SizeChart& chart) {
    std::vector<double> fastest(chart.sizes.size(), 1e300);
    std::vector<double> medians;
    for (const SizeCurve& curve : chart.curves) {
        for (const SizePoint& point : curve.points) {
            if (point.status != Status::ok)
                continue;
            fastest[point.size] = std::min(fastest[point.size], point.cost);
            medians.push_back(point.summary.median);
        }
    }
    SizePlot plot{Scale(medians.empty() ? 1 : median(medians), chart.metric.unit), sizePositions(chart)};
    const auto kept = leadingCurves(chart, fastest);
    for (const std::size_t index : kept) {
        SizeSeries& series = plot.series.emplace_back(SizeSeries{&chart.curves[index]});
        for (const SizePoint& point : series.curve->points) {
            auto& absolute = series.absolute.emplace_back(SeriesPoint{plot.positions[point.size]}).bands;
            auto& relative = series.relative.emplace_back(SeriesPoint{plot.positions[point.size]}).bands;
            if (point.status != Status::ok)
                continue;
            absolute = sizeBands(point, [&](double value) { return plot.scale.convert(value); });
            relative = sizeBands(point, [&](double value) {
                const double share = value / point.summary.median;
                return point.cost / fastest[point.size] * (chart.metric.higherIsBetter ? 1 / share : share);
            });
            const Span reach = absolute->inner.value_or(Span{absolute->median, absolute->median});
            widen(plot.values, std::max(reach.low, absolute->median / 2));
            widen(plot.values, std::min(reach.high, absolute->median * 2));
            widen(plot.slowdowns, relative->median);
        }
    }
    for (const Crossover& crossover : chart.crossovers) {
        if (plot.marks.size() == mostSizeMarks || !std::ranges::binary_search(kept, crossover.winner) ||
            !std::ranges::binary_search(kept, crossover.loser)) {
            ++plot.unmarked;
            continue;
        }
        plot.marks.push_back(crossingOf(chart, crossover, plot.positions, fastest));
    }
    std::ranges::stable_sort(plot.marks, {}, &SizeMark::at);
    return plot;
}

SeriesStyle sizeStyle(const SizePlot& plot, std::size_t series, const Theme& theme) {
    SeriesStyle style = seriesStyle(series, theme);
    style.dashed = plot.series[series].curve->baseline;
    return style;
}

void drawFailureMark(QPainter& painter, QPointF centre, const QColor& colour) {
    painter.setPen(QPen(colour, 1.6, Qt::SolidLine, Qt::RoundCap));
    painter.drawLine(centre - QPointF(3, 3), centre + QPointF(3, 3));
    painter.drawLine(centre - QPointF(3, -3), centre + QPointF(3, -3));
}

void drawCrossoverBadge(QPainter& painter, QPointF centre, std::size_t mark) {
    drawBadge(painter, centre, QString::number(mark + 1), QColor(0x39414f));
}

Legend sizeLegend(const SizeChart& chart, const SizePlot& plot, const Theme& theme) {
    std::vector<LegendEntry> entries;
    bool inner = false;
    bool outer = false;
    for (std::size_t index = 0; index < plot.series.size(); ++index) {
        entries.push_back(
            seriesEntry(qs(oneLine(plot.series[index].curve->name, 120)), sizeStyle(plot, index, theme)));
        for (const SeriesPoint& point : plot.series[index].absolute) {
            inner = inner || (point.bands && point.bands->inner);
            outer = outer || (point.bands && point.bands->outer);
        }
    }
    if (inner)
        entries.push_back(colourEntry(outer ? "quartiles" : "spread, centred", withAlpha(theme.muted, 0.4)));
    if (outer)
        entries.push_back(colourEntry("least to greatest", withAlpha(theme.muted, 0.14)));

    std::vector<LegendEntry> notes;
    for (std::size_t mark = 0; mark < plot.marks.size(); ++mark) {
        const Crossover& crossover = *plot.marks[mark].crossover;
        notes.push_back(
            {qs(fmt::format("{} overtakes {} between {} and {}",
                            oneLine(chart.curves[crossover.winner].name, 60),
                            oneLine(chart.curves[crossover.loser].name, 60),
                            chart.sizes[crossover.before].label, chart.sizes[crossover.after].label)),
             [mark](QPainter& p, const QRectF& r, const Theme&) {
                 drawCrossoverBadge(p, r.center(), mark);
             }});
    }
    if (plot.unmarked > 0)
        notes.push_back({qs("and " + formatCount(plot.unmarked, "other crossover") + ", not marked")});
    addFailureNotes(chart, plot, theme, notes);
    if (plot.series.size() < chart.curves.size())
        notes.push_back({qs(fmt::format("Of {} curves, the {} that come nearest to the lead are drawn.",
                                        chart.curves.size(), plot.series.size()))});
    return {{}, entries, notes};
}

} // namespace plateau::ui
