#pragma once

#include "core/analysis/plateau/reading.h"

namespace plateau {

/// Both edges of each numeric axis, for a reading whose plateaus and roles are settled.
std::vector<Edge> findEdges(const Terrain& terrain, const Reading& reading);

/// The numbers of an axis that the reading walks on.
std::vector<double> readValues(const Grid& grid, const Reading& reading, std::size_t axis);
/// The value to try next past an edge. None unless it is open, and the grid can usefully grow there.
std::optional<double> valuePast(const Grid& grid, const Reading& reading, const Edge& edge);

/// The coordinate on the edge's axis that most of its outside cells have. None for an open edge.
std::optional<std::size_t> edgeCoordinate(const Grid& grid, const Edge& edge);

} // namespace plateau
