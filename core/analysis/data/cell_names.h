#pragma once

#include "core/analysis/data/grid.h"

namespace plateau {

/// By the grid's axes alone: "64×128×32" on tile sizes, else "threads = 256, blocks = 1056".
std::string cellName(const Grid& grid, std::size_t cell);
/// With the axes that are not shown: "64×128×32 with stages = 3".
std::string wholeName(const Grid& grid, const Point& at);
std::string wholeName(const Grid& grid, const Configuration& configuration);
/// The first few names of `all` as a list, and a count of the rest. Names with commas are set apart by
/// semicolons.
std::string listOfNames(std::vector<std::string> names, std::size_t all);
std::string wholeNames(const Grid& grid, const std::vector<Point>& points, std::size_t limit = 4);
std::string wholeNames(const Grid& grid, const Configurations& configurations, std::size_t limit = 4);

/// The value of every axis that has one.
std::vector<Pin> settingsOf(const Sweep& sweep, const Point& at);
std::vector<Pin> settingsOf(const Terrain& terrain, const Configuration& configuration);
/// The reverse, on top of `at`. Empty where the sweep lacks one of the names or values.
std::optional<Point> withSettings(const Sweep& sweep, Point at, const std::vector<Pin>& settings);
/// Those of the axes that vary or are pinned, but are not shown.
std::vector<Pin> hiddenSettings(const Grid& grid, const Point& at);
/// "bm = 64, bn = 128".
std::string formatPins(const std::vector<Pin>& pins);
std::vector<std::string> axisNames(const Terrain& terrain, const std::vector<std::size_t>& axes);

/// "tile" where the grid's axes are tile sizes, else "cell".
std::string_view cellNoun(const Grid& grid);
/// The same, or "configuration" where the grid hides axes.
std::string_view wholeNoun(const Grid& grid);

} // namespace plateau
