#pragma once

#include "core/analysis/data/grid.h"

namespace plateau {

/// "64×128×32" on tile sizes, else "(256, 1056)".
std::string cellName(const Grid& grid, std::size_t cell);
/// Up to `limit` names as a list, and a count of the rest.
std::string cellNames(const Grid& grid, const std::vector<std::size_t>& cells, std::size_t limit = 4);
/// The value of every axis of the sweep for a tried cell, hidden axes included; of the shown axes otherwise.
std::vector<Pin> cellSettings(const Grid& grid, std::size_t cell);
std::vector<Pin> cellSettings(const Grid& grid, const Configuration& configuration);
/// "bm = 64, bn = 128".
std::string formatPins(const std::vector<Pin>& pins);
/// "stages = 3, split = 1" for the axes that vary but are not shown; empty if there are none.
std::string hiddenSettings(const Grid& grid, std::size_t cell);
std::string hiddenSettings(const Grid& grid, const Configuration& configuration);
/// "tile" where the grid's axes are tile sizes, else "cell".
std::string_view cellNoun(const Grid& grid);

} // namespace plateau
