#include "ui/plots/canvas/glyphs.h"

#include <QFontMetricsF>
#include <QPainter>
#include <QPainterPath>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace plateau::ui {
namespace {

constexpr QRgb cliffRed = 0xe5391f;
constexpr QRgb wallSlate = 0x465064;
constexpr QRgb openBlue = 0x1f6bff;

QPen stroke(const QColor& colour, double width, Qt::PenCapStyle cap = Qt::RoundCap) {
    return {colour, width, Qt::SolidLine, cap, Qt::RoundJoin};
}

/// Lines of x + y = constant, so that those of neighbouring cells join up.
void hatch(QPainter& painter, const QRectF& rect, const QColor& colour) {
    constexpr int gap = 7;
    painter.setPen(stroke(colour, 1, Qt::FlatCap));
    for (int sum = static_cast<int>((rect.left() + rect.top()) / gap + 1) * gap;
         sum < rect.right() + rect.bottom(); sum += gap) {
        const double from = std::max(rect.left(), sum - rect.bottom());
        const double to = std::min(rect.right(), sum - rect.top());
        painter.drawLine(QLineF(from, sum - from, to, sum - to));
    }
}

QColor blankFill(CellKind kind, const Theme& theme) {
    switch (kind) {
    case CellKind::untried: return mix(theme.paper, theme.ink, 0.035);
    case CellKind::hole: return mix(theme.paper, theme.caution, 0.2);
    case CellKind::pruned: return mix(theme.paper, theme.muted, 0.2);
    case CellKind::wrongShape: return mix(theme.paper, QColor(0xb05ad8), 0.24);
    case CellKind::notBuilt: return mix(theme.paper, theme.muted, 0.1);
    case CellKind::failed: return mix(theme.paper, theme.danger, 0.2);
    case CellKind::measured: break;
    }
    return mix(theme.paper, theme.muted, 0.45);
}

/// Fills a shape inside a rim, so that it shows on any colour of the ramps.
void drawRimmed(QPainter& painter, const QPolygonF& shape, const QColor& fill, const QColor& rim) {
    const QRectF bounds = shape.boundingRect();
    painter.setBrush(rim);
    painter.setPen(stroke(rim, std::min(bounds.width(), bounds.height()) < 5 ? 1.4 : 2));
    painter.drawPolygon(shape);
    painter.setBrush(fill);
    painter.setPen(Qt::NoPen);
    painter.drawPolygon(shape);
    painter.setBrush(Qt::NoBrush);
}

QPolygonF starShape(QPointF centre, double radius, int points, double waist) {
    QPolygonF shape;
    for (int i = 0; i < 2 * points; ++i) {
        const double angle = i * std::numbers::pi / points;
        shape << centre + QPointF(std::sin(angle), -std::cos(angle)) * radius * (i % 2 == 0 ? 1 : waist);
    }
    return shape;
}

} // namespace

QColor inkOn(const QColor& fill) {
    const double luma = 0.299 * fill.red() + 0.587 * fill.green() + 0.114 * fill.blue();
    return luma > 132 ? QColor(mapInk) : QColor(Qt::white);
}

QColor edgeColour(EdgeKind kind, const Theme& theme) {
    return kind == EdgeKind::cliff ? theme.danger : kind == EdgeKind::open ? theme.accent : theme.ink;
}

void drawBlankCell(QPainter& painter, const QRectF& rect, CellKind kind, const Theme& theme) {
    painter.fillRect(rect, blankFill(kind, theme));
    const double room = std::min(rect.width(), rect.height());
    if (room < 6)
        return;
    const double r = std::min(room * 0.2, 4.0);
    const QPointF c = rect.center();
    const auto line = [&](double x1, double y1, double x2, double y2) {
        painter.drawLine(QLineF(c + QPointF(x1, y1) * r, c + QPointF(x2, y2) * r));
    };
    painter.setBrush(Qt::NoBrush);
    switch (kind) {
    case CellKind::notBuilt: hatch(painter, rect, mix(theme.paper, theme.muted, 0.45)); break;
    case CellKind::failed:
        painter.setPen(stroke(theme.danger, 1.4));
        line(-1, -1, 1, 1);
        line(-1, 1, 1, -1);
        break;
    case CellKind::pruned:
        painter.setPen(stroke(mix(theme.paper, theme.muted, 0.7), 1.2));
        line(-1, 0, 1, 0);
        break;
    case CellKind::wrongShape:
        painter.setPen(stroke(mix(theme.ink, QColor(0xb05ad8), 0.6), 1.1));
        line(-1.1, -0.45, 1.1, -0.45);
        line(-1.1, 0.45, 1.1, 0.45);
        line(-0.55, 1.2, 0.55, -1.2);
        break;
    case CellKind::hole:
        painter.setPen(stroke(theme.caution, 1.4));
        painter.drawEllipse(c, r, r);
        break;
    case CellKind::untried:
    case CellKind::measured: break;
    }
}

void drawOutline(QPainter& painter, const QList<QLineF>& sides, bool firm, double width, const Theme& theme) {
    // The gaps between cells are paper, so the outline must be its opposite.
    painter.setPen(stroke(theme.paper,
                          width >= 2 || theme.isDark ? width + 2
                          : width > 1.3              ? width + 0.8
                                                     : width,
                          Qt::SquareCap));
    painter.drawLines(sides);
    QPen pen =
        stroke(theme.isDark ? QColor(Qt::white) : QColor(mapInk), width, firm ? Qt::SquareCap : Qt::FlatCap);
    if (!firm)
        pen.setDashPattern({1.6, 1.2});
    painter.setPen(pen);
    painter.drawLines(sides);
}

void drawFootprint(QPainter& painter, QList<QLineF> sides, const Theme& theme) {
    // Onto the middle of the gap between cells, where a line of one pixel is sharp.
    for (QLineF& side : sides)
        side.translate(-0.5, -0.5);
    painter.setPen(stroke(withAlpha(theme.paper, 0.6), 3, Qt::SquareCap));
    painter.drawLines(sides);
    painter.setPen(stroke(mix(theme.ink, theme.muted, 0.4), 1, Qt::SquareCap));
    painter.drawLines(sides);
}

void drawEdgeMark(QPainter& painter, QPointF at, QPointF outward, EdgeKind kind, double size) {
    const QPointF sideways(-outward.y(), outward.x());
    const auto shape = [&](std::initializer_list<QPointF> points) {
        QPolygonF polygon;
        for (const QPointF point : points)
            polygon << at + (sideways * point.x() + outward * point.y()) * size;
        return polygon;
    };
    switch (kind) {
    case EdgeKind::slope:
        drawRimmed(painter, shape({{-0.34, -0.1}, {0, 0.3}, {0.34, -0.1}}), Qt::white, QColor(mapInk));
        break;
    case EdgeKind::cliff:
        drawRimmed(painter, shape({{-0.58, -0.16}, {-0.29, 0.34}, {0, -0.08}, {0.29, 0.34}, {0.58, -0.16}}),
                   QColor(cliffRed), Qt::white);
        break;
    case EdgeKind::wall:
        drawRimmed(painter, shape({{-0.55, -0.1}, {-0.55, 0.24}, {0.55, 0.24}, {0.55, -0.1}}),
                   QColor(wallSlate), Qt::white);
        break;
    case EdgeKind::open:
        drawRimmed(painter,
                   shape({{-0.1, -0.38},
                          {-0.1, -0.1},
                          {-0.34, -0.1},
                          {0, 0.28},
                          {0.34, -0.1},
                          {0.1, -0.1},
                          {0.1, -0.38}}),
                   QColor(openBlue), Qt::white);
        break;
    }
}

QList<QLineF> sidesOf(const QRectF& rect) {
    return {{rect.topLeft(), rect.topRight()},
            {rect.topRight(), rect.bottomRight()},
            {rect.bottomRight(), rect.bottomLeft()},
            {rect.bottomLeft(), rect.topLeft()}};
}

double badgeRadius() {
    return 0.55 * em();
}

void drawBadge(QPainter& painter, QPointF centre, const QString& text, const QColor& fill) {
    drawDot(painter, centre, badgeRadius() + 1, Qt::white);
    drawDot(painter, centre, badgeRadius(), fill);
    const QFont font = scaledFont(0.8, true);
    painter.setFont(font);
    painter.setPen(Qt::white);
    painter.drawText(
        centre + QPointF(-QFontMetricsF(font).horizontalAdvance(text) / 2, 0.35 * font.pixelSize()), text);
}

void drawStar(QPainter& painter, QPointF centre, double radius) {
    drawRimmed(painter, starShape(centre, radius, 5, 0.45), QColor(mapInk), Qt::white);
}

void drawSpike(QPainter& painter, QPointF centre, double radius) {
    drawRimmed(painter, starShape(centre, radius, 4, 0.42), QColor(0xd6248f), Qt::white);
}

void drawDot(QPainter& painter, QPointF centre, double radius, const QColor& ink) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(ink);
    painter.drawEllipse(centre, radius, radius);
    painter.setBrush(Qt::NoBrush);
}

void drawNoisy(QPainter& painter, const QRectF& cell, double size) {
    const QPointF corner = cell.topRight();
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(0xff8a2b));
    painter.drawPolygon(QPolygonF({corner, corner - QPointF(size, 0), corner + QPointF(0, size)}));
    painter.setBrush(Qt::NoBrush);
}

void drawPointer(QPainter& painter, QPointF tip, bool upward, double size, const QColor& colour) {
    const double back = upward ? size : -size;
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawPolygon(QPolygonF({tip, tip + QPointF(-0.6 * size, back), tip + QPointF(0.6 * size, back)}));
    painter.setBrush(Qt::NoBrush);
}

void drawStandIn(QPainter& painter, QPointF centre, double radius, const QColor& ink) {
    painter.setPen(QPen(ink, 1.1));
    painter.setBrush(Qt::NoBrush);
    painter.drawPolygon(QPolygonF{{centre - QPointF(radius, 0), centre - QPointF(0, radius),
                                   centre + QPointF(radius, 0), centre + QPointF(0, radius)}});
}

} // namespace plateau::ui
