#include "ui/plots/figure_layout.h"

#include "ui/plots/canvas/glyphs.h"
#include "ui/plots/canvas/index_ticks.h"

#include <algorithm>
#include <cmath>

namespace plateau::ui {
namespace {

/// Under the panels, in the gap that their last row leaves, or in a column beside them.
enum class LegendPlace : std::uint8_t { below, gap, beside };

/// One way to tile the panels.
struct Tiling {
    int columns = 1;
    int rows = 1;
    QSize plot;
    bool ticksOnAll = false;
    LegendPlace legend = LegendPlace::below;
    double score = -1e9;
};

class MapLayout {
public:
    MapLayout(const Scene& scene, const Legend& legend)
        : scene_(scene), legend_(legend), title_(scene.panelAxis() ? ems(1.7) : ems(0.5)),
          ticksX_(scene.xAxis() ? ems(1.6) : 0), nameX_(scene.xAxis() ? ems(1.3) : 0),
          ticksY_(scene.yAxis() ? static_cast<int>(widestLabel(scene.grid().axes()[*scene.yAxis()])) + 7 : 0),
          nameY_(scene.yAxis() ? ems(1.5) : 0) {}

    /// Returns the height used.
    int place(QRect area, std::size_t selectedPanel, FigureLayout& layout) const {
        const int top = area.top();
        auto count = static_cast<int>(std::min<std::size_t>(scene_.panels(), 120));
        Tiling tiling = best(area.size(), count);
        if (tooSmall(tiling) || static_cast<std::size_t>(count) < scene_.panels()) {
            while (count > 1 && tooSmall(tiling = best(area.size() - QSize(0, ems(1.6)), count)))
                count = count * 7 / 8;
            tiling = best(area.size() - QSize(0, ems(1.6)), count);
        }
        if (static_cast<std::size_t>(count) < scene_.panels()) {
            layout.note = QRect(area.left(), area.top(), area.width(), ems(1.6));
            area.setTop(layout.note.bottom() + 1);
        }

        const QSize pitch = tiling.plot + QSize(gapX(tiling.ticksOnAll), title_ + ticksX_ + ems(0.3));
        const int width = nameY_ + ticksY_ + tiling.columns * pitch.width() - gapX(tiling.ticksOnAll);
        // A lone row of cells lines up with the text above it; anything taller is centred.
        const int spare = scene_.yAxis() ? area.width() - width - legendColumn(tiling) : 0;
        const QPoint origin(area.left() + spare / 2 + nameY_ + ticksY_, area.top() + title_);
        const auto slot = [&](int i) {
            return QRect(origin +
                             QPoint(i % tiling.columns * pitch.width(), i / tiling.columns * pitch.height()),
                         tiling.plot);
        };
        const std::size_t first = selectedPanel / count * count;
        for (int i = 0; i < count && first + i < scene_.panels(); ++i) {
            const QRect plot = slot(i);
            const bool leftmost = i % tiling.columns == 0;
            layout.panels.push_back(
                {.panel = first + i,
                 .plot = plot,
                 .title = QRect(plot.left(), plot.top() - title_, plot.width(), title_ - 3),
                 .ticksY = leftmost || tiling.ticksOnAll,
                 .namesX = i / tiling.columns == tiling.rows - 1,
                 .namesY = leftmost});
        }
        const int bottom = area.top() + tiling.rows * pitch.height() + nameX_;
        if (tiling.legend == LegendPlace::beside) {
            const int left = area.left() + spare / 2 + width + ems(2);
            layout.legend = QRect(left, area.top() + ems(0.3), legendColumn(tiling) - ems(2),
                                  static_cast<int>(legend_.heightFor(legendColumn(tiling) - ems(2))));
            return std::max(bottom, layout.legend.bottom()) - top;
        }
        if (tiling.legend == LegendPlace::gap) {
            layout.legend = QRect(slot(count).topLeft() - QPoint(legendLead(tiling), title_ - ems(0.3)),
                                  QPoint(origin.x() + width - nameY_ - ticksY_ - 1, bottom));
            layout.legend.setHeight(static_cast<int>(legend_.heightFor(layout.legend.width())));
            return std::max(bottom, layout.legend.bottom() + 1) - top;
        }
        const int left = area.left() + indent(area.width());
        layout.legend =
            QRect(left, bottom + ems(0.4), area.right() - left, stripHeight(area.width()) - ems(0.4));
        return layout.legend.bottom() - top;
    }

private:
    int gapX(bool ticksOnAll) const { return ems(1) + (ticksOnAll ? ticksY_ : 0); }
    int indent(int width) const { return width < ems(48) ? 0 : std::min(nameY_ + ticksY_, width / 8); }
    static int legendColumn(const Tiling& tiling) {
        return tiling.legend == LegendPlace::beside ? ems(16.5) : 0;
    }
    int legendLead(const Tiling& tiling) const { return tiling.ticksOnAll ? ticksY_ / 2 : 0; }
    int stripHeight(int width) const {
        return legend_.isEmpty() ? 0
                                 : static_cast<int>(legend_.heightFor(width - indent(width) - 1)) + ems(0.4);
    }
    bool tooSmall(const Tiling& tiling) const {
        return tiling.plot.width() < ems(6) ||
               tiling.plot.height() < std::max(ems(1.6), 2 * static_cast<int>(scene_.rows())) ||
               tiling.score < 1.5;
    }

    Tiling fit(QSize area, int count, Tiling tiling, int strip) const {
        tiling.rows = (count + tiling.columns - 1) / tiling.columns;
        const int gap = gapX(tiling.ticksOnAll);
        const double width = (area.width() - legendColumn(tiling) - nameY_ - ticksY_ + gap) /
                                 static_cast<double>(tiling.columns) -
                             gap;
        const auto columns = static_cast<double>(scene_.columns());
        const auto rows = static_cast<double>(scene_.rows());
        const double cellWidth = std::min(width / columns, (scene_.yAxis() ? 13.0 : 23.0) * em());
        const int gaps = tiling.columns * tiling.rows - count;
        const int room = gaps * (static_cast<int>(cellWidth * columns) + gap) - gap + legendLead(tiling);
        const bool inGap = tiling.legend == LegendPlace::gap;
        if (inGap && room < ems(13))
            return {};
        const double legend = inGap ? legend_.heightFor(room) + ems(0.3) : 0;
        double pitch = (area.height() - nameX_ - (tiling.legend == LegendPlace::below ? strip : 0)) /
                       static_cast<double>(tiling.rows);
        // A legend in the gap may hang a little below the panel beside it.
        if (inGap && tiling.rows > 1)
            pitch = std::min(pitch, (area.height() - legend) / (tiling.rows - 1));
        const double cellHeight =
            std::min((pitch - title_ - ticksX_ - ems(0.3)) / rows, (scene_.yAxis() ? 6.5 : 3.0) * em());
        tiling.plot = QSize(std::max(1, static_cast<int>(cellWidth * columns)),
                            std::max(1, static_cast<int>(cellHeight * rows)));
        // A cell is best a little wider than high, as its label is. Size breaks ties, then having fewer rows.
        tiling.score =
            std::min(cellWidth / 1.7, cellHeight) + 0.03 * (cellWidth + cellHeight) - 0.01 * tiling.rows;
        // A ragged last row looks like a mistake, unless the legend fills it.
        tiling.score *=
            1 - 0.04 * std::min(5, std::max(0, gaps - (tiling.legend == LegendPlace::gap ? 1 : 0)));
        if (tiling.legend == LegendPlace::beside &&
            (area.width() < ems(44) ||
             legend_.heightFor(legendColumn(tiling) - ems(2)) + ems(0.3) > area.height()))
            tiling.score = -1e9;
        if (inGap &&
            (legend > area.height() || legend > tiling.plot.height() + title_ + ticksX_ + nameX_ + ems(5.5)))
            tiling.score = -1e9;
        return tiling;
    }

    Tiling best(QSize area, int count) const {
        const int strip = stripHeight(area.width());
        Tiling result = fit(area, count, {}, strip);
        for (int columns = 1; columns <= std::min(count, 16); ++columns) {
            for (const auto place : {LegendPlace::below, LegendPlace::gap, LegendPlace::beside}) {
                const Tiling tiling = fit(area, count, {.columns = columns, .legend = place}, strip);
                if (tiling.score > result.score && (place == LegendPlace::below || !legend_.isEmpty()))
                    result = tiling;
            }
        }
        // Repeating the ticks saves the eye a trip, where the cells can spare the width.
        Tiling ticked = result;
        ticked.ticksOnAll = true;
        ticked = fit(area, count, ticked, strip);
        const bool spare = ticked.plot.width() >= ems(3) * static_cast<int>(scene_.columns());
        return spare && ticked.score > 0 && ticksY_ < ems(4) ? ticked : result;
    }

    const Scene& scene_;
    const Legend& legend_;
    int title_;
    int ticksX_;
    int nameX_;
    int ticksY_;
    int nameY_;
};

} // namespace

int layOutMaps(const QRect& area, const Scene& scene, const Legend& legend, std::size_t selectedPanel,
               FigureLayout& layout) {
    return MapLayout(scene, legend).place(area, selectedPanel, layout);
}

int mapsHeight(int width, int tallest, const Scene& scene, const Legend& legend) {
    const MapLayout maps(scene, legend);
    // How near cells come to holding their labels with ease, or tiny ones to being square; and far less for
    // any panel left out.
    const auto merit = [&](int height) {
        FigureLayout layout;
        if (maps.place(QRect(0, 0, width, height), 0, layout) > height)
            return 0.0;
        const QSizeF plot = layout.panels.front().plot.size();
        const auto rows = static_cast<double>(scene.rows());
        const double across = plot.width() / static_cast<double>(scene.columns());
        const double ease = (scene.rows() > 6 ? 1.5 : scene.rows() > 4 ? 1.85 : 2.2) * em();
        const double room = std::min(
            {std::max(across / 1.4, std::min(across * 1.3, 1.0 * em())), plot.height() / rows, ease});
        const double shown = static_cast<double>(layout.panels.size()) / static_cast<double>(scene.panels());
        return room * std::min(1.0, plot.height() / std::min(7.0 * em(), ease * rows)) * std::pow(shown, 4);
    };
    int chosen = tallest;
    double best = 0;
    for (int height = tallest; height >= ems(5); height -= ems(height > ems(30) ? 1.5 : 0.5)) {
        const double here = merit(height);
        best = std::max(best, here);
        if (here > 0 && here >= 0.97 * best)
            chosen = height;
    }
    return chosen;
}

QRect layOutOverview(const QRect& area, const Scene& scene, const Legend& legend, std::size_t selectedPanel,
                     int reserved, FigureLayout& layout) {
    // The maps come first in a small window. The slices get more where cells stay roomy, and whatever is
    // left.
    int used = 0;
    for (const int percent : {44, 38, area.height() > ems(54) ? 34 : 31}) {
        const int below =
            reserved > 0 ? reserved : std::clamp(area.height() * percent / 100, ems(12), ems(24));
        layout = {};
        used = layOutMaps(area.adjusted(0, 0, 0, -below), scene, legend, selectedPanel, layout);
        if (reserved > 0 ||
            (layout.note.isEmpty() && layout.panels.front().plot.height() >=
                                          ems((percent > 40 && area.height() > ems(50) ? 2.5 : 1.5) *
                                              static_cast<double>(scene.rows()))))
            break;
    }
    return area.adjusted(0, used + ems(reserved > ems(12) || area.height() - used > ems(25) ? 1.1 : 0.6), 0,
                         0);
}

} // namespace plateau::ui
