#pragma once

#include "ui/common/theme.h"
#include "ui/plots/slice.h"

class QPainter;

namespace plateau::ui {

/// Medians along one axis with their bands, over the plateau's band. Points off the scale are marked.
void drawSlice(QPainter& painter, const Frame& frame, const Scene& scene, const Slices& slices,
               const Slice& slice, const Theme& theme);
/// The same bands, each magnified around its own median. The frame is in per cent.
void drawSpreadStrip(QPainter& painter, const Frame& frame, const Slices& slices, const Slice& slice,
                     const Theme& theme);
/// Which cell the slices go through, and their key, as far as it fits on one line.
void drawSliceHeading(QPainter& painter, const QRectF& rect, const Scene& scene, const Slices& slices,
                      const Span& shown, const Theme& theme);

} // namespace plateau::ui
