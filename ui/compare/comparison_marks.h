#pragma once

#include "ui/compare/comparison_scene.h"
#include "ui/plots/heatmap/map_panels.h"

namespace plateau::ui {

/// The verdicts' signs on the map of the change. `step` is the size of a cell.
void drawChangeMarks(QPainter& painter, const ComparisonScene& scene, const MapPanels& panels, QSizeF step,
                     const Theme& theme);

/// Both colour bars, and a key to the marks that the maps have.
Legend comparisonLegend(const ComparisonScene& scene, const Theme& theme);

} // namespace plateau::ui
