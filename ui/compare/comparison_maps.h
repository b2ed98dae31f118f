#pragma once

#include "ui/compare/comparison_scene.h"
#include "ui/plots/heatmap/map_panels.h"

namespace plateau::ui {

/// The three maps, each with its panels, in rows or in columns: whichever gives the larger cells.
class ComparisonMaps {
public:
    ComparisonMaps() = default;
    /// Where not all panels can be made out, it shows those around `selected`.
    ComparisonMaps(std::shared_ptr<const ComparisonScene> scene, const QRect& area, std::size_t selected,
                   const Theme& theme);

    struct Fit {
        std::size_t panels = 0;
        /// About the height of a cell, in pixels.
        double cell = 0;
    };
    static Fit fit(const ComparisonScene& scene, QSize size);
    /// The least height up to `tallest` at which the cells are about as large as this width allows.
    static int heightFor(const ComparisonScene& scene, int width, int tallest);
    /// The part of the area that is used, from its top.
    int height() const { return height_; }

    void addTo(Canvas& canvas, const Theme& theme) const;
    const MapPanels& panels(std::size_t map) const { return panels_.at(map); }

private:
    struct Caption {
        QRect rect;
        QString strong;
        QString weak;
        bool ofPanel = false;
    };

    std::shared_ptr<const ComparisonScene> scene_;
    std::array<MapPanels, comparisonMaps> panels_;
    std::vector<Caption> captions_;
    /// The size of a cell.
    QSizeF step_;
    int height_ = 0;
};

} // namespace plateau::ui
