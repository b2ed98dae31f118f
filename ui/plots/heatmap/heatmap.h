#pragma once

#include "ui/common/theme.h"
#include "ui/plots/canvas/frame.h"
#include "ui/plots/scene.h"

class QPainter;

namespace plateau::ui {

/// The pixels of a cell in its panel. They may lie outside a frame that is zoomed in.
QRectF cellRect(const Frame& frame, const Place& place);

/// Whether the cell that a mark steps onto is outlined, in the next panel.
bool isFootprint(const Scene& scene, const EdgeMark& mark);

/// One panel: a rectangle for each cell, then outlines, edges and marks.
void drawHeatmap(QPainter& painter, const Frame& frame, const Scene& scene, std::size_t panel,
                 const Theme& theme);
/// The ring around the selected cell, or the fainter one under the mouse.
void drawCellRing(QPainter& painter, const Frame& frame, const Place& place, bool selected,
                  const Theme& theme);

} // namespace plateau::ui
