#pragma once

#include "core/compare/comparison.h"
#include "ui/common/theme.h"
#include "ui/plots/scene.h"

namespace plateau::ui {

/// The diverging scale for the cells of a map, null where neither build has a row. One that neither measured
/// looks as it does on `builds`' maps.
ColourScale changeScale(const std::vector<const ComparedCell*>& cells,
                        const Both<std::shared_ptr<const Scene>>& builds, double floor, const Theme& theme);

/// The fill of a cell with this verdict, at a middling size of change. Invalid for one that is left blank.
QColor changeColour(Change change, const Theme& theme);

} // namespace plateau::ui
