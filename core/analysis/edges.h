#pragma once

#include "core/analysis/reading.h"

namespace plateau {

/// Both edges of each numeric axis, for a reading whose plateaus and roles are settled.
std::vector<Edge> findEdges(const Terrain& terrain, const Reading& reading);

/// The coordinate on the edge's axis that most of its outside cells have. None for an open edge.
std::optional<std::size_t> edgeCoordinate(const Grid& grid, const Edge& edge);

} // namespace plateau
