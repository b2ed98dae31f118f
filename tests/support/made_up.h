#pragma once

#include "core/analysis/analysis.h"

#include <functional>

namespace plateau::test {

// In place of a time:
inline constexpr double failedCell = 0;
inline constexpr double missingCell = -1;
inline constexpr double prunedCell = -2;

/// A full grid whose times come from a function of the axis values, each with a relative spread.
Sweep madeUpSweep(const std::vector<Axis>& axes,
                  const std::function<double(const std::vector<double>&)>& time,
                  std::optional<double> spread = std::nullopt);
/// One axis x, counting from 1.
Sweep madeUpLine(const std::vector<double>& times, std::optional<double> spread = std::nullopt);
/// "NAME" with the values from `from` to `to`.
Axis countingAxis(const std::string& name, int from, int to);

/// Configurations by their comma-separated values on the grid's axes, in the grid's order.
std::vector<std::string> placesOf(const Grid& grid, const Configurations& configurations);
std::string placeOf(const Grid& grid, const Configuration* configuration);
/// "x low cliff" for each edge.
std::vector<std::string> edgesOf(const GroupAnalysis& group);

/// Facts that hold only these measurements.
Facts factsOf(const std::vector<std::pair<std::string_view, double>>& measurements);

} // namespace plateau::test
