#include "ui/plots/heatmap/heatmap.h"

#include "ui/plots/canvas/glyphs.h"
#include "ui/plots/heatmap/map_marks.h"

#include <QPaintEngine>
#include <QPainter>

#include <algorithm>
#include <cmath>

namespace plateau::ui {
namespace {

struct Direction {
    int column;
    int row;
};
constexpr std::array<Direction, 4> directions{{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}};

QLineF sideOf(const QRectF& rect, Direction direction) {
    if (direction.column != 0) {
        const double x = direction.column < 0 ? rect.left() : rect.right();
        return {x, rect.top(), x, rect.bottom()};
    }
    const double y = direction.row < 0 ? rect.bottom() : rect.top();
    return {rect.left(), y, rect.right(), y};
}

/// Indices [first, end) that share the same pixels. That is one index, unless cells are thinner than a pixel.
struct PixelRun {
    std::size_t first = 0;
    std::size_t end = 0;
};

template <typename ToPixel>
std::vector<PixelRun> pixelRuns(const Span& span, std::size_t count, const ToPixel& toPixel) {
    const auto border = [&](std::size_t index) {
        return std::round(toPixel(static_cast<double>(index) - 0.5));
    };
    const std::size_t end = std::min(count, static_cast<std::size_t>(std::ceil(span.high + 0.5)));
    std::vector<PixelRun> runs;
    auto first = static_cast<std::size_t>(std::max(0.0, std::floor(span.low + 0.5)));
    for (std::size_t next = first + 1; next <= end; ++next) {
        if (border(next) != border(first))
            runs.push_back({std::exchange(first, next), next});
        else if (next == end && !runs.empty())
            runs.back().end = end;
    }
    return runs;
}

/// The fastest of the cells that share some pixels, else one that was tried: a thin plateau must not drop
/// out.
std::size_t standIn(const Scene& scene, std::size_t panel, PixelRun columns, PixelRun rows) {
    const auto rank = [&](std::size_t cell) {
        const Cell& one = scene.grid()[cell];
        return std::tuple(one.state == CellState::untried, one.state, one.cost);
    };
    std::size_t chosen = scene.cellAt({panel, columns.first, rows.first});
    if (columns.end - columns.first == 1 && rows.end - rows.first == 1)
        return chosen;
    for (auto row = rows.first; row < rows.end; ++row)
        for (auto column = columns.first; column < columns.end; ++column)
            chosen = std::ranges::min(chosen, scene.cellAt({panel, column, row}), {}, rank);
    return chosen;
}

class PanelPainter {
public:
    PanelPainter(QPainter& painter, const Frame& frame, const Scene& scene, std::size_t panel,
                 const Theme& theme)
        : painter_(painter), frame_(frame), scene_(scene), panel_(panel), theme_(theme),
          room_(std::min(frame.stepX(), frame.stepY())) {
        const auto across = pixelRuns(frame.across, scene.columns(), [&](double at) { return frame.x(at); });
        const auto extent = [&](PixelRun columns, PixelRun rows) {
            return QRectF(cellRect(frame, {panel, columns.first, rows.end - 1}).topLeft(),
                          cellRect(frame, {panel, columns.end - 1, rows.first}).bottomRight());
        };
        const auto up = pixelRuns(frame.up, scene.rows(), [&](double at) { return frame.y(at); });
        if (up.empty() || across.empty())
            return;
        std::vector<QRectF> strips;
        strips.reserve(across.size());
        for (const PixelRun columns : across) {
            const QRectF foot = extent(columns, up.front());
            strips.push_back(QRectF(foot.left(), frame.rect.top(), foot.width(), frame.rect.height()) &
                             frame.rect);
        }
        visible_.reserve(across.size() * up.size());
        for (const PixelRun rows : up) {
            const QRectF row = extent(across.front(), rows);
            const double top = std::max(row.top(), frame.rect.top());
            const double height = std::min(row.bottom(), frame.rect.bottom()) - top;
            for (std::size_t i = 0; height > 0 && i < across.size(); ++i)
                if (!strips[i].isEmpty())
                    visible_.emplace_back(standIn(scene, panel, across[i], rows),
                                          QRectF(strips[i].left(), top, strips[i].width(), height));
        }
    }

    void cells() {
        const double gapX = frame_.stepX() >= 9 ? 1 : 0;
        const double gapY = frame_.stepY() >= 9 ? 1 : 0;
        painter_.setRenderHint(QPainter::Antialiasing, false);
        if (gapX == 0 && gapY == 0 && painter_.paintEngine()->type() == QPaintEngine::Raster)
            fillPixels();
        else
            forEachVisible([&](std::size_t cell, const QRectF& rect) {
                if (const QColor& colour = scene_.look(cell).colour; colour.isValid())
                    painter_.fillRect(rect.adjusted(0, 0, -gapX, -gapY), colour);
            });
        painter_.setRenderHint(QPainter::Antialiasing, true);
        forEachVisible([&](std::size_t cell, const QRectF& rect) {
            const CellLook& look = scene_.look(cell);
            const QRectF inner = rect.adjusted(0, 0, -gapX, -gapY);
            if (!look.colour.isValid())
                drawBlankCell(painter_, inner, look.kind, theme_);
            if (look.noisy)
                drawNoisy(painter_, inner, std::min(std::clamp(room_ * 0.33, 3.0, 8.0), room_));
        });
    }

    void outlines() {
        std::set<std::size_t> shadow;
        for (const EdgeMark& mark : scene_.edgeMarks())
            if (isFootprint(scene_, mark))
                shadow.insert(*mark.beyond);
        const auto inShadow = [&](std::size_t cell) { return shadow.contains(cell); };
        if (!shadow.empty())
            drawFootprint(painter_, border(inShadow, inShadow), theme_);

        const auto isFirm = [&](std::size_t cell) { return scene_.role(cell) == Role::firm; };
        const auto isBorderline = [&](std::size_t cell) { return scene_.role(cell) == Role::borderline; };
        const auto onPlateau = [&](std::size_t cell) { return isOnPlateau(scene_.role(cell)); };
        const double width = room_ < 12 ? 1.2 : isTight(frame_) ? 1.6 : 2;
        drawOutline(painter_, border(isBorderline, onPlateau), false, width, theme_);
        drawOutline(painter_, border(isFirm, isFirm), true, width, theme_);
    }

    const VisibleCells& visible() const { return visible_; }

private:
    /// The painter takes longer to begin a small rectangle than to fill it.
    void fillPixels() {
        const QRect whole = frame_.rect.toRect();
        QImage image(whole.size(), QImage::Format_RGB32);
        image.fill(theme_.paper);
        auto* pixels = reinterpret_cast<QRgb*>(image.bits());
        forEachVisible([&](std::size_t cell, const QRectF& rect) {
            const QColor& colour = scene_.look(cell).colour;
            if (!colour.isValid())
                return;
            const QRgb rgb = colour.rgb();
            const QRect own = (rect.toRect() & whole).translated(-whole.topLeft());
            for (std::ptrdiff_t y = own.top(); y <= own.bottom(); ++y)
                std::fill_n(pixels + y * whole.width() + own.left(), own.width(), rgb);
        });
        painter_.drawImage(whole.topLeft(), image);
    }

    template <typename Visit>
    void forEachVisible(const Visit& visit) const {
        for (const auto& [cell, rect] : visible_)
            visit(cell, rect);
    }

    /// The sides of the cells that are `inside` whose next cell on the map is not `joined`.
    template <typename Inside, typename Joined>
    QList<QLineF> border(const Inside& inside, const Joined& joined) const {
        QList<QLineF> sides;
        forEachVisible([&](std::size_t cell, const QRectF& rect) {
            if (!inside(cell))
                return;
            const Place place = scene_.placeOf(cell);
            for (const Direction direction : directions) {
                // A step below zero wraps around, and so is out of range too.
                const Place next{panel_, place.column + direction.column, place.row + direction.row};
                if (next.column >= scene_.columns() || next.row >= scene_.rows() ||
                    !joined(scene_.cellAt(next)))
                    sides << sideOf(rect, direction);
            }
        });
        return sides;
    }

    QPainter& painter_;
    const Frame& frame_;
    const Scene& scene_;

    std::size_t panel_;
    const Theme& theme_;
    /// The lesser side of a cell, in pixels.
    double room_;
    VisibleCells visible_;
};

} // namespace

QRectF cellRect(const Frame& frame, const Place& place) {
    const auto column = static_cast<double>(place.column);
    const auto row = static_cast<double>(place.row);
    // Whole pixels keep the gaps between cells even.
    return {QPointF(std::round(frame.x(column - 0.5)), std::round(frame.y(row + 0.5))),
            QPointF(std::round(frame.x(column + 0.5)), std::round(frame.y(row - 0.5)))};
}

bool isFootprint(const Scene& scene, const EdgeMark& mark) {
    // On a fine grid it could not be told from the plateau's own outline.
    constexpr std::size_t finest = 16;
    return mark.axis == scene.panelAxis() && mark.beyond && std::max(scene.columns(), scene.rows()) <= finest;
}

void drawHeatmap(QPainter& painter, const Frame& frame, const Scene& scene, std::size_t panel,
                 const Theme& theme) {
    PanelPainter steps(painter, frame, scene, panel, theme);
    steps.cells();
    if (scene.marks().outlines)
        steps.outlines();
    drawMapMarks(painter, frame, scene, panel, steps.visible());
}

void drawCellRing(QPainter& painter, const Frame& frame, const Place& place, bool selected,
                  const Theme& theme) {
    QRectF cell = cellRect(frame, place);
    cell.setSize(cell.size().expandedTo({1, 1}));
    cell &= frame.rect.adjusted(-1, -1, 1, 1);
    if (cell.isEmpty())
        return;
    // On tight cells a wide ring would cover the neighbours' labels.
    const double width = !selected ? 1.2 : isTight(frame) ? 2.6 : 3.6;
    const double out = selected ? width / 2 : 0;
    const QRectF ring = cell.adjusted(-out - 0.5, -out - 0.5, out - 0.5, out - 0.5);
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(theme.paper, width + 2.2));
    painter.drawRoundedRect(ring, 3, 3);

    painter.setPen(QPen(selected ? selectionColour() : theme.accent, width));
    painter.drawRoundedRect(ring, 3, 3);
}

} // namespace plateau::ui
