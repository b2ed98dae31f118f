#pragma once

#include "ui/plots/canvas/legend.h"
#include "ui/plots/slices/slice.h"

class QPainter;

namespace plateau::ui {

/// Medians along one axis with their bands, over the plateau's band. Points off the scale are marked.
void drawSlice(QPainter& painter, const Frame& frame, const Scene& scene, const Slices& slices,
               const Slice& slice, const Theme& theme);
/// Over one of many slices: its axis, and under that the worst step along it.
void drawSliceHeading(QPainter& painter, const QRectF& rect, const Scene& scene, const Slices& slices,
                      const Slice& slice, const Theme& theme);
/// The same bands, each magnified around its own median. The frame is in per cent.
void drawSpreadStrip(QPainter& painter, const Frame& frame, const Slices& slices, const Slice& slice,
                     const Theme& theme);
/// `shown` is the range of their scale.
Legend sliceKey(const Scene& scene, const Slices& slices, const Span& shown);

} // namespace plateau::ui
