#pragma once

// Where the parts of a figure go. Rectangles are of the plots themselves; ticks and titles lie around them.

#include "ui/plots/canvas/legend.h"
#include "ui/plots/figure_kind.h"
#include "ui/plots/slices/slice.h"

#include <QRect>

namespace plateau::ui {

struct PanelBox {
    std::size_t panel = 0;
    QRect plot;
    QRect title;
    bool ticksY = true;
    bool namesX = true;
    bool namesY = true;
    bool ticksX = true;
};

struct SliceBox {
    QRect plot;
    /// Empty where no spread is known.
    QRect strip;
    /// Whether it is the first of its row, and so names the scale.
    bool labelled = true;
    /// Only one of many slices has one.
    QRect heading;
};

struct FigureLayout {
    /// Every panel, or those around the selected cell where they cannot all be made out.
    std::vector<PanelBox> panels;
    /// Where to say so; empty when all are shown.
    QRect note;
    QRect legend;
    QRect sliceHeading;
    QRect sliceKey;
    std::vector<SliceBox> slices;
};

/// Tiles a scene's panels and a legend, which may be empty, from the top of `area`. Returns the height used.
int layOutMaps(const QRect& area, const Scene& scene, const Legend& legend, std::size_t selectedPanel,
               FigureLayout& layout);
/// The least height up to `tallest` at which those panels read about as well as they can.
int mapsHeight(int width, int tallest, const Scene& scene, const Legend& legend);

/// As `layOutMaps`, and returns the rest of `area`, for slices. They get at least `reserved`, or where that
/// is zero a share that suits the cells.
QRect layOutOverview(const QRect& area, const Scene& scene, const Legend& legend, std::size_t selectedPanel,
                     int reserved, FigureLayout& layout);

/// Slices under their title and key. `labels` is the width of their tick labels. Of many, the last
/// ones may find no room.
void layOutSlices(const QRect& area, const Slices& slices, const Legend& key, const QString& title,
                  double labels, FigureLayout& layout);
/// The height that suits them, `alone` or under heatmaps.
int slicesHeight(int width, const Slices& slices, const Legend& key, const QString& title, bool alone);

} // namespace plateau::ui
