#include "ui/plots/map_marks.h"

#include "ui/plots/glyphs.h"
#include "ui/plots/heatmap.h"
#include "ui/plots/rule_marks.h"

#include <QFontMetricsF>
#include <QPainter>

namespace plateau::ui {
namespace {

/// The largest labels that fit the cells. A digit is about 0.64 of its font's size wide, and 0.73 high.
struct CellType {
    explicit CellType(const Frame& frame) {
        const double wanted =
            std::min({std::max(frame.stepX() / 3.7, std::min(frame.stepX() / 2.9, 0.8 * em())),
                      frame.stepY() / 1.7, em() * 1.1});
        // An export raises small text to what can be read in print.
        size = scaledFont(std::max(wanted, 0.67 * em()) / em()).pixelSize();
        brief = frame.stepX() < 2.6 * size;
        if (frame.stepX() < 1.9 * size || frame.stepY() < 1.25 * size)
            size = 0;
        bold = frame.stepX() >= (brief ? 2.3 : 2.95) * size;
        margin = {(frame.stepX() - (brief ? 1.6 : 2.3) * size) / 2, (frame.stepY() - 0.73 * size) / 2};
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
        : painter_(painter), frame_(frame), scene_(scene), reading_(scene.reading()), panel_(panel),
          type_(frame), room_(std::min(frame.stepX(), frame.stepY())),
          radius_(std::clamp(room_ * 0.24, 4.5, 8.0)),
          cornered_(type_.size > 0 &&
                    (type_.margin.x() >= 2 * radius_ + 2 || type_.margin.y() >= 2 * radius_ + 1)) {}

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
                if (!fill.isValid() || rect.width() < frame_.stepX() - 2 ||
                    rect.height() < frame_.stepY() - 2 || (isPicked(cell) && !cornered_) ||
                    bold !=
                        (type_.bold && (scale.bold ? scale.bold(cell) : reading_.roles[cell] == Role::firm)))
                    continue;
                const auto widthOf = [&](const QString& text) {
                    double sum = 0;
                    for (const QChar letter : text)
                        sum += metrics.horizontalAdvance(letter);
                    return sum;
                };
                QString text = scale.label(cell, type_.brief);
                if (widthOf(text) > rect.width() - 2)
                    text = scale.label(cell, true);
                const double width = widthOf(text);
                if (width > rect.width() - 1)
                    continue;
                painter_.setPen(reading_.onPlateau(cell) ? inkOn(fill) : mix(inkOn(fill), fill, 0.12));
                painter_.drawText(rect.center() + QPointF(-0.5 - width / 2, 0.365 * type_.size - 0.5), text);
            }
        }
    }

    void edges() {
        for (const bool across : {true, false})
            for (const Side side : bothSides)
                edgesOn(across, side);
    }

    void picks(const VisibleCells& cells) {
        const double dot = std::clamp(room_ * 0.075, 1.3, 3.0);
        const double inset = dot + (isTight(frame_) ? 1.3 : 2.5);
        for (const auto& [cell, rect] : cells) {
            const CellLook& look = scene_.look(cell);
            if (look.tied)
                drawDot(painter_, type_.size > 0 ? rect.topLeft() + QPointF(inset, inset) : rect.center(),
                        dot, inkOn(look.colour));
            if (!isPicked(cell))
                continue;
            // Well inside the cell, since a mark on a corner could belong to any of four. Where it would
            // cover the label, it takes its place.
            const QPointF at = cornered_ ? rect.bottomRight() - QPointF(radius_ + 2.5, radius_ + 2)
                                         : rect.center() - QPointF(0.5, 0);
            if (cell == reading_.pick)
                drawStar(painter_, at, radius_);
            else
                drawSpike(painter_, at, radius_ + 1);
        }
    }

    void rules() {
        const double radius = badgeRadius();
        const bool inside = type_.margin.x() >= 2 * radius + 4 && room_ >= 2 * radius + 4;
        std::vector<RuleSpot> spots;
        for (std::size_t rule = 0; rule < scene_.rules().size(); ++rule) {
            const auto& cell = scene_.rules()[rule].cell;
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
        return scene_.marks().picks && (cell == reading_.pick || reading_.roles[cell] == Role::spike);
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
    const Reading& reading_;
    std::size_t panel_;
    CellType type_;
    /// The lesser side of a cell, in pixels.
    double room_;
    /// Of the star, and whether a corner has room for it beside the label.
    double radius_;
    bool cornered_;
};

} // namespace

bool isTight(const Frame& frame) {
    return frame.stepY() < 1.75 * em() || frame.stepX() < 3 * em();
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
