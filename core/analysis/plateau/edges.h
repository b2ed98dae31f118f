#pragma once

#include "core/analysis/plateau/reading.h"

namespace plateau {

/// Both edges of each varying numeric axis, and one for each axis of words, for a reading whose plateaus,
/// roles and pick are settled.
std::vector<Edge> findEdges(Neighbours& neighbours, const Reading& reading);

/// The coordinate on the edge's axis that most of its crossings reach. None for an open edge.
std::optional<std::uint32_t> edgeCoordinate(const Edge& edge);
/// Those worth a user's eye: of the free axes, without the closed end of a switch. Where one map cannot show
/// all the axes, the steepest come first.
std::vector<const Edge*> tellingEdges(const Reading& reading);
/// For ordering edges: a wall is steepest, and an open edge least.
double steepness(const Edge& edge);
/// The size of the problem along an axis that is a tile size, where it is known.
std::optional<double> problemSizeAlong(const Terrain& terrain, std::size_t axis);

} // namespace plateau
