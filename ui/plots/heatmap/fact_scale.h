#pragma once

#include "ui/plots/heatmap/colour_scale.h"

namespace plateau::ui {

/// The stored facts that measured cells of the grid have, as `--colour` spells them.
std::vector<std::string> factNames(const Grid& grid);
/// Darker is more. It is logarithmic where the values span a wide range.
ColourScale factScale(const Grid& grid, std::string_view name);

} // namespace plateau::ui
