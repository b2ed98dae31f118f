#include "core/analysis/plateau/edges.h"

#include "core/analysis/data/axis_roles.h"
#include "core/analysis/explain/resources.h"
#include "core/support/numbers.h"

#include <algorithm>

namespace plateau {
namespace {

bool spansProblem(const Grid& grid, const GridAxis& axis) {
    const auto dimension = tileDimension(axis.name);
    const auto size =
        dimension ? matrixSizes(grid.group()).at(static_cast<std::size_t>(*dimension)) : std::nullopt;
    return size && axis.values.back().number() >= *size;
}

Edge walk(const Terrain& terrain, const Reading& reading, const std::vector<std::size_t>& starts, Edge edge) {
    const Grid& grid = terrain.grid();
    const std::size_t border = edge.side == Side::low ? 0 : grid.axes()[edge.axis].values.size() - 1;
    std::size_t left = 0;
    std::size_t leftEarly = 0;
    Edge wall = edge;
    wall.kind = EdgeKind::wall;
    // The cells furthest along go first, so that a walk can join one that is already done.
    std::vector<std::size_t> ends(grid.size(), grid.size());
    for (std::size_t i = 0; i < starts.size(); ++i) {
        const std::size_t start = starts[edge.side == Side::low ? i : starts.size() - 1 - i];
        std::size_t cell = start;
        auto next = terrain.neighbour(cell, edge.axis, edge.side);
        while (next && reading.onPlateau(*next)) {
            cell = ends[*next] < grid.size() ? ends[*next] : *next;
            next = terrain.neighbour(cell, edge.axis, edge.side);
        }
        ends[start] = cell;
        if (!next) {
            ++left;
            const auto last = grid.moved(cell, edge.axis, border);
            leftEarly += last != cell && reading.roles[last] != Role::unread ? 1 : 0;
        } else {
            Edge& met = terrain.state(*next) == CellState::failed ? wall : edge;
            met.inside.push_back(cell);
            met.outside.push_back(*next);
        }
    }

    if (2 * left > starts.size())
        return {.axis = edge.axis,
                .side = edge.side,
                .skippedBeyond = 2 * leftEarly > left,
                .spansProblem = edge.side == Side::high && spansProblem(grid, grid.axes()[edge.axis])};
    if (wall.outside.size() > edge.outside.size())
        return wall;
    // A spike's neighbour may be the yardstick itself, which loses nothing against the yardstick.
    const double reference = grid[reading.plateaus.empty() ? *reading.best : *reading.yardstick].cost;
    std::vector<double> losses;
    losses.reserve(edge.outside.size());
    for (const auto cell : edge.outside)
        losses.push_back(grid[cell].cost / reference - 1);
    edge.loss = median(losses);
    edge.kind = *edge.loss < cliffLoss - roundingSlack ? EdgeKind::slope : EdgeKind::cliff;
    return edge;
}

/// The value after `last`, continuing the step from `before`. None where it would not be a usable size.
std::optional<double> continuedValue(double before, double last) {
    const bool doubling = last == 2 * before || before == 2 * last;
    double next = doubling ? last * last / before : 2 * last - before;
    if (next <= 0 && last > 0)
        next = last / 2;
    if (next < 0 || next == last || (isWhole(last) && isWhole(before) && !isWhole(next)))
        return std::nullopt;
    return next;
}

} // namespace

std::vector<Edge> findEdges(const Terrain& terrain, const Reading& reading) {
    auto starts = reading.plateaus.empty() ? std::vector{*reading.best} : reading.plateaus.front();
    std::erase_if(starts, [&](auto cell) { return reading.roles[cell] == Role::borderline; });
    std::vector<Edge> edges;
    for (std::size_t axis = 0; axis < terrain.grid().axes().size(); ++axis)
        if (terrain.grid().axes()[axis].numeric)
            for (const Side side : bothSides)
                edges.push_back(walk(terrain, reading, starts, {.axis = axis, .side = side}));
    return edges;
}

std::vector<double> readValues(const Grid& grid, const Reading& reading, std::size_t axis) {
    const bool toothed = reading.sawtooth && reading.sawtooth->axis == axis;
    std::vector<double> numbers;
    for (const Value& value : grid.axes()[axis].values)
        if (!toothed || isWhole(value.number() / reading.sawtooth->period))
            numbers.push_back(value.number());
    return numbers;
}

std::optional<double> valuePast(const Grid& grid, const Reading& reading, const Edge& edge) {
    // Where nothing changes the time, more values would not either.
    if (edge.kind != EdgeKind::open || edge.skippedBeyond || edge.spansProblem ||
        reading.verdict == Verdict::flat)
        return std::nullopt;
    const auto values = readValues(grid, reading, edge.axis);
    const bool isSwitch = values == std::vector{0.0, 1.0};
    if (values.size() < 2 || isSwitch)
        return std::nullopt;
    if (edge.side == Side::high)
        return continuedValue(values[values.size() - 2], values.back());
    // Counts and sizes stop at 1.
    return values.front() == 1 ? std::nullopt : continuedValue(values[1], values.front());
}

std::optional<std::size_t> edgeCoordinate(const Grid& grid, const Edge& edge) {
    if (edge.outside.empty())
        return std::nullopt;
    std::vector<int> votes(grid.axes()[edge.axis].values.size());
    for (const auto cell : edge.outside)
        ++votes[grid.coordinate(cell, edge.axis)];
    return static_cast<std::size_t>(std::ranges::max_element(votes) - votes.begin());
}

} // namespace plateau
