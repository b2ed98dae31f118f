#pragma once

#include "core/analysis/shapes/size_curves.h"

namespace plateau {

/// Whether `one` is faster by more than their spreads; where a spread is unknown, by more than `tolerance`.
bool isAhead(const SizePoint& one, const SizePoint& other, double tolerance);
/// The index of the curve that is fastest at a size, by however little.
std::optional<std::size_t> leaderAt(const SizeChart& chart, std::size_t size);
std::vector<Crossover> findCrossovers(const SizeChart& chart);

} // namespace plateau
