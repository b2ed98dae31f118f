#pragma once

// The sentences that the terminal, the window and exported figures share. All of it is plain text.

#include "core/analysis/analysis.h"
#include "core/support/numbers.h"

namespace plateau {

/// The unit and decimals for the medians, chosen to suit the fastest.
Scale scaleOf(const Terrain& terrain);
inline Scale scaleOf(const Grid& grid) {
    return scaleOf(grid.terrain());
}

/// "Plateau of 7 tiles within 5 % (3 borderline), all at bk = 32".
std::string headline(const Grid& grid, const Reading& reading);
/// The sentences under the headline: the steadiest pick with its spread, and what most limits the plateau.
std::string subline(const Grid& grid, const Reading& reading);
/// "1.575 ms, spread 0.008 ms", or "1.575 ms, spread unknown".
std::string medianWithSpread(const Summary& summary, const Scale& scale);

/// "320 configurations, 280 measured".
std::string countsText(const ConfigurationTable& table);

/// "bk high"; only its name for an axis of words.
std::string edgeName(const Terrain& terrain, const Edge& edge);
/// Where most of its walks end: "bk = 64", or "the high side of bk". Not for an open edge.
std::string edgePlace(const Terrain& terrain, const Edge& edge);
/// What lies beyond: "+32 %", "compile failed", "end of grid".
std::string edgeDetail(const Edge& edge);

/// "bk = 64".
std::string stepName(const Terrain& terrain, const Neighbour& step);
/// The other axes that a stand-in moves.
std::vector<Pin> alsoMoved(const Terrain& terrain, const Point& from, const Neighbour& step);
/// A status, "no row", "not tried" or "not allowed".
std::string stepStatus(const Neighbour& step);
/// "+435 %" against the configuration that it is taken from, or else its status.
std::string stepOutcome(const Terrain& terrain, const Configuration& from, const Neighbour& step);
/// "held at stages = 3, warps = 4" or "best row over stages and warps"; empty where the grid hides nothing.
std::string hiddenAxesText(const Grid& grid);

/// "median and IQR of 7 samples".
std::string repeatsText(const std::vector<Summary>& summaries);
/// Device, shape, build, timing scope, repeats, kind of spread, pins and what is unverified, joined by
/// " · ".
std::string caption(const Grid& grid);

} // namespace plateau
