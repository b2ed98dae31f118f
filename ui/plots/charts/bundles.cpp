#include "ui/plots/charts/bundles.h"

#include "ui/plots/scene_findings.h"

#include <algorithm>

namespace plateau::ui {
namespace {

constexpr std::size_t mostStops = 16;
constexpr std::size_t slowdownStops = 20;
constexpr std::size_t mostLines = 60;

} // namespace

std::uint32_t Bundles::stopOf(const Reading& reading, const Configuration& configuration,
                              std::size_t nth) const {
    const std::size_t count = stops[nth].size();
    if (nth == axes.size())
        return static_cast<std::uint32_t>(
            std::clamp(lossHeight(reading.loss(configuration)) / tallest * static_cast<double>(count), 0.0,
                       static_cast<double>(count - 1)));
    const Terrain& terrain = *reading.terrain;
    return static_cast<std::uint32_t>(terrain.coordinate(configuration, axes[nth]) * count /
                                      terrain.axis(axes[nth]).values.size());
}

Bundles bundleConfigurations(const Scene& scene) {
    const Terrain& terrain = scene.terrain();
    const Reading& reading = scene.reading();
    const Configurations& ranking = terrain.ranking();
    Bundles bundles{.axes = terrain.freeAxes()};
    const std::vector<AxisEffect>& effects = *scene.findings().effects(scene);
    std::ranges::stable_sort(bundles.axes, {}, [&](auto axis) {
        return std::pair(scene.grid().placeOfAxis(axis).value_or(maxGridAxes),
                         std::ranges::find(effects, axis, &AxisEffect::axis) - effects.begin());
    });
    // A few hopeless ones must not squeeze all the others.
    bundles.tallest = lossHeight(std::max(2 * cliffLoss, reading.loss(*ranking[ranking.size() * 98 / 100])));
    for (const auto axis : bundles.axes)
        bundles.stops.emplace_back(std::min(terrain.axis(axis).values.size(), mostStops));
    bundles.stops.emplace_back(slowdownStops);
    for (std::size_t nth = 0; nth < bundles.axes.size(); ++nth)
        bundles.between.emplace_back(bundles.stops[nth].size() * bundles.stops[nth + 1].size());

    for (const Configuration* one : terrain.all()) {
        if (one->status != Status::ok)
            continue;
        const std::uint32_t lit = scene.isBrushed(*one) ? 1 : 0;
        bundles.brushed += lit;
        std::uint32_t before = 0;
        for (std::size_t nth = 0; nth < bundles.stops.size(); ++nth) {
            const std::uint32_t at = bundles.stopOf(reading, *one, nth);
            Stop& stop = bundles.stops[nth][at];
            stop.count += lit;
            if (lit > 0 && (stop.fastest == nullptr || terrain.cost(*one) < terrain.cost(*stop.fastest)))
                stop.fastest = one;
            if (nth > 0) {
                Bundle& bundle = bundles.between[nth - 1][before * bundles.stops[nth].size() + at];
                bundle = {before, at, bundle.all + 1, bundle.brushed + lit};
            }
            before = at;
        }
    }
    for (auto& between : bundles.between)
        std::erase_if(between, [](const Bundle& bundle) { return bundle.all == 0; });
    for (auto one = ranking.begin(); one != ranking.end() && bundles.lines.size() < mostLines; ++one)
        if (scene.isBrushed(**one))
            bundles.lines.push_back(*one);
    return bundles;
}

} // namespace plateau::ui
