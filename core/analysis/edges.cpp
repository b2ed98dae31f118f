#include "core/analysis/edges.h"

#include <algorithm>

namespace plateau {
namespace {

Edge walk(const Terrain& terrain, const Reading& reading, const std::vector<std::size_t>& starts, Edge edge) {
    const Grid& grid = terrain.grid();
    const std::size_t border = edge.side == Side::low ? 0 : grid.axes()[edge.axis].values.size() - 1;
    std::size_t left = 0;
    std::size_t leftEarly = 0;
    std::vector<std::size_t> failed;
    std::vector<std::size_t> slower;
    for (auto cell : starts) {
        auto next = terrain.neighbour(cell, edge.axis, edge.side);
        while (next && reading.onPlateau(*next)) {
            cell = *next;
            next = terrain.neighbour(cell, edge.axis, edge.side);
        }
        if (!next) {
            ++left;
            const auto last = grid.moved(cell, edge.axis, border);
            leftEarly += last != cell && reading.roles[last] != Role::unread ? 1 : 0;
        } else {
            (terrain.state(*next) == CellState::failed ? failed : slower).push_back(*next);
        }
    }

    if (2 * left > starts.size()) {
        edge.skippedBeyond = 2 * leftEarly > left;
    } else if (failed.size() > slower.size()) {
        edge.kind = EdgeKind::wall;
        edge.outside = failed;
    } else {
        std::vector<double> losses;
        losses.reserve(slower.size());
        for (const auto cell : slower)
            losses.push_back(reading.loss(grid, cell));
        edge.loss = median(losses);
        edge.kind = *edge.loss < cliffLoss - roundingSlack ? EdgeKind::slope : EdgeKind::cliff;
        edge.outside = slower;
    }
    return edge;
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

std::optional<std::size_t> edgeCoordinate(const Grid& grid, const Edge& edge) {
    if (edge.outside.empty())
        return std::nullopt;
    std::vector<int> votes(grid.axes()[edge.axis].values.size());
    for (const auto cell : edge.outside)
        ++votes[grid.coordinate(cell, edge.axis)];
    return static_cast<std::size_t>(std::ranges::max_element(votes) - votes.begin());
}

} // namespace plateau
