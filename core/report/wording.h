#pragma once

// The sentences that the terminal, the window and exported figures share. All of it is plain text.

#include "core/analysis/analysis.h"
#include "core/support/numbers.h"

namespace plateau {

/// The unit and decimals for the grid's medians, chosen to suit its fastest cell.
Scale scaleOf(const Grid& grid);

/// "Plateau of 7 tiles within 5 % (3 borderline), all at bk = 32".
std::string headline(const Grid& grid, const Reading& reading);
/// The sentences under the headline: the steadiest pick with its spread, and what most limits the plateau.
std::string subline(const Grid& grid, const Reading& reading);
/// "1.575 ms, spread 0.008 ms", or "1.575 ms, spread unknown".
std::string medianWithSpread(const Summary& summary, const Scale& scale);

/// "320 configurations, 280 measured".
std::string countsText(const ConfigurationTable& table);

/// "bk high".
std::string edgeName(const Grid& grid, const Edge& edge);
/// Where most of its walks end: "bk = 64", or "the high side of bk". Not for an open edge.
std::string edgePlace(const Grid& grid, const Edge& edge);
/// What lies beyond: "+32 %", "compile failed", "end of grid".
std::string edgeDetail(const Grid& grid, const Edge& edge);

/// "median and IQR of 7 samples".
std::string repeatsText(const std::vector<Summary>& summaries);
/// Device, shape, build, timing scope, repeats, kind of spread, hidden axes and what is unverified, joined by
/// " · ".
std::string caption(const Grid& grid);

} // namespace plateau
