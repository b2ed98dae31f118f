#include "ui/plots/slices/slice.h"

#include "core/analysis/data/baselines.h"
#include "core/analysis/data/cell_names.h"
#include "core/report/wording.h"
#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/plots/canvas/ruler.h"

#include <algorithm>
#include <cmath>

namespace plateau::ui {
namespace {

void include(Span& span, const Bands& bands) {
    const Span reach = bands.outer.value_or(bands.inner.value_or(Span{bands.median, bands.median}));
    widen(span, reach.low);
    widen(span, reach.high);
}

Span padded(const Span& span) {
    const double pad = std::max(span.size(), span.high * 0.01) * 0.13;
    return {std::max(0.0, span.low - pad), span.high + pad};
}

/// A round reach that holds nearly all quartiles and most extremes: one wild sample must not flatten the
/// rest.
double magnifiedReach(const std::vector<Slice>& slices) {
    std::vector<double> inner;
    std::vector<double> outer;
    for (const Slice& slice : slices) {
        for (const SlicePoint& point : slice.points) {
            if (!point.bands || !point.bands->inner)
                continue;
            const auto reach = [median = point.bands->median](const Span& span) {
                return 100 * std::max(span.high - median, median - span.low) / median;
            };
            inner.push_back(reach(*point.bands->inner));
            outer.push_back(reach(point.bands->outer.value_or(*point.bands->inner)));
        }
    }
    if (inner.empty())
        return 0;
    std::ranges::sort(inner);
    std::ranges::sort(outer);
    const double quartileReach = std::max(quantile(inner, 0.95), 0.05);
    const double needed = std::clamp(quantile(outer, 0.8), quartileReach, 2.5 * quartileReach) / 1.25;
    const double decade = std::pow(10, std::floor(std::log10(needed)));
    for (const double step : {1, 2, 3, 5})
        if (step * decade >= needed)
            return step * decade;
    return 10 * decade;
}

void chooseRanges(const Scene& scene, Slices& result) {
    const Grid& grid = scene.grid();
    const double yardstick = result.scale.convert(grid.summary(*scene.reading().yardstick).median);
    const auto atLoss = [&](double loss) {
        return grid.metric().higherIsBetter ? yardstick / (1 + loss) : yardstick * (1 + loss);
    };
    result.level = levelSpan(grid, scene.reading(), result.scale);

    // Far enough to show a cliff's foot, and further where the selected cell is slower than that.
    const auto& through = grid[result.through];
    const double own = through.state == CellState::measured ? scene.reading().loss(grid, result.through) : 0;
    const double reach = std::max({1.1 * cliffLoss, 2.5 * scene.reading().level, 1.3 * own});
    Span zoomed = result.level;
    widen(zoomed, atLoss(1.5 * scene.reading().level));
    Span whole = zoomed;
    std::size_t shown = 0;
    for (const Slice& slice : result.slices) {
        for (const SlicePoint& point : slice.points) {
            if (!point.bands)
                continue;
            include(whole, *point.bands);
            if (scene.reading().loss(grid, point.cell) > reach)
                continue;
            include(zoomed, Bands{point.bands->median, point.bands->inner});
            shown += point.cell == result.through ? 0 : 1;
        }
    }
    for (const Baseline& baseline : result.baselines) {
        include(whole, baseline.bands);
        if (Span around{yardstick / 1.6, yardstick * 1.6}; around.contains(baseline.bands.median))
            widen(zoomed, baseline.bands.median);
    }
    result.whole = padded(whole);
    // A lone point in a window of its own would say nothing about the curve.
    result.zoomed = shown == 0 ? result.whole : padded(zoomed);
}

} // namespace

Bands bandsOf(const Grid& grid, const Configuration& configuration, const Scale& scale) {
    const Summary summary = grid.summary(configuration);
    Bands bands{.median = scale.convert(summary.median)};
    if (const auto samples = grid.samples(configuration); samples.size() > 1) {
        const Quartiles q = quartiles(samples);
        bands.inner = Span{scale.convert(q.lower), scale.convert(q.upper)};
        bands.outer = Span{scale.convert(q.least), scale.convert(q.greatest)};
    } else if (summary.spread) {
        const double half =
            scale.convert(*summary.spread) / (summary.kind == SpreadKind::standardDeviation ? 1 : 2);
        bands.inner = Span{bands.median - half, bands.median + half};
    }
    return bands;
}

Span levelSpan(const Grid& grid, const Reading& reading, const Scale& scale) {
    const double yardstick = scale.convert(grid.summary(*reading.yardstick).median);
    return grid.metric().higherIsBetter ? Span{yardstick / (1 + reading.level), yardstick}
                                        : Span{yardstick, yardstick * (1 + reading.level)};
}

Slices slicesThrough(const Scene& scene, std::size_t cell) {
    const Grid& grid = scene.grid();
    Slices result{.through = cell,
                  .scale = Scale(grid.summary(*scene.reading().yardstick).median, grid.metric().unit)};
    for (std::size_t axis = 0; axis < grid.axes().size(); ++axis) {
        Slice& slice = result.slices.emplace_back(Slice{.axis = axis});
        for (std::size_t at = 0; at < grid.axes()[axis].values.size(); ++at) {
            SlicePoint& point = slice.points.emplace_back(SlicePoint{.cell = grid.moved(cell, axis, at)});
            if (grid[point.cell].state != CellState::measured)
                continue;
            point.bands = bandsOf(grid, *grid[point.cell].configuration, result.scale);
            result.hasSamples = result.hasSamples || point.bands->outer;
        }
    }
    for (const Configuration* baseline : baselinesUnder(grid.table(), grid.source(), grid.pins())) {
        if (baseline->status != Status::ok)
            continue;
        const Summary summary = grid.summary(*baseline);
        const std::string name = oneLine(grid.table().row(*baseline).facts().baseline, 40);
        Baseline line{qs(name + ": " + medianWithSpread(summary, result.scale)), qs(name),
                      bandsOf(grid, *baseline, result.scale)};
        if (grid[cell].state == CellState::measured) {
            const std::string share = formatPercent(grid.cost(*baseline) / grid[cell].cost);
            line.label +=
                qs(". " + oneLine(cellName(grid, cell), 60) + " reaches " + share + " of its speed");
            line.brief = qs(share) + " of " + qs(name);
        }
        result.baselines.push_back(std::move(line));
    }
    chooseRanges(scene, result);
    // No sample can lie 100 % below its median, so a taller strip would be half nonsense.
    result.magnified = std::min(magnifiedReach(result.slices), 50.0);
    return result;
}

} // namespace plateau::ui
