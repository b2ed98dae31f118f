#pragma once

// A figure's options as `plateau plot` spells them, and the way back from those that name cells.

#include "ui/plots/export/figure_export.h"

namespace plateau::ui {

/// The words after `plateau plot SOURCE` that draw this figure again, but for `-o FILE` and import flags.
/// `shellLine` quotes them. `focus` is what it goes through by default.
std::vector<std::string> plotFlags(const Scene& scene, const Point& focus, const ExportOptions& options);

/// The position of the grid's axis of this name. Throws Error.
std::size_t shownAxis(const Grid& grid, const std::string& name);
/// "bm=64,bn=128"; an axis that is left out keeps its value in `at`. Throws Error.
Point parsePoint(const Terrain& terrain, Point at, const std::string& text);
/// "bm=64:128,layout=rows,loss=0:10". Throws Error.
Brush parseBrush(const Terrain& terrain, const std::string& text);
std::string brushText(const Brush& brush);
/// "bn=32:128,bm=64:256", for the axes across and up. Throws Error.
MapZoom parseZoom(const Scene& scene, const std::string& text);
/// Widens a zoom to whole cells, as flags can spell it.
MapZoom wholeCells(const MapZoom& zoom);

} // namespace plateau::ui
