#pragma once

// Where the parts of a figure go. Rectangles are of the plots themselves; ticks and titles lie around them.

#include "ui/plots/legend.h"
#include "ui/plots/slice.h"

#include <QRect>

namespace plateau::ui {

enum class FigureKind : std::uint8_t { overview, heatmap, slices };
inline constexpr EnumNames<FigureKind, 3> figureKindName{{"overview", "heatmap", "slices"}};

struct PanelBox {
    std::size_t panel = 0;
    QRect plot;
    QRect title;
    bool ticksY = true;
    bool namesX = true;
    bool namesY = true;
};

struct SliceBox {
    QRect plot;
    /// Empty where no spread is known.
    QRect strip;
};

struct FigureLayout {
    /// Every panel, or those around the selected cell where they cannot all be made out.
    std::vector<PanelBox> panels;
    /// Where to say so; empty when all are shown.
    QRect note;
    QRect legend;
    QRect sliceHeading;
    std::vector<SliceBox> slices;
};

/// `slices` is null where there are none to draw. `sliceLabels` is the width of their tick labels.
FigureLayout layOut(const QRect& area, FigureKind kind, const Scene& scene, const Legend& legend,
                    const Slices* slices, double sliceLabels, std::size_t selectedPanel);

} // namespace plateau::ui
