#pragma once

#include "ui/plots/figure_layout.h"

namespace plateau::ui {

class Canvas;

/// The part of every panel that is shown, in indices.
struct MapZoom {
    Span across;
    Span up;

    static MapZoom whole(const Scene& scene) {
        return {Span::ofIndices(scene.columns()), Span::ofIndices(scene.rows())};
    }
    bool operator==(const MapZoom&) const = default;
};

struct MapHit {
    std::size_t cell = 0;
    /// That of its panel.
    Frame frame;
};

/// A scene's heatmap panels at given places, with their ticks and titles. A panel whose `title` is empty has
/// none.
class MapPanels {
public:
    MapPanels() = default;
    MapPanels(std::shared_ptr<const Scene> scene, std::vector<PanelBox> boxes,
              const std::optional<MapZoom>& zoom = std::nullopt);

    void addTo(Canvas& canvas, const Theme& theme) const;
    /// The ring around the selected cell, or the fainter one under the mouse.
    void drawRing(QPainter& painter, std::size_t cell, bool selected, const Theme& theme) const;
    std::optional<MapHit> hit(QPoint point) const;
    /// Empty when the cell's panel is not shown.
    QRectF rectOf(std::size_t cell) const;

private:
    std::optional<Frame> frameOf(std::size_t cell) const;

    std::shared_ptr<const Scene> scene_;
    std::vector<PanelBox> boxes_;
    MapZoom zoom_;
};

/// Says which panels are shown, where that is not all of them.
void drawPanelsNote(QPainter& painter, const FigureLayout& layout, const Scene& scene, bool exported,
                    const Theme& theme);

/// A point's settings, figures and standing, a line for each. `cell` is where the map shows it, if it does.
QString hoverText(const Scene& scene, const Point& at, std::optional<std::size_t> cell = std::nullopt);
/// "Held at stages = 3" or "Best of the hidden axes, stages and warps"; empty where the grid hides nothing.
QString hiddenAxesLabel(const Grid& grid);
/// Puts that at the top of `area`, and returns what is left. With no canvas it only measures.
QRect addHiddenAxesLabel(Canvas* canvas, const QRect& area, const QString& text, const Theme& theme);

} // namespace plateau::ui
