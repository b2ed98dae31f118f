#pragma once

// What is written and marked on a heatmap's cells, at sizes that keep out of each other's way.

#include "ui/common/theme.h"
#include "ui/plots/canvas/frame.h"
#include "ui/plots/scene.h"

class QPainter;

namespace plateau::ui {

/// The cells of a panel that can be seen, with their pixels.
using VisibleCells = std::vector<std::pair<std::size_t, QRectF>>;

/// Labels, edges, picks and rules.
void drawMapMarks(QPainter& painter, const Frame& frame, const Scene& scene, std::size_t panel,
                  const VisibleCells& cells);
/// The edges alone, to draw them again over a ring.
void drawMapEdges(QPainter& painter, const Frame& frame, const Scene& scene, std::size_t panel);
/// Whether cells leave little room around their labels, so that lines must be thin.
bool isTight(const Frame& frame);

} // namespace plateau::ui
