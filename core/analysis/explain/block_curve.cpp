#include "core/analysis/explain/block_curve.h"

#include "core/analysis/explain/resources.h"

#include <algorithm>

namespace plateau {
namespace {

std::vector<BandPoint> bandOf(const Grid& grid) {
    std::vector<BandPoint> points;
    for (std::size_t threads = 0; threads < grid.axes()[0].values.size(); ++threads) {
        BandPoint point{.threads = grid.axes()[0].values[threads].number()};
        for (std::size_t blocks = 0; blocks < grid.axes()[1].values.size(); ++blocks) {
            const std::size_t cell = grid.moved(grid.moved(0, 0, threads), 1, blocks);
            if (grid[cell].state != CellState::measured)
                continue;
            if (point.counts++ == 0)
                point.best = point.worst = cell;
            if (grid[cell].cost < grid[point.best].cost)
                point.best = cell;
            if (grid[cell].cost > grid[point.worst].cost)
                point.worst = cell;
            point.width = grid[point.worst].cost / grid[point.best].cost - 1;
        }
        if (point.counts > 0)
            points.push_back(point);
    }
    return points;
}

void findClosing(BlockCurve& curve) {
    std::size_t mostCounts = 0;
    for (const BandPoint& point : curve.points)
        mostCounts = std::max(mostCounts, point.counts);
    bool closed = true;
    for (auto index = curve.points.size(); index-- > 0;) {
        const BandPoint& point = curve.points[index];
        // A band is narrow for no good reason where most numbers of blocks were not measured.
        if (point.counts < 2 || 2 * point.counts <= mostCounts ||
            curve.reading.role(*(*curve.grid)[point.best].configuration) == Role::unread)
            continue;
        closed = closed && point.width <= curve.closedWidth + roundingSlack;
        if (closed)
            curve.closes = index;
        if (!curve.narrowest || point.width <= curve.points[*curve.narrowest].width)
            curve.narrowest = index;
    }
}

} // namespace

bool hasBlockCurve(const Grid& grid) {
    return std::ranges::count(grid.terrain().varyingAxes(), threadsAxis(grid.sweep())) > 0 &&
           std::ranges::count(grid.terrain().varyingAxes(), blocksAxis(grid.sweep())) > 0 &&
           !grid.terrain().ranking().empty();
}

std::optional<BlockCurve> blockCurve(const GroupAnalysis& analysis) {
    const Grid& shown = *analysis.grid;
    const auto threads = threadsAxis(shown.sweep());
    const auto blocks = blocksAxis(shown.sweep());
    if (!hasBlockCurve(shown))
        return std::nullopt;
    View view = shown.view();
    view.axes = {shown.sweep().axes[*threads].name, shown.sweep().axes[*blocks].name};
    if (view.metric.empty() && std::ranges::count(metricNames(shown), perElementMetric) > 0)
        view.metric = perElementMetric;

    view.collapse = view.collapse == Collapse::median ? Collapse::median : Collapse::best;
    view.tolerance = analysis.reading.tolerance;
    GroupAnalysis own = analyse(
        std::make_shared<const Terrain>(shown.terrain().sharedTable(), shown.groupIndex(), view), view);
    BlockCurve curve{std::move(own.grid), std::move(own.reading)};
    curve.points = bandOf(*curve.grid);
    if (curve.points.empty() || !curve.grid->axes()[0].numeric)
        return std::nullopt;

    curve.closedWidth = std::max(curve.reading.tolerance, curve.reading.noise);
    findClosing(curve);
    return curve;
}

} // namespace plateau
