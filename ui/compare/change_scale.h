#pragma once

#include "core/compare/comparison.h"
#include "ui/common/theme.h"
#include "ui/plots/scene.h"

namespace plateau::ui {

/// The diverging scale for one group. A cell that neither build measured looks as it does on `builds`' maps.
ColourScale changeScale(const std::shared_ptr<const Comparison>& comparison, std::size_t index,
                        const Both<std::shared_ptr<const Scene>>& builds, const Theme& theme);

/// The fill of a cell with this verdict, at a middling size of change. Invalid for one that is left blank.
QColor changeColour(Change change, const Theme& theme);

} // namespace plateau::ui
