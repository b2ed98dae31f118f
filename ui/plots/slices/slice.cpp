#include "ui/plots/slices/slice.h"

#include "core/analysis/data/baselines.h"
#include "core/analysis/data/cell_names.h"
#include "core/report/wording.h"
#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/common/theme.h"
#include "ui/plots/canvas/ruler.h"
#include "ui/plots/scene_findings.h"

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
            if (!point.spread || !point.spread->inner)
                continue;
            const auto reach = [](const Span& span) { return std::max(span.high, -span.low); };
            inner.push_back(reach(*point.spread->inner));
            outer.push_back(reach(point.spread->outer.value_or(*point.spread->inner)));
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

template <typename Convert>
Bands converted(Bands bands, const Convert& convert) {
    bands.median = convert(bands.median);
    for (auto* band : {&bands.inner, &bands.outer})
        if (*band)
            std::tie((*band)->low, (*band)->high) =
                std::minmax({convert((*band)->low), convert((*band)->high)});
    return bands;
}

/// From the unit shown to the slices' scale.
Bands onScale(const Reading& reading, const Slices& slices, const Bands& bands) {
    const double yardstick = slices.scale.convert(reading.terrain->summary(*reading.yardstick).median);
    const bool inverted = reading.terrain->metric().higherIsBetter;
    return !slices.many ? bands : converted(bands, [&](double value) {
        return lossHeight((inverted ? yardstick / std::max(value, yardstick * 1e-6) : value / yardstick) - 1);
    });
}

Slice sliceOf(const Scene& scene, const Slices& slices, std::size_t axis,
              const std::vector<Neighbour>& line) {
    const Terrain& terrain = scene.terrain();
    Slice slice{.axis = axis, .own = terrain.coordinateOf(axis, slices.through[axis])};
    Point at = slices.through;
    for (Neighbour step : line) {
        const std::size_t index = slice.points.size();
        const bool adjacent = !terrain.axis(axis).numeric ? index != slice.own
                                                          : index + 1 == slice.own || index == slice.own + 1;
        if (adjacent && dangerOf(terrain, step) > (slice.worst ? dangerOf(terrain, *slice.worst) : 0))
            slice.worst = step;
        at[axis] = terrain.axis(axis).indices[index];
        // On one map the cell beside it says why the step is missing, and a stand-in is in sight anyway.
        const bool standsIn = step.standsIn && slices.many;
        SlicePoint& point = slice.points.emplace_back(SlicePoint{
            .configuration = standsIn ? step.configuration : terrain.find(at), .standsIn = standsIn});
        point.kind = kindOf(point.configuration,
                            step.beyond == Beyond::hole ? scene.reading().role(at) : Role::outside);
        if (point.kind != CellKind::measured)
            continue;
        const Bands bands = bandsOf(terrain, *point.configuration, slices.scale);
        point.bands = onScale(scene.reading(), slices, bands);
        point.spread = converted(bands, [&](double value) { return 100 * (value / bands.median - 1); });
    }
    return slice;
}

void addBaselines(const Scene& scene, Slices& slices) {
    const Terrain& terrain = scene.terrain();
    const Configuration* own = terrain.find(slices.through);
    for (const Configuration* baseline : baselinesUnder(terrain.table(), terrain.source(), terrain.pins())) {
        if (baseline->status != Status::ok)
            continue;
        const std::string name = oneLine(terrain.table().row(*baseline).facts().baseline, 40);
        Baseline line{qs(name + ": " + medianWithSpread(terrain.summary(*baseline), slices.scale)), qs(name),
                      onScale(scene.reading(), slices, bandsOf(terrain, *baseline, slices.scale))};
        if (stateOf(own) == CellState::measured) {
            const std::string share = formatPercent(terrain.cost(*baseline) / terrain.cost(*own));
            line.label +=
                qs(". " + (slices.many ? "The selection" : oneLine(wholeName(scene.grid(), *own), 60)) +
                   " reaches " + share + " of its speed");
            line.brief = qs(share) + " of " + qs(name);
        }
        slices.baselines.push_back(std::move(line));
    }
}

/// High enough for every next step, however steep.
void chooseLossRanges(const Scene& scene, Slices& result) {
    result.level = {0, lossHeight(scene.reading().level)};
    Span zoomed{0, lossHeight(std::max(2 * cliffLoss, 2 * scene.reading().level))};
    Span whole = zoomed;
    for (const Slice& slice : result.slices) {
        for (std::size_t index = 0; index < slice.points.size(); ++index) {
            if (const auto& bands = slice.points[index].bands) {
                widen(whole, bands->median);
                if (index == slice.own || (slice.worst && index == slice.worst->coordinate) ||
                    bands->median < 0)
                    widen(zoomed, bands->median);
            }
        }
    }
    for (const Baseline& baseline : result.baselines)
        for (Span* span : {&zoomed, &whole})
            if (baseline.bands.median < 0 || span == &whole)
                widen(*span, baseline.bands.median);
    const auto withRoom = [](const Span& span) {
        return Span{span.low - 0.07 * span.size(), span.high + 0.09 * span.size()};
    };
    result.zoomed = withRoom(zoomed);
    result.whole = withRoom(whole);
}

void chooseRanges(const Scene& scene, Slices& result) {
    const Terrain& terrain = scene.terrain();
    const double yardstick = result.scale.convert(terrain.summary(*scene.reading().yardstick).median);
    const auto atLoss = [&](double loss) {
        return terrain.metric().higherIsBetter ? yardstick / (1 + loss) : yardstick * (1 + loss);
    };
    result.level = levelSpan(scene.reading(), result.scale);

    // Far enough to show a cliff's foot, and further where the selected cell is slower than that.
    const Configuration* through = terrain.find(result.through);
    const double own = stateOf(through) == CellState::measured ? scene.reading().loss(*through) : 0;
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
            if (scene.reading().loss(*point.configuration) > reach)
                continue;
            include(zoomed, Bands{point.bands->median, point.bands->inner});
            shown += point.configuration == through ? 0 : 1;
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

Bands bandsOf(const Terrain& terrain, const Configuration& configuration, const Scale& scale) {
    const Summary summary = terrain.summary(configuration);
    Bands bands{.median = scale.convert(summary.median)};
    if (const auto samples = terrain.samples(configuration); samples.size() > 1) {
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

Span levelSpan(const Reading& reading, const Scale& scale) {
    const double yardstick = scale.convert(reading.terrain->summary(*reading.yardstick).median);
    return reading.terrain->metric().higherIsBetter ? Span{yardstick / (1 + reading.level), yardstick}
                                                    : Span{yardstick, yardstick * (1 + reading.level)};
}

QMap<double, QString> slowdownTicks(const Span& span, double pixels) {
    QMap<double, QString> ticks;
    // The rounder ones take their places first.
    for (const double ratio :
         {1.0, 2.0, 1.25, 5.0, 20.0, 100.0, 1000.0, 0.5, 1.1, 1.5, 10.0, 3.0, 0.8, 1.05}) {
        const double height = lossHeight(ratio - 1);
        const auto isNear = [&](double other) {
            return std::abs(other - height) / span.size() * pixels < 1.25 * em();
        };
        if (span.contains(height) && std::ranges::none_of(ticks.keys(), isNear))
            ticks.insert(height, qs(formatExact(ratio)) + "×");
    }
    return ticks;
}

Point Slices::pointAt(const Terrain& terrain, const Slice& slice, std::size_t index) const {
    if (const Configuration* configuration = slice.points[index].configuration)
        return terrain.pointOf(*configuration);
    Point at = through;
    at[slice.axis] = terrain.axis(slice.axis).indices[index];
    return at;
}

Slices slicesThrough(const Scene& scene, const Point& at) {
    const Terrain& terrain = scene.terrain();
    Slices result{.through = at,
                  .many = !terrain.fitsOneMap(),
                  .scale = Scale(terrain.summary(*scene.reading().yardstick).median, terrain.metric().unit)};
    const auto lines = scene.findings().linesThrough(scene, at);
    for (std::size_t i = 0; i < lines.size(); ++i) {
        for (const SlicePoint& point :
             result.slices.emplace_back(sliceOf(scene, result, terrain.freeAxes()[i], lines[i])).points) {
            result.hasSamples = result.hasSamples || (point.bands && point.bands->outer);
            result.hasStandIns = result.hasStandIns || point.standsIn;
        }
    }
    std::ranges::stable_sort(result.slices, {}, [&](const Slice& slice) {
        return result.many ? -(slice.worst ? dangerOf(terrain, *slice.worst) : 0)
                           : static_cast<double>(scene.grid().placeOfAxis(slice.axis).value_or(maxGridAxes));
    });
    addBaselines(scene, result);
    (result.many ? chooseLossRanges : chooseRanges)(scene, result);
    // No sample can lie 100 % below its median, so a taller strip would be half nonsense.
    result.magnified = std::min(magnifiedReach(result.slices), 50.0);
    return result;
}

} // namespace plateau::ui
