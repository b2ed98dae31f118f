#include "ui/plots/heatmap/map_marks.h"

#include "ui/common/text_cache.h"
#include "ui/plots/canvas/glyphs.h"
#include "ui/plots/heatmap/heatmap.h"
#include "ui/plots/heatmap/rule_marks.h"

#include <QFontMetricsF>
#include <QPainter>

namespace plateau::ui {
namespace {

/// In multiples of the font's size: a digit is about 0.64 wide, and a point half that.
double labelWidth(const QString& text) {
    return 0.64 * static_cast<double>(text.size()) -
           0.32 * static_cast<double>(text.count('.') + text.count(' '));
}

/// From a sample of the whole grid, so that every panel comes to the same type.
double widestCellLabel(const Scene& scene, bool brief) {
    double widest = labelWidth(brief ? "0" : "0.00");
    const std::size_t stride = scene.grid().size() / 64 * 2 + 1;
    for (std::size_t cell = 0; cell < scene.grid().size(); cell += stride)
        if (scene.look(cell).colour.isValid())
            widest = std::max(widest, labelWidth(scene.scale().label(cell, brief)));
    return widest;
}

/// The largest labels that fit the cells.
struct CellType {
    CellType(const Frame& frame, const Scene& scene) {
        const double wanted =
            std::min({std::max(frame.stepX() / 3.7, std::min(frame.stepX() / 2.9, 0.8 * em())),
                      frame.stepY() / 1.7, em() * 1.1});
        // An export raises small text to what can be read in print.
        const int least = scaledFont(std::max(wanted, 0.67 * em()) / em()).pixelSize();
        if (frame.stepX() < 1.25 * least || frame.stepY() < 1.25 * least)
            return;
        double width = widestCellLabel(scene, false) * least;
        brief = frame.stepX() < width + 0.35 * least;
        if (brief)
            width = widestCellLabel(scene, true) * least;
        size = frame.stepX() < width + 2 ? 0 : least;
        bold = frame.stepX() >= 1.1 * width + 0.45 * least;
        margin = {(frame.stepX() - width) / 2, (frame.stepY() - 0.73 * least) / 2};
    }

    /// Zero where none fit.
    int size = 0;
    bool brief = false;
    bool bold = false;
    /// From a label to the sides of its cell, and to its top and bottom.
    QPointF margin;
};

class MarkPainter {
public:
    MarkPainter(QPainter& painter, const Frame& frame, const Scene& scene, std::size_t panel)
        : painter_(painter), frame_(frame), scene_(scene), pick_(scene.pickCell()), panel_(panel),
          type_(frame, scene), room_(std::min(frame.stepX(), frame.stepY())),
          radius_(std::clamp(room_ * 0.24, 4.5, 8.0)),
          cornered_(type_.size > 0 &&
                    (type_.margin.x() >= 2 * radius_ + 2 || type_.margin.y() >= 2 * radius_ + 1)),
          beside_(type_.size > 0 && !cornered_ && type_.margin.x() >= 8) {}

    void labels(const VisibleCells& cells) {
        if (type_.size == 0)
            return;
        const double factor = static_cast<double>(type_.size) / em();
        const ColourScale& scale = scene_.scale();
        for (const bool bold : {false, true}) {
            const QFont font = scaledFont(factor, bold);
            const QFontMetricsF metrics(font);
            painter_.setFont(font);
            for (const auto& [cell, rect] : cells) {
                const QColor& fill = scene_.look(cell).colour;
                if (!fill.isValid() || rect.height() < 1.2 * type_.size ||
                    (isPicked(cell) && !cornered_ && !beside_) ||
                    bold != (type_.bold && (scale.bold ? scale.bold(cell) : scene_.role(cell) == Role::firm)))
                    continue;
                const auto widthOf = [&](const QString& text) {
                    double sum = 0;
                    for (const QChar letter : text)
                        sum += metrics.horizontalAdvance(letter);
                    return sum;
                };
                QString text = scale.label(cell, type_.brief);
                if (widthOf(text) > frame_.stepX() - 1)
                    text = scale.label(cell, true);
                const double width = widthOf(text);
                // A zoom can cut a cell short.
                if (width > std::min(frame_.stepX(), rect.width() + 1))
                    continue;
                const double left = -0.5 - width / 2 - (beside_ && isPicked(cell) ? 4.5 : 0);
                painter_.setPen(isOnPlateau(scene_.role(cell)) ? inkOn(fill) : mix(inkOn(fill), fill, 0.12));
                drawPlainText(painter_, rect.center() + QPointF(left, 0.365 * type_.size - 0.5), text);
            }
        }
    }

    void edges() {
        for (const bool across : {true, false})
            for (const Side side : bothSides)
                edgesOn(across, side);
    }

    void picks(const VisibleCells& cells) {
        const double dot = std::clamp(room_ * 0.075, std::clamp(room_ * 0.16, 0.7, 1.3), 3.0);
        const double inset = dot + (isTight(frame_) ? 1.3 : 2.5);
        for (const auto& [cell, rect] : cells) {
            const CellLook& look = scene_.look(cell);
            if (look.tied && (type_.size == 0 || std::max(type_.margin.x(), type_.margin.y()) >= inset + dot))
                drawDot(painter_, type_.size > 0 ? rect.topLeft() + QPointF(inset, inset) : rect.center(),
                        dot, inkOn(look.colour));
            if (scene_.grid()[cell].standsIn && room_ >= 8)
                drawStandIn(painter_, rect.bottomLeft() + QPointF(inset + dot, -inset - dot - 1),
                            1.4 * dot + 0.6, look.colour.isValid() ? inkOn(look.colour) : QColor(Qt::gray));
            if (!isPicked(cell))
                continue;
            // Well inside the cell, since a mark on a corner could belong to any of four. Where it would
            // cover the label, it takes its place.
            const QPointF at = cornered_ ? rect.bottomRight() - QPointF(radius_ + 2.5, radius_ + 2)
                               : beside_ ? QPointF(rect.right() - type_.margin.x() + 1, rect.center().y())
                                         : rect.center() - QPointF(0.5, 0);
            const double radius = beside_ ? 4.2 : radius_;
            if (cell == pick_)
                drawStar(painter_, at, radius);
            else
                drawSpike(painter_, at, radius + 1);
        }
    }

    void rules() {
        const double radius = badgeRadius();
        const bool inside = type_.margin.x() >= 2 * radius + 4 && room_ >= 2 * radius + 4;
        std::vector<RuleSpot> spots;
        for (std::size_t rule = 0; rule < scene_.rules().size(); ++rule) {
            const auto cell = scene_.cellFor(scene_.rules()[rule].configuration);
            if (!cell || scene_.placeOf(*cell).panel != panel_)
                continue;
            const QRectF rect = cellRect(frame_, scene_.placeOf(*cell));
            if (!frame_.rect.adjusted(-1, -1, 1, 1).contains(rect.center()))
                continue;
            // A pin's point keeps off the label and the star.
            const bool taken = type_.size > 0 || isPicked(*cell);
            spots.push_back(
                {rule, inside  ? rect.bottomLeft() + QPointF(radius + 3, -radius - 3)
                       : taken ? QPointF(rect.center().x(), std::max(rect.top() + 2, rect.center().y() - 12))
                               : rect.center()});
        }
        drawRuleBadges(painter_, spots, !inside, frame_.rect);
    }

private:
    bool isPicked(std::size_t cell) const {
        return scene_.marks().picks && (cell == pick_ || scene_.role(cell) == Role::spike);
    }

    void edgesOn(bool across, Side side) {
        const double sign = side == Side::low ? -1 : 1;
        const QPointF outward = across ? QPointF(sign, 0) : QPointF(0, -sign);
        std::array<std::vector<QPointF>, 4> steps;
        for (const EdgeMark& mark : scene_.edgeMarks()) {
            if (mark.side != side || mark.axis != (across ? scene_.xAxis() : scene_.yAxis()))
                continue;
            const Place place = scene_.placeOf(mark.cell);
            if (place.panel != panel_)
                continue;
            const QRectF rect = cellRect(frame_, place);
            const QPointF at =
                rect.center() + QPointF(outward.x() * rect.width(), outward.y() * rect.height()) / 2;
            if (frame_.rect.adjusted(-1, -1, 1, 1).contains(at))
                steps.at(static_cast<std::size_t>(mark.kind)).push_back(at);
        }
        // A mark reaches a quarter of its size to each side of its border.
        const double margin = type_.size == 0 ? 4 : across ? type_.margin.x() : type_.margin.y();
        // The digits come first; the slices and the list of edges say the same as the marks.
        if (margin < 4)
            return;
        const double size = std::clamp(std::min(room_ * 0.46, 4 * (margin - 1.5)), 8.0, 16.0);
        const bool crowded = isTight(frame_);
        const auto most =
            std::ranges::max_element(steps, {}, [](const auto& points) { return points.size(); });
        for (std::size_t kind = 0; kind < steps.size(); ++kind) {
            auto& points = steps.at(kind);
            // Where marks would bury the cells, one of each kind speaks for its side; on tiny cells, one of
            // the commonest kind. It is the middle one of those furthest out.
            if (points.empty() || (room_ < 10 && &points != &*most))
                continue;
            if (crowded) {
                const auto reach = [&](QPointF point) { return QPointF::dotProduct(point, outward); };
                const double furthest = reach(std::ranges::max(points, {}, reach));
                std::erase_if(points, [&](QPointF point) { return reach(point) < furthest - 1; });
                std::ranges::sort(points, {}, [](QPointF point) { return point.x() + point.y(); });
                points = {points[points.size() / 2]};
            }
            for (const QPointF at : points)
                drawEdgeMark(painter_, at - outward * (crowded ? 0.08 * size : 0), outward,
                             static_cast<EdgeKind>(kind), size);
        }
    }

    QPainter& painter_;
    const Frame& frame_;
    const Scene& scene_;
    std::optional<std::size_t> pick_;
    std::size_t panel_;
    CellType type_;
    /// The lesser side of a cell, in pixels.
    double room_;
    /// Of the star, and whether it has room in a corner, or else beside a label that moves over.
    double radius_;
    bool cornered_;
    bool beside_;
};

} // namespace

bool isTight(const Frame& frame) {
    return frame.stepY() < 1.75 * em() || frame.stepX() < 3 * em();
}

void drawMapEdges(QPainter& painter, const Frame& frame, const Scene& scene, std::size_t panel) {
    MarkPainter(painter, frame, scene, panel).edges();
}

void drawMapMarks(QPainter& painter, const Frame& frame, const Scene& scene, std::size_t panel,
                  const VisibleCells& cells) {
    MarkPainter steps(painter, frame, scene, panel);
    steps.edges();
    steps.labels(cells);
    steps.picks(cells);
    steps.rules();
}

} // namespace plateau::ui
